/* The local variables of the calling rank's live frames. With debug information, only the variables that are in scope
 * are roots, wherever the compiler keeps them; the rest of a frame may hold values of functions that have returned. */
#ifndef SMPI_LEAKS_REACHABILITY_FRAME_ROOTS_H
#define SMPI_LEAKS_REACHABILITY_FRAME_ROOTS_H

#include "runtime/checks/reachability/root.h"

/* Returns the frames of the caller, innermost first, with their registers. It must run on the rank's own stack. The
 * caller frees the array, after the roots that refer to it. */
GArray* frame_roots_capture_frames(void);

/* Appends to `roots` the variables of `frames`, or all the memory and registers of a frame without debug information.
 * This and the next function must run on the auxiliary stack. */
void frame_roots_append_variables(GArray* frames, GArray* roots);

/* The same for only the frame of a Fortran main program, whose variables count as static. */
void frame_roots_append_fortran_program(GArray* frames, GArray* roots);

/* Appends the registers of an optimized Fortran main program, whose allocatable arrays may have no known location. */
void frame_roots_append_program_registers(GArray* frames, GArray* roots);

/* Appends all the memory and registers of `frames`, since a variable of optimized code may have no known location. */
void frame_roots_append_unnamed(GArray* frames, GArray* roots);

#endif
