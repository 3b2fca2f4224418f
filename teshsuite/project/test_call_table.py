"""Compares the call table with the functions of MPI 3.1, and with the installed smpi.h."""

import os
import re
import unittest
from pathlib import Path

from call_table import CALLS, HANDLE, HEADER, PROTOTYPES, ROLE_TYPES, ROWS
from scratch import SOURCE, ScratchTest

WRAPPERS = Path(os.environ["SMPI_LEAKS_WATCH_DIRECTORY"], "bin")


def read_names(file_name):
    text = re.sub("#.*", "", Path(__file__).with_name(file_name).read_text())
    return {name.removeprefix("MPI_") for name in text.split()}


STANDARD = read_names("mpi-3.1-functions.txt")
STUBS = read_names("stubs.txt")
TOOL_INTERFACE = {name for name in STANDARD if name.startswith("T_")}
ONLY_IN_FORTRAN = {"Sizeof", "F_sync_reg"}
ONLY_IN_C = TOOL_INTERFACE | {name for name in STANDARD if re.search("_(c2f(08)?|f(08)?2c)$", name)}
DEPRECATED = {"Keyval_create", "Keyval_free", "Attr_put", "Attr_get", "Attr_delete"}
REMOVED = set(
    """Address Errhandler_create Errhandler_get Errhandler_set Type_extent Type_hindexed Type_hvector Type_lb
    Type_struct Type_ub""".split()
)
SMPI_EXTENSIONS = {"Isendrecv", "Isendrecv_replace", "Type_create_indexed"}
STATUS_CONVERSIONS = {"Status_c2f08", "Status_f082c", "Status_f082f", "Status_f2f08"}


class CallTable(ScratchTest):
    def test_the_rows_are_the_functions_of_the_standard(self):
        self.assertEqual(STANDARD - set(ROWS), TOOL_INTERFACE | ONLY_IN_FORTRAN | {"Wtime", "Wtick"})
        self.assertEqual(set(ROWS) - STANDARD, REMOVED | SMPI_EXTENSIONS)

    def test_only_processes_ports_names_and_data_representations_are_unsupported(self):
        unsupported = {name for name, call in CALLS.items() if "FLAG_UNSUPPORTED" in call.attributes}
        pattern = "Comm_(spawn.*|accept|connect|join)|.*_port|(Publish|Unpublish|Lookup)_name|Register_datarep"
        self.assertEqual(unsupported, {name for name in STANDARD if re.fullmatch(pattern, name)})

    def test_each_function_is_declared_and_defined_in_c(self):
        names = sorted(STANDARD - ONLY_IN_FORTRAN)
        statements = "".join(f"  if (!MPI_{name} || !PMPI_{name}) puts(\"{name}\");\n" for name in names)
        body = f"{{\n{statements}  MPI_Init(NULL, NULL);\n  return MPI_Finalize();\n}}\n"
        self.write_file("all.c", "#include <mpi.h>\n#include <stdio.h>\nint main(void)\n" + body)
        output, _ = self.run_launcher("-np", "1", "--log=no_loc", "--flags=-w", "all.c", status=0)
        self.assertEqual(output, "No leaks or errors on 1 rank\n")

    def test_each_procedure_is_declared_and_defined_in_fortran(self):
        for module, names in (("mpi", STANDARD - ONLY_IN_C), ("mpi_f08", STANDARD - ONLY_IN_C - DEPRECATED)):
            imports = [f"MPI_{name}" for name in names] + [f"PMPI_{name}" for name in names - ONLY_IN_FORTRAN]
            self.write_file("all.f90", f"use {module}, only: &\n" + ", &\n".join(imports) + "\nend\n")
            self.run_command(WRAPPERS / "mpif90", "-fsyntax-only", "all.f90")
        symbols = self.run_command("nm", "--dynamic", "--defined-only", WRAPPERS.parent.parent / "libsmpi-leaks.so")
        source = (WRAPPERS.parent / "mpi" / "modules.f90").read_text()
        declared = re.findall(r"^    (?:subroutine|.* function) (\w+)\(", source, re.MULTILINE)
        procedures = {name.lower() + "_" for name in declared if not name.endswith("_function")}
        self.assertGreater(len(procedures), 1400)
        self.assertEqual(procedures - set(symbols.split()), {"mpi_wtime_", "mpi_wtick_"})  # SimGrid defines these

    def test_each_row_has_the_types_of_its_prototype(self):
        self.assertLessEqual(set(ROWS) - set(PROTOTYPES), SMPI_EXTENSIONS | STATUS_CONVERSIONS)
        for name in set(ROWS) & set(PROTOTYPES):
            declared = PROTOTYPES[name]
            listed = [ROLE_TYPES[role] for role in ROWS[name]]
            opaque = ["*" if c_type.endswith("*") and not HANDLE.match(c_type) else c_type for c_type in declared]
            with self.subTest(name):
                self.assertEqual(len(listed), len(declared))
                self.assertEqual(
                    [c_type for c_type, *accepted in zip(listed, declared, opaque) if c_type not in accepted], []
                )

    def test_the_stubs_of_smpi_are_implemented(self):
        """With null arguments most of them fail, but none may abort as SMPI's own function does."""
        setup = "MPI_Init(NULL, NULL); MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);\n"
        calls = "".join(f"MPI_{name}({', '.join('0' for _ in ROWS[name])});\n" for name in sorted(STUBS))
        self.write_file("stubs.c", f"#include <mpi.h>\nint main(void) {{\n{setup}{calls}return MPI_Finalize(); }}\n")
        _, report = self.run_launcher("-np", "1", "stubs.c", status=0)
        self.assertEqual(report["end"], "finalized")

    def test_every_predefined_handle_is_registered(self):
        listed = set(re.findall(r"\w+", (SOURCE / "src/runtime/checks/handles/predefined_handles.c").read_text()))
        declared = set(re.findall(r"extern SMPI_\w+ smpi_MPI_(\w+);", HEADER))
        self.assertGreater(len(declared), 70)
        # The header of 3.32 misspells the C++ complex types, with a second MPI_.
        self.assertEqual({name for name in declared - listed if not name.startswith("MPI_")}, {"DATATYPE_NULL"})


if __name__ == "__main__":
    unittest.main()
