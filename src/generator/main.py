"""main.py ENTRY_POINTS INTERFACE_DIRECTORY COMPILER...

Generates the Fortran bindings from the call table: the file ENTRY_POINTS for the module, and in INTERFACE_DIRECTORY
mpif.h and the source of the Fortran modules. COMPILER is a C compiler with the include path of mpi.h."""

import sys
from collections.abc import Iterable
from pathlib import Path
from string import Template

import entry_points
import interfaces
from constants import evaluate_integers
from tables import read_calls


def join_lines(lines: Iterable[str]) -> str:
    return "\n".join(lines)


def generate_bindings(entry_point_path: Path, interface_directory: Path, compiler: list[str]) -> None:
    calls = read_calls()
    integers = evaluate_integers(compiler)
    parts = {
        "header_constants": interfaces.list_header_constants(integers),
        "integer_constants": interfaces.list_integer_constants(integers),
        "handle_types": interfaces.list_handle_types(),
        "integer_handles": interfaces.list_handle_constants(is_f08=False),
        "typed_handles": interfaces.list_handle_constants(is_f08=True),
        "integer_interfaces": interfaces.list_interfaces(calls, is_f08=False),
        "typed_interfaces": interfaces.list_interfaces(calls, is_f08=True),
    }
    texts = {name: join_lines(lines) for name, lines in parts.items()}
    for template in Path(__file__).parent.glob("*.in"):
        (interface_directory / template.stem).write_text(Template(template.read_text()).safe_substitute(texts))
    entry_point_path.write_text(join_lines(entry_points.list_rows(calls)) + "\n")


if __name__ == "__main__":
    generate_bindings(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
