#include "runtime/checks/handles/release_statistics.h"

#include "common/branch_hints.h"
#include "runtime/symbols/traces.h"

/* The number of handles from `creation_stack` that `release_stack` released, or that leaked if `release_stack` is 0. */
struct release_counter {
  stack_id creation_stack;
  stack_id release_stack;
  uint64_t count;
};

/* The totals for the handles that one source line created. */
struct line_totals {
  uint64_t created_count;
  GHashTable* releases;                /* by releasing line: a struct release_counter; nullptr if there is none */
  struct release_counter* top_release; /* the entry of `releases` with the maximum count */
};

static struct release_statistics {
  GPtrArray* counters; /* in the order of their creation */
  GHashTable* counters_by_stacks;
  /* Direct-mapped. Saves about 3% of the instructions of the benchmark `groups`. */
  struct release_counter* cache[256];
  GHashTable* lines;          /* by creating line: a struct line_totals; nullptr until a leak is annotated */
  GHashTable* lines_by_stack; /* the same values, by creation stack */
} statistics;

static void free_line_totals(gpointer data)
{
  struct line_totals* line = data;
  g_clear_pointer(&line->releases, g_hash_table_unref);
  g_free(line);
}

void release_statistics_init(void)
{
  statistics = (struct release_statistics){.counters = g_ptr_array_new_with_free_func(g_free),
                                           .counters_by_stacks = g_hash_table_new(nullptr, nullptr)};
}

void release_statistics_destroy(void)
{
  g_clear_pointer(&statistics.counters, g_ptr_array_unref);
  g_clear_pointer(&statistics.counters_by_stacks, g_hash_table_unref);
  g_clear_pointer(&statistics.lines, g_hash_table_unref);
  g_clear_pointer(&statistics.lines_by_stack, g_hash_table_unref);
}

[[gnu::noinline]] static struct release_counter* get_counter(stack_id creation_stack, stack_id release_stack)
{
  gpointer key =
      GSIZE_TO_POINTER((gsize)creation_stack << 32 | (guint32)(release_stack + creation_stack * 0x9e3779b1U));
  struct release_counter* counter = g_hash_table_lookup(statistics.counters_by_stacks, key);
  if (counter == nullptr) {
    counter = g_memdup2(&(struct release_counter){creation_stack, release_stack}, sizeof *counter);
    g_hash_table_insert(statistics.counters_by_stacks, key, counter);
    g_ptr_array_add(statistics.counters, counter);
  }
  return counter;
}

void release_statistics_record_release(stack_id creation_stack, stack_id release_stack)
{
  struct release_counter** counter =
      &statistics.cache[(creation_stack * 31 + release_stack) % G_N_ELEMENTS(statistics.cache)];
  if (UNLIKELY(*counter == nullptr || (*counter)->creation_stack != creation_stack ||
               (*counter)->release_stack != release_stack))
    *counter = get_counter(creation_stack, release_stack);
  (*counter)->count++;
}

void release_statistics_record_leaks(stack_id creation_stack, uint64_t count)
{
  get_counter(creation_stack, 0)->count += count;
}

/* Returns the entry of `table` for the MPI call and source line of `stack`. A new entry is `size` zeroed bytes. */
static void* get_line_entry(GHashTable* table, stack_id stack, size_t size)
{
  const struct trace* trace = traces_get(stack);
  traces_symbolize_pending();
  const struct frame* frame = trace->length != 0 ? trace->frames : &(struct frame){};
  g_autofree char* key = frame->file != nullptr
                             ? g_strdup_printf("%s %s:%d", trace->call, frame->file, frame->line)
                             : g_strdup_printf("%s %p+%x", trace->call, (const void*)frame->object, frame->offset);
  void* entry = g_hash_table_lookup(table, key);
  if (entry == nullptr)
    g_hash_table_insert(table, g_steal_pointer(&key), entry = g_malloc0(size));
  return entry;
}

static void add_counter_to_line(struct line_totals* line, const struct release_counter* counter)
{
  line->created_count += counter->count;
  if (counter->release_stack == 0)
    return;
  if (line->releases == nullptr)
    line->releases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  struct release_counter* sum = get_line_entry(line->releases, counter->release_stack, sizeof *sum);
  *sum = (struct release_counter){0, sum->count == 0 ? counter->release_stack : sum->release_stack,
                                  sum->count + counter->count};
  if (line->top_release == nullptr || sum->count > line->top_release->count)
    line->top_release = sum;
}

/* Considers only the MPI calls that have both leaks and releases, since their stacks must be symbolized. */
static void aggregate_by_line(void)
{
  g_autoptr(GHashTable) leaking_calls = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GHashTable) released_calls = g_hash_table_new(nullptr, nullptr);
  for (guint i = 0; i < statistics.counters->len; i++) {
    const struct release_counter* counter = statistics.counters->pdata[i];
    g_hash_table_add(counter->release_stack == 0 ? leaking_calls : released_calls,
                     (gpointer)stacks_get_call_name(counter->creation_stack));
  }
  statistics.lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_line_totals);
  statistics.lines_by_stack = g_hash_table_new(nullptr, nullptr);
  for (guint i = 0; i < statistics.counters->len; i++) {
    const struct release_counter* counter = statistics.counters->pdata[i];
    const char* call = stacks_get_call_name(counter->creation_stack);
    if (!g_hash_table_contains(leaking_calls, call) || !g_hash_table_contains(released_calls, call))
      continue;
    struct line_totals* line = get_line_entry(statistics.lines, counter->creation_stack, sizeof *line);
    add_counter_to_line(line, counter);
    g_hash_table_insert(statistics.lines_by_stack, GUINT_TO_POINTER(counter->creation_stack), line);
  }
}

void release_statistics_annotate_leak(stack_id creation_stack, struct item* leak)
{
  if (statistics.lines_by_stack == nullptr)
    aggregate_by_line();
  const struct line_totals* line = g_hash_table_lookup(statistics.lines_by_stack, GUINT_TO_POINTER(creation_stack));
  if (line == nullptr || line->top_release == nullptr)
    return;
  leak->related[RELATION_OTHERS_FREED] = traces_get(line->top_release->release_stack);
  leak->others_freed = line->top_release->count;
  leak->created_count = line->created_count;
}
