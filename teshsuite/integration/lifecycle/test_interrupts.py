"""An interrupt reports the source line of each rank, at whichever instruction the signal is delivered."""

import os
import unittest

from scratch import ScratchTest

RUN_COUNT = int(os.environ.get("SMPI_LEAKS_INTERRUPT_RUNS", "10"))


class Interrupts(ScratchTest):
    def assert_located(self, *loops):
        self.run_command("smpi-leaks", "--build=program", "infinite_loops.c")
        source = (self.directory / "infinite_loops.c").read_text().splitlines()
        lines = {loop: number for loop in loops for number, text in enumerate(source, 1) if f'"{loop}"' in text}
        expected = [(rank, lines[loop]) for rank, loop in enumerate(loops)]
        for _ in range(RUN_COUNT):
            output, report = self.run_launcher("-np", str(len(loops)), "./program", *loops, status=None)
            located = [
                (rank, position["stack"][0].get("line")) for position in report["stuck"] for rank in position["ranks"]
            ]
            self.assertEqual((report["end"], sorted(located)), ("interrupted", expected), output)

    def test_a_watched_store(self):
        self.assert_located("store")

    def test_a_watched_library_call(self):
        self.assert_located("library")

    def test_clock_readings_and_sleeps(self):
        self.assert_located("MPI_Barrier", "MPI_Wtime", "clock_gettime", "usleep")


if __name__ == "__main__":
    unittest.main()
