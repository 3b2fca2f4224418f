"""A file that MPICH writes through a random view reads back equal under the module, and the reverse."""

import os
import shutil
import sys
import unittest

from labelled import STATUS_SKIPPED
from scratch import ScratchTest

FIRST_SEED = os.environ.get("SMPI_LEAKS_FIRST_SEED", "1")
SEED_COUNT = os.environ.get("SMPI_LEAKS_SEED_COUNT", "100")


class InterchangeTest(ScratchTest):
    def test_each_library_reads_the_files_of_the_other(self):
        self.run_command("mpicc.mpich", "-o", "with-mpich", "random_views.c")
        self.run_command("smpi-leaks", "--build=with-module", "random_views.c")
        commands = {
            "mpich": ["mpiexec.mpich", "-n", "2", "./with-mpich"],
            "module": ["smpi-leaks", "-np", "2", "./with-module"],
        }
        for writer, reader in (("mpich", "module"), ("module", "mpich")):
            with self.subTest(writer=writer):
                (self.directory / writer).mkdir()
                self.run_command(*commands[writer], "write", writer, FIRST_SEED, SEED_COUNT)
                self.assertEqual(len(list((self.directory / writer).iterdir())), int(SEED_COUNT))
                self.run_command(*commands[reader], "read", writer, FIRST_SEED, SEED_COUNT)


if __name__ == "__main__":
    if shutil.which("mpicc.mpich") is None:
        sys.exit(STATUS_SKIPPED)
    unittest.main()
