"""User-supplied text is escaped, and colour is used only on terminals."""

import os
import pty
import re
import shutil
import subprocess
import unittest

from scratch import ScratchTest

NAME = "<img src=x onerror=alert(1)>\"'%s%n\x1b[2J\n\ufffd[a](b){0}"


class TextReport(ScratchTest):
    def test_a_name_and_a_path_are_escaped_in_the_log_and_in_json(self):
        file_name = os.fsdecode(b"a%s\x1b[1m\xff.c")
        shutil.copy(self.directory / "special-characters.c", self.directory / file_name)
        self.run_command("smpicc", "-g", file_name)
        output, report = self.run_launcher("--cfg=smpi/leaks/sarif:report.sarif", "./a.out")
        self.assertNotRegex(output, "[\x1b\udcff]")
        self.assertIn(r"a%s\x1b[1m\xff.c:9: leak", output)
        self.assertIn(r'''"<img src=x onerror=alert(1)>"'%s%n\x1b[2J\x0a\xff[a](b){0}"''', output)
        self.assertEqual(report["findings"][0]["first"]["name"], NAME)
        message = self.load_json("report.sarif")["runs"][0]["results"][0]["message"]["text"]
        self.assertIn(r"\[a\](b){{0}}", message)

    def run_on_terminal(self, **variables):
        controller, terminal = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        subprocess.run(
            ["smpi-leaks", "special-characters.c"], cwd=self.directory, stderr=terminal, env=environment, check=False
        )
        os.close(terminal)
        with open(controller, "rb", buffering=0) as output:
            return output.read(4096).decode()

    def test_colour_is_used_on_a_terminal_unless_no_color_is_set(self):
        self.assertEqual(set(re.findall("\x1b\\[[0-9;]*(.)", self.run_on_terminal())), {"m"})
        plain = self.run_on_terminal(NO_COLOR="1")
        self.assertIn("special-characters.c:9: leak", plain)
        self.assertNotIn("\x1b", plain)

    def test_a_source_that_changed_since_the_build_is_not_quoted(self):
        self.run_command("smpicc", "-g", "special-characters.c", "-o", "app")
        self.assertIn("    9 |     MPI_Comm_dup(", self.run_launcher("./app")[0])
        os.utime(self.directory / "app", (1e9, 1e9))
        self.assertNotIn("    9 |", self.run_launcher("./app")[0])


if __name__ == "__main__":
    unittest.main()
