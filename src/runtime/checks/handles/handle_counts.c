#include "runtime/checks/handles/handle_counts.h"

#include "common/branch_hints.h"
#include "runtime/checks/handles/handle_table.h"
#include "runtime/simgrid/sim.h"
#include "runtime/state/ranks.h"
#include "runtime/state/run_state.h"

#include <string.h>

#define KIND_BIT(kind) (1U << (kind))

/* The kinds of which each handle uses one of MPICH's context ids. */
static constexpr unsigned CONTEXT_KINDS = KIND_BIT(KIND_COMMUNICATOR) | KIND_BIT(KIND_WINDOW) | KIND_BIT(KIND_FILE);

/* Measured on MPICH 4.0.2. */
static constexpr uint32_t CONTEXT_LIMIT = 2046;
static constexpr uint32_t REQUEST_LIMIT = 262152;

static const struct limit {
  unsigned kind_mask;
  uint32_t max_count;
  const char* description;
} limits[] = {
    {CONTEXT_KINDS, CONTEXT_LIMIT, "communicators, windows and files"},
    {KIND_BIT(KIND_REQUEST), REQUEST_LIMIT, "requests"},
};

struct rank_counts {
  uint32_t live[HANDLE_KIND_COUNT];
  uint32_t peaks[HANDLE_KIND_COUNT];
};

static struct handle_counts {
  struct rank_counts* by_rank;
  struct timeline* timeline; /* nullptr unless a requested report format shows it */
  bool is_exceeded[G_N_ELEMENTS(limits)];
  GPtrArray* violations;                         /* struct limit_violation */
  GPtrArray* violation_sources;                  /* the finding sets that own the findings of `violations` */
  uint32_t (*reported_peaks)[HANDLE_KIND_COUNT]; /* the peaks in the layout of struct run_result */
} handle_counts;

static void free_finding_set(gpointer findings)
{
  g_ptr_array_unref(finding_set_to_list(findings));
}

void handle_counts_init(void)
{
  handle_counts = (struct handle_counts){.by_rank = g_new0(struct rank_counts, ranks.capacity),
                                         .violations = g_ptr_array_new_with_free_func(g_free),
                                         .violation_sources = g_ptr_array_new_with_free_func(free_finding_set)};
  if (this_run.options.html != nullptr || this_run.options.json != nullptr)
    handle_counts.timeline = timeline_new();
}

void handle_counts_destroy(void)
{
  g_free(handle_counts.by_rank);
  g_free(handle_counts.timeline);
  g_clear_pointer(&handle_counts.violations, g_ptr_array_unref);
  g_clear_pointer(&handle_counts.violation_sources, g_ptr_array_unref);
  g_free(handle_counts.reported_peaks);
  handle_counts = (struct handle_counts){};
}

/* Returns a finding for the stack that created the greatest number of the handles that count toward `limit`. */
static struct finding* find_largest_source(int world_rank, const struct limit* limit)
{
  struct finding_set* sources = finding_set_new();
  g_ptr_array_add(handle_counts.violation_sources, sources);
  struct finding* largest = nullptr;
  struct item item = {.rank = world_rank};
  LOOKUP_FOR_EACH (id, &handle_table.lookup) {
    const struct slot* slot = handle_table_get_slot(id);
    if (slot_is_counted(slot) && slot->owner == (uint32_t)world_rank && (limit->kind_mask & KIND_BIT(slot->kind))) {
      struct finding* source = finding_set_add_item(sources, slot->kind, traces_get(slot->stack), &item, 1);
      largest = largest == nullptr || source->count > largest->count ? source : largest;
    }
  }
  return largest;
}

[[gnu::noinline]] static void check_limits(int world_rank, enum kind incremented_kind)
{
  for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
    const struct limit* limit = &limits[i];
    if (handle_counts.is_exceeded[i] || (limit->kind_mask & KIND_BIT(incremented_kind)) == 0)
      continue;
    uint64_t live_count = 0;
    for (enum kind kind = 0; kind < HANDLE_KIND_COUNT; kind++)
      live_count += (limit->kind_mask & KIND_BIT(kind)) != 0 ? handle_counts.by_rank[world_rank].live[kind] : 0;
    if (live_count > limit->max_count) {
      handle_counts.is_exceeded[i] = true;
      struct limit_violation violation = {limit->description, limit->max_count, world_rank,
                                          find_largest_source(world_rank, limit)};
      g_ptr_array_add(handle_counts.violations, g_memdup2(&violation, sizeof violation));
      run_state_print_limit_violation(&violation);
    }
  }
}

/* `count` is the live count of `kind` in `counts`. */
static bool is_over_limit(const struct rank_counts* counts, enum kind kind, uint32_t count)
{
  if (KIND_BIT(kind) & CONTEXT_KINDS)
    return counts->live[KIND_COMMUNICATOR] + counts->live[KIND_WINDOW] + counts->live[KIND_FILE] > CONTEXT_LIMIT;
  return kind == KIND_REQUEST && count > REQUEST_LIMIT;
}

[[gnu::noinline]] static void update_timeline(enum kind kind, int change)
{
  timeline_record_change(handle_counts.timeline, sim_get_clock(), kind, change);
}

void handle_counts_increment(int world_rank, enum kind kind)
{
  struct rank_counts* counts = &handle_counts.by_rank[world_rank];
  uint32_t count = ++counts->live[kind];
  counts->peaks[kind] = MAX(counts->peaks[kind], count);
  if (UNLIKELY(handle_counts.timeline != nullptr))
    update_timeline(kind, +1);
  if (UNLIKELY(is_over_limit(counts, kind, count)))
    check_limits(world_rank, kind);
}

void handle_counts_decrement(int world_rank, enum kind kind)
{
  handle_counts.by_rank[world_rank].live[kind]--;
  if (UNLIKELY(handle_counts.timeline != nullptr))
    update_timeline(kind, -1);
}

uint32_t handle_counts_get_live_count(int world_rank, enum kind kind)
{
  return handle_counts.by_rank[world_rank].live[kind];
}

void handle_counts_report(struct run_result* result)
{
  result->peaks = handle_counts.reported_peaks =
      g_realloc_n(handle_counts.reported_peaks, (gsize)ranks.count, sizeof *result->peaks);
  for (int world_rank = 0; world_rank < ranks.count; world_rank++)
    memcpy(result->peaks[world_rank], handle_counts.by_rank[world_rank].peaks, sizeof *result->peaks);
  if (handle_counts.timeline != nullptr)
    timeline_record_change(handle_counts.timeline, result->time, 0, 0);
  result->timeline = handle_counts.timeline;
  g_ptr_array_extend(result->base.limit_violations, handle_counts.violations, nullptr, nullptr);
}
