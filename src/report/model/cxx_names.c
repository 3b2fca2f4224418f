#include "report/model/cxx_names.h"

#include <glib.h>
#include <string.h>

enum { MAX_NAME_LENGTH = 160, MAX_BRACKET_DEPTH = 3 };

/* By interned name. Each table is created on first use. */
static struct {
  GHashTable* simplified;
  GHashTable* abbreviated;
} memo;

/* Pairs of a suffix and its replacement. Each applies as soon as the output so far has that suffix. */
static const char* const replacements[][2] = {
    {"simgrid::smpi::Comm*", "MPI_Comm"},
    {"simgrid::smpi::Datatype*", "MPI_Datatype"},
    {"simgrid::smpi::Errhandler*", "MPI_Errhandler"},
    {"simgrid::smpi::File*", "MPI_File"},
    {"simgrid::smpi::Group*", "MPI_Group"},
    {"simgrid::smpi::Info*", "MPI_Info"},
    {"simgrid::smpi::Op*", "MPI_Op"},
    {"simgrid::smpi::Request*", "MPI_Request"},
    {"simgrid::smpi::Win*", "MPI_Win"},
    {"std::__cxx11::", "std::"},
    {"std::__1::", "std::"},
    {"[abi:cxx11]", ""},
    {"std::basic_string<char>", "std::string"},
    {"std::basic_string_view<char>", "std::string_view"},
    {"std::basic_istream<char>", "std::istream"},
    {"std::basic_ostream<char>", "std::ostream"},
};

static bool has_suffix(const char* text, size_t length, const char* suffix)
{
  return length >= strlen(suffix) && memcmp(text + length - strlen(suffix), suffix, strlen(suffix)) == 0;
}

/* The angle brackets of operator<< and similar names do not nest. */
static bool is_after_operator(const char* name, const char* cursor)
{
  size_t length = (size_t)(cursor - name);
  return has_suffix(name, length, "operator") &&
         (length == strlen("operator") || strchr(": ", name[length - strlen("operator") - 1]) != nullptr);
}

static size_t get_token_length(const char* name, const char* cursor)
{
  return is_after_operator(name, cursor) ? MAX(strspn(cursor, "<>-="), 1) : 1;
}

static int get_depth_change(const char* name, const char* cursor)
{
  if (is_after_operator(name, cursor) && *cursor != '(')
    return 0;
  return (*cursor == '(' || *cursor == '<') - (*cursor == ')' || *cursor == '>');
}

static bool has_default_arguments(const GString* text, size_t bracket)
{
  static const char* const templates[] = {"std::vector",
                                          "std::deque",
                                          "std::list",
                                          "std::forward_list",
                                          "std::set",
                                          "std::multiset",
                                          "std::map",
                                          "std::multimap",
                                          "std::unordered_set",
                                          "std::unordered_map",
                                          "std::unordered_multiset",
                                          "std::unordered_multimap",
                                          "std::unique_ptr",
                                          "std::basic_string",
                                          "std::basic_string_view",
                                          "std::basic_istream",
                                          "std::basic_ostream"};
  for (size_t i = 0; i < G_N_ELEMENTS(templates); i++) {
    if (has_suffix(text->str, bracket, templates[i]))
      return true;
  }
  return false;
}

/* std::allocator can have only one argument type. The others are defaults only if instantiated with `first`, the
 * template's first argument. */
static bool is_default_argument(const char* argument, const char* first, size_t first_length)
{
  static const char* const templates_of_first[] = {"std::char_traits<", "std::less<", "std::hash<", "std::equal_to<",
                                                   "std::default_delete<"};
  for (size_t i = 0; i < G_N_ELEMENTS(templates_of_first); i++) {
    size_t length = strlen(templates_of_first[i]);
    if (g_str_has_prefix(argument, templates_of_first[i]))
      return strncmp(argument + length, first, first_length) == 0 && strcmp(argument + length + first_length, ">") == 0;
  }
  return g_str_has_prefix(argument, "std::allocator<");
}

