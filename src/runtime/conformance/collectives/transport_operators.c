#include "runtime/conformance/collectives/transport_operators.h"

#include "runtime/conformance/datatypes/staging.h"
#include "runtime/state/ranks.h"

struct proxy_target {
  const struct reduction_operator* op;
  struct datatype* type;
};

static struct {
  struct proxy_target* targets; /* by world rank */
  MPI_Op proxies[2];            /* by commutativity; created on first use */
} transport_operators;

void transport_operators_init(int rank_count)
{
  transport_operators.targets = g_new0(struct proxy_target, rank_count);
}

void transport_operators_destroy(void)
{
  g_clear_pointer(&transport_operators.targets, g_free);
}

bool transport_operators_is_native(const struct reduction_operator* op, struct datatype* type)
{
  if (op->code == OPERATOR_USER || type->element_class == ELEMENT_NONE)
    return false;
  MPI_Datatype handle = staging_get_transport_type(type);
  const MPI_Datatype native_types[] = {MPI_DOUBLE,        MPI_INT,       MPI_FLOAT,    MPI_LONG,
                                       MPI_UNSIGNED_LONG, MPI_LONG_LONG, MPI_UNSIGNED, MPI_UNSIGNED_LONG_LONG,
                                       MPI_INT64_T,       MPI_UINT64_T,  MPI_INT32_T,  MPI_UINT32_T,
                                       MPI_REAL,          MPI_REAL8,     MPI_SHORT,    MPI_UNSIGNED_SHORT,
                                       MPI_UNSIGNED_CHAR, MPI_BYTE,      MPI_2INT,     MPI_LONG_DOUBLE};
  for (size_t i = 0; i < G_N_ELEMENTS(native_types); i++) {
    if (handle == native_types[i])
      return true;
  }
  return false;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the prototype is MPI_User_function */
static void apply_target(void* in, void* inout, int* count, [[maybe_unused]] MPI_Datatype* transport_type)
{
  struct proxy_target target = transport_operators.targets[ranks_get_running()->world_rank];
  if (target.op != nullptr)
    operator_apply_packed(target.op, target.type, in, inout, *count);
}

MPI_Op transport_operators_get_proxy(const struct reduction_operator* op)
{
  MPI_Op* proxy = &transport_operators.proxies[op->is_commutative];
  if (*proxy == MPI_OP_NULL)
    PMPI_Op_create(apply_target, op->is_commutative, proxy);
  return *proxy;
}

void transport_operators_set_target(int world_rank, const struct reduction_operator* op, struct datatype* type)
{
  transport_operators.targets[world_rank] = (struct proxy_target){op, type};
}
