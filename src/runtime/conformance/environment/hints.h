/* The entries of an info object, in the order of their insertion. */
#ifndef SMPI_LEAKS_ENVIRONMENT_HINTS_H
#define SMPI_LEAKS_ENVIRONMENT_HINTS_H

#include <glib.h>

/* The zero value is empty. */
struct hints {
  GPtrArray* keys;
  GHashTable* values; /* by key; owns both strings */
};

void hints_clear(struct hints* hints);
int hints_get_count(const struct hints* hints);

/* Returns nullptr if `key` is absent. */
const char* hints_get_value(const struct hints* hints, const char* key);

void hints_set_value(struct hints* hints, const char* key, const char* value);

/* Returns false if `key` is absent. */
bool hints_remove_key(struct hints* hints, const char* key);

/* Sets each entry of `source` in `destination`. */
void hints_merge(struct hints* destination, const struct hints* source);

#endif
