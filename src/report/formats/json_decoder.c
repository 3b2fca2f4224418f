#include "report/formats/json_decoder.h"

#include "report/formats/format_finding.h"

#include <stdckdint.h>
#include <string.h>

void json_decoder_init(struct json_decoder* decoder, struct result* owner)
{
  *decoder = (struct json_decoder){.owner = owner, .unresolved_frames = g_ptr_array_new()};
}

void json_decoder_destroy(struct json_decoder* decoder)
{
  g_ptr_array_unref(decoder->unresolved_frames);
}

void json_decoder_require_field(struct json_decoder* decoder, bool is_valid, const char* field)
{
  if (!is_valid && decoder->invalid_field == nullptr)
    decoder->invalid_field = field;
}

const char* json_decoder_get_string(const json_t* object, const char* key)
{
  return g_intern_string(json_string_value(json_object_get(object, key)));
}

int64_t json_decoder_get_integer(const json_t* object, const char* key)
{
  return json_integer_value(json_object_get(object, key));
}

bool json_decoder_has_field(const json_t* object, const char* key)
{
  return json_object_get(object, key) != nullptr;
}

static struct frame* decode_frames(struct json_decoder* decoder, const json_t* array, uint32_t* count)
{
  *count = (uint32_t)json_array_size(array);
  struct frame* frames = result_adopt_allocation(decoder->owner, g_new(struct frame, *count), g_free);
  for (uint32_t i = 0; i < *count; i++) {
    const json_t* frame = json_array_get(array, i);
    frames[i] = (struct frame){.function = json_decoder_get_string(frame, "function"),
                               .file = json_decoder_get_string(frame, "file"),
                               .object = json_decoder_get_string(frame, "object"),
                               .built_at = json_decoder_get_integer(frame, "built_at"),
                               .offset = (uint32_t)json_decoder_get_integer(frame, "offset"),
                               .line = (int)json_decoder_get_integer(frame, "line"),
                               .is_caller = json_decoder_has_field(frame, "caller"),
                               .object_path = json_decoder_get_string(frame, "path")};
    json_decoder_require_field(decoder, frames[i].object != nullptr, "object");
    if (!json_decoder_has_field(frame, "path") && frames[i].object != nullptr)
      g_ptr_array_add(decoder->unresolved_frames, &frames[i]);
  }
  return frames;
}

void json_decoder_resolve_run(struct json_decoder* decoder, int rank_count, const json_t* objects,
                              int64_t default_build_time)
{
  json_decoder_require_field(decoder, decoder->max_rank < MAX(rank_count, 1), "ranks");
  for (guint i = 0; i < decoder->unresolved_frames->len; i++) {
    struct frame* frame = decoder->unresolved_frames->pdata[i];
    const json_t* attributes = json_object_get(objects, frame->object);
    frame->built_at = json_decoder_has_field(attributes, "built_at") ? json_decoder_get_integer(attributes, "built_at")
                                                                     : default_build_time;
    frame->object_path = json_decoder_get_string(attributes, "path");
  }
}

/* Returns a trace that has no call and no visible frames. */
static struct trace* decode_hidden_frames(struct json_decoder* decoder, const json_t* object)
{
  struct trace* trace = result_adopt_allocation(decoder->owner, g_new0(struct trace, 1), g_free);
  trace->header_frames = decode_frames(decoder, json_object_get(object, "header_frames"), &trace->header_count);
  trace->system_frames = decode_frames(decoder, json_object_get(object, "system_frames"), &trace->system_count);
  return trace;
}

const struct trace* json_decode_trace(struct json_decoder* decoder, const json_t* object, const char* key)
{
  json_decoder_require_field(decoder, json_is_array(json_object_get(object, key)), key);
  struct trace* trace = decode_hidden_frames(decoder, object);
  const char* call = json_decoder_get_string(object, "call");
  trace->call = call != nullptr ? call : "";
  trace->frames = decode_frames(decoder, json_object_get(object, key), &trace->length);
  return trace;
}

static enum kind decode_kind(struct json_decoder* decoder, const char* name)
{
  enum kind kind = 0;
  while (kind < KIND_COUNT && g_strcmp0(kinds[kind].name, name) != 0 && g_strcmp0(kinds[kind].singular, name) != 0)
    kind++;
  json_decoder_require_field(decoder, kind < KIND_COUNT, "kind");
  return kind < KIND_COUNT ? kind : 0;
}

static int decode_peer(const json_t* first, const char* key, int wildcard)
{
  const json_t* value = json_object_get(first, key);
  if (json_is_integer(value))
    return (int)json_integer_value(value);
  return json_is_string(value) ? wildcard : NULL_PEER;
}

/* Release 1.0.0 stores the other tag only in the text. */
static int decode_near_miss_tag(const json_t* object, int own_tag)
{
  if (json_decoder_has_field(json_object_get(object, "first"), "near_miss_tag"))
    return decode_peer(json_object_get(object, "first"), "near_miss_tag", ANY_TAG);
  const char* sentence =
      json_decoder_get_string(json_object_get(json_object_get(object, "related"), "near_miss"), "text");
  const char* tag = sentence == nullptr ? nullptr : strstr(sentence, "its tag, ");
  return tag == nullptr ? own_tag : (int)g_ascii_strtoll(tag + strlen("its tag, "), nullptr, 10);
}

