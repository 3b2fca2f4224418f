"""The collectives keep SMPI's clock, traces, algorithms and pedantic checks."""

import re
import unittest

from scratch import CASES, ScratchTest

MODULE = ("-wrapper", "smpi-leaks")
SELECTORS = ("default", "mpich", "ompi", "mvapich2", "impi")
DEFECTIVE_ALGORITHMS = (
    ("allgatherv", "GB"),
    ("allreduce", "smp_rsag"),
    ("alltoall", "pair_rma"),
    ("bcast", "flattree_pipeline"),
    ("bcast", "ompi_split_bintree"),
    ("scatter", "mvapich2_two_level_direct"),
)
INJECTED_TIMES = ("--cfg=smpi/os:0:1e-6:1e-9", "--cfg=smpi/ois:0:2e-6:1e-9", "--cfg=smpi/or:0:3e-6:1e-9")


class SmpiOptions(ScratchTest):
    def simulate(self, rank_count, *arguments, status=0):
        options = ("-quiet", "-platform", "platform.xml", "-np", str(rank_count), "--cfg=smpi/simulate-computation:no")
        return self.run_command("smpirun", *options, *arguments, status=status)

    def list_times(self, *options):
        return sorted(re.findall(r"^rank \d+ .*", self.simulate(4, *options, "./timeline"), re.MULTILINE))

    def test_clock_equals_that_of_plain_smpirun(self):
        self.run_command("smpicc", "-o", "timeline", "timeline.c")
        for options in ([], INJECTED_TIMES, ["--cfg=smpi/coll-selector:mpich"], ["--cfg=smpi/allreduce:rdb"]):
            with self.subTest(options=options):
                expected = self.list_times(*options)
                self.assertGreater(len(expected), 500)
                self.assertEqual(self.list_times(*MODULE, *options), expected)

    def read_trace(self, name, *options):
        self.simulate(5, *options, "-trace-file", name, "./timeline")
        paths = [self.directory / name]
        if "-trace-ti" in options:
            paths = [self.directory / path for path in paths[0].read_text().split()]
        return [line for path in paths for line in path.read_text().splitlines() if not line.startswith("#")]

    def test_traces_equal_those_of_plain_smpirun(self):
        self.run_command("smpicc", "-o", "timeline", "timeline.c")
        for option in ("-trace", "-trace-ti"):
            with self.subTest(option=option):
                expected = self.read_trace("expected" + option, option)
                self.assertGreater(len(expected), 500)
                self.assertEqual(self.read_trace("actual" + option, *MODULE, option), expected)

    def test_results_do_not_depend_on_the_selector(self):
        for name in ("clean-collective-results", "clean-reduction-results"):
            self.run_command("smpicc", "-o", name, CASES / f"{name}.c")
            for selector in SELECTORS:
                with self.subTest(name=name, selector=selector):
                    options = (f"--cfg=smpi/coll-selector:{selector}", "--cfg=smpi/pedantic:true")
                    self.assertIn("No leaks or errors", self.simulate(4, *MODULE, *options, f"./{name}"))

    def test_results_of_defective_algorithms_are_replaced(self):
        for name in ("clean-collective-results", "clean-reduction-results"):
            self.run_command("smpicc", "-o", name, CASES / f"{name}.c")
        for call, algorithm in DEFECTIVE_ALGORITHMS:
            with self.subTest(call=call, algorithm=algorithm):
                program = "./clean-reduction-results" if "reduce" in call else "./clean-collective-results"
                output = self.simulate(4, *MODULE, f"--cfg=smpi/{call}:{algorithm}", program, call)
                self.assertIn("No leaks or errors", output)

    def test_inapplicable_algorithm_is_replaced(self):
        self.run_command("smpicc", "-o", "program", CASES / "clean-collective-results.c")
        output = self.simulate(3, *MODULE, "--cfg=smpi/coll-selector:ompi", "./program", "alltoallv")
        self.assertEqual(output.count("Using a linear algorithm"), 1)
        self.assertIn("No leaks or errors", output)

    def test_blocks_beyond_int_max(self):
        self.run_command("smpicc", "-o", "program", "large_blocks.c")
        self.assertIn("mismatches: 0\n", self.simulate(2, *MODULE, "./program"))

    def test_pedantic_mode_detects_disagreements(self):
        self.run_command("smpicc", "-o", "program", "disagreements.c")
        for scenario in ("operator", "native-operator", "call"):
            with self.subTest(scenario=scenario):
                output = self.simulate(2, *MODULE, "--cfg=smpi/pedantic:true", "./program", scenario, status=None)
                self.assertIn("collective mismatch", output)
                self.assertNotIn("received", output)

    def test_root_of_two_single_ranks(self):
        """With SMPI's mpi.h both pass 0, so only the other arguments can identify the root."""
        self.run_command("smpicc", "-o", "program", "disagreements.c")
        self.run_command("smpi-leaks", "--build=rebuilt", "disagreements.c")
        self.assertIn("received 1\n", self.simulate(2, *MODULE, "./program", "scatter"))
        for scenario in ("broadcast", "nonblocking-broadcast"):
            with self.subTest(scenario=scenario):
                output = self.simulate(2, *MODULE, "./program", scenario, status=None)
                self.assertIn("root is 0 in both groups", output)
                self.assertNotIn("received", output)
                self.assertIn("received 1\n", self.simulate(2, *MODULE, "./rebuilt", scenario))


if __name__ == "__main__":
    unittest.main()
