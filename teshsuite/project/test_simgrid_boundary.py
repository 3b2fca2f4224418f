"""The module uses SimGrid only through src/runtime/simgrid/."""

import re
import unittest

from scratch import SOURCE

SIMGRID_DIRECTORY = "runtime/simgrid/"
# The bindings and stages that pass the program's calls on to SMPI.
MPI_CALLER_DIRECTORIES = (SIMGRID_DIRECTORY, "runtime/scheduler/", "runtime/conformance/", "runtime/fortran/")

COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL)
SIMGRID_USE = re.compile(
    r"<(?:simgrid|xbt)[/.][^>]*>|\b(?:sg|simgrid|xbt|_?XBT)_\w+|\bsimgrid::|\b(?:smpi|SMPI)_(?!leaks|LEAKS)\w+(?=\s*\()"
)
MPI_CALL = re.compile(r"\bPMPI_\w+|\bMPI_[A-Z][a-z_0-9]+(?=\s*\()")


def find_uses(pattern, text):
    """The matches of `pattern` in the C source `text`, outside comments and literals."""
    return pattern.findall(COMMENT_OR_LITERAL.sub(" ", text))


def list_module_uses(pattern):
    """The pairs of a source file of the module, relative to src/, and a match of `pattern` in it."""
    return [
        (str(path.relative_to(SOURCE / "src")), use)
        for directory in ("runtime", "report", "common")
        for path in sorted((SOURCE / "src" / directory).rglob("*"))
        if path.suffix in (".c", ".h", ".cpp", ".hpp", ".def")
        for use in find_uses(pattern, path.read_text())
    ]


class SimGridBoundary(unittest.TestCase):
    def assert_used_only_in(self, pattern, directories):
        uses = list_module_uses(pattern)
        self.assertTrue(uses)
        self.assertEqual([(path, use) for path, use in uses if not path.startswith(directories)], [])

    def test_only_one_directory_uses_the_simgrid_api(self):
        self.assert_used_only_in(SIMGRID_USE, SIMGRID_DIRECTORY)

    def test_the_checks_make_no_mpi_call(self):
        self.assert_used_only_in(MPI_CALL, MPI_CALLER_DIRECTORIES)

    def test_the_patterns_match_code_only(self):
        text = """#include <xbt/log.h>
            #include <smpi/smpi.h>
            /* sg_comment() */ f("PMPI_Init", sg_host_self, smpi_bench_end(), smpi_leaks_mark());
            MPI_Comm comm; PMPI_Type_size(type, &size); MPI_Barrier(comm);"""
        self.assertEqual(find_uses(SIMGRID_USE, text), ["<xbt/log.h>", "sg_host_self", "smpi_bench_end"])
        self.assertEqual(find_uses(MPI_CALL, text), ["PMPI_Type_size", "MPI_Barrier"])


if __name__ == "__main__":
    unittest.main()
