/* Formats findings, rank positions and limit violations as plain text. The caller frees a char* result. */
#ifndef SMPI_LEAKS_FORMATS_FORMAT_FINDING_H
#define SMPI_LEAKS_FORMATS_FORMAT_FINDING_H

#include "report/model/merged_result.h"

/* The number of stacks that the text, HTML and SARIF reports show for one source line. */
enum { MAX_STACKS_PER_LINE = 3 };

/* Returns the key of `relation` in the JSON report. */
const char* format_relation_name(enum relation relation);

/* "leak", or the name of the kind */
const char* format_label(const struct finding* finding);

/* "12 communicators (MPI_Comm) from MPI_Comm_dup, ranks 0-3, 3 each" */
char* format_headline(const struct finding* finding);

/* "ranks 0-3 are stuck in MPI_Recv" */
char* format_position(const struct rank_position* position, enum termination_kind end);

char* format_first_item(const struct item* item);

/* "still held by `cache.comm`: free it before MPI_Finalize", or nullptr if the reachability is unknown. */
char* format_reachability(const struct finding* finding);

char* format_growth(const struct finding* finding);
const char* format_fix(const struct finding* finding);

/* "created by MPI_Comm_dup". Advice includes its source location: "4 of 5 were freed at solver.c:57". */
char* format_relation(const struct item* item, enum relation relation);

char* format_limit_violation(const struct limit_violation* violation);

/* "stack 2 of 25, 4 times", for part `index` of `line`, a sum by line. Unless `merged` is nullptr, it also names the
 * run that has this count. */
char* format_stack_title(const struct merged_result* merged, const struct finding* line, guint index);

/* "22 more stacks at this location: see the JSON report", or nullptr if no stack of `line` is omitted. */
char* format_hidden_stacks(const struct finding* line);

#endif
