#include "runtime/loader/objects.h"

#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_settings.h"

#include <errno.h>
#include <fcntl.h>
#include <libelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* SMPI names its copy of a library by overwriting this many leading characters with the rank. */
enum { SMPI_RANK_DIGITS = 7, NO_COPY = -1 };

static struct {
  GPtrArray* all; /* of struct object, by index */
  GHashTable* by_key;
  GHashTable* simulator_library_names; /* of the images that were loaded before the program */
  const char* program_argument;
  char* program_path;
  char* program_copy_prefix; /* followed by the world rank */
  char* library_copy_prefix; /* followed by the world rank, a dash and an index into copied_by_module */
  char* smpi_directory;
  GPtrArray* copied_by_module; /* absolute paths of the originals */
  GPtrArray* copied_by_smpi;
  GHashTable* first_rank_libraries; /* the loader's names */
} objects;

char* objects_make_absolute_path(const char* path)
{
  g_autofree char* directory = g_path_get_dirname(path);
  g_autofree char* resolved = realpath(directory, nullptr);
  return resolved != nullptr ? g_build_filename(resolved, basename(path), nullptr)
                             : g_canonicalize_filename(path, nullptr);
}

static const char* skip_prefix(const char* text, const char* prefix)
{
  /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): a null result does not imply a null `text` */
  return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : nullptr;
}

int objects_get_rank_by_program_path(const char* path)
{
  const char* digits = skip_prefix(path, objects.program_copy_prefix);
  return digits == nullptr ? NO_COPY : (int)strtol(digits, nullptr, 10);
}

char* objects_get_program_copy_path(int world_rank)
{
  return g_strdup_printf("%s%d.so", objects.program_copy_prefix, world_rank);
}

void objects_assign_to_first_rank(const char* loaded_name)
{
  g_hash_table_add(objects.first_rank_libraries, g_strdup(loaded_name));
}

char* objects_get_library_copy_path(const char* original, int world_rank)
{
  guint index = 0;
  if (!g_ptr_array_find_with_equal_func(objects.copied_by_module, original, g_str_equal, &index)) {
    index = objects.copied_by_module->len;
    g_ptr_array_add(objects.copied_by_module, g_strdup(original));
  }
  return g_strdup_printf("%s%d-%u-%.200s", objects.library_copy_prefix, world_rank, index, basename(original));
}

static const char* find_original_of_smpi_copy(const char* path)
{
  const char* copy = skip_prefix(path, objects.smpi_directory);
  for (guint i = 0; copy != nullptr && i < objects.copied_by_smpi->len; i++) {
    const char* name = basename(objects.copied_by_smpi->pdata[i]);
    size_t digits = MIN(strlen(name), SMPI_RANK_DIGITS);
    if (strspn(copy, "0123456789") >= digits && strcmp(name + digits, copy + digits) == 0)
      return objects.copied_by_smpi->pdata[i];
  }
  return nullptr;
}

const char* objects_get_original_path(const struct image* image)
{
  const char* numbers = skip_prefix(image->map->l_name, objects.library_copy_prefix);
  if (numbers == nullptr)
    return find_original_of_smpi_copy(image->map->l_name);
  return objects.copied_by_module->pdata[strtol(strchr(numbers, '-') + 1, nullptr, 10)];
}

static int get_image_rank(const struct image* image)
{
  const char* path = image->map->l_name;
  const char* numbers = skip_prefix(path, objects.library_copy_prefix);
  if (numbers != nullptr)
    return (int)strtol(numbers, nullptr, 10);
  if (g_hash_table_contains(objects.first_rank_libraries, path))
    return 0;
  if (find_original_of_smpi_copy(path) == nullptr)
    return objects_get_rank_by_program_path(path);
  char digits[SMPI_RANK_DIGITS + 1];
  /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): l_name is never null */
  g_strlcpy(digits, path + strlen(objects.smpi_directory), sizeof digits);
  return (int)strtol(digits, nullptr, 10);
}

int objects_get_rank_by_address(uintptr_t address)
{
  struct image image;
  return image_find_by_address(address, &image) ? get_image_rank(&image) : NO_COPY;
}

static bool is_program(const struct image* image)
{
  if (sim_settings.is_custom_simulator)
    return image->map == _r_debug.r_map;
  return g_str_has_prefix(image->map->l_name, objects.program_copy_prefix) ||
         strcmp(image->map->l_name, objects.program_argument) == 0;
}

/* SMPI resolves the entries of smpi/privatize-libs with the search path of SimGrid's library. */
static void list_smpi_copies(void)
{
  g_auto(GStrv) entries = g_strsplit(sim_get_string_option("smpi/privatize-libs"), ";", -1);
  struct image simgrid;
  for (char** entry = entries; *entry != nullptr && image_find_by_address((uintptr_t)sim_get_clock, &simgrid);
       entry++) {
    g_autofree char* found = strchr(*entry, '/') == nullptr ? image_search_library(&simgrid, *entry) : nullptr;
    if (**entry != '\0')
      g_ptr_array_add(objects.copied_by_smpi, objects_make_absolute_path(found != nullptr ? found : *entry));
  }
}

