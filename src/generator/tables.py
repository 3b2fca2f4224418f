"""Reads the call table and the predefined handles."""

import re
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Role:
    """A row of parameters.def."""

    name: str
    use: str
    kind: str
    c_type: str


@dataclass(frozen=True)
class Parameter:
    role: Role
    keyword: str


@dataclass(frozen=True)
class Call:
    """A row of calls.def. `attributes` holds the names of its class and flags."""

    name: str
    attributes: frozenset[str]
    parameters: tuple[Parameter, ...]


def read_without_comments(path: str) -> str:
    """Return the text of `path`, which is relative to src/, with its included files."""
    text = re.sub(r"/\*.*?\*/", "", (SOURCE / path).read_text(), flags=re.DOTALL)
    return re.sub(r'#include "(.*)"', lambda match: read_without_comments(match[1]), text)


def read_calls() -> list[Call]:
    role_text = read_without_comments("runtime/intercept/parameters.def")
    roles = {row[0]: Role(*row) for row in re.findall(r'PARAMETER\((\w+),\s+(\w+),\s+(\w+),\s+"(.*)"', role_text)}
    calls = []
    for row in read_without_comments("runtime/intercept/calls.def").split("CALL(")[1:]:
        attributes, *pairs = re.findall(r"\(([^()]*)\)", row)
        parameters = [re.findall(r"\w+", pair) for pair in pairs]
        calls.append(
            Call(
                row.partition(",")[0],
                frozenset(re.findall(r"\w+", attributes)),
                tuple(Parameter(roles[role], keyword) for role, keyword in parameters),
            )
        )
    return calls


def read_predefined_handles() -> list[tuple[str, str]]:
    """Return the kind and the name of each predefined handle, in the order of the Fortran ids."""
    return re.findall(r"HANDLE\((\w+), (\w+),", read_without_comments("common/mpi/fortran_handles.def"))
