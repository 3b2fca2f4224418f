"""Derives from the role of a parameter how Fortran declares it, and how the binding converts it to C."""

from dataclasses import dataclass, replace

from tables import Call, Parameter

ADDRESS = "integer(kind=MPI_ADDRESS_KIND)"
INTEGER_TYPES = {
    "int": "integer",
    "MPI_Aint": ADDRESS,
    "MPI_Offset": "integer(kind=MPI_OFFSET_KIND)",
    "MPI_Count": "integer(kind=MPI_COUNT_KIND)",
}
# The roles and keywords of the buffers that MPI requires to be contiguous.
CONTIGUOUS_BUFFERS = {("BUFFER", "base"), ("FREE_MEMORY", "base"), ("PACKED_BUFFER", "buffer")}
CALLBACK_INTERFACES = {
    "OP": "User",
    "DATAREP": "Datarep_conversion",
    **{f"REQUEST_{event.upper()}": f"Grequest_{event}" for event in ("query", "free", "cancel")},
    **{f"{owner.upper()}_ERROR": f"{owner}_errhandler" for owner in ("Comm", "Win", "File")},
    **{
        f"{owner}_{event}".upper(): f"{owner}_{event}_attr"
        for owner in ("Comm", "Type", "Win")
        for event in ("copy", "delete")
    },
}


@dataclass(frozen=True)
class DummyArgument:
    """`conversion` names an enum conversion of runtime/fortran/binding.h. `intent` is empty if it has none."""

    keyword: str
    conversion: str
    type: str
    intent: str = "in"
    shape: str = ""
    kind: str = ""


def has_fortran_binding(call: Call, is_f08: bool) -> bool:
    return "FLAG_C_ONLY" not in call.attributes and not (is_f08 and "FLAG_MPI1" in call.attributes)


def has_error_argument(call: Call) -> bool:
    return call.name != "Pcontrol"


def describe_handle(parameter: Parameter, is_f08: bool) -> DummyArgument:
    role, keyword = parameter.role, parameter.keyword
    type = f"type({role.c_type.rstrip('*')})" if is_f08 else "integer"
    is_output = role.name.startswith("NEW_") or role.name in ("PREDEFINED_TYPE", "PARENT_COMM")
    is_array = role.name.endswith("S") and (role.name != "REQUESTS" or keyword.startswith("array_of_"))
    if is_array:
        intent = "out" if is_output else "inout" if role.kind == "REQUEST" else "in"
        return DummyArgument(keyword, "NEW_HANDLES" if is_output else "HANDLES", type, intent, "*", role.kind)
    if is_output:
        return DummyArgument(keyword, "NEW_HANDLE", type, "out", kind=role.kind)
    if role.c_type.endswith("*"):
        return DummyArgument(keyword, "HANDLE_VARIABLE", type, "inout", kind=role.kind)
    return DummyArgument(keyword, "HANDLE", type, kind=role.kind)


def describe_buffer(parameter: Parameter, is_f08: bool) -> DummyArgument:
    role = parameter.role.name
    intent = "in" if role in ("SEND_BUFFER", "COMPARE_BUFFER") or parameter.keyword == "inbuf" else ""
    if not is_f08:
        return DummyArgument(parameter.keyword, "BUFFER", "type(*)", intent, "*")
    is_address = role == "LOCATION" or (role, parameter.keyword) in CONTIGUOUS_BUFFERS
    return DummyArgument(parameter.keyword, "SECTION_ADDRESS" if is_address else "SECTION", "type(*)", intent, "..")


def describe_status(parameter: Parameter, is_f08: bool) -> DummyArgument:
    role, keyword = parameter.role.name, parameter.keyword
    intent = {"IN_STATUS": "in", "CONVERTED_STATUS": "in"}.get(role, "")
    is_array = keyword.startswith("array_of_")
    if is_f08 or keyword == "f08_status":
        return DummyArgument(keyword, "STATUS", "type(MPI_Status)", intent, "*" if is_array else "")
    return DummyArgument(keyword, "STATUS", "integer", intent, "MPI_STATUS_SIZE" + (", *" if is_array else ""))


def describe_string(call: Call, parameter: Parameter) -> DummyArgument:
    role, keyword = parameter.role.name, parameter.keyword
    if role == "STRINGS":
        shape = "count, *" if keyword == "array_of_argv" else "*"
        return DummyArgument(keyword, "STRINGS", "character(len=*)", shape=shape)
    if role == "OUT_STRING":
        return DummyArgument(keyword, "OUT_STRING", "character(len=*)", "out")
    keeps_leading_blanks = call.name.endswith(("_set_name", "_error_string"))
    return DummyArgument(keyword, "TEXT" if keeps_leading_blanks else "STRING", "character(len=*)")


