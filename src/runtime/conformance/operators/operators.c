#include "runtime/conformance/operators/operators.h"

#include "runtime/conformance/datatypes/staging.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/operators/operator.h"
#include "runtime/intercept/pipeline.h"

static const struct object_class operator_class = {KIND_OP};

static int create_operator(MPI_User_function* user_function, int is_commutative, MPI_Op* handle)
{
  if (user_function == nullptr || handle == nullptr)
    return errors_describe_error(MPI_ERR_ARG, "%s is NULL", handle == nullptr ? "op" : "user_fn");
  struct reduction_operator* op = object_new(&operator_class, sizeof *op);
  op->code = OPERATOR_USER;
  op->is_commutative = is_commutative != 0;
  op->is_fortran = call_is_fortran(call_get_current());
  op->user_function = user_function;
  op->name = "MPI_Op";
  *handle = object_publish_handle(op);
  return MPI_SUCCESS;
}

static int free_operator(MPI_Op* handle)
{
  struct reduction_operator* op = operator_from_handle(*handle);
  if (op->code != OPERATOR_USER)
    return errors_describe_error(MPI_ERR_OP, "op is the predefined operator %s", op->name);
  object_release_handle(op);
  *handle = MPI_OP_NULL;
  return MPI_SUCCESS;
}

static int get_commutativity(MPI_Op handle, int* is_commutative)
{
  if (is_commutative == nullptr)
    return errors_describe_error(MPI_ERR_ARG, "commute is NULL");
  *is_commutative = operator_from_handle(handle)->is_commutative;
  return MPI_SUCCESS;
}

static int validate_operand(const char* name, const void* address, int count, MPI_Datatype type)
{
  if (address == MPI_IN_PLACE)
    return errors_describe_error(MPI_ERR_BUFFER, "%s is MPI_IN_PLACE, which this call does not accept", name);
  if (typed_buffer_is_null(typed_buffer_from_arguments(address, count, type)))
    return errors_describe_error(MPI_ERR_BUFFER, "%s is NULL, but count is %d", name, count);
  return MPI_SUCCESS;
}

static int reduce_locally(const void* in, void* inout, int count, MPI_Datatype type_handle, MPI_Op handle)
{
  const struct reduction_operator* op = operator_from_handle(handle);
  struct datatype* type = datatype_from_handle(type_handle);
  int error = operator_validate_reduction(op, type);
  if (error == MPI_SUCCESS)
    error = validate_operand("inbuf", in, count, type_handle);
  if (error == MPI_SUCCESS)
    error = validate_operand("inoutbuf", inout, count, type_handle);
  if (error != MPI_SUCCESS)
    return error;
  struct staged_buffer operand = staging_begin_send(typed_buffer_from_arguments(in, count, type_handle));
  struct staged_buffer result = staging_begin_send(typed_buffer_from_arguments(inout, count, type_handle));
  operator_apply_packed(op, type, operand.data, result.data, count);
  staging_end_transfer(&operand, 0);
  staging_end_transfer(&result, count * type->size);
  return MPI_SUCCESS;
}

void operators_init([[maybe_unused]] int rank_count)
{
  PIPELINE_IMPLEMENT(Op_create, create_operator);
  PIPELINE_IMPLEMENT(Op_free, free_operator);
  PIPELINE_IMPLEMENT(Op_commutative, get_commutativity);
  PIPELINE_IMPLEMENT(Reduce_local, reduce_locally);
}

void operators_destroy(void) {}
