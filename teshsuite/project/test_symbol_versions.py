"""The module that GCC 16 builds loads with the runtime libraries of GCC 12, which are Debian 12's."""

import os
import re
import subprocess
import unittest
from pathlib import Path

MAX_VERSIONS = {"GLIBCXX": (3, 4, 30), "CXXABI": (1, 3, 13), "GCC": (12, 0, 0)}


class SymbolVersions(unittest.TestCase):
    def test_the_module_needs_no_newer_runtime(self):
        module = Path(os.environ["SMPI_LEAKS_WATCH_DIRECTORY"]).with_name("libsmpi-leaks.so")
        listing = subprocess.run(["readelf", "--version-info", module], capture_output=True, text=True, check=True)
        for prefix, max_version in MAX_VERSIONS.items():
            names = re.findall(rf"Name: {prefix}_([\d.]+)", listing.stdout)
            with self.subTest(prefix):
                self.assertLessEqual(max(tuple(map(int, name.split("."))) for name in names), max_version)


if __name__ == "__main__":
    unittest.main()
