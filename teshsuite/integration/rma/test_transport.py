"""One-sided calls keep the simulated clock and the trace of plain smpirun, and free what completed transfers used."""

import re
import unittest

from scratch import CASES, ScratchTest

SMPIRUN = ["smpirun", "-np", "4", "-platform", "platform.xml", "--cfg=smpi/simulate-computation:no"]
WRAPPER = ["-wrapper", "smpi-leaks"]


class TransportTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.run_command("smpicc", "-g", "-o", "workloads", "workloads.c")

    def trace_epochs(self, options, count):
        """Return the clock readings and the lines of the trace, except for its comments."""
        output = self.run_command(*SMPIRUN, *options, "-trace", "-trace-file", "trace", "./workloads", "epochs", count)
        trace = (self.directory / "trace").read_text().splitlines()
        return re.findall(r".*: rank \d at .*", output), [line for line in trace if not line.startswith("#")]

    def measure_peak_kib(self, count):
        output = self.run_command(*SMPIRUN, *WRAPPER, "./workloads", "repeat", str(count))
        return int(re.search(r"peak memory: (\d+)", output)[1])

    def test_clock_and_trace_equal_those_of_plain_smpirun(self):
        for count in ("3", "40000"):
            with self.subTest(count=count):
                expected_readings, expected_trace = self.trace_epochs([], count)
                readings, trace = self.trace_epochs(WRAPPER, count)
                self.assertEqual(len(expected_readings), 7 * 4)
                self.assertEqual(readings, expected_readings)
                self.assertEqual(trace, expected_trace)

    def test_memory_does_not_grow_with_completed_transfers(self):
        self.assertLess(self.measure_peak_kib(16000) - self.measure_peak_kib(3000), 1024)

    def test_correct_programs_pass_on_other_schedules(self):
        for name in ("clean-one-sided-transfers", "clean-one-sided-synchronization"):
            self.run_command("smpicc", "-g", "-o", name, CASES / f"{name}.c")
            for schedule in range(1, 5):
                with self.subTest(name=name, schedule=schedule):
                    output = self.run_command(*SMPIRUN, *WRAPPER, f"--cfg=smpi/leaks/schedule:{schedule}", f"./{name}")
                    self.assertIn("No leaks or errors on 4 ranks", output)


if __name__ == "__main__":
    unittest.main()
