#include "report/model/trace_order.h"

#include "common/sorted_array.h"

static int compare_strings(const char* one, const char* other)
{
  return one == other ? 0 : g_strcmp0(one, other);
}

typedef int frame_comparator(const struct frame* one, const struct frame* other);

/* Frames without a source file are compared by address. */
static int compare_frame_lines(const struct frame* one, const struct frame* other)
{
  int order = compare_strings(one->file, other->file);
  if (order != 0 || one->file != nullptr)
    return order != 0 ? order : COMPARE(one->line, other->line);
  order = compare_strings(one->function, other->function);
  order = order != 0 ? order : compare_strings(one->object, other->object);
  return order != 0 ? order : COMPARE(one->offset, other->offset);
}

static int compare_frame_sources(const struct frame* one, const struct frame* other)
{
  int order = compare_frame_lines(one, other);
  return order != 0 ? order : compare_strings(one->function, other->function);
}

static int compare_frames(const struct frame* one, const struct frame* other)
{
  int order = compare_frame_sources(one, other);
  return order != 0 ? order : compare_strings(one->object, other->object);
}

static int compare_stacks(frame_comparator* compare, const struct frame* one, uint32_t one_length,
                          const struct frame* other, uint32_t other_length)
{
  int order = 0;
  for (uint32_t i = 0; order == 0 && i < MIN(one_length, other_length); i++)
    order = compare(&one[i], &other[i]);
  return order != 0 ? order : COMPARE(one_length, other_length);
}

int trace_compare_innermost_lines(const struct trace* one, const struct trace* other)
{
  return compare_stacks(compare_frame_lines, one->frames, MIN(one->length, 1), other->frames, MIN(other->length, 1));
}

int trace_compare_sources(const struct trace* one, const struct trace* other)
{
  return compare_stacks(compare_frame_sources, one->frames, one->length, other->frames, other->length);
}

int trace_compare_visible_frames(const struct trace* one, const struct trace* other)
{
  return compare_stacks(compare_frames, one->frames, one->length, other->frames, other->length);
}

int trace_compare_hidden_frames(const struct trace* one, const struct trace* other)
{
  int order =
      compare_stacks(compare_frames, one->header_frames, one->header_count, other->header_frames, other->header_count);
  return order != 0 ? order
                    : compare_stacks(compare_frames, one->system_frames, one->system_count, other->system_frames,
                                     other->system_count);
}
