"""Writes the generated parts of mpif.h, and of the modules mpi and mpi_f08."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from constants import HANDLE_TYPES, list_handles
from dummy_arguments import DummyArgument, get_f08_name, has_error_argument, has_fortran_binding, list_dummy_arguments
from entry_points import C_POINTER_CALLS
from tables import Call

PREFIXES = ("MPI_", "PMPI_")


def get_constant_type(name: str) -> str:
    return "integer(kind=MPI_OFFSET_KIND)" if name == "MPI_DISPLACEMENT_CURRENT" else "integer"


def list_header_constants(integers: dict[str, int]) -> Iterator[str]:
    """The lines are valid in both fixed and free form."""
    for name, value in (integers | {name: id for _, name, id in list_handles()}).items():
        yield f"      {get_constant_type(name)} {name}"
        yield f"      parameter ({name} = {value})"


def list_integer_constants(integers: dict[str, int]) -> Iterator[str]:
    return (f"  {get_constant_type(name)}, parameter :: {name} = {value}" for name, value in integers.items())


def list_handle_constants(is_f08: bool) -> Iterator[str]:
    for type, name, id in list_handles():
        declared_type, value = (f"type({type})", f"{type}({id})") if is_f08 else ("integer", str(id))
        yield f"  {declared_type}, parameter :: {name} = {value}"


def list_handle_types() -> Iterator[str]:
    for type in HANDLE_TYPES.values():
        yield from (f"  type, bind(C) :: {type}", "    integer(c_int) :: MPI_VAL", "  end type")
    for operator, name in (("==", "equal"), ("/=", "unequal")):
        yield f"  interface operator({operator})"
        for type in HANDLE_TYPES.values():
            yield f"    elemental logical function smpi_leaks_is_{name}_{type[4:].lower()}(left, right)"
            yield from (f"      import :: {type}", f"      type({type}), intent(in) :: left, right", "    end function")
        yield "  end interface"


def list_declarations(argument: DummyArgument, is_f08: bool) -> Iterator[str]:
    """MPI gives the mpi module no intents. Those of the inputs reject no program, and keep the compiler informed."""
    attributes = [argument.type]
    if argument.intent and (is_f08 or argument.intent == "in"):
        attributes.append(f"intent({argument.intent})")
    if argument.shape == "..":  # without `target`, gfortran assumes that no later call accesses the buffer
        attributes += ["asynchronous", "target"]
    elif argument.type == "type(*)":
        attributes = [argument.type, "target"]
        yield f"!GCC$ attributes no_arg_check :: {argument.keyword}"
    yield f"{', '.join(attributes)} :: {argument.keyword}" + (f"({argument.shape})" if argument.shape else "")


def list_interface_body(name: str, call: Call, arguments: list[DummyArgument], is_f08: bool) -> Iterator[str]:
    if has_error_argument(call):
        arguments = [*arguments, DummyArgument("ierror", "", "integer, optional" if is_f08 else "integer", "out")]
    keywords = ", ".join(argument.keyword for argument in arguments)
    yield " &\n".join(textwrap.wrap(f"    subroutine {name}({keywords})", 118, subsequent_indent=" " * 8))
    yield "      import"
    for argument in arguments:
        yield from ("      " + line for line in list_declarations(argument, is_f08))
    yield "    end subroutine"


def list_interfaces(calls: list[Call], is_f08: bool) -> Iterator[str]:
    """In the mpi module an interface is generic only if it must be, since that excludes sequence association."""
    for call in calls:
        if not has_fortran_binding(call, is_f08):
            continue
        arguments = list_dummy_arguments(call, is_f08)
        procedures = {get_f08_name(call) if is_f08 else call.name: arguments}
        if not is_f08 and call.name in C_POINTER_CALLS:
            procedures[call.name + "_cptr"] = [
                replace(argument, type="type(c_ptr)") if argument.keyword == "baseptr" else argument
                for argument in arguments
            ]
        for prefix in PREFIXES:
            yield f"  interface {prefix}{call.name}" if is_f08 or len(procedures) > 1 else "  interface"
            for name, procedure_arguments in procedures.items():
                yield from list_interface_body(prefix + name, call, procedure_arguments, is_f08)
            yield "  end interface"
