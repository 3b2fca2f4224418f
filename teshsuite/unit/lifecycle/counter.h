/* A program and a library with one static variable, which the tests copy and load. */
#ifndef SMPI_LEAKS_COUNTER_H
#define SMPI_LEAKS_COUNTER_H

/* Both return the new value of the library's counter, which starts at 0. */
int library_increment_counter(void);
int program_increment_counter(void);

#endif