static void destroy_object(void* element)
{
  struct object* object = element;
  if (object->descriptor >= 0)
    close(object->descriptor);
  g_free(object);
}

void objects_init(const char* program)
{
  objects.all = g_ptr_array_new_with_free_func(destroy_object);
  objects.by_key = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr);
  objects.simulator_library_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  objects.program_argument = program;
  objects.program_path = objects_make_absolute_path(program);
  objects.smpi_directory = g_strconcat(sim_get_string_option("smpi/tmpdir"), "/", nullptr);
  objects.program_copy_prefix = g_strdup_printf("%s%s_%d_", objects.smpi_directory, basename(program), getpid());
  g_autofree char* prefix = g_strdup_printf("%scopy-%d-", objects.smpi_directory, getpid());
  objects.library_copy_prefix = objects_make_absolute_path(prefix);
  objects.copied_by_module = g_ptr_array_new_with_free_func(g_free);
  objects.copied_by_smpi = g_ptr_array_new_with_free_func(g_free);
  objects.first_rank_libraries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  list_smpi_copies();

  for (struct image image = {}; image_get_next(&image) && !is_program(&image);)
    g_hash_table_add(objects.simulator_library_names, g_strdup(image_get_name(&image)));
}

void objects_destroy(void)
{
  g_ptr_array_unref(objects.all);
  g_hash_table_unref(objects.by_key);
  g_hash_table_unref(objects.simulator_library_names);
  g_free(objects.program_path);
  g_free(objects.program_copy_prefix);
  g_free(objects.library_copy_prefix);
  g_free(objects.smpi_directory);
  g_ptr_array_unref(objects.copied_by_module);
  g_ptr_array_unref(objects.copied_by_smpi);
  g_hash_table_unref(objects.first_rank_libraries);
  objects = (typeof(objects)){};
}

static bool is_compiler_runtime(const char* file_name)
{
  static const char* const stems[] = {
      "libc",      "libm",      "libmvec",   "libpthread",  "libdl",     "librt",     "libgcc_s",
      "libstdc++", "libgomp",   "libitm",    "libgfortran", "libatomic", "libssp",    "libquadmath",
      "libasan",   "libhwasan", "liblsan",   "libtsan",     "libubsan",  "libc++",    "libc++abi",
      "libomp",    "libiomp5",  "libunwind", "libimf",      "libsvml",   "libifcore", "libintlc",
  };
  size_t stem_length = strcspn(file_name, ".");
  for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
    if (strlen(stems[i]) == stem_length && strncmp(file_name, stems[i], stem_length) == 0)
      return true;
  }
  return false;
}

bool objects_is_system_library(const char* path)
{
  const char* relative = g_str_has_prefix(path, "/usr/") ? path + strlen("/usr") : path;
  return g_str_has_prefix(relative, "/lib/") || g_str_has_prefix(relative, "/lib64/") ||
         g_str_has_prefix(relative, "/libexec/") || is_compiler_runtime(basename(path));
}

bool objects_is_simulator_library(const struct image* image)
{
  return image_contains_address(image, (uintptr_t)objects_init) ||
         g_hash_table_contains(objects.simulator_library_names, image_get_name(image));
}

enum object_role objects_get_role(const struct image* image)
{
  if (image_contains_address(image, (uintptr_t)sim_get_clock))
    return OBJECT_SIMGRID;
  if (is_program(image))
    return OBJECT_APPLICATION;
  const char* original = objects_get_original_path(image);
  const char* path = original != nullptr ? original : image->map->l_name;
  if (objects_is_simulator_library(image) ||
      (original != nullptr && g_hash_table_contains(objects.simulator_library_names, basename(original))) ||
      (objects_is_system_library(path) && !image_has_dependency(image, "libsimgrid")))
    return OBJECT_RUNTIME;
  return OBJECT_APPLICATION;
}

static bool contains_build_id(const char* notes, size_t size)
{
  static const char signature[] = {NT_GNU_BUILD_ID, 0, 0, 0, 'G', 'N', 'U', 0};
  return memmem(notes, size, signature, sizeof signature) != nullptr;
}

/* Hashes the build id, or else the executable segments. The bytes come from `file`, or if that is nullptr from the
 * image at `load_address`. */