static void decode_item_details(struct json_decoder* decoder, const json_t* object, struct item* item)
{
  const json_t* first = json_object_get(object, "first");
  const char* address = json_decoder_get_string(first, "address");
  struct handle_item handle = {address == nullptr ? 0 : g_ascii_strtoull(address, nullptr, 16),
                               json_decoder_get_string(first, "name")};
  if (json_decoder_has_field(first, "tag")) {
    bool is_send = json_decoder_has_field(first, "destination");
    int tag = decode_peer(first, "tag", ANY_TAG);
    item->type = ITEM_TRANSFER;
    item->transfer = (struct transfer_item){
        handle.address,
        is_send,
        decode_peer(first, is_send ? "destination" : "source", ANY_PEER),
        tag,
        json_decoder_get_string(first, "communicator"),
        json_decoder_has_field(first, "bytes") ? json_decoder_get_integer(first, "bytes") : UNKNOWN_BYTES,
        decode_near_miss_tag(object, tag)};
  } else if (json_decoder_has_field(first, "handle")) {
    item->type = ITEM_MISUSE;
    item->misuse = (struct misuse_item){handle.address, decode_kind(decoder, json_decoder_get_string(first, "handle"))};
  } else if (json_decoder_get_string(first, "what") != nullptr) {
    item->type = ITEM_DESCRIBED;
    item->described.what = json_decoder_get_string(first, "what");
  } else if (json_decoder_has_field(first, "object_bytes")) {
    item->type = ITEM_OVERRUN;
    item->overrun = (struct overrun_item){handle, (uint64_t)json_decoder_get_integer(first, "object_bytes"),
                                          json_decoder_get_integer(first, "offset"),
                                          (uint64_t)json_decoder_get_integer(first, "bytes")};
  } else if (json_decoder_has_field(first, "members")) {
    item->type = ITEM_GROUP;
    item->group = (struct group_item){handle, (int)json_decoder_get_integer(first, "members")};
  } else if (json_decoder_has_field(first, "bytes")) {
    item->type = ITEM_SIZED;
    item->sized = (struct sized_item){handle, (uint64_t)json_decoder_get_integer(first, "bytes")};
  } else {
    item->type = ITEM_HANDLE;
    item->handle = handle;
  }
}

static struct item decode_first_item(struct json_decoder* decoder, const json_t* object)
{
  const json_t* first = json_object_get(object, "first");
  struct item item = {.rank = (int)json_decoder_get_integer(first, "rank"),
                      .time = json_number_value(json_object_get(first, "time"))};
  item.fix = json_decoder_get_string(object, "fix");
  item.others_freed = (uint64_t)json_decoder_get_integer(first, "others_freed");
  item.created_count = (uint64_t)json_decoder_get_integer(first, "made");
  decode_item_details(decoder, object, &item);
  for (enum relation relation = 0; relation < RELATION_COUNT; relation++) {
    const json_t* related = json_object_get(json_object_get(object, "related"), format_relation_name(relation));
    if (related != nullptr)
      item.related[relation] = json_decode_trace(decoder, related, "stack");
  }
  if (item.type != ITEM_TRANSFER) /* the text of a near miss is built from the transfer */
    item.related[RELATION_NEAR_MISS] = nullptr;
  return item;
}

/* Returns the count of `rank` in `counts`. Ranks must be sorted, which keeps the insertion at the end of the array. */
static uint64_t* insert_rank(struct json_decoder* decoder, GArray* counts, const json_t* rank)
{
  int64_t value = json_integer_value(rank);
  int last_rank = counts->len == 0 ? 0 : g_array_index(counts, struct rank_count_entry, counts->len - 1).rank;
  bool is_valid = json_is_integer(rank) && value >= last_rank && value <= INT_MAX;
  json_decoder_require_field(decoder, is_valid, "ranks");
  decoder->max_rank = MAX(decoder->max_rank, value);
  return per_rank_counts_get_or_insert(counts, is_valid ? (int)value : last_rank);
}

void json_decode_ranks(struct json_decoder* decoder, const json_t* array, GArray* ranks, uint64_t count)
{
  for (size_t i = 0; i < json_array_size(array); i++)
    *insert_rank(decoder, ranks, json_array_get(array, i)) = count;
}

