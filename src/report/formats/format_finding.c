#include "report/formats/format_finding.h"

#include "report/formats/format.h"
#include "report/formats/format_rank.h"
#include "report/formats/format_run.h"

#include <inttypes.h>
#include <string.h>

static const struct {
  const char* name;
  const char* prefix;
} relations[RELATION_COUNT] = {
#define RELATION(id, name, prefix) {name, prefix},
#include "report/model/relations.def"
#undef RELATION
};

const char* format_relation_name(enum relation relation)
{
  return relations[relation].name;
}

static bool is_leak(const struct finding* finding)
{
  return kinds[finding->kind].family <= FAMILY_HEAP;
}

const char* format_label(const struct finding* finding)
{
  return is_leak(finding) ? "leak" : kinds[finding->kind].name;
}

char* format_headline(const struct finding* finding)
{
  const struct kind_row* kind = &kinds[finding->kind];
  g_autofree char* ranks = format_ranks(finding->per_rank_counts);
  g_autofree char* count = format_count(finding->count, kind->singular, kind->plural);
  GString* text = g_string_new(count);
  if (finding->kind == KIND_HEAP)
    g_string_append_printf(text, " (%" PRIu64 " bytes) from", finding->bytes);
  else if (is_leak(finding))
    g_string_append_printf(text, " (%s) from", kind->c_type);
  else if (finding->kind == KIND_BUFFER_ACCESS)
    g_string_append(text, ", by");
  else
    g_string_append(text, finding->kind == KIND_MESSAGE ? ", sent by" : ", in");
  g_string_append_printf(text, " %s, %s", finding->trace->call, ranks);
  uint64_t max_per_rank = per_rank_counts_get_max(finding->per_rank_counts);
  if (finding->per_rank_counts->len > 1)
    g_string_append_printf(text, ", %s%" PRIu64 " each",
                           max_per_rank * finding->per_rank_counts->len == finding->count ? "" : "up to ",
                           max_per_rank);
  return g_string_free(text, FALSE);
}

char* format_position(const struct rank_position* position, enum termination_kind end)
{
  g_autofree char* ranks = format_ranks(position->ranks);
  bool is_single_rank = position->ranks->len == 1;
  const char* call = *position->trace->call != '\0' ? position->trace->call : "its own code";
  if (end == END_DEADLOCK)
    return g_strdup_printf("%s %s stuck in %s", ranks, is_single_rank ? "is" : "are", call);
  return g_strdup_printf("%s %s in %s", ranks, is_single_rank ? "was" : "were", call);
}

[[gnu::format(printf, 2, 3)]] static void append_clause(GString* text, const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  if (text->len != 0)
    g_string_append(text, ", ");
  g_string_append_vprintf(text, format, arguments);
  va_end(arguments);
}

static void append_envelope(GString* text, const struct transfer_item* item)
{
  const char* preposition = item->is_send ? "to" : "from";
  if (item->peer >= 0)
    append_clause(text, "%s rank %d", preposition, item->peer);
  else
    append_clause(text, "%s %s", preposition, item->peer == ANY_PEER ? "any rank" : "MPI_PROC_NULL");
  if (item->communicator != nullptr)
    g_string_append_printf(text, " of %s", item->communicator);
  if (item->tag == ANY_TAG)
    append_clause(text, "any tag");
  else
    append_clause(text, "tag %d", item->tag);
}

static void append_overrun(GString* text, const struct overrun_item* item)
{
  g_autofree char* object =
      item->object.name != nullptr ? g_strdup_printf("\"%s\"", item->object.name) : g_strdup("the block");
  append_clause(text, "the call covers %" PRIu64 " bytes", item->bytes);
  if (item->offset != 0)
    g_string_append_printf(text, " from offset %" PRId64, item->offset);
  append_clause(text, "but %s has %" PRIu64, object, item->object_bytes);
}

