#include "report/model/run_result.h"

void run_result_init(struct run_result* run)
{
  *run = (struct run_result){.command = g_ptr_array_new(),
                             .launch = {.argv = g_ptr_array_new(), .settings = g_ptr_array_new()},
                             .instances = g_array_new(FALSE, FALSE, sizeof(struct instance)),
                             .unfinished_ranks = per_rank_counts_new(),
                             .unfinalized_ranks = per_rank_counts_new()};
  result_init(&run->base);
}

void run_result_destroy(struct run_result* run)
{
  result_destroy(&run->base);
  g_ptr_array_unref(run->command);
  g_ptr_array_unref(run->launch.argv);
  g_ptr_array_unref(run->launch.settings);
  g_array_unref(run->instances);
  g_array_unref(run->unfinished_ranks);
  g_array_unref(run->unfinalized_ranks);
  run_result_drop_plot_data(run);
}

void run_result_free(gpointer run)
{
  run_result_destroy(run);
  g_free(run);
}

void run_result_drop_plot_data(struct run_result* run)
{
  g_clear_pointer(&run->timeline, g_free);
  g_clear_pointer(&run->peaks, g_free);
}