static uint64_t compute_identity(const Elf64_Phdr* segments, size_t segment_count, Elf* file, uintptr_t load_address)
{
  uint64_t identity = 0;
  for (int by_code = 0; by_code <= 1 && identity == 0; by_code++) {
    for (const Elf64_Phdr* segment = segments; segment < segments + segment_count; segment++) {
      if (by_code ? segment->p_type != PT_LOAD || (segment->p_flags & PF_X) == 0 : segment->p_type != PT_NOTE)
        continue;
      const char* bytes = (const char*)(load_address + segment->p_vaddr);
      if (file != nullptr) {
        const Elf_Data* data = elf_getdata_rawchunk(file, (int64_t)segment->p_offset, segment->p_filesz, ELF_T_BYTE);
        if (data == nullptr)
          continue;
        bytes = data->d_buf;
      }
      if (by_code || contains_build_id(bytes, segment->p_filesz))
        identity = XXH3_64bits_withSeed(bytes, segment->p_filesz, identity);
    }
  }
  return identity;
}

static const char* get_object_path(const struct image* image)
{
  const char* original = is_program(image) ? objects.program_path : objects_get_original_path(image);
  if (original != nullptr)
    return g_intern_string(original);
  g_autofree char* loaded_from = image_get_path(image);
  g_autofree char* path = g_path_is_absolute(loaded_from) ? objects_make_absolute_path(loaded_from) : nullptr;
  return g_intern_string(path != nullptr ? path : loaded_from); /* the vDSO has no file */
}

const struct object* objects_register_image(const struct image* image)
{
  uint64_t identity =
      compute_identity(image_get_segments(image->header), image->header->e_phnum, nullptr, image->map->l_addr);
  /* Two libraries without a build id may have the same code. */
  const char* original = objects_get_original_path(image);
  const char* file_name = is_program(image) ? "" : basename(original != nullptr ? original : image->map->l_name);
  uint64_t key = XXH3_64bits_withSeed(file_name, strlen(file_name), identity);
  struct object* object = g_hash_table_lookup(objects.by_key, &key);
  if (object != nullptr)
    return object;

  int saved_errno = errno;
  object = g_new(struct object, 1);
  *object = (struct object){
      .identity = identity,
      .base = image->map->l_addr,
      .is_program = is_program(image),
      .size = image->end - image->map->l_addr,
      .number = objects.all->len,
      .role = objects_get_role(image),
      .descriptor = -1,
      .path = get_object_path(image),
  };
  object->name = basename(object->path);
  struct stat status;
  object->built_at = stat(object->path, &status) == 0 ? status.st_mtime : 0;
  if (object->role == OBJECT_APPLICATION && get_image_rank(image) != NO_COPY)
    object->descriptor = open(image->map->l_name, O_RDONLY | O_CLOEXEC);
  if (object->role == OBJECT_APPLICATION && object->descriptor < 0)
    object->descriptor = open(object->path, O_RDONLY | O_CLOEXEC);
  g_ptr_array_add(objects.all, object);
  g_hash_table_insert(objects.by_key, g_memdup2(&key, sizeof key), object);
  errno = saved_errno;
  return object;
}

const struct object* objects_get_by_index(uint32_t index)
{
  return g_ptr_array_index(objects.all, index);
}

uint32_t objects_get_count(void)
{
  return objects.all->len;
}

void objects_register_path(const char* path)
{
  for (struct image image = {}; image_get_next(&image);) {
    if (strcmp(image.map->l_name, path) == 0)
      objects_register_image(&image);
  }
}

void objects_register_all(void)
{
  for (struct image image = {}; image_get_next(&image);) {
    if (objects_get_role(&image) == OBJECT_APPLICATION)
      objects_register_image(&image);
  }
}

static bool contains_object_code(const struct object* object, int descriptor)
{
  elf_version(EV_CURRENT);
  Elf* file = descriptor < 0 ? nullptr : elf_begin(descriptor, ELF_C_READ_MMAP, nullptr);
  const Elf64_Phdr* segments = elf64_getphdr(file);
  size_t segment_count = 0;
  bool is_match = segments != nullptr && elf_getphdrnum(file, &segment_count) == 0 &&
                  compute_identity(segments, segment_count, file, 0) == object->identity;
  elf_end(file);
  return is_match;
}

bool objects_is_file_intact(const struct object* object)
{
  return contains_object_code(object, object->descriptor);
}

int objects_open_file(const struct object* object)
{
  if (objects_is_file_intact(object))
    return fcntl(object->descriptor, F_DUPFD_CLOEXEC, 0);
  /* No descriptor was available when `object` was registered, or the program has closed it. */
  errno = 0;
  int descriptor = object->role == OBJECT_APPLICATION ? open(object->path, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0 || contains_object_code(object, descriptor))
    return descriptor;
  close(descriptor);
  return -1;
}

[[gnu::noinline]] bool objects_is_shared_static(const void* address)
{
  struct image image;
  if (!image_find_by_address((uintptr_t)address, &image))
    return false;
  if (sim_settings.privatization == PRIVATIZATION_MMAP)
    return !is_program(&image);
  return get_image_rank(&image) == NO_COPY;
}
