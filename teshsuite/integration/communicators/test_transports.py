"""Communicators keep SMPI's timing, and work with each of its selectors of collective algorithms."""

import re
import unittest

from scratch import ScratchTest

SELECTORS = ["default", "mpich", "ompi", "mvapich2", "impi"]
SMPIRUN = ["smpirun", "-np", "8", "-platform", "platform.xml", "-hostfile", "hosts"]
WRAPPER = ["-wrapper", "smpi-leaks"]


class Transports(ScratchTest):
    def run_with_selector(self, selector, *options):
        """Run ./app with two ranks on each host."""
        self.write_file("hosts", "".join(f"node{rank // 2}\n" for rank in range(8)))
        settings = ["--cfg=smpi/simulate-computation:no", f"--cfg=smpi/coll-selector:{selector}"]
        return self.run_command(*SMPIRUN, *options, *settings, "./app")

    def get_timings(self, selector, *options):
        return sorted(re.findall(r"^result: .*", self.run_with_selector(selector, *options), re.MULTILINE))

    def test_constructors_take_the_simulated_time_of_smpi(self):
        self.run_command("smpicc", "-g", "constructors.c", "-o", "app")
        for selector in SELECTORS:
            with self.subTest(selector):
                expected = self.get_timings(selector)
                self.assertEqual(len(expected), 45)
                self.assertEqual(self.get_timings(selector, *WRAPPER), expected)

    def test_collectives_are_correct_with_each_selector(self):
        self.run_command("smpicc", "-g", "selected_algorithms.c", "-o", "app")
        for selector in SELECTORS:
            with self.subTest(selector):
                self.assertIn("No leaks or errors on 8 ranks", self.run_with_selector(selector, *WRAPPER))

    def test_rank_0_does_not_run_far_ahead_in_a_loop_of_duplicates(self):
        self.run_command("smpicc", "-g", "duplication_loop.c", "-o", "app")
        self.assertIn("No leaks or errors on 8 ranks", self.run_with_selector("default", *WRAPPER))


if __name__ == "__main__":
    unittest.main()
