"""Random programs of requests give MPICH's results, on several schedules."""

from differential import DifferentialTest, run_tests

SCHEDULES = range(6)


class RandomRequests(DifferentialTest):
    sources = ("operations.c", "completions.c")
    rank_count = 3
    default_seeds = "0-100"

    def test_results_equal_those_of_mpich(self):
        expected = self.run_reference()
        text = "\n".join(line for lines in expected.values() for line in lines)
        self.assertNotIn("ERROR", text)
        self.assertIn("cancelled=1", text)
        for schedule in SCHEDULES:
            self.check_launcher(expected, f"--cfg=smpi/leaks/schedule:{schedule}")
        self.check_launcher(expected, "--cfg=smpi/privatization:mmap")
        self.check_launcher(expected, "--cfg=smpi/async-small-thresh:1000")


if __name__ == "__main__":
    run_tests()
