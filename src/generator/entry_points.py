"""Writes the rows from which runtime/fortran/entry_points.c defines the Fortran symbols."""

from collections.abc import Iterator

from dummy_arguments import get_f08_name, has_error_argument, has_fortran_binding, list_dummy_arguments
from tables import Call

# The calls of the mpi module that have a second specific procedure, for type(c_ptr).
C_POINTER_CALLS = ("Alloc_mem", "Win_allocate", "Win_allocate_shared", "Win_shared_query")


def format_signature(call: Call, is_f08: bool) -> str:
    """Return the initializer of a struct fortran_signature."""
    arguments = list_dummy_arguments(call, is_f08)
    first_position = len(call.parameters) - len(arguments) + 1
    parameters = [
        f"[{position}] = {{CONVERT_{argument.conversion}, {'KIND_' + argument.kind if argument.kind else 0}}}"
        for position, argument in enumerate(arguments, first_position)
    ]
    conversions = " | ".join(sorted({f"1U << CONVERT_{argument.conversion}" for argument in arguments})) or "0"
    return (
        f"CALL_{call.name}, {first_position}, {len(call.parameters)}, {str(has_error_argument(call)).lower()}, "
        f"{conversions}, {{{', '.join(parameters)}}}"
    )


def list_rows(calls: list[Call]) -> Iterator[str]:
    for call in calls:
        if not has_fortran_binding(call, False):
            continue
        name = call.name.lower()
        signature = format_signature(call, False)
        yield f"ENTRY_POINT({name}, {signature})"
        yield f"LEGACY_SYMBOL({name})"
        if call.name in C_POINTER_CALLS:
            yield f"ALIAS({name}_cptr, {name})"
        if has_fortran_binding(call, True):
            f08_name, f08_signature = get_f08_name(call).lower(), format_signature(call, True)
            is_same = f08_signature == signature
            yield f"ALIAS({f08_name}, {name})" if is_same else f"ENTRY_POINT({f08_name}, {f08_signature})"
