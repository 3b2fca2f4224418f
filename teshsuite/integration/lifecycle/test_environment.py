"""Fatal errors, unsupported calls, and loops that read the clock."""

import re
import signal
import unittest

from scratch import ScratchTest

IMPORTED_CALLS = ["MPI_Close_port", "MPI_Comm_spawn", "MPI_T_init_thread"]
MPI4_EXPLANATION = "smpi-leaks: the program uses MPI 4, but only MPI 3.1 is supported: "


class Environment(ScratchTest):
    def build_program(self):
        self.run_command("smpi-leaks", "--build=app", "--no-watch", "environment.c")

    def assert_abort(self, scenario, status=-signal.SIGABRT):
        self.output, report = self.run_launcher("-np", "2", "./app", scenario, status=status)
        lines = (self.directory / "environment.c").read_text().splitlines()
        self.assertEqual(report["end"], "abort", self.output)
        self.assertIn(f"/* {scenario} */", lines[report["stuck"][0]["stack"][0]["line"] - 1], self.output)
        return report

    def test_a_fatal_error_says_what_to_change(self):
        self.build_program()
        errors = {
            "early": ("MPI_ERR_OTHER", "MPI_Init was not called: call it first"),
            "late": ("MPI_ERR_OTHER", "the rank has called MPI_Finalize already: make this call before it"),
            "tag": ("MPI_ERR_TAG", "tag is -1, and must not be negative"),
            "added-code": ("MPI_ERR_ARG", "halo_width is negative"),
            "freed": ("MPI_ERR_COMM", "comm is a communicator that was freed: free it after its last use"),
        }
        for scenario, expected in errors.items():
            with self.subTest(scenario):
                report = self.assert_abort(scenario)
                self.assertEqual((report["error_class"], report["reason"]), expected)
                self.assertNotIn("unsupported", report)
        output, _ = self.run_launcher("-np", "2", "--cfg=smpi/errors-are-fatal:no", "./app", "tag", status=0)
        self.assertIn("tag error: 1", output)

    def test_an_abort_ends_all_ranks(self):
        self.build_program()
        for scenario in ("early-abort", "self-abort"):
            with self.subTest(scenario):
                self.assertEqual(self.assert_abort(scenario, status=23)["cause"], "MPI_Abort")
                self.assertNotIn("has ended", self.output)

    def test_an_unsupported_call_is_listed_before_the_other_imports(self):
        self.build_program()
        calls = {"spawn": "MPI_Comm_spawn", "tool": "MPI_T_init_thread", "thread": "MPI_Comm_rank"}
        for scenario, call in calls.items():
            with self.subTest(scenario):
                others = [name for name in IMPORTED_CALLS if name != call]
                self.assertEqual(self.assert_abort(scenario)["unsupported"], [call, *others])
                self.assertIn(f"(unsupported call): smpi-leaks does not support {call}", self.output)
                self.assertIn(f"fault of the program, which also imports the unsupported {others[0]}", self.output)
        self.assertIn("from a thread other than its rank's main thread", self.output)

    def test_an_unsupported_call_is_no_deadlock_and_cannot_be_caught(self):
        self.build_program()
        calls = {"completing-thread": "MPI_Grequest_complete", "recovering-handler": "MPI_Close_port"}
        for scenario, call in calls.items():
            with self.subTest(scenario):
                self.assertEqual(self.assert_abort(scenario)["unsupported"][0], call)

    def test_a_build_that_needs_mpi_4_says_so(self):
        sources = {
            "implicit.c": "#include <mpi.h>\nint main(void) { return MPI_Send_c(0, 0, 0, 0, 0, 0); }",
            "declared.c": "int MPI_Bcast_init(void);\nint main(void) { return MPI_Bcast_init(); }",
            "session.cpp": "#include <mpi.h>\nint main() { MPI_Session session; }",
            "external.f90": "program p\ncall MPI_Info_get_string(i)\nend program",
        }
        names = ["MPI_Send_c", "MPI_Bcast_init", "MPI_Session", "mpi_info_get_string_"]
        for (file, text), name in zip(sources.items(), names):
            with self.subTest(file):
                (self.directory / file).write_text(text + "\n")
                self.assertIn(MPI4_EXPLANATION + name + "\n", self.run_command("smpi-leaks", file, status=1))
        (self.directory / "misspelt.c").write_text("#include <mpi.h>\nint main(void) { return MPI_Sent(); }\n")
        self.assertNotIn("MPI 4", self.run_command("smpi-leaks", "misspelt.c", status=1))

    def test_only_a_polling_loop_advances_the_clock(self):
        self.build_program()
        elapsed = {}
        for scenario in ("polling", "timing"):
            options = ["-np", "2", "--cfg=smpi/simulate-computation:no"]
            output, _ = self.run_launcher(*options, "./app", scenario, status=0)
            elapsed[scenario] = float(re.search(r"elapsed: (\S+)", output)[1])
        self.assertTrue(60 <= elapsed["polling"] <= 60.03, elapsed)
        self.assertAlmostEqual(elapsed["timing"], 200001 * 1e-8, delta=1e-9)  # the default of smpi/wtime

    def test_a_polling_loop_ends_when_computation_is_timed(self):
        self.build_program()
        output, _ = self.run_launcher("-np", "2", "./app", "polling", status=0)
        self.assertLess(int(re.search(r"iterations: (\d+)", output)[1]), 1_000_000)


if __name__ == "__main__":
    unittest.main()
