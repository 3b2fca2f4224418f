/* Intercepts the calls that read the clock, sleep or simulate computation. Other ranks run during each of them, so it
 * is recorded as the rank's call in progress, for the report of an interrupt. */
#ifndef SMPI_LEAKS_SCHEDULER_TIME_CALLS_H
#define SMPI_LEAKS_SCHEDULER_TIME_CALLS_H

#include <glib.h>

void time_calls_add_hooks(GArray* hooks);

#endif
