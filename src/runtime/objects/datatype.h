/* A datatype as the MPI standard defines it: its type map, bounds and signature.
 *
 * The type map is a directed acyclic graph. A basic type is a leaf, and any other type is a sequence of blocks, each an
 * array of another type. The blocks are either equidistant, which takes constant memory, or listed. Empty blocks are
 * omitted, and a type that only displaces or resizes another shares its blocks. Whatever the calls query is computed
 * at creation, from the blocks' types alone. No traversal recurses for each level, since a program can nest types to
 * any depth. */
#ifndef SMPI_LEAKS_OBJECTS_DATATYPE_H
#define SMPI_LEAKS_OBJECTS_DATATYPE_H

#include "runtime/objects/object.h"

#include <smpi/smpi.h>

/* IEEE 754 binary128, which is gfortran's REAL(16). */
#if __LDBL_MANT_DIG__ == 113
typedef long double quad_float;
#else
typedef __float128 quad_float;
#endif

/* The classes of predefined types that the standard names for reductions and for external32. */
enum element_class : uint8_t {
  ELEMENT_NONE, /* a derived type, MPI_PACKED, MPI_LB and MPI_UB */
  ELEMENT_BYTE,
  ELEMENT_CHARACTER,
  ELEMENT_SIGNED,
  ELEMENT_UNSIGNED,
  ELEMENT_LOGICAL,
  ELEMENT_REAL,        /* IEEE 754, of 4, 8 or 16 bytes */
  ELEMENT_LONG_DOUBLE, /* C's */
  ELEMENT_COMPLEX,
  ELEMENT_LONG_DOUBLE_COMPLEX,
  ELEMENT_PAIR /* for MPI_MINLOC and MPI_MAXLOC; see `pair_members` */
};

/* An array of `element`, whose first element has its true lower bound at `start`. */
struct type_block {
  struct datatype* element;
  int64_t start;
  int64_t size; /* of its packed form */
};

struct listed_block {
  struct datatype* element;
  int64_t start;
  int64_t packed_end; /* the size of all blocks up to and including this one */
};

struct block_sequence {
  int64_t count;            /* 0 for a basic or empty type */
  int64_t offset;           /* added to the start of each block */
  struct datatype* element; /* of all blocks; nullptr if each listed block has its own */
  struct listed_block* list;
  int64_t block_size; /* this and `stride` apply if `list` is nullptr */
  int64_t stride;
};

/* The arguments of a constructor, as MPI_Type_get_contents returns them. One allocation, which references `types`. */
struct type_contents {
  int combiner;
  int64_t integer_count;
  int64_t address_count;
  int64_t type_count;
  int* integers;
  MPI_Aint* addresses;
  struct datatype** types;
};

struct datatype {
  struct mpi_object object;
  MPI_Datatype handle;
  MPI_Datatype transport_type; /* nullptr until a transfer needs it, unless it is SMPI's own; see staging.h */
  int64_t size;
  int64_t lower_bound;
  int64_t extent;
  int64_t true_lower_bound;
  int64_t true_extent;
  bool is_predefined;
  bool is_committed;
  bool is_dense;      /* any number of elements is one run of bytes in type map order, from `true_lower_bound` */
  bool is_contiguous; /* one element is such a run */
  bool is_flat;       /* each block is such a run */
  bool has_lower_marker;
  bool has_upper_marker;
  bool has_addresses; /* some blocks have byte displacements, so they may lie in separate objects */
  bool is_clone;      /* `contents` belongs to `base` */
  bool owns_list;     /* otherwise `blocks.list` belongs to a type that `base` references */
  enum element_class element_class;
  uint8_t alignment;
  uint32_t depth; /* the longest chain of blocks down to a basic type */
  struct datatype* pair_members[2];
  struct datatype* uniform_element; /* the one predefined type that it is built from, which may be a pair; or nullptr */
  int64_t basic_count;              /* the length of its signature */
  int64_t external_size;            /* in external32 */
  struct block_sequence blocks;
  struct datatype* base;          /* a reference that keeps `blocks.element` or a shared list alive */
  struct type_contents* contents; /* nullptr for a named type, and for an intermediate one */
  struct byte_set* bytes;         /* the cache of datatype_bytes.h */
  const char* name;               /* of a named type; otherwise nullptr */
};