def describe_callback(parameter: Parameter, is_f08: bool) -> DummyArgument:
    name = CALLBACK_INTERFACES[parameter.role.name.removesuffix("_CALLBACK")]
    if parameter.keyword == "dtype_file_extent_fn":
        name = "Datarep_extent"
    conversion = "ATTRIBUTE_CALLBACK" if name.endswith("_attr") else "REFERENCE"
    return DummyArgument(parameter.keyword, conversion, f"procedure(MPI_{name}_function)" if is_f08 else "external", "")


def describe_number(call: Call, parameter: Parameter) -> DummyArgument:
    role, keyword = parameter.role.name, parameter.keyword
    c_type = parameter.role.c_type
    if role in ("ATTRIBUTE", "EXTRA_STATE", "OUT_ATTRIBUTE", "STATE_VARIABLE"):
        c_type = "MPI_Aint" if role in ("ATTRIBUTE", "EXTRA_STATE") else "MPI_Aint*"
    type = "logical" if "LOGICAL" in role or role == "FLAG" else INTEGER_TYPES[c_type.rstrip("*")]
    is_narrow = type == ADDRESS and "FLAG_MPI1" in call.attributes
    if is_narrow:
        type = "integer"
    if call.name == "Error_string" and keyword == "errorcode":
        return DummyArgument(keyword, "ERROR_CODE", type)
    if not c_type.endswith("*"):
        return DummyArgument(keyword, "WIDE_VALUE" if "kind=" in type else "VALUE", type)

    is_array = role.endswith("S") or keyword.startswith("array_of_")
    intent = "in"
    if role.startswith(("INOUT_", "FREE_")) or role.endswith("POSITION"):
        intent = "inout"
    elif role.startswith(("OUT_", "NEW_")) or role in ("FLAG", "INDEX", "COMPLETED_COUNT"):
        intent = "out"
    argument = DummyArgument(keyword, "REFERENCE", type, intent, "*" if is_array else "")
    if is_narrow:
        return replace(argument, conversion="NARROW_ADDRESSES" if is_array else "OUT_NARROW_ADDRESS")
    if role == "INDEX":
        return replace(argument, conversion="INDICES" if is_array else "INDEX")
    if role.endswith("WEIGHTS"):
        return replace(argument, conversion="WEIGHTS", intent="in" if intent == "in" else "")
    if role == "RANGES":
        return replace(argument, shape="3, *")
    if role == "STATE_VARIABLE" or keyword == "array_of_errcodes":
        return replace(argument, intent="")
    return replace(argument, conversion="OUT_TOPOLOGY") if call.name == "Topo_test" else argument


def describe_parameter(call: Call, parameter: Parameter, is_f08: bool) -> DummyArgument:
    role = parameter.role
    if role.name in ("NEW_MEMORY", "NEW_BASE"):
        return DummyArgument(parameter.keyword, "REFERENCE", "type(c_ptr)" if is_f08 else ADDRESS, "out")
    if role.name == "DETACHED_BUFFER":
        if is_f08:
            return DummyArgument(parameter.keyword, "REFERENCE", "type(c_ptr)", "out")
        return DummyArgument(parameter.keyword, "OUT_IGNORED", "type(*)", "", "*")
    if role.name.endswith("BUFFER") or role.name in ("LOCATION", "FREE_MEMORY"):
        return describe_buffer(parameter, is_f08)
    if role.kind not in ("NONE", "KEYVAL"):
        return describe_handle(parameter, is_f08)
    if role.name.endswith("STATUS"):
        return describe_status(parameter, is_f08)
    if role.c_type == "char*" or role.name == "STRINGS":
        return describe_string(call, parameter)
    if role.name.endswith("_CALLBACK"):
        return describe_callback(parameter, is_f08)
    return describe_number(call, parameter)


def list_dummy_arguments(call: Call, is_f08: bool) -> list[DummyArgument]:
    """The result does not include ierror."""
    arguments = [describe_parameter(call, each, is_f08) for each in call.parameters if each.role.name != "C_ONLY"]
    if call.name == "Cancel":  # it reads its request through a pointer, but never changes it
        return [replace(arguments[0], intent="in")]
    return arguments


def get_f08_name(call: Call) -> str:
    """Return the specific name without MPI_, which MPI 3.1 defines in section 17.1.5."""
    has_descriptor = any(argument.shape == ".." for argument in list_dummy_arguments(call, True))
    return call.name + ("_f08ts" if has_descriptor else "_f08")
