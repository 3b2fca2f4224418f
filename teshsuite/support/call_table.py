"""The rows of the call table, and the prototypes of the installed smpi.h."""

import re
import subprocess
import sys

from scratch import SOURCE

sys.path.append(str(SOURCE / "src" / "generator"))
from tables import read_calls  # noqa: E402

HANDLE = re.compile(r"MPI_(Comm|Group|Datatype|Op|Request|Win|File|Info|Errhandler|Message)\*?$")
HEADER = subprocess.run(
    ["smpicc", "-E", "-P", "-x", "c", "-"], input="#include <mpi.h>", capture_output=True, text=True, check=True
).stdout


def get_parameter_type(parameter):
    """'const int ranks[]' gives 'int*'."""
    tokens = [token for token in re.findall(r"\w+", re.sub(r"\[.*", "", parameter)) if token != "const"]
    return tokens[0].replace("MPI_Fint", "int") + "*" * ("*" in parameter or "[" in parameter)


PROTOTYPES = {
    name: [get_parameter_type(each) for each in parameters.split(",") if each.strip() not in ("void", "...")]
    for name, parameters in re.findall(r"\bPMPI_(\w+)\s*\(([^;]*)\)\s*;", HEADER)
}
CALLS = {call.name: call for call in read_calls()}
ROLE_TYPES = {each.role.name: each.role.c_type for call in CALLS.values() for each in call.parameters}
ROWS = {name: [each.role.name for each in call.parameters] for name, call in CALLS.items()}
