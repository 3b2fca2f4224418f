#include "report/model/timeline.h"

#include <glib.h>
#include <string.h>

struct timeline* timeline_new(void)
{
  struct timeline* timeline = g_new0(struct timeline, 1);
  timeline->step_width = 1e-9; /* SMPI's precision */
  timeline->step_count = 1;
  return timeline;
}

static void double_step_width(struct timeline* timeline)
{
  for (int i = 0; i < timeline->step_count; i += 2) {
    struct timeline_step joined = timeline->steps[MIN(i + 1, timeline->step_count - 1)];
    for (enum kind kind = 0; kind < HANDLE_KIND_COUNT; kind++)
      joined.max[kind] = MAX(joined.max[kind], timeline->steps[i].max[kind]);
    timeline->steps[i / 2] = joined;
  }
  timeline->step_count = (timeline->step_count + 1) / 2;
  timeline->step_width *= 2;
}

[[gnu::noinline]] void timeline_record_change(struct timeline* timeline, double time, enum kind kind, int change)
{
  while (time >= timeline->step_width * TIMELINE_STEPS)
    double_step_width(timeline);
  struct timeline_step* step = &timeline->steps[timeline->step_count - 1];
  for (; time >= timeline->step_width * timeline->step_count; timeline->step_count++, step++) {
    memcpy(step[1].last, step->last, sizeof step->last);
    memcpy(step[1].max, step->last, sizeof step->last);
  }
  step->last[kind] += (uint64_t)change;
  step->max[kind] = MAX(step->max[kind], step->last[kind]);
}

uint64_t timeline_get_peak(const struct timeline* timeline, enum kind kind)
{
  uint64_t peak = 0;
  for (int i = 0; i < timeline->step_count; i++)
    peak = MAX(peak, timeline->steps[i].max[kind]);
  return peak;
}
