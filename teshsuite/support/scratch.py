"""A base class for tests that run commands in a scratch copy of their own directory."""

import inspect
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["SMPI_LEAKS_SOURCE"])
CASES = SOURCE / "teshsuite" / "cases"


class ScratchTest(unittest.TestCase):
    def setUp(self):
        self.directory = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.directory)
        shutil.copytree(Path(inspect.getfile(type(self))).parent, self.directory, dirs_exist_ok=True)
        shutil.copy(SOURCE / "teshsuite" / "support" / "platform.xml", self.directory)

    def run_command(self, *command, status=0, **options):
        """Return stdout and stderr, interleaved. The exit status must be `status`, unless that is None."""
        process = subprocess.run(
            command, cwd=self.directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False, **options
        )
        output = process.stdout.decode(errors="surrogateescape")
        if status is not None:
            self.assertEqual(process.returncode, status, output)
        return output

    def run_launcher(self, *arguments, status=23, **options):
        """Run the launcher, and return its output and its JSON report."""
        (self.directory / "report.json").unlink(missing_ok=True)
        output = self.run_command(
            "smpi-leaks", "--cfg=smpi/leaks/json:report.json", *arguments, status=status, **options
        )
        return output, self.load_json("report.json")

    def write_file(self, name, text):
        (self.directory / name).parent.mkdir(parents=True, exist_ok=True)
        (self.directory / name).write_text(text)

    def write_files(self, texts_by_name):
        for name, text in texts_by_name.items():
            self.write_file(name, text)

    def load_json(self, name):
        return json.loads((self.directory / name).read_text())
