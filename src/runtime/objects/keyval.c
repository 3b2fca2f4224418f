#include "runtime/objects/keyval.h"

#include <glib.h>

static struct {
  GHashTable* by_number; /* nullptr until the first keyval is created */
  int last_number;
} keyvals = {.last_number = KEYVAL_FIRST_NUMBER - 1};

static void destroy_keyval(struct mpi_object* object)
{
  g_hash_table_remove(keyvals.by_number, GINT_TO_POINTER(((struct keyval*)object)->number));
}

struct keyval* keyval_new(enum kind object_kind)
{
  static const struct object_class keyval_class = {KIND_KEYVAL, destroy_keyval};
  if (keyvals.last_number == INT_MAX)
    return nullptr;
  if (keyvals.by_number == nullptr)
    keyvals.by_number = g_hash_table_new(nullptr, nullptr);
  struct keyval* keyval = object_new(&keyval_class, sizeof *keyval);
  keyval->number = ++keyvals.last_number;
  keyval->object_kind = object_kind;
  g_hash_table_insert(keyvals.by_number, GINT_TO_POINTER(keyval->number), keyval);
  return keyval;
}

uint32_t keyval_get_count(void)
{
  return (uint32_t)(keyvals.last_number + 1 - KEYVAL_FIRST_NUMBER);
}

struct keyval* keyval_from_number(int number)
{
  return keyvals.by_number == nullptr ? nullptr : g_hash_table_lookup(keyvals.by_number, GINT_TO_POINTER(number));
}
