/* The calls on groups and communicators. */
#ifndef SMPI_LEAKS_COMMUNICATORS_COMMUNICATORS_H
#define SMPI_LEAKS_COMMUNICATORS_COMMUNICATORS_H

void communicators_init(int rank_count);
void communicators_destroy(void);

#endif