/* Reports before release 1.2.0 have none of these fields. */
static void decode_reachability(struct json_decoder* decoder, const json_t* object, struct finding* finding)
{
  uint64_t reachable_count = (uint64_t)json_decoder_get_integer(object, "reachable");
  uint64_t lost_count = (uint64_t)json_decoder_get_integer(object, "lost");
  uint64_t indirect_count = (uint64_t)json_decoder_get_integer(object, "indirectly_lost");
  json_decoder_require_field(decoder, reachable_count <= finding->count, "reachable");
  json_decoder_require_field(decoder, lost_count <= finding->count - reachable_count && indirect_count <= lost_count,
                             "lost");
  finding->reachability_counts[REACHABILITY_REACHABLE] = reachable_count;
  finding->reachability_counts[REACHABILITY_LOST] = lost_count - indirect_count;
  finding->reachability_counts[REACHABILITY_INDIRECTLY_LOST] = indirect_count;
  finding->holder = json_decoder_get_string(object, "holder");
  finding->call_count = (uint64_t)json_decoder_get_integer(object, "calls_on_line");
}

/* Release 1.0.0 stores only the total and the maximum per rank, so the lowest ranks are assumed to have the maximum. */
static void decode_counts(struct json_decoder* decoder, const json_t* object, struct finding* finding)
{
  const json_t* ranks = json_object_get(object, "ranks");
  const json_t* counts = json_object_get(object, "counts");
  int64_t remaining_count = json_decoder_get_integer(object, "count");
  for (size_t i = 0; i < json_array_size(ranks); i++) {
    int64_t count = counts != nullptr ? json_integer_value(json_array_get(counts, i))
                                      : MIN(MAX(json_decoder_get_integer(object, "most_per_rank"), 1),
                                            remaining_count - (int64_t)(json_array_size(ranks) - 1 - i));
    json_decoder_require_field(decoder, count > 0 && !ckd_add(&decoder->item_count, decoder->item_count, count),
                               "count");
    *insert_rank(decoder, finding->per_rank_counts, json_array_get(ranks, i)) += (uint64_t)count;
    finding->count += (uint64_t)count;
    remaining_count -= count;
  }
  json_decoder_require_field(decoder, finding->count != 0, "ranks");
  finding->has_estimated_counts =
      counts == nullptr &&
      per_rank_counts_get_max(finding->per_rank_counts) * finding->per_rank_counts->len != finding->count;
  finding->bytes = (uint64_t)json_decoder_get_integer(object, "bytes");
  decode_reachability(decoder, object, finding);
}

struct rank_position* json_decode_position(struct json_decoder* decoder, const json_t* object)
{
  struct item first = decode_first_item(decoder, object);
  struct rank_position* position = rank_position_new(json_decode_trace(decoder, object, "stack"), &first);
  json_decode_ranks(decoder, json_object_get(object, "ranks"), position->ranks, 1);
  json_decoder_require_field(decoder, position->ranks->len != 0, "ranks");
  return position;
}

struct finding* json_decode_variant(struct json_decoder* decoder, const json_t* object)
{
  struct finding* variant = finding_new(0, decode_hidden_frames(decoder, object), &(struct item){});
  decode_counts(decoder, object, variant);
  return variant;
}

static void complete_variant(struct finding* variant, const struct finding* finding)
{
  struct trace* trace = (struct trace*)variant->trace; /* allocated by json_decode_variant, and not shared */
  trace->call = finding->trace->call;
  trace->length = finding->trace->length;
  trace->frames = finding->trace->frames;
  variant->kind = finding->kind;
  variant->first = finding->first;
}

struct finding* json_decode_finding(struct json_decoder* decoder, const json_t* object, GPtrArray* variants)
{
  enum kind kind = decode_kind(decoder, json_decoder_get_string(object, "kind"));
  struct item first = decode_first_item(decoder, object);
  struct finding* finding = finding_new(kind, json_decode_trace(decoder, object, "stack"), &first);
  decode_counts(decoder, object, finding);
  finding->is_printed = json_decoder_has_field(object, "announced");
  finding->fingerprint = g_strdup(json_string_value(json_object_get(object, "fingerprint")));
  finding->variants = variants;
  for (guint i = 0; variants != nullptr && i < variants->len; i++)
    complete_variant(variants->pdata[i], finding);
  return finding;
}

struct limit_violation* json_decode_limit_violation(struct json_decoder* decoder, const json_t* object)
{
  struct limit_violation violation = {json_decoder_get_string(object, "what"),
                                      (uint32_t)json_decoder_get_integer(object, "limit"),
                                      (int)json_decoder_get_integer(object, "rank")};
  json_decoder_require_field(decoder, violation.what != nullptr, "what");
  enum kind default_kind =
      g_strcmp0(violation.what, kinds[KIND_REQUEST].plural) == 0 ? KIND_REQUEST : KIND_COMMUNICATOR;
  enum kind kind = json_decoder_has_field(object, "kind")
                       ? decode_kind(decoder, json_decoder_get_string(object, "kind"))
                       : default_kind;
  struct finding* source =
      finding_new(kind, json_decode_trace(decoder, object, "stack"), &(struct item){.rank = violation.rank});
  source->count = (uint64_t)json_decoder_get_integer(object, "count");
  violation.largest_source = result_adopt_allocation(decoder->owner, source, finding_free);
  return result_adopt_allocation(decoder->owner, g_memdup2(&violation, sizeof violation), g_free);
}