/* A buffer argument. `address` is 0 for MPI_BOTTOM. */
struct typed_buffer {
  char* address;
  int64_t count;
  struct datatype* type;
};

/* A hash table of the named types by handle, with linear probing. Handles are at least 32 bytes apart. */
enum { NAMED_TYPE_BUCKET_COUNT = 1024 };
extern struct datatype* named_type_buckets[NAMED_TYPE_BUCKET_COUNT];

static inline size_t datatype_hash_handle(MPI_Datatype handle)
{
  return (uintptr_t)handle / 32 % NAMED_TYPE_BUCKET_COUNT;
}

/* The slow path of datatype_from_handle. */
struct datatype* datatype_find_by_handle(MPI_Datatype handle);

/* Returns nullptr unless `handle` is a datatype. It may be freed. */
static inline struct datatype* datatype_from_handle(MPI_Datatype handle)
{
  struct datatype* type = named_type_buckets[datatype_hash_handle(handle)];
  return LIKELY(type != nullptr && type->handle == handle) ? type : datatype_find_by_handle(handle);
}

/* Returns the handle by which the program knows `type`, without adding one. */
static inline MPI_Datatype datatype_get_handle(const struct datatype* type)
{
  return type->handle;
}

/* Returns an empty type with one reference. */
struct datatype* datatype_new(void);

/* Returns a new object with the type map, contents and commit state of the derived type `type`. */
struct datatype* datatype_clone(struct datatype* type);

/* The caller fills the arrays, and adds a reference to each type. */
struct type_contents* type_contents_new(int combiner, int64_t integer_count, int64_t address_count, int64_t type_count);

/* `contents` may be nullptr. */
void type_contents_free(struct type_contents* contents);

static inline struct type_block datatype_get_block(const struct datatype* type, int64_t index)
{
  const struct block_sequence* blocks = &type->blocks;
  if (blocks->list == nullptr)
    return (struct type_block){blocks->element, blocks->offset + index * blocks->stride, blocks->block_size};
  const struct listed_block* block = &blocks->list[index];
  return (struct type_block){block->element, blocks->offset + block->start,
                             block->packed_end - (index == 0 ? 0 : block[-1].packed_end)};
}

/* Whether `byte_count` packed bytes, from the start of an array of `type`, are one run in memory. */
static inline bool datatype_is_one_run(const struct datatype* type, int64_t byte_count)
{
  return type->is_dense || (type->is_contiguous && byte_count <= type->size);
}

static inline struct typed_buffer typed_buffer_from_arguments(const void* address, int64_t count, MPI_Datatype type)
{
  return (struct typed_buffer){address == MPI_BOTTOM ? nullptr : (char*)address, count, datatype_from_handle(type)};
}

static inline int64_t typed_buffer_get_size(struct typed_buffer buffer)
{
  return buffer.count * buffer.type->size;
}

/* Returns the address that is `displacement` bytes from that of `buffer`, which may be 0. */
static inline char* typed_buffer_get_address(struct typed_buffer buffer, int64_t displacement)
{
  return (char*)((uintptr_t)buffer.address + (uintptr_t)displacement);
}

/* Whether `buffer` has data, but neither an address nor a type with absolute addresses. */
static inline bool typed_buffer_is_null(struct typed_buffer buffer)
{
  enum { MIN_ADDRESS = 4096 }; /* no object lies in the first page */
  return buffer.address == nullptr && typed_buffer_get_size(buffer) > 0 && buffer.type->true_lower_bound < MIN_ADDRESS;
}

#endif
