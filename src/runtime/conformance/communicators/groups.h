/* The calls on groups. Each takes time linear in the sizes of its arguments. */
#ifndef SMPI_LEAKS_COMMUNICATORS_GROUPS_H
#define SMPI_LEAKS_COMMUNICATORS_GROUPS_H

void groups_install_implementations(void);

#endif
