"""Each row of the call table with a buffer: the exact size, one element too small, and a store while pending."""

import unittest

from call_table import PROTOTYPES, ROWS
from labelled import check_program
from programs import C, Fortran, Fortran2008, format_program, list_scenarios
from scratch import ScratchTest
from buffer_usages import USAGES

FORTRAN_FLAGS = "FLAGS -ffree-line-length-none"
ONLY_IN_C = {"Isendrecv", "Isendrecv_replace"}


class BufferRows(ScratchTest):
    def check_scenarios(self, language, labels, configuration="plain"):
        usages = [usage for usage in USAGES if usage.name in PROTOTYPES]
        usages = [usage for usage in usages if language is C or usage.name not in ONLY_IN_C]
        scenarios = [scenario for usage in usages for scenario in list_scenarios(usage, "WATCHED" in labels)]
        source = self.directory / f"rows{language.suffix}"
        source.write_text(format_program(language, scenarios, labels))
        self.assertEqual(check_program(source, [configuration]), [])

    def test_each_buffer_of_each_row_has_a_usage(self):
        buffer_counts = {name: sum(role.endswith("BUFFER") for role in roles) for name, roles in ROWS.items()}
        del buffer_counts["Win_detach"], buffer_counts["Buffer_detach"]  # their argument only identifies the memory
        expected = {(name, count) for name, count in buffer_counts.items() if count > 0}
        self.assertEqual({(usage.name, len(usage.buffers)) for usage in USAGES}, expected)

    def test_c(self):
        self.check_scenarios(C, [])

    def test_watched_c(self):
        self.check_scenarios(C, ["WATCHED"])

    def test_fortran(self):
        self.check_scenarios(Fortran, [FORTRAN_FLAGS], "wrapper-plain")

    def test_watched_mpi_f08(self):
        self.check_scenarios(Fortran2008, [FORTRAN_FLAGS, "WATCHED"], "wrapper-plain")


if __name__ == "__main__":
    unittest.main()
