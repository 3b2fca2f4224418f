"""A base class for tests that run the scenarios of scenarios.c, which is built once for each class."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from scratch import ScratchTest

SUPPORT_DIRECTORY = Path(__file__).resolve().parent


def find_line(label, source=SUPPORT_DIRECTORY / "scenarios.c"):
    lines = source.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith((f"/* {label} */", f"! {label}")))


def list_locations(entries):
    return [(entry.get("kind"), entry["stack"][0]["line"], entry["count"]) for entry in entries]


class ScenarioTest(ScratchTest):
    @classmethod
    def setUpClass(cls):
        directory = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, directory)
        cls.program = f"{directory}/scenarios"
        subprocess.run(
            ["smpi-leaks", "--no-watch", f"--build={cls.program}", SUPPORT_DIRECTORY / "scenarios.c"], check=True
        )

    def setUp(self):
        super().setUp()
        shutil.copy(SUPPORT_DIRECTORY / "scenarios.c", self.directory)

    def run_scenario(self, scenario, *options, status=23, **kwargs):
        return self.run_launcher("-np", "3", *options, self.program, scenario, status=status, **kwargs)
