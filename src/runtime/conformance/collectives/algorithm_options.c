#include "runtime/conformance/collectives/algorithm_options.h"

#include "runtime/simgrid/sim.h"

#include <string.h>

static const struct algorithm_option {
  const char* name;
  enum collective_pattern pattern; /* the pattern that the following algorithms make unreliable */
  const char* defective_algorithms[8];
} options[] = {
    {"smpi/allgather"},
    {"smpi/allgatherv"},
    {"smpi/alltoall", PATTERN_ALLTOALL, {"automatic", "pair_rma"}},
    {"smpi/alltoallv"},
    {"smpi/gather"},
    {"smpi/scatter"},
    {"smpi/bcast",
     PATTERN_ALLREDUCE,
     {"automatic", "flattree_pipeline", "mvapich2_inter_node", "mvapich2_intra_node", "ompi_split_bintree",
      "SMP_linear"}},
    {"smpi/allreduce", PATTERN_ALLREDUCE, {"automatic", "smp_rsag", "smp_rsag_lr", "smp_rsag_rab"}},
    {"smpi/reduce", PATTERN_REDUCE, {"automatic", "scatter_gather"}},
    {"smpi/reduce_scatter",
     PATTERN_REDUCE_SCATTER,
     {"automatic", "impi", "mvapich2", "ompi", "ompi_basic_recursivehalving"}},
};

static struct {
  bool is_any_selected;
  bool is_defective[PATTERN_REDUCE_SCATTER + 1];
} algorithms;

void algorithm_options_init(void)
{
  algorithms = (typeof(algorithms)){};
  for (const struct algorithm_option* option = options; option < options + G_N_ELEMENTS(options); option++) {
    const char* algorithm = sim_get_string_option(option->name);
    if (*algorithm == '\0')
      algorithm = sim_get_string_option("smpi/coll-selector");
    algorithms.is_any_selected |= *algorithm != '\0' && strcmp(algorithm, "default") != 0;
    algorithms.is_defective[option->pattern] |= g_strv_contains(option->defective_algorithms, algorithm);
  }
}

bool algorithm_options_is_default(const struct collective* collective)
{
  enum call_id id = collective->call->row->id;
  return LIKELY(!algorithms.is_any_selected) || collective->request_variable != nullptr || id == CALL_Gatherv ||
         id == CALL_Scatterv || id == CALL_Alltoallw || id == CALL_Scan || id == CALL_Exscan;
}

bool algorithm_options_is_unreliable(const struct collective* collective)
{
  enum collective_pattern pattern = collective->shape.pattern;
  if (LIKELY(algorithm_options_is_default(collective)) || pattern == PATTERN_BARRIER ||
      collective->call->row->id == CALL_Alltoallv)
    return false;
  return pattern < PATTERN_ALLTOALL || algorithms.is_defective[pattern];
}