/* `delimiters` has the offsets in `text` of the open brackets, each followed by those of its commas. Pops the innermost
 * bracket, and removes its trailing default arguments from `text`. */
static void close_bracket(GString* text, GArray* delimiters)
{
  const gsize* offsets = (const void*)delimiters->data;
  guint bracket = delimiters->len - 1;
  while (text->str[offsets[bracket]] == ',')
    bracket--;
  if (text->str[text->len - 1] == ' ')
    g_string_truncate(text, text->len - 1);
  for (guint comma = delimiters->len - 1;
       comma > bracket && has_default_arguments(text, offsets[bracket]) &&
       g_str_has_prefix(text->str + offsets[comma], ", ") &&
       is_default_argument(text->str + offsets[comma] + 2, text->str + offsets[bracket] + 1,
                           offsets[bracket + 1] - offsets[bracket] - 1);
       comma--)
    g_string_truncate(text, offsets[comma]);
  g_array_set_size(delimiters, bracket);
}

/* The suffixes contain no comma and no unclosed bracket, so the offsets of the delimiters stay valid. */
static void replace_suffix(GString* text)
{
  for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++) {
    if (has_suffix(text->str, text->len, replacements[i][0]))
      g_string_append(g_string_truncate(text, text->len - strlen(replacements[i][0])), replacements[i][1]);
  }
}

static char* simplify_name(const char* name)
{
  GString* text = g_string_new(nullptr);
  g_autoptr(GArray) delimiters = g_array_new(FALSE, FALSE, sizeof(gsize));
  for (const char* cursor = name; *cursor != '\0'; cursor += get_token_length(name, cursor)) {
    int change = get_depth_change(name, cursor);
    if (change > 0 || (*cursor == ',' && delimiters->len != 0))
      g_array_append_val(delimiters, text->len);
    else if (change < 0 && delimiters->len != 0)
      close_bracket(text, delimiters);
    g_string_append_len(text, cursor, (gssize)get_token_length(name, cursor));
    if (strchr("*:]>", *cursor) != nullptr)
      replace_suffix(text);
  }
  return g_string_free(text, FALSE);
}

static void copy_to_depth(GString* text, const char* name, int max_depth)
{
  int depth = 0;
  g_string_truncate(text, 0);
  for (const char* cursor = name; *cursor != '\0'; cursor += get_token_length(name, cursor)) {
    int change = get_depth_change(name, cursor);
    if (MIN(depth, depth + change) <= max_depth)
      g_string_append_len(text, cursor, (gssize)get_token_length(name, cursor));
    if (change > 0 && depth == max_depth && cursor[1] != ')')
      g_string_append(text, "...");
    depth += change;
  }
}

static char* abbreviate_name(const char* name)
{
  GString* text = g_string_new(name);
  for (int max_depth = MAX_BRACKET_DEPTH; max_depth >= 0 && text->len > MAX_NAME_LENGTH; max_depth--)
    copy_to_depth(text, name, max_depth);
  if (text->len > MAX_NAME_LENGTH)
    g_string_append(g_string_truncate(text, MAX_NAME_LENGTH), "...");
  return g_string_free(text, FALSE);
}

static const char* convert_memoized(GHashTable** results, const char* name, char* (*convert)(const char* name))
{
  if (*results == nullptr)
    *results = g_hash_table_new(nullptr, nullptr);
  if (name != nullptr && !g_hash_table_contains(*results, name)) {
    g_autofree char* result = convert(name);
    g_hash_table_insert(*results, (char*)name, (char*)g_intern_string(result));
  }
  return g_hash_table_lookup(*results, name);
}

const char* cxx_names_simplify(const char* demangled)
{
  return convert_memoized(&memo.simplified, demangled, simplify_name);
}

const char* cxx_names_abbreviate(const char* demangled)
{
  return convert_memoized(&memo.abbreviated, cxx_names_simplify(demangled), abbreviate_name);
}

void cxx_names_destroy(void)
{
  g_clear_pointer(&memo.simplified, g_hash_table_unref);
  g_clear_pointer(&memo.abbreviated, g_hash_table_unref);
}
