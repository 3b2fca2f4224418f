#!/usr/bin/env python3
"""Random datatypes give the same results under the launcher as under MPICH."""

from differential import DifferentialTest, run_tests


class RandomDatatypes(DifferentialTest):
    sources = ("use_types.c", "random_types.c", "describe_types.c")
    rank_count = 2
    default_seeds = "0-600"

    def test_results_equal_those_of_mpich(self):
        expected = self.run_reference()
        transferred_count = sum(any(" alltoall: " in line for line in lines) for lines in expected.values())
        self.assertGreater(transferred_count, len(expected) / 2)
        self.check_launcher(expected)


if __name__ == "__main__":
    run_tests()
