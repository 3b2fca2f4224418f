#include "report/model/per_rank_counts.h"

#include "common/sorted_array.h"

GArray* per_rank_counts_new(void)
{
  return g_array_new(FALSE, FALSE, sizeof(struct rank_count_entry));
}

static int compare_ranks(gconstpointer one, gconstpointer other)
{
  return COMPARE(((const struct rank_count_entry*)one)->rank, ((const struct rank_count_entry*)other)->rank);
}

uint64_t* per_rank_counts_get_or_insert(GArray* counts, int rank)
{
  struct rank_count_entry new_entry = {rank, 0};
  guint end = sorted_array_find_upper_bound(counts, &new_entry, compare_ranks);
  if (end == 0 || g_array_index(counts, struct rank_count_entry, end - 1).rank != rank)
    g_array_insert_vals(counts, end++, &new_entry, 1);
  return &g_array_index(counts, struct rank_count_entry, end - 1).count;
}

void per_rank_counts_add_all(GArray* counts, const GArray* added)
{
  for (guint i = 0; i < added->len; i++) {
    struct rank_count_entry entry = g_array_index(added, struct rank_count_entry, i);
    *per_rank_counts_get_or_insert(counts, entry.rank) += entry.count;
  }
}

uint64_t per_rank_counts_get_max(const GArray* counts)
{
  uint64_t max = 0;
  for (guint i = 0; i < counts->len; i++)
    max = MAX(max, g_array_index(counts, struct rank_count_entry, i).count);
  return max;
}
