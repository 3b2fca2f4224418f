/* The table of MPI calls, which is generated from calls.def and parameters.def. */
#ifndef SMPI_LEAKS_INTERCEPT_CALL_TABLE_H
#define SMPI_LEAKS_INTERCEPT_CALL_TABLE_H

#include "runtime/intercept/roles.h"
#include "runtime/stacktrace/stacks.h"

enum call_id {
#define CALL(name, ...) CALL_##name,
#include "runtime/intercept/calls.def"
#undef CALL
  CALL_COUNT
};

static constexpr int MAX_PARAMETERS = 13;

/* The interface through which the program made a call. The arguments are those of C in all of them. */
enum binding : uint8_t { BINDING_C, BINDING_FORTRAN };

/* The kind of operation. The scheduler has one handler for each class. */
enum call_class : uint8_t {
  CLASS_OTHER,
  CLASS_INIT,
  CLASS_FINALIZE,
  CLASS_TRANSFER,   /* one send or one receive, blocking or not */
  CLASS_PERSISTENT, /* creates a persistent send or receive */
  CLASS_EXCHANGE,   /* a blocking send and receive */
  CLASS_NONBLOCKING_EXCHANGE,
  CLASS_PROBE,
  CLASS_START,
  CLASS_COMPLETE_ALL,
  CLASS_COMPLETE_SOME,
  CLASS_GET_STATUS,
  CLASS_CANCEL,
  CLASS_REQUEST_FREE,
  CLASS_WINDOW_SYNC,       /* one-sided synchronization that is not collective */
  CLASS_COLLECTIVE,        /* collective over its COMM parameter */
  CLASS_GROUP_COLLECTIVE,  /* collective over its GROUP parameter */
  CLASS_OBJECT_COLLECTIVE, /* collective over the group of its window or file */
  CLASS_COMM_FREE,         /* collective over the communicator that it frees */
  CLASS_COUNT
};

enum call_flag : uint16_t {
  FLAG_WAITS = 1 << 0,           /* blocks until a message or a completion arrives */
  FLAG_POLLS = 1 << 1,           /* programs call it in a loop to wait for another rank */
  FLAG_LOCAL = 1 << 2,           /* returns regardless of the other ranks; NEW_REQUEST implies this */
  FLAG_MAY_BUFFER = 1 << 3,      /* a send that MPI may or may not buffer */
  FLAG_BUFFERED = 1 << 4,        /* a send in buffered mode */
  FLAG_BARRIER = 1 << 5,         /* a collective that must synchronize its members */
  FLAG_ONE_WAY = 1 << 6,         /* a collective in which some member needs no data from the others */
  FLAG_OFTEN_LOCAL = 1 << 7,     /* a collective that common implementations do not synchronize */
  FLAG_RETURNS_HANDLE = 1 << 8,  /* the C function returns a pointer or an MPI_Aint, and no error code */
  FLAG_RETURNS_INTEGER = 1 << 9, /* the C function returns an int that is no error code */
  FLAG_UNSUPPORTED = 1 << 10,    /* the module reports the call as its own limit */
  FLAG_C_ONLY = 1 << 11,         /* no Fortran subroutine is generated from the row */
  FLAG_MPI1 = 1 << 12 /* absent from mpi_f08; addresses and attribute values are default integers in Fortran */
};

struct call_attributes {
  enum call_class call_class;
  uint16_t flags;                   /* enum call_flag */
  enum call_id synchronous_variant; /* with FLAG_MAY_BUFFER: the call with the same parameters that never buffers */
};

/* Positions in the parameter list count from 1. */
struct call_row {
  stack_id root;
  enum call_id id;
  struct call_attributes attributes;
  uint8_t parameter_count;
  uint8_t positions[ROLE_COUNT]; /* 0 for a role that the call does not have */
};

/* Constant after call_table_init. */
extern struct call_row call_rows[CALL_COUNT];

/* Fills in call_rows, and adds a stack root for each call. */
void call_table_init(void);

/* Returns the call's PMPI_ name, whose tail is its MPI_ name. */
const char* call_table_get_profiling_name(enum call_id id);

/* Whether the row has at least one of `flags`. */
static inline bool call_row_has_flag(const struct call_row* row, unsigned flags)
{
  return (row->attributes.flags & flags) != 0;
}

/* MPI_Init and MPI_Finalize do not count. */
bool call_row_is_collective(const struct call_row* row);

#endif
