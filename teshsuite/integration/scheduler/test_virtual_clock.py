"""Time advances in an exploration, and each schedule is still deterministic."""

import re
import unittest

from scratch import ScratchTest

CLOCKS = ("MPI_Wtime", "gettimeofday", "clock_gettime")


def find_leaked_bytes(output):
    return int(re.search(r"first: .* (\d+) bytes", output)[1])


class VirtualClock(ScratchTest):
    def build_program(self):
        self.run_command("smpi-leaks", "--no-watch", "--build=clocks", "clocks.c")

    def assert_clean(self, schedule_count, *command):
        _, report = self.run_launcher("-np", "2", "--explore", str(schedule_count), *command, status=0)
        self.assertEqual([run["end"] for run in report["runs"]], ["finalized"] * schedule_count)

    def test_programs_that_read_the_clock_terminate(self):
        self.build_program()
        for scenario in ("run_timed_loops", "divide_by_elapsed_time", "calibrate_loop", "compare_timestamps"):
            for clock in CLOCKS:
                with self.subTest(scenario=scenario, clock=clock):
                    self.assert_clean(3, "./clocks", scenario, clock)

    def test_fortran(self):
        self.assert_clean(3, "--no-watch", "timed_loop.f90")

    def test_the_timeout_of_a_polling_loop_does_not_expire(self):
        self.build_program()
        for scenario in ("poll_with_timeout", "poll_shared_memory"):
            with self.subTest(scenario):
                self.assert_clean(20, "./clocks", scenario, "MPI_Wtime")

    def test_the_replay_command_repeats_the_readings(self):
        self.build_program()
        output, report = self.run_launcher("-np", "2", "--explore", "1", "./clocks", "leak_elapsed_time", "MPI_Wtime")
        self.assertGreater(report["findings"][0]["bytes"], 2_000_000)
        replayed = self.run_command("sh", "-c", re.search(r"replay: (.*)", output)[1], status=23)
        self.assertEqual(find_leaked_bytes(replayed), find_leaked_bytes(output))

    def test_a_higher_schedule_repeats_the_readings(self):
        self.build_program()
        command = ("-np", "2", "--cfg=smpi/leaks/schedule:4", "./clocks", "leak_elapsed_time", "MPI_Wtime")
        self.assertEqual(
            find_leaked_bytes(self.run_launcher(*command)[0]), find_leaked_bytes(self.run_launcher(*command)[0])
        )

    def test_a_plain_run_keeps_the_clock_of_smpi(self):
        self.build_program()
        untimed = "--cfg=smpi/simulate-computation:no"
        output = self.run_command("smpi-leaks", "-np", "1", untimed, "./clocks", "print_interval", "MPI_Wtime")
        self.assertEqual(output.splitlines()[0], "10 ns")


if __name__ == "__main__":
    unittest.main()
