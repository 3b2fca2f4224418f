/* All decisions of a schedule.
 *
 * The schedule's number selects a set of probabilities and seeds one random number generator. The results depend only
 * on that number and on the order of the calls below, and no floating-point library function is used, so they are the
 * same on every machine. Any change to them changes the meaning of the schedule numbers. Schedule 1 is deterministic:
 * it buffers no send, synchronizes every collective, and has no delays. */
#ifndef SMPI_LEAKS_SCHEDULER_CHOICES_H
#define SMPI_LEAKS_SCHEDULER_CHOICES_H

/* `schedule` must be above 0. */
void choices_init(int schedule);
void choices_destroy(void);

/* Whether this standard-mode send is buffered. */
bool choices_should_buffer_send(void);

/* Whether the threshold up to which SMPI buffers sends is raised. Constant for a schedule. */
bool choices_should_buffer_large_sends(void);

/* Whether this member of a collective waits for all others. */
bool choices_should_synchronize(void);

/* Returns the index, below `count`, of the sender or request that is tested first. */
int choices_draw_first_index(int count);

/* Returns the delay of `world_rank` after a call, in multiples of the time unit. It is often 0. */
double choices_draw_call_delay(int world_rank);

/* Returns the delay before a rank selects one of several messages or requests, in the same unit. */
double choices_draw_selection_delay(void);

/* Returns the time unit in seconds, for a program whose longest sleep or computation took `longest_pause` seconds. */
double choices_get_time_unit(double longest_pause);

/* Returns the number of polls that will miss a new message or request. */
int choices_draw_miss_count(void);

/* Returns whether this poll misses its message or request, and if so decreases `*miss_count`. */
bool choices_consume_miss(int* miss_count);

/* For a program that polls with a timeout: from now on few polls miss, and the time unit ignores its pauses. */
void choices_disable_long_waits(void);

#endif
