#include "runtime/conformance/conformance.h"

#include "runtime/conformance/collectives/collectives.h"
#include "runtime/conformance/communicators/communicators.h"
#include "runtime/conformance/datatypes/datatypes.h"
#include "runtime/conformance/environment/environment.h"
#include "runtime/conformance/io/io.h"
#include "runtime/conformance/operators/operators.h"
#include "runtime/conformance/point_to_point/point_to_point.h"
#include "runtime/conformance/requests/requests.h"
#include "runtime/conformance/rma/rma.h"
#include "runtime/conformance/topology/topology.h"
#include "runtime/intercept/pipeline.h"

/* Each may use those before it. */
static const struct component {
  void (*init)(int rank_count);
  void (*destroy)(void);
} components[] = {
    {environment_init, environment_destroy},
    {datatypes_init, datatypes_destroy},
    {operators_init, operators_destroy},
    {requests_init, requests_destroy},
    {point_to_point_init, point_to_point_destroy},
    {collectives_init, collectives_destroy},
    {communicators_init, communicators_destroy},
    {topology_init, topology_destroy},
    {rma_init, rma_destroy},
    {io_init, io_destroy},
};

void conformance_init(int rank_count)
{
  for (size_t i = 0; i < G_N_ELEMENTS(components); i++)
    components[i].init(rank_count);
}

void conformance_destroy(void)
{
  pipeline_remove_handlers(STAGE_CONFORMANCE);
  for (size_t i = G_N_ELEMENTS(components); i-- > 0;)
    components[i].destroy();
}
