#include "cli/isolation/path_resolution.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static constexpr int MAX_SYMBOLIC_LINKS = 40;

void resolved_path_destroy(struct resolved_path* resolved)
{
  g_clear_pointer(&resolved->logical_path, g_free);
}

static bool is_in_directory(const char* path, const char* directory)
{
  size_t length = strlen(directory);
  return strncmp(path, directory, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

static bool is_in_view(const struct path_context* context, const struct resolved_path* resolved)
{
  return context->view != nullptr && resolved->domain == DOMAIN_VIEW;
}

char* resolved_path_get_location(const struct path_context* context, const struct resolved_path* resolved)
{
  return is_in_view(context, resolved) ? file_view_locate_path(context->view, resolved->logical_path)
                                       : g_strdup(resolved->logical_path);
}

char* resolved_path_get_storage(const struct path_context* context, const struct resolved_path* resolved)
{
  return g_strconcat(resolved->domain == DOMAIN_VIEW ? file_view_get_root(context->view) : "", resolved->logical_path,
                     nullptr);
}

/* Takes ownership of `logical_path`. */
static void set_current_path(const struct path_context* context, struct resolved_path* resolved, char* logical_path)
{
  g_free(resolved->logical_path);
  resolved->logical_path = logical_path;
  if (context->view != nullptr && strcmp(logical_path, file_view_get_root(context->view)) == 0) {
    *logical_path = '\0';
    resolved->is_below_root = true;
  }
  resolved->type = S_IFDIR;
  resolved->domain = is_in_directory(logical_path, context->workspace) ? DOMAIN_PRIVATE : DOMAIN_VIEW;
  if (is_in_directory(logical_path, "/proc")) {
    g_autofree char* process_directory = g_strdup_printf("/proc/%d", context->thread_id);
    resolved->domain = is_in_directory(logical_path, process_directory) ? DOMAIN_PRIVATE : DOMAIN_SYSTEM;
  }
  if (resolved->domain != DOMAIN_VIEW && resolved->is_below_root) {
    resolved->has_diverged = true;
    resolved->is_below_root = false;
  }
}

static void move_to_parent(const struct path_context* context, struct resolved_path* resolved)
{
  const char* path = resolved->logical_path;
  resolved->has_diverged |= *path == '\0' && resolved->is_below_root;
  set_current_path(context, resolved, g_strndup(path, *path == '\0' ? 0 : (gsize)(strrchr(path, '/') - path)));
}

static void move_to_child(const struct path_context* context, struct resolved_path* resolved, const char* name)
{
  bool is_self =
      strcmp(resolved->logical_path, "/proc") == 0 && (strcmp(name, "self") == 0 || strcmp(name, "thread-self") == 0);
  set_current_path(context, resolved,
                   is_self ? g_strdup_printf("/proc/%d", context->thread_id)
                           : g_strconcat(resolved->logical_path, "/", name, nullptr));
}

/* Prepares the kernel's lookup to pass through the current entry. Returns false if the import fails. */
static bool traverse_entry(const struct path_context* context, struct resolved_path* resolved)
{
  if (!is_in_view(context, resolved))
    return true;
  if (resolved->is_below_root)
    return file_view_import_path(context->view, resolved->logical_path);
  resolved->has_diverged |= !file_view_is_original(context->view, resolved->logical_path);
  return true;
}

/* Sets the type of the current entry, which is read from `location`. Returns 0 or an errno value. */
static int read_type(const struct path_context* context, const char* location, bool is_last,
                     struct resolved_path* resolved)
{
  if (*resolved->logical_path == '\0' || (!is_last && g_hash_table_contains(context->directories, location)))
    return 0;
  struct stat status = {};
  if (lstat(location, &status) != 0 && errno != ENOENT)
    return errno;
  resolved->type = status.st_mode & S_IFMT;
  if (S_ISDIR(resolved->type) && strcmp(location, resolved->logical_path) == 0)
    g_hash_table_add(context->directories, g_strdup(location));
  return 0;
}

/* Whether `link` is one in /proc to a pipe, a socket or a deleted file. */
static bool is_anonymous_file(const char* link, const char* target)
{
  struct stat status;
  return is_in_directory(link, "/proc") && stat(link, &status) == 0 &&
         (*target == '/' ? status.st_nlink == 0 && g_str_has_suffix(target, " (deleted)")
                         : strchr(target, ':') != nullptr);
}

int resolve_path(const struct path_context* context, const char* path, bool follows_link,
                 struct resolved_path* resolved)
{
  *resolved = (struct resolved_path){g_strdup(""), S_IFDIR};
  g_autoptr(GString) remainder = g_string_new(path);
  for (int link_count = 0;;) {
    g_string_erase(remainder, 0, (gssize)strspn(remainder->str, "/"));
    if (remainder->len == 0)
      return 0;
    if (!S_ISDIR(resolved->type))
      return resolved->type == 0 ? ENOENT : ENOTDIR;
    if (!traverse_entry(context, resolved))
      return -1;
    g_autofree char* name = g_strndup(remainder->str, strcspn(remainder->str, "/"));
    g_string_erase(remainder, 0, (gssize)strlen(name));
    if (strcmp(name, "..") == 0)
      move_to_parent(context, resolved);
    else if (strcmp(name, ".") != 0)
      move_to_child(context, resolved, name);

    g_autofree char* location = resolved_path_get_location(context, resolved);
    bool is_last = remainder->str[strspn(remainder->str, "/")] == '\0';
    int error = read_type(context, location, is_last, resolved);
    if (error != 0)
      return error;
    if (!S_ISLNK(resolved->type) || (is_last && !follows_link))
      continue;

    g_autofree char* target = g_file_read_link(location, nullptr);
    if (target == nullptr || ++link_count > MAX_SYMBOLIC_LINKS)
      return target == nullptr ? EACCES : ELOOP;
    if (is_anonymous_file(location, target)) {
      resolved->domain = DOMAIN_PRIVATE;
      return is_last ? 0 : ENOENT;
    }
    if (!traverse_entry(context, resolved))
      return -1;
    g_string_prepend(remainder, target);
    if (*target == '/') {
      resolved->is_below_root = false;
      set_current_path(context, resolved, g_strdup(""));
    } else {
      move_to_parent(context, resolved);
    }
  }
}
