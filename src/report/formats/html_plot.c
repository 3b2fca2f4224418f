#include "report/formats/html_plot.h"

#include "report/formats/format.h"

#include <inttypes.h>

/* Coordinates are integers, so that the locale does not affect them. The margins show the initial and final counts. */
enum { HEIGHT = 1000, STEP_WIDTH = 10, WIDTH_PER_MARGIN = 30 };

static bool has_leak(const struct run_result* run, enum kind kind)
{
  for (guint i = 0; i < run->base.findings->len; i++) {
    if (((const struct finding*)run->base.findings->pdata[i])->kind == kind)
      return true;
  }
  return false;
}

static void append_step(GString* points, int x, uint64_t* level, uint64_t next, uint64_t peak)
{
  if (next == *level)
    return;
  g_string_append_printf(points, " %d,%" PRIu64 " %d,%" PRIu64, x, HEIGHT - *level * HEIGHT / peak, x,
                         HEIGHT - next * HEIGHT / peak);
  *level = next;
}

static void write_figure(FILE* file, const struct run_result* run, enum kind kind, uint64_t peak)
{
  const struct timeline* timeline = run->timeline;
  int width = timeline->step_count * STEP_WIDTH;
  int margin = width / WIDTH_PER_MARGIN + 1;
  g_autoptr(GString) points = g_string_new(nullptr);
  g_string_append_printf(points, "%d,%d", -margin, HEIGHT);
  uint64_t level = 0;
  for (int i = 0; i < timeline->step_count; i++) {
    append_step(points, i * STEP_WIDTH, &level, timeline->steps[i].max[kind], peak);
    append_step(points, (i + 1) * STEP_WIDTH, &level, timeline->steps[i].last[kind], peak);
  }
  g_string_append_printf(points, " %d,%" PRIu64, width + margin, HEIGHT - level * HEIGHT / peak);

  g_autofree char* end = format_time(run->time, "%.3g");
  fprintf(file,
          "<figure%s><figcaption><b>%s</b> <span class=\"soft\">at most %" PRIu64 ", and %" PRIu64
          " at the end</span></figcaption>\n",
          has_leak(run, kind) ? " class=\"leaks\"" : "", kinds[kind].plural, peak, level);
  fprintf(file,
          "<svg viewBox=\"%d 0 %d %d\" preserveAspectRatio=\"none\" role=\"img\" "
          "aria-label=\"Live %s over simulated time\"><path d=\"M%s V%d Z\"/><polyline points=\"%s\"/></svg>\n",
          -margin, width + 2 * margin, HEIGHT, kinds[kind].plural, points->str, HEIGHT, points->str);
  fprintf(file, "<div class=\"axis soft\"><span>0 s</span><span>%s s</span></div></figure>\n", end);
}

void html_plot_write_timelines(FILE* file, const struct run_result* run)
{
  fputs("<h2>Live handles over simulated time</h2>\n<p class=\"soft\">Sum over all ranks. A count that "
        "returns to zero means that the handles were freed; one that only increases indicates a leak.</p>\n<div "
        "class=\"plots\">\n",
        file);
  bool is_empty = true;
  for (enum kind kind = 0; kind < HANDLE_KIND_COUNT; kind++) {
    uint64_t peak = timeline_get_peak(run->timeline, kind);
    is_empty &= peak == 0;
    if (peak != 0)
      write_figure(file, run, kind, peak);
  }
  fputs(is_empty ? "<p>The program created no handles.</p></div>\n" : "</div>\n", file);
}