static void append_object(GString* text, const struct item* item)
{
  struct handle_item handle = item_get_handle(item);
  if (item->type == ITEM_MISUSE)
    g_string_append(text, kinds[item->misuse.handle_kind].singular);
  if (handle.address != 0 && !format_state.is_reproducible)
    g_string_append_printf(text, "%s0x%" PRIxPTR, text->len == 0 ? "" : " ", handle.address);
  if (handle.name != nullptr)
    g_string_append_printf(text, "%s\"%s\"", text->len == 0 ? "" : " ", handle.name);
  if (item->type == ITEM_GROUP)
    append_clause(text, "%d member%s", item->group.members, item->group.members == 1 ? "" : "s");
  if (item_get_bytes(item) != UNKNOWN_BYTES)
    append_clause(text, "%" PRId64 " byte%s", item_get_bytes(item), item_get_bytes(item) == 1 ? "" : "s");
  if (item->type == ITEM_TRANSFER)
    append_envelope(text, &item->transfer);
}

char* format_first_item(const struct item* item)
{
  GString* text = g_string_new(nullptr);
  if (item->type == ITEM_OVERRUN)
    append_overrun(text, &item->overrun);
  else if (item->type == ITEM_DESCRIBED)
    g_string_append(text, item->described.what);
  else
    append_object(text, item);
  g_autofree char* rank = format_rank(item->rank);
  append_clause(text, "%s%s", item->type == ITEM_TRANSFER ? "by " : "", rank);
  if (!format_state.is_reproducible && item->time != UNKNOWN_TIME) {
    g_autofree char* time = format_time(item->time, "%.6g");
    g_string_append_printf(text, " at t=%s s", time);
  }
  return g_string_free(text, FALSE);
}

/* Appends `count`, unless it is that of all items of `finding`, and `text`. */
static void append_verdict(GString* verdicts, const struct finding* finding, uint64_t count, const char* text)
{
  if (count == 0)
    return;
  g_string_append(verdicts, verdicts->len != 0 ? "; " : "");
  if (count != finding->count)
    g_string_append_printf(verdicts, "%" PRIu64 " ", count);
  g_string_append(verdicts, text);
}

char* format_reachability(const struct finding* finding)
{
  const uint64_t* counts = finding->reachability_counts;
  bool is_heap = finding->kind == KIND_HEAP;
  g_autofree char* holder =
      finding->holder != nullptr ? g_strdup_printf("still held by `%s`", finding->holder) : g_strdup("still reachable");
  g_autofree char* reachable = g_strconcat(holder, is_heap ? "" : ": free it before MPI_Finalize", nullptr);
  GString* text = g_string_new(nullptr);
  append_verdict(text, finding, counts[REACHABILITY_LOST],
                 is_heap ? "lost: no pointer to it remains" : "lost: no variable holds it any more");
  append_verdict(text, finding, counts[REACHABILITY_INDIRECTLY_LOST],
                 "lost indirectly: only a lost block points to it");
  append_verdict(text, finding, counts[REACHABILITY_REACHABLE], reachable);
  return g_string_free(text, text->len == 0);
}

char* format_growth(const struct finding* finding)
{
  uint64_t max_per_rank = finding_get_max_per_rank(finding);
  if (max_per_rank == 1)
    return g_strdup("one-off, once on a rank");
  if (!finding_is_repeated(finding))
    return g_strdup_printf("one-off, %" PRIu64 " blocks of one statement on a rank", max_per_rank);
  return g_strdup_printf("repeats, %" PRIu64 " times on one rank", max_per_rank);
}

