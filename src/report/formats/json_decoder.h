/* Converts parsed JSON objects to findings, positions and traces. A missing field that a later release added is decoded
 * as 0, nullptr or an empty list. After an invalid field, the results are only safe to free. */
#ifndef SMPI_LEAKS_FORMATS_JSON_DECODER_H
#define SMPI_LEAKS_FORMATS_JSON_DECODER_H

#include "report/model/result.h"

#include <jansson.h>

/* For one run. Its `objects` and `ranks` may follow its findings in the file, so json_decoder_resolve_run applies them.
 */
struct json_decoder {
  struct result* owner;         /* adopts the traces */
  const char* invalid_field;    /* the first one, or nullptr */
  GPtrArray* unresolved_frames; /* the frames that have no path of their own */
  int64_t max_rank;
  int64_t item_count; /* of all findings and variants, which bounds every sum of their counts */
};

void json_decoder_init(struct json_decoder* decoder, struct result* owner);
void json_decoder_destroy(struct json_decoder* decoder);

/* Records `field` as invalid unless `is_valid`. */
void json_decoder_require_field(struct json_decoder* decoder, bool is_valid, const char* field);

/* Returns an interned string, or nullptr. */
const char* json_decoder_get_string(const json_t* object, const char* key);
int64_t json_decoder_get_integer(const json_t* object, const char* key);
bool json_decoder_has_field(const json_t* object, const char* key);

/* Each of these is owned by the decoder's owner. `key` is the field of `object` that has the frames. */
const struct trace* json_decode_trace(struct json_decoder* decoder, const json_t* object, const char* key);
struct limit_violation* json_decode_limit_violation(struct json_decoder* decoder, const json_t* object);

/* Inserts the ranks of `array` into the per-rank counts `ranks`, each with `count`. */
void json_decode_ranks(struct json_decoder* decoder, const json_t* array, GArray* ranks, uint64_t count);

struct rank_position* json_decode_position(struct json_decoder* decoder, const json_t* object);

/* Returns a finding that has only counts and hidden frames. json_decode_finding completes it. */
struct finding* json_decode_variant(struct json_decoder* decoder, const json_t* object);

/* Takes ownership of `variants`, an array of results of json_decode_variant, or nullptr. */
struct finding* json_decode_finding(struct json_decoder* decoder, const json_t* object, GPtrArray* variants);

/* Checks the decoded ranks against `rank_count`, and sets the frames' paths and build times from `objects`. A missing
 * build time becomes `default_build_time`. */
void json_decoder_resolve_run(struct json_decoder* decoder, int rank_count, const json_t* objects,
                              int64_t default_build_time);

#endif
