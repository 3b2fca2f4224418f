#include "cli/isolation/file_view.h"

#include "cli/isolation/file_copy.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct node {
  char* origin;         /* the real path that supplies the content; nullptr if the view alone defines the entry */
  mode_t type;          /* of the origin */
  GHashTable* children; /* struct node by name, or nullptr */
  bool is_listed;       /* all entries of the origin are imported */
};

struct file_view {
  char* root;
  char* workspace;
  struct node tree;
};

static void clear_node(struct node* node)
{
  g_free(node->origin);
  g_clear_pointer(&node->children, g_hash_table_unref);
  *node = (struct node){};
}

static void free_node(gpointer node)
{
  clear_node(node);
  g_free(node);
}

struct file_view* file_view_new(const char* root, const char* workspace)
{
  struct file_view view = {g_strdup(root), g_strdup(workspace)};
  return g_memdup2(&view, sizeof view);
}

void file_view_free(struct file_view* view)
{
  remove_tree(AT_FDCWD, view->root);
  clear_node(&view->tree);
  g_free(view->root);
  g_free(view->workspace);
  g_free(view);
}

bool file_view_reset_entries(struct file_view* view)
{
  remove_tree(AT_FDCWD, view->root);
  clear_node(&view->tree);
  view->tree = (struct node){g_strdup(""), S_IFDIR};
  return mkdir(view->root, S_IRWXU) == 0;
}

const char* file_view_get_root(const struct file_view* view)
{
  return view->root;
}

static struct node* find_child(const struct node* parent, const char* name)
{
  return parent->children != nullptr ? g_hash_table_lookup(parent->children, name) : nullptr;
}

/* Returns the deepest node on `logical_path`. `remainder` receives the rest of the path, from its slash. */
static struct node* find_deepest_node(struct file_view* view, const char* logical_path, const char** remainder)
{
  struct node* node = &view->tree;
  for (*remainder = logical_path; **remainder != '\0';) {
    const char* end = strchrnul(*remainder + 1, '/');
    g_autofree char* name = g_strndup(*remainder + 1, (gsize)(end - *remainder - 1));
    struct node* child = find_child(node, name);
    if (child == nullptr)
      break;
    node = child;
    *remainder = end;
  }
  return node;
}

char* file_view_locate_path(struct file_view* view, const char* logical_path)
{
  const char* remainder = nullptr;
  const struct node* node = find_deepest_node(view, logical_path, &remainder);
  bool is_stored = node->origin == nullptr || (S_ISDIR(node->type) && *remainder == '\0');
  return is_stored ? g_strconcat(view->root, logical_path, nullptr) : g_strconcat(node->origin, remainder, nullptr);
}

bool file_view_is_original(struct file_view* view, const char* logical_path)
{
  const char* remainder = nullptr;
  const struct node* node = find_deepest_node(view, logical_path, &remainder);
  size_t length = (size_t)(remainder - logical_path);
  return node->origin != nullptr && strlen(node->origin) == length && memcmp(node->origin, logical_path, length) == 0;
}

/* Returns the child `name` of `parent`, which is stored at `parent_path`; nullptr if it cannot be imported. */
static struct node* import_child(struct node* parent, const char* parent_path, const char* name)
{
  struct node* child = find_child(parent, name);
  if (child != nullptr)
    return child;
  g_autofree char* origin = parent->origin != nullptr ? g_strconcat(parent->origin, "/", name, nullptr) : nullptr;
  struct node node = {};
  struct stat status;
  if (origin != nullptr && lstat(origin, &status) == 0) {
    g_autofree char* path = g_strconcat(parent_path, "/", name, nullptr);
    struct stat parent_status;
    if (stat(parent_path, &parent_status) != 0)
      return nullptr;
    bool is_read_only = (parent_status.st_mode & S_IRWXU) != S_IRWXU;
    if (is_read_only)
      chmod(parent_path, S_IRWXU);
    bool is_created = create_placeholder(path, origin, &status);
    if (is_read_only)
      chmod(parent_path, parent_status.st_mode);
    if (!is_created)
      return nullptr;
    node = (struct node){g_strdup(origin), status.st_mode & S_IFMT};
  }
  if (parent->children == nullptr)
    parent->children = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_node);
  child = g_memdup2(&node, sizeof node);
  g_hash_table_insert(parent->children, g_strdup(name), child);
  return child;
}

static struct node* import_node(struct file_view* view, const char* logical_path)
{
  const char* remainder = nullptr;
  struct node* node = find_deepest_node(view, logical_path, &remainder);
  while (node != nullptr && *remainder != '\0') {
    const char* end = strchrnul(remainder + 1, '/');
    g_autofree char* name = g_strndup(remainder + 1, (gsize)(end - remainder - 1));
    g_autofree char* parent_path = g_strdup_printf("%s%.*s", view->root, (int)(remainder - logical_path), logical_path);
    node = import_child(node, parent_path, name);
    remainder = end;
  }
  return node;
}

bool file_view_import_path(struct file_view* view, const char* logical_path)
{
  return import_node(view, logical_path) != nullptr;
}

bool file_view_import_entries(struct file_view* view, const char* logical_path)
{
  struct node* node = import_node(view, logical_path);
  if (node == nullptr || node->origin == nullptr || node->is_listed)
    return node != nullptr;
  g_autofree char* path = g_strconcat(view->root, logical_path, nullptr);
  g_autofree char* origin = g_strconcat(node->origin, "/", nullptr);
  g_autoptr(GDir) listing = g_dir_open(origin, 0, nullptr);
  if (listing == nullptr)
    return access(origin, R_OK) != 0; /* then the imported directory is unreadable too */
  for (const char* name = nullptr; (name = g_dir_read_name(listing)) != nullptr;) {
    g_autofree char* entry = g_strconcat(origin, name, nullptr);
    if (strcmp(entry, view->workspace) != 0 && import_child(node, path, name) == nullptr)
      return false;
  }
  node->is_listed = true;
  return true;
}

bool file_view_copy_up_entry(struct file_view* view, const char* logical_path, bool keeps_content)
{
  struct node* node = import_node(view, logical_path);
  if (node == nullptr || !(S_ISREG(node->type) || S_ISLNK(node->type)))
    return node != nullptr;
  g_autofree char* path = g_strconcat(view->root, logical_path, nullptr);
  if (S_ISREG(node->type) && keeps_content && !fill_placeholder(path, node->origin))
    return false;
  clear_node(node);
  return true;
}

void file_view_record_removal(struct file_view* view, const char* logical_path)
{
  clear_node(import_node(view, logical_path));
}

void file_view_record_exchange(struct file_view* view, const char* first_path, const char* second_path)
{
  struct node* first = import_node(view, first_path);
  struct node* second = import_node(view, second_path);
  struct node saved = *first;
  *first = *second;
  *second = saved;
}
