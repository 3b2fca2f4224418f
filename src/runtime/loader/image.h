/* An ELF object as the dynamic loader mapped it into memory. */
#ifndef SMPI_LEAKS_LOADER_IMAGE_H
#define SMPI_LEAKS_LOADER_IMAGE_H

#include <link.h>
#include <stdint.h>

struct image {
  const struct link_map* map;
  const Elf64_Ehdr* header;
  uintptr_t end;
};

/* Stores the image that maps `address` in `*image`. Returns false if there is none. */
bool image_find_by_address(uintptr_t address, struct image* image);
bool image_contains_address(const struct image* image, uintptr_t address);

/* Advances `*image` in load order; a zeroed image precedes the first. Returns false after the last. */
bool image_get_next(struct image* image);

const Elf64_Phdr* image_get_segments(const Elf64_Ehdr* header);

/* Return the dynamic section's entry `tag` as a value or as an address; 0 or nullptr if it is absent. */
uintptr_t image_get_dynamic_value(const struct image* image, int64_t tag);
void* image_get_dynamic_table(const struct image* image, int64_t tag);

/* Returns the soname, or the file name if there is none. */
const char* image_get_name(const struct image* image);

/* Whether the name of a DT_NEEDED entry starts with `prefix`. */
bool image_has_dependency(const struct image* image, const char* prefix);

/* Calls `visit` with the name of each undefined symbol that a relocation of `image` refers to. */
void image_visit_imports(const struct image* image, void (*visit)(const char* symbol, void* context), void* context);

/* Returns the path from which `image` was loaded, absolute even after a chdir. The caller frees it. */
char* image_get_path(const struct image* image);

/* Returns the path of the file `name` in the dlopen search path of `image`, or nullptr. The caller frees it. */
char* image_search_library(const struct image* image, const char* name);

#endif
