#include "runtime/symbols/tail_calls.h"

#include "runtime/symbols/scopes.h"
#include "runtime/symbols/symbol_names.h"
#include "runtime/symbols/symbolizer.h"

static constexpr int MAX_CHAIN_LENGTH = 4;

struct jump {
  struct binary* binary;
  Dwarf_Addr address;
};

struct chain {
  struct jump jumps[MAX_CHAIN_LENGTH];
  int length;
};

struct chain_search {
  const char* target_symbol;
  struct chain current;
  struct chain match;
  int match_count;
};

static const struct symbol* find_definition(struct binary** binary, const char* name)
{
  const struct symbol* symbol = binary_find_function_by_name(*binary, name);
  if (symbol == nullptr && !symbolizer.has_registered_all_objects) {
    symbolizer.has_registered_all_objects = true;
    objects_register_all(); /* a library that only makes tail calls appears in no stack */
  }
  for (uint32_t index = 0; symbol == nullptr && index < objects_get_count(); index++) {
    if (objects_get_by_index(index)->role == OBJECT_APPLICATION) {
      *binary = binary_get(objects_get_by_index(index));
      symbol = binary_find_function_by_name(*binary, name);
    }
  }
  return symbol;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_CHAIN_LENGTH */
static void search_chains(struct chain_search* search, struct binary* binary, const char* name)
{
  const struct symbol* function = search->current.length < MAX_CHAIN_LENGTH ? find_definition(&binary, name) : nullptr;
  guint count = 0;
  const struct tail_call* calls = function == nullptr ? nullptr : scopes_get_tail_calls(binary, function, &count);
  for (guint i = 0; i < count && search->match_count < 2; i++) {
    search->current.jumps[search->current.length++] = (struct jump){binary, calls[i].address + binary->dwarf_bias};
    if (calls[i].callee == nullptr) {
      search->match_count = 2; /* an indirect jump makes the chain ambiguous */
    } else if (symbol_names_is_same_function(calls[i].callee, search->target_symbol)) {
      search->match = search->current;
      search->match_count++;
    } else {
      search_chains(search, binary, calls[i].callee);
    }
    search->current.length--;
  }
}

bool tail_calls_append_frames(struct binary* binary, const char* called_symbol, const char* target_symbol,
                              GArray* frames)
{
  struct chain_search search = {.target_symbol = target_symbol};
  search_chains(&search, binary, called_symbol);
  if (search.match_count != 1)
    return false;
  for (int i = search.match.length - 1; i >= 0; i--)
    scopes_append_frames(search.match.jumps[i].binary, search.match.jumps[i].address, frames);
  return true;
}
