/* The registry of loaded objects: the program and its libraries.
 *
 * Each rank may load its own copy of a file. An image is identified by its build id, or else by a hash of its code,
 * together with the name of its original file, so all copies map to one struct object. The rank and the original of a
 * copy are parsed from the copy's path, whose format is defined here. The file of an application object is kept open,
 * because it may be deleted or rebuilt before the report reads its symbols. */
#ifndef SMPI_LEAKS_LOADER_OBJECTS_H
#define SMPI_LEAKS_LOADER_OBJECTS_H

#include "runtime/loader/image.h"

#include <glib.h>

enum object_role {
  OBJECT_APPLICATION,
  OBJECT_RUNTIME, /* the module, the language runtimes and other system libraries */
  OBJECT_SIMGRID
};

struct object {
  uint64_t identity; /* a hash of the build id, or else of the code */
  uintptr_t base;    /* load address of the first registered copy */
  uintptr_t size;
  bool is_program;
  uint32_t number;
  enum object_role role;
  int descriptor;   /* keeps an application object's file readable after deletion; or -1 */
  int64_t built_at; /* the file's modification time in seconds; 0 if unknown */
  const char* name; /* for a copy, `name` and `path` are those of the original */
  const char* path; /* absolute */
};

/* Call before the application loads any library itself. `program` is the path that was passed to smpirun, and must
 * outlive the registry. */
void objects_init(const char* program);

/* Frees all objects and closes their descriptors. */
void objects_destroy(void);

/* Whether `path` is a library of the operating system or, in any directory, a compiler's runtime library. */
bool objects_is_system_library(const char* path);

/* Whether `image` is the module, or was loaded before the program. */
bool objects_is_simulator_library(const struct image* image);

enum object_role objects_get_role(const struct image* image);

/* Returns the object of `image`, and registers it if it is new. */
const struct object* objects_register_image(const struct image* image);

const struct object* objects_get_by_index(uint32_t index);
uint32_t objects_get_count(void);

/* Registers the image that was loaded from `path`, if any. Call before that file is deleted. */
void objects_register_path(const char* path);

/* Registers all loaded application images. */
void objects_register_all(void);

/* Whether `object->descriptor` still refers to the code that was loaded. */
bool objects_is_file_intact(const struct object* object);

/* Returns a new descriptor of a file with the code that was loaded, or -1. errno is EMFILE if no descriptor was
 * available. */
int objects_open_file(const struct object* object);

/* Whether `address` is in static data that all ranks share. */
bool objects_is_shared_static(const void* address);

/* Returns the world rank whose copy of the program or of a library contains `address`, or -1. Allocates nothing. */
int objects_get_rank_by_address(uintptr_t address);

/* Returns the world rank for which SMPI copied the program to `path`, or -1. */
int objects_get_rank_by_program_path(const char* path);

/* Returns the path of SMPI's copy of the program for `world_rank`. The caller frees it. */
char* objects_get_program_copy_path(int world_rank);

/* Records that the library that was loaded as `loaded_name` is the copy of rank 0. */
void objects_assign_to_first_rank(const char* loaded_name);

/* Returns the path for the module's copy, for `world_rank`, of the library at the absolute path `original`. The caller
 * frees it. */
char* objects_get_library_copy_path(const char* original, int world_rank);

/* Returns the absolute path of the library of which `image` is a copy, or nullptr. */
const char* objects_get_original_path(const struct image* image);

/* Makes `path` absolute. Resolves symbolic links in its directory, but keeps the file name. The caller frees the
 * result. */
char* objects_make_absolute_path(const char* path);

#endif
