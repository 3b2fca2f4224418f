#include "report/formats/format_rank.h"

#include "report/formats/format_state.h"
#include "report/model/instance.h"
#include "report/model/per_rank_counts.h"

/* The result has no name unless there are several instances. */
static struct instance find_instance(int rank)
{
  const GArray* instances = format_state.instances;
  if (instances == nullptr || instances->len < 2)
    return (struct instance){nullptr, 0, INT_MAX};
  guint low = 0;
  for (guint step = 1U << g_bit_storage(instances->len); step != 0; step /= 2) {
    if (low + step < instances->len && g_array_index(instances, struct instance, low + step).first_rank <= rank)
      low += step;
  }
  return g_array_index(instances, struct instance, low);
}

/* Appends the leading `entries` that belong to one instance, and returns their number. */
static guint append_ranks(GString* text, const struct rank_count_entry* entries, guint length)
{
  struct instance instance = find_instance(entries->rank);
  guint count = 1;
  while (count < length && entries[count].rank - instance.first_rank < instance.size)
    count++;
  g_string_append(text, count == 1 ? "rank " : "ranks ");
  for (guint first = 0, last = 0; first < count; first = ++last) {
    while (last + 1 < count && entries[last + 1].rank == entries[last].rank + 1)
      last++;
    g_string_append_printf(text, "%s%d", first == 0 ? "" : ",", entries[first].rank - instance.first_rank);
    if (last > first)
      g_string_append_printf(text, "-%d", entries[last].rank - instance.first_rank);
  }
  if (instance.name != nullptr)
    g_string_append_printf(text, " of %s", instance.name);
  return count;
}

char* format_ranks(const GArray* entries)
{
  GString* text = g_string_new(nullptr);
  for (guint index = 0; index < entries->len;)
    index += append_ranks(g_string_append(text, index == 0 ? "" : " and "),
                          &g_array_index(entries, struct rank_count_entry, index), entries->len - index);
  return g_string_free(text, FALSE);
}

char* format_rank(int rank)
{
  GString* text = g_string_new(nullptr);
  append_ranks(text, &(struct rank_count_entry){rank}, 1);
  return g_string_free(text, FALSE);
}
