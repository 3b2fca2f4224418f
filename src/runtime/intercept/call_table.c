#include "runtime/intercept/call_table.h"

#include "runtime/intercept/role_lists.h"

#include <glib.h>

struct call_row call_rows[CALL_COUNT];

static const struct declaration {
  const char* profiling_name;
  struct call_attributes attributes;
  const uint8_t* roles;
  size_t role_count;
} declarations[CALL_COUNT] = {
#define INITIALIZER(...) {__VA_ARGS__}
#define CALL(name, observer, attributes, ...)                                                                          \
  {"PMPI_" #name, INITIALIZER attributes, roles_##name, sizeof roles_##name - 1},
#include "runtime/intercept/calls.def"
#undef CALL
};

/* The roles that apply to both sides of a transfer. */
static const struct role_alias {
  enum role both, send, receive;
} role_aliases[] = {{P_BUFFER, P_SEND_BUFFER, P_RECV_BUFFER},
                    {P_COUNT, P_SEND_COUNT, P_RECV_COUNT},
                    {P_COUNTS, P_SEND_COUNTS, P_RECV_COUNTS},
                    {P_BUFFER_TYPE, P_SEND_TYPE, P_RECV_TYPE},
                    {P_TAG, P_SEND_TAG, P_RECV_TAG}};

static void init_row(enum call_id id)
{
  const struct declaration* declaration = &declarations[id];
  const char* name = declaration->profiling_name + 1;
  struct call_row* row = &call_rows[id];
  *row = (struct call_row){stacks_add_root(name, name), id, declaration->attributes, (uint8_t)declaration->role_count};
  for (size_t i = 0; i < declaration->role_count; i++) {
    enum role role = declaration->roles[i];
    row->positions[role] = (uint8_t)(i + 1);
  }
  for (const struct role_alias* alias = role_aliases; alias < role_aliases + G_N_ELEMENTS(role_aliases); alias++) {
    if (row->positions[alias->both] != 0)
      row->positions[alias->send] = row->positions[alias->receive] = row->positions[alias->both];
  }
}

void call_table_init(void)
{
  for (enum call_id id = 0; id < CALL_COUNT; id++)
    init_row(id);
}

const char* call_table_get_profiling_name(enum call_id id)
{
  return declarations[id].profiling_name;
}

bool call_row_is_collective(const struct call_row* row)
{
  enum call_class call_class = row->attributes.call_class;
  return call_class == CLASS_COLLECTIVE || call_class == CLASS_GROUP_COLLECTIVE ||
         call_class == CLASS_OBJECT_COLLECTIVE || call_class == CLASS_COMM_FREE;
}
