/* The calls that wait for, test, cancel and free requests.
 *
 * A request that is one transfer of the program is first passed to SMPI's function of the same name, which gives the
 * clock and the trace of plain SMPI. The results that the program gets always come from the engine. */
#ifndef SMPI_LEAKS_REQUESTS_COMPLETION_CALLS_H
#define SMPI_LEAKS_REQUESTS_COMPLETION_CALLS_H

void completion_calls_install(void);

#endif
