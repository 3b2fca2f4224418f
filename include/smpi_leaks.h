/* smpi-leaks: queries the MPI handles of the calling rank while the program runs.
 * Link with `pkg-config --libs smpi-leaks`. Outside a rank these functions do nothing and return 0. */
#ifndef SMPI_LEAKS_H
#define SMPI_LEAKS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A point in the run. 0 is its start. */
typedef uint64_t smpi_leaks_mark_t;

/* Returns the current point in the run. */
smpi_leaks_mark_t smpi_leaks_mark(void);

/* Returns the number of handles that this rank has created since `mark` and not freed, except those created between
 * smpi_leaks_disable and smpi_leaks_enable. */
size_t smpi_leaks_count_since(smpi_leaks_mark_t mark);

/* Like smpi_leaks_count_since, and prints the handles by source location, regardless of smpi/list-leaks. */
size_t smpi_leaks_report_since(smpi_leaks_mark_t mark);

/* `file` is NULL and `line` 0 without debug information. `text` is the report for that source location, and is
 * valid until the visitor returns. */
typedef void smpi_leaks_visitor_t(const char* file, int line, const char* text, void* context);

/* Calls `visit` for each source location of the handles that smpi_leaks_count_since counts, except suppressed ones.
 * Returns the number of unsuppressed handles. */
size_t smpi_leaks_visit_since(smpi_leaks_mark_t mark, smpi_leaks_visitor_t* visit, void* context);

/* Handles and heap blocks that this rank creates until the matching smpi_leaks_enable are not reported as leaks. The
 * calls nest. */
void smpi_leaks_disable(void);
void smpi_leaks_enable(void);

#ifdef __cplusplus
}
#endif

#endif
