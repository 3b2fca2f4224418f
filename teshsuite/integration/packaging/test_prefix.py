"""`cmake --install`, with the prefix then moved to a path that contains spaces."""

import re
import unittest

from installed import BUILD, SOURCE, InstalledTest, CommonInstallationTests, require_tools


class Prefix(InstalledTest, CommonInstallationTests):
    prefix_name = "moved to here"

    def test_files(self):
        expected = ["include/smpi_leaks/gtest.hpp", "share/man/man1/smpi-leaks-grade.1"]
        expected += [f"share/doc/smpi-leaks/{name}" for name in ("LICENSE", "doc/ci.md", "examples/1-halo-exchange")]
        self.assertEqual([name for name in expected if not (self.prefix / name).exists()], [])
        self.assertEqual((self.libdir / "libsmpi-leaks.so").resolve().name, "libsmpi-leaks.so.1")

    def test_no_file_refers_to_the_source_or_build_tree(self):
        texts = [*self.libdir.rglob("*.cmake"), *self.libdir.rglob("*.pc"), self.prefix / "bin/smpi-leaks-grade"]
        texts += [self.libdir / "smpi-leaks/bin/mpicc"]
        content = "".join(path.read_text() for path in texts)
        content += self.run_shell(f"readelf -d '{self.prefix}/bin/smpi-leaks' '{self.libdir}/libsmpi-leaks.so'")
        for tree in (SOURCE, BUILD):
            self.assertNotIn(f"{tree}/", content)

    def test_an_invalid_call_of_add_test_is_rejected(self):
        (self.directory / "CMakeLists.txt").write_text(
            "project(app C)\nfind_package(SmpiLeaks REQUIRED)\nsmpi_leaks_add_test(NAME app RANKS 4)\n"
        )
        self.assertIn("usage: smpi_leaks_add_test", self.run_shell("cmake -S . -B build", None))

    @require_tools("groff")
    def test_man_page_has_every_option(self):
        page = self.run_shell(f"groff -man -ww -Tascii -P-cbou -rLL=500n '{self.prefix}/share/man/man1/'*.1")
        self.assertNotIn("warning", page)
        for option in re.findall(r"^  (-[-\w]+)", self.run_shell("smpi-leaks --help"), re.MULTILINE):
            self.assertRegex(page, rf"\n +{option}\b")
        table = (SOURCE / "src/common/options/options.def").read_text()
        rows = re.findall(r'^OPTION\(\w+, "[^"]+", "([^"]+)".*?"([^"]+)"\)$', table, re.MULTILINE | re.DOTALL)
        self.assertEqual(len(rows), table.count("\nOPTION("))
        for name, explanation in rows:
            self.assertRegex(page, rf"{name}:\S+\s+{re.escape(explanation)}")


if __name__ == "__main__":
    unittest.main()