const char* format_fix(const struct finding* finding)
{
  static const struct {
    enum kind kind;
    const char* call_substring;
    const char* fix;
  } fixes_by_call[] = {
      {KIND_REQUEST, "_init", "release each with MPI_Request_free"},
      {KIND_REQUEST, "_begin", "complete each with the matching _end call"},
      {KIND_KEYVAL, "MPI_Type_", "release each with MPI_Type_free_keyval"},
      {KIND_KEYVAL, "MPI_Win_", "release each with MPI_Win_free_keyval"},
      {KIND_KEYVAL, "MPI_Keyval_", "release each with MPI_Keyval_free"},
      {KIND_HEAP, "new[]", "release each with delete[]"},
      {KIND_HEAP, "new", "release each with delete"},
      {KIND_HEAP, "SHARED", "release each with SMPI_SHARED_FREE"},
  };
  if (finding->first.fix != nullptr)
    return finding->first.fix;
  for (size_t i = 0; i < G_N_ELEMENTS(fixes_by_call); i++) {
    if (fixes_by_call[i].kind == finding->kind &&
        strstr(finding->trace->call, fixes_by_call[i].call_substring) != nullptr)
      return fixes_by_call[i].fix;
  }
  if (finding->kind == KIND_HEAP && trace_is_fortran(finding->trace))
    return "release each with deallocate";
  return kinds[finding->kind].fix;
}

static char* format_advice(const struct item* item, enum relation relation)
{
  const struct trace* trace = item->related[relation];
  g_autofree char* prefix = relation == RELATION_OTHERS_FREED
                                ? g_strdup_printf("%" PRIu64 " of %" PRIu64 " %s freed", item->others_freed,
                                                  item->created_count, item->others_freed == 1 ? "was" : "were")
                                : g_strdup_printf("%s %s", relations[relation].prefix, trace->call);
  if (trace->length == 0)
    return g_steal_pointer(&prefix);
  if (trace->frames->file == nullptr && trace->frames->function != nullptr)
    return g_strdup_printf("%s in %s", prefix, format_function_name(trace->frames));
  g_autofree char* location = format_source_location(trace->frames);
  return g_strdup_printf("%s at %s%s", prefix, location,
                         trace->frames->is_caller ? ", or in a function called there" : "");
}

char* format_relation(const struct item* item, enum relation relation)
{
  const struct transfer_item* transfer = &item->transfer;
  const char* call = item->related[relation]->call;
  if (relation_is_advice(relation))
    return format_advice(item, relation);
  if (relation != RELATION_NEAR_MISS)
    return g_strdup_printf("%s %s", relations[relation].prefix, call);
  const char* other = transfer->is_send ? "the destination has a pending receive" : "a message is waiting";
  if (transfer->near_miss_tag == transfer->tag)
    return g_strdup_printf("%s that differs only in its communicator, from %s", other, call);
  return g_strdup_printf("%s that differs only in its tag, %d, from %s", other, transfer->near_miss_tag, call);
}

char* format_limit_violation(const struct limit_violation* violation)
{
  const struct kind_row* kind = &kinds[violation->largest_source->kind];
  g_autofree char* count = format_count(violation->largest_source->count, kind->singular, kind->plural);
  g_autofree char* rank = format_rank(violation->rank);
  return g_strdup_printf("%s holds more than %" PRIu32 " %s at once, the limit at which MPICH fails; "
                         "%s come from %s here",
                         rank, violation->limit, violation->what, count, violation->largest_source->trace->call);
}

char* format_stack_title(const struct merged_result* merged, const struct finding* line, guint index)
{
  const struct finding* stack = line->parts->pdata[index];
  g_autofree char* times = format_count(stack->count, "time", "times");
  g_autofree char* run = merged != nullptr ? format_run(merged->runs->pdata[stack->run_index]) : nullptr;
  return g_strdup_printf("stack %u of %u, %s%s%s", index + 1, line->parts->len, times, run != nullptr ? " in " : "",
                         run != nullptr ? run : "");
}

char* format_hidden_stacks(const struct finding* line)
{
  if (line->parts->len <= MAX_STACKS_PER_LINE)
    return nullptr;
  g_autofree char* count = format_count(line->parts->len - MAX_STACKS_PER_LINE, "more stack", "more stacks");
  return g_strdup_printf("%s at this location: see the JSON report", count);
}
