"""A base class for tests that run a seeded MPI program under the launcher and under MPICH, and compare the results.

The program takes a prefix, a first seed and an end seed. Each rank writes lines that begin with a seed to the file
PREFIX.RANK. SMPI_LEAKS_SEEDS=FIRST-END selects other seeds.
"""

import collections
import os
import shutil
import sys
import unittest

from labelled import STATUS_SKIPPED
from scratch import ScratchTest

MAX_REPORTED_SEEDS = 10


class DifferentialTest(ScratchTest):
    sources = ()
    rank_count = 0
    default_seeds = ""

    def setUp(self):
        super().setUp()
        self.seed_bounds = os.environ.get("SMPI_LEAKS_SEEDS", self.default_seeds).split("-")

    def load_results(self, prefix):
        """Return the lines of all ranks, by seed."""
        results = collections.defaultdict(list)
        for rank in range(self.rank_count):
            for line in (self.directory / f"{prefix}.{rank}").read_text().splitlines():
                seed, _, text = line.partition(" ")
                results[int(seed)].append(f"rank {rank} {text}")
        return results

    def run_reference(self):
        """Return the results under MPICH."""
        self.run_command("mpicc.mpich", "-cc=gcc", "-std=gnu23", "-O1", *self.sources, "-o", "reference")
        self.run_command("mpiexec.mpich", "-n", str(self.rank_count), "./reference", "expected", *self.seed_bounds)
        expected = self.load_results("expected")
        self.assertEqual(sorted(expected), list(range(*map(int, self.seed_bounds))))
        return expected

    def check_launcher(self, expected, *options):
        """The run with `options` must have no finding, and the results `expected`."""
        if not (self.directory / "program").exists():
            self.run_command("smpi-leaks", "--no-watch", "--build=program", *self.sources)
        self.run_launcher("-np", str(self.rank_count), *options, "./program", "actual", *self.seed_bounds, status=0)
        actual = self.load_results("actual")
        for seed in [seed for seed in expected if actual[seed] != expected[seed]][:MAX_REPORTED_SEEDS]:
            with self.subTest(seed=seed, options=options):
                self.assertEqual(actual[seed], expected[seed], expected[seed][0])


def run_tests():
    if shutil.which("mpicc.mpich") is None:
        sys.exit(STATUS_SKIPPED)
    unittest.main()
