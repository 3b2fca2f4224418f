/* Records the live handles over simulated time in bounded memory. */
#ifndef SMPI_LEAKS_MODEL_TIMELINE_H
#define SMPI_LEAKS_MODEL_TIMELINE_H

#include "report/model/kinds.h"

#include <stdint.h>

static constexpr int TIMELINE_STEPS = 256;

/* The number of live handles, summed over all ranks. `step_width` doubles whenever the time exceeds the last step. */
struct timeline {
  double step_width;
  int step_count;
  struct timeline_step {
    uint64_t max[HANDLE_KIND_COUNT];
    uint64_t last[HANDLE_KIND_COUNT];
  } steps[TIMELINE_STEPS];
};

struct timeline* timeline_new(void);

/* `time` must not decrease between calls. */
void timeline_record_change(struct timeline* timeline, double time, enum kind kind, int change);

uint64_t timeline_get_peak(const struct timeline* timeline, enum kind kind);

#endif
