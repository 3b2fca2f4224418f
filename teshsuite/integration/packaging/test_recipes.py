"""Runs the recipes of doc/ci.md as they are written, on a program that leaks and on one that does not."""

import json
import re
import unittest

from installed import LEAK, SOURCE, InstalledTest, require_tools


def format_test_name(heading):
    return "test_" + re.sub(r"\W+", "_", heading.lower())


def read_recipes():
    """Return the sections that contain commands, by the name of their test."""
    parts = re.split(r"^## (.*)\n", (SOURCE / "doc/ci.md").read_text(), flags=re.MULTILINE)
    return {format_test_name(heading): text for heading, text in zip(parts[1::2], parts[2::2]) if "```sh" in text}


RECIPES = read_recipes()


class Recipes(InstalledTest):
    def run_recipe(self, leak=LEAK.format(4), status=23, ignores_errors=False):
        """Run the recipe that this test is named after, and return the output of the leaking run."""
        text = RECIPES[self._testMethodName]
        for name, content in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            (self.directory / name).write_text(content)
        (script,) = re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        self.assertNotRegex(self.run_shell(script), leak)
        output = self.run_shell("set +e\n" * ignores_errors + script, status, leaks=True)
        self.assertRegex(output, leak)
        return output

    def test_every_recipe_is_tested(self):
        self.assertEqual([name for name in RECIPES if not hasattr(self, name)], [])

    def test_make(self):
        self.run_recipe(ignores_errors=True)

    @require_tools("autoreconf", "automake")
    def test_autotools(self):
        self.run_shell("autoreconf --install")
        self.run_recipe(ignores_errors=True)

    def test_cmake_without_changing_the_project(self):
        self.run_recipe(ignores_errors=True)
        (with_baseline,) = re.findall(r"^    (SMPI_LEAKS_OPTIONS=.*)", RECIPES[self._testMethodName], re.MULTILINE)
        self.run_shell(with_baseline, leaks=True)

    def test_smpicc_as_the_compiler(self):
        self.run_shell("SMPI_PRETEND_CC=1 cmake -S . -B build -DCMAKE_C_COMPILER=smpicc -DCMAKE_BUILD_TYPE=Debug")
        self.assertRegex(self.run_shell("cmake --build build; smpi-leaks build/app", 23, leaks=True), LEAK.format(4))

    def test_cmake_with_ctest(self):
        self.run_recipe(status=None)

    def test_an_existing_smpirun_command(self):
        self.run_recipe()

    def test_linking_the_module(self):
        self.run_recipe()

    def test_tesh(self):
        self.run_recipe(status=None)

    def test_googletest(self):
        output = self.run_recipe(leak=r"tests\.cpp:25: Failure\n(.*\n)?.*1 communicator .* from MPI_Comm_dup", status=1)
        self.assertEqual(set(re.findall(r"\[  FAILED  \] (Solver\.\w+)", output)), {"Solver.Duplicates"})
        self.assertEqual(output.count("[  PASSED  ] 2 tests"), 2, output)

    def test_sarif_for_code_review(self):
        self.run_recipe()
        (result,) = json.loads((self.directory / "leaks.sarif").read_text())["runs"][0]["results"]
        location = result["locations"][0]["physicalLocation"]
        self.assertEqual((location["artifactLocation"]["uri"], location["region"]["startLine"]), ("app.c", 8))

    @require_tools("valgrind")
    def test_valgrind(self):
        self.assertIn("ERROR SUMMARY", self.run_recipe(leak=LEAK.format(2)))

    @require_tools("valgrind")
    def test_valgrind_under_smpirun(self):
        self.assertIn("ERROR SUMMARY", self.run_recipe(leak=LEAK.format(2), status=0))

    @require_tools("gdb")
    def test_gdb(self):
        self.assertRegex(self.run_recipe(leak=LEAK.format(2), status=0), r"breakpoint [\d.]+, solve \(\) at .*app\.c:8")


if __name__ == "__main__":
    unittest.main()
