"""Valgrind finds no error and no leak in the module."""

import unittest
import xml.etree.ElementTree as xml

from scratch import CASES, ScratchTest

OPTIONS = "json:r.json sarif:r.sarif html:r.html write-suppressions:r.supp suppressions:known.supp heap:yes"


class UnderValgrind(ScratchTest):
    def list_module_errors(self, case):
        """Return Valgrind's errors whose innermost frame outside the allocator and the libraries is the module's."""
        (self.directory / "known.supp").write_text("group:main max=1\n")
        settings = [f"--cfg=smpi/leaks/{option}" for option in OPTIONS.split()]
        # glibc's search trees, which libdw uses, keep a flag in each pointer and so are reported as possibly lost.
        valgrind = "valgrind --leak-check=full --show-leak-kinds=definite --num-callers=30"
        valgrind += " --xml=yes --xml-file=valgrind.xml"
        output = self.run_command("smpi-leaks", "-wrapper", valgrind, *settings, CASES / case, status=None)
        self.assertTrue(self.load_json("r.json")["peaks"], output)
        errors = []
        for error in xml.parse(self.directory / "valgrind.xml").iter("error"):
            objects = [frame.findtext("obj", "") for frame in error.find("stack")]
            object_names = ("libsimgrid", "libsmpi-leaks", case[:9])
            owners = [object_path for object_path in objects if any(name in object_path for name in object_names)]
            if owners and "libsmpi-leaks" in owners[0]:
                errors.append(xml.tostring(error, encoding="unicode"))
        return errors

    def test_each_kind_of_run(self):
        cases = ["leak-fortran-every-kind.f90", "message-among-wildcards.c", "buffer-modified-derived-types.c"]
        for case in cases + ["misuse-second-free-of-each-kind.c"]:
            with self.subTest(case):
                self.assertEqual(self.list_module_errors(case), [])


if __name__ == "__main__":
    unittest.main()
