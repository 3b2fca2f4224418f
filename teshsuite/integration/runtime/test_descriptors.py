"""A program that has exhausted its file descriptors still gets source lines and report files."""

import unittest

from scratch import ScratchTest

LEAK_LINE = 50
SECOND_FREE_LINE = 36
PLUGIN_COUNT = 12


class Descriptors(ScratchTest):
    def setUp(self):
        super().setUp()
        self.run_command("smpicc", "-g", "descriptor-exhaustion.c", "-o", "app")

    def get_reported_lines(self, *arguments):
        reports = [f"--cfg=smpi/leaks/{kind}:report.{kind}" for kind in ("json", "sarif", "html")]
        self.output = self.run_command("prlimit", "--nofile=1024", "smpi-leaks", *reports, *arguments, status=None)
        self.assertNotIn("so its frames have no names", self.output)
        self.assertTrue(self.load_json("report.sarif")["runs"][0]["results"])
        self.assertIn("</html>", (self.directory / "report.html").read_text())
        return sorted(finding["stack"][0]["line"] for finding in self.load_json("report.json")["findings"])

    def test_before_exit(self):
        self.assertEqual(self.get_reported_lines("./app", "end"), [LEAK_LINE])
        self.assertIn(f"{LEAK_LINE} |     MPI_Info_create(&info);", self.output)

    def test_before_the_first_mpi_call(self):
        self.assertEqual(self.get_reported_lines("-np", "1", "./app", "start"), [LEAK_LINE])
        self.assertEqual(self.get_reported_lines("-no-privatize", "./app", "start"), [LEAK_LINE])

    def test_before_the_first_call_of_each_of_many_plugins(self):
        for number in range(PLUGIN_COUNT):
            source = "\n" * number + "void leak(void) { MPI_Info info; MPI_Info_create(&info); }\n"
            (self.directory / "plugin.c").write_text(source)
            self.run_command("smpicc", "-g", "-include", "mpi.h", "plugin.c", "-o", f"plugin{number}.so")
        self.assertEqual(self.get_reported_lines("./app", "plugins"), list(range(1, PLUGIN_COUNT + 1)))

    def test_before_a_misuse_that_is_printed_immediately(self):
        self.assertEqual(self.get_reported_lines("-np", "1", "./app", "misuse"), [SECOND_FREE_LINE])
        self.assertIn(f"descriptor-exhaustion.c:{SECOND_FREE_LINE}: ", self.output)

    def test_a_program_that_closes_the_descriptors_of_the_module(self):
        self.assertEqual(self.get_reported_lines("./app", "closes-all"), [LEAK_LINE])


if __name__ == "__main__":
    unittest.main()
