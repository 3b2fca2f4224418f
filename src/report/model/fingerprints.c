#include "report/model/fingerprints.h"

#include "report/model/finding_order.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static uint64_t hash_string(uint64_t hash, const char* text)
{
  return text == nullptr ? hash : XXH3_64bits_withSeed(text, strlen(text) + 1, hash);
}

/* Omits what edits and rebuilds change: lines, counts, directories and addresses. */
static uint64_t hash_finding(const struct finding* finding)
{
  uint64_t hash = hash_string(hash_string(0, kinds[finding->kind].name), finding->trace->call);
  for (uint32_t i = 0; i < finding->trace->length; i++) {
    const struct frame* frame = &finding->trace->frames[i];
    hash = hash_string(hash_string(hash, frame->function), frame->file != nullptr ? basename(frame->file) : nullptr);
  }
  return hash;
}

/* Findings that differ only in their lines are numbered in line order. */
void fingerprints_assign(GPtrArray* findings)
{
  g_autoptr(GHashTable) count_by_hash = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  g_ptr_array_extend(sorted, findings, nullptr, nullptr);
  findings_sort_by_stack(sorted);
  for (guint i = 0; i < sorted->len; i++) {
    struct finding* finding = sorted->pdata[i];
    uint64_t hash = hash_finding(finding);
    guint ordinal = GPOINTER_TO_UINT(g_hash_table_lookup(count_by_hash, GSIZE_TO_POINTER(hash))) + 1;
    g_hash_table_insert(count_by_hash, GSIZE_TO_POINTER(hash), GUINT_TO_POINTER(ordinal));
    g_free(finding->fingerprint);
    finding->fingerprint = g_strdup_printf("%016" PRIx64 ":%u", hash, ordinal);
  }
}
