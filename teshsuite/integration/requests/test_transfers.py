"""Point-to-point calls keep the clock and the traces of SMPI, and its options do not change their results."""

import re
import shutil
import unittest
from pathlib import Path

from scratch import ScratchTest

CASES = Path(__file__).resolve().parents[2] / "cases"
SMPIRUN = ["smpirun", "-np", "4", "-platform", "platform.xml", "--cfg=smpi/simulate-computation:no"]
OVERHEADS = ["--cfg=smpi/os:0:1e-5:1e-9", "--cfg=smpi/ois:0:2e-5:1e-9", "--cfg=smpi/or:0:3e-5:1e-9"]
EAGER = "--cfg=smpi/async-small-thresh:1000"


def list_times(output):
    return sorted(re.findall(r"^result: .*", output, re.MULTILINE))


class Transfers(ScratchTest):
    def run_traced(self, *options):
        """Return the printed times and the lines of the trace files."""
        output = self.run_command(*SMPIRUN, "-trace-file", "trace", *options, "./app")
        directory = self.directory / "trace_files"
        files = sorted(directory.iterdir(), key=lambda path: path.name[-10:]) if directory.exists() else []
        lines = [line for path in files or [self.directory / "trace"] for line in path.read_text().splitlines()]
        shutil.rmtree(directory, ignore_errors=True)
        return list_times(output), [line for line in lines if line[0] != "#"]

    def test_the_clock_and_the_traces_are_those_of_smpi(self):
        self.run_command("smpicc", "-g", "transfers.c", "-o", "app")
        for options in (["-trace"], ["-trace-ti"], ["-trace", *OVERHEADS], ["-trace", EAGER]):
            with self.subTest(options):
                expected_times, expected_trace = self.run_traced(*options)
                times, trace = self.run_traced("-wrapper", "smpi-leaks", *options)
                self.assertGreater(len(expected_times), 100)
                self.assertEqual(times, expected_times)
                self.assertEqual(trace, expected_trace)

    def test_the_clock_is_that_of_smpi_without_a_trace(self):
        self.run_command("smpicc", "-g", "transfers.c", "-o", "app")
        outputs = [self.run_command(*SMPIRUN, *options, "./app") for options in ([], ["-wrapper", "smpi-leaks"])]
        self.assertEqual(list_times(outputs[1]), list_times(outputs[0]))

    def test_eager_sends_and_overheads_change_no_result(self):
        for name in ("request-semantics", "probes-and-cancellation"):
            self.run_command("smpicc", "-g", CASES / f"clean-{name}.c", "-o", "app")
            for options in ([EAGER], OVERHEADS, ["--cfg=smpi/iprobe:0"], ["-trace"]):
                with self.subTest(name=name, options=options):
                    output = self.run_command(*SMPIRUN, "-wrapper", "smpi-leaks", *options, "./app")
                    self.assertIn("No leaks or errors on 4 ranks", output)

    def measure_growth(self, *options):
        """Return the most bytes by which the heap grows for each transfer."""
        output = self.run_command(*SMPIRUN, "-np", "2", *options, "./app")
        growths = [int(byte_count) for byte_count in re.findall(r"^growth: (\S+) bytes", output, re.MULTILINE)]
        self.assertEqual(len(growths), 2)
        return max(growths)

    def test_completed_transfers_are_released(self):
        self.run_command("smpicc", "-g", "-DSMPI_NO_OVERRIDE_MALLOC", "completion_loops.c", "-o", "app")
        # Later releases of SimGrid keep tested transfers too, but do not search them, so the module leaves them.
        is_released = self.run_command("pkg-config", "--modversion", "simgrid").startswith("3.32")
        expected_growth = 0 if is_released else self.measure_growth()
        self.assertLess(self.measure_growth("-wrapper", "smpi-leaks"), expected_growth + 100)

    def test_a_status_holds_a_length_above_4_gib(self):
        self.run_command("smpicc", "-g", "large_messages.c", "-o", "app")
        self.assertIn("No leaks or errors on 2 ranks", self.run_command("smpi-leaks", "-np", "2", "./app"))


if __name__ == "__main__":
    unittest.main()
