"""The watch's assembler macros must not change what a program computes."""

import unittest

from labelled import get_watch_flags
from scratch import ScratchTest


class LongCode(ScratchTest):
    def test_branches_jump_tables_and_registers_are_preserved(self):
        for level in ("-O2", "-Os"):
            with self.subTest(level):
                self.run_command("smpicc", level, *get_watch_flags(), "long-code.c", "-o", "app")
                output = self.run_command("smpirun", "-np", "1", "-platform", "platform.xml", "./app")
                self.assertIn("result 1024 0 186 67\n", output)


if __name__ == "__main__":
    unittest.main()
