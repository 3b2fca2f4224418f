"""After a memory, disk or file failure, the module prints the cause and a report without incorrect source lines."""

import random
import re
import signal
import unittest

from scratch import ScratchTest

LEAK_LINE = 31


class ResourceFailures(ScratchTest):
    def setUp(self):
        super().setUp()
        self.run_command("smpicc", "-g", "resource-failures.c", "-o", "app")
        (self.directory / "shifted.c").write_text("\n\n" + (self.directory / "resource-failures.c").read_text())
        self.run_command("smpicc", "-g", "shifted.c", "-o", "rebuilt")

    def get_leak_line(self, *arguments):
        self.output, report = self.run_launcher(*arguments)
        (finding,) = report["findings"]
        return finding["stack"][0]["line"]

    def test_the_program_is_deleted_during_the_run(self):
        self.assertEqual(self.get_leak_line("./app", "rm app"), LEAK_LINE)

    def test_the_program_is_overwritten_during_the_run(self):
        self.assertEqual(self.get_leak_line("./app", "cat rebuilt > app"), LEAK_LINE)

    def test_a_program_that_smpi_does_not_copy_is_rebuilt_during_the_run(self):
        self.assertEqual(self.get_leak_line("-no-privatize", "./app", "mv rebuilt app"), LEAK_LINE)

    def test_a_library_is_rebuilt_at_the_start(self):
        self.run_command("smpicc", "-g", "-Dmain=in_library", "resource-failures.c", "-o", "libapp.so")
        self.run_command("smpicc", "-g", "-Dmain=in_library", "shifted.c", "-o", "rebuilt")
        (self.directory / "main.c").write_text(
            "int in_library(int, char**);\n"
            '__attribute__((constructor)) static void replace(void) { rename("early", "libapp.so"); }\n'
            'int main(int argc, char** argv) { rename("rebuilt", "libapp.so"); return in_library(argc, argv); }\n'
        )
        self.run_command("smpicc", "-g", "main.c", "-o", "app", "-L.", "-lapp", "-Wl,-rpath,.")
        self.assertEqual(self.get_leak_line("./app", "true"), LEAK_LINE)
        self.run_command("smpicc", "-g", "-Dmain=in_library", "resource-failures.c", "-o", "libapp.so")
        self.run_command("smpicc", "-g", "-Dmain=in_library", "shifted.c", "-o", "early")
        self.assertIsNone(self.get_leak_line("-no-privatize", "./app", "true"))
        self.assertIn("libapp.so was deleted or rebuilt during the run", self.output)

    def corrupt_section(self, section, transform):
        self.run_command("objcopy", f"--dump-section={section}=section", "app", "copy")
        content = (self.directory / "section").read_bytes()
        (self.directory / "section").write_bytes(transform(content))
        self.run_command("objcopy", f"--update-section={section}=section", "app", "damaged")

    def test_corrupt_debug_information(self):
        transforms = {
            "random": lambda content: random.Random(1).randbytes(len(content)),
            "ones": lambda content: b"\xff" * len(content),
            "truncated": lambda content: content[: len(content) // 3],
        }
        for section in (".debug_info", ".debug_abbrev", ".debug_line"):
            for name, transform in transforms.items():
                with self.subTest(section=section, transform=name):
                    self.corrupt_section(section, transform)
                    self.assertIsNone(self.get_leak_line("./damaged", "true"))
                    self.assertIn("in main  damaged+0x", self.output)
                    self.assertIn("The debug information of damaged is damaged", self.output)

    def test_a_full_disk_fails_the_run_and_other_reports_are_written(self):
        arguments = ["--cfg=smpi/leaks/exit-code:0", "--cfg=smpi/leaks/html:/dev/full", "./app", "true"]
        output, report = self.run_launcher(*arguments, status=2)
        self.assertIn("smpi-leaks: cannot write /dev/full: No space left on device", output)
        self.assertIn(f"resource-failures.c:{LEAK_LINE}: leak", output)
        self.assertEqual(len(report["findings"]), 1)

    def test_a_failed_write_leaves_neither_a_partial_nor_an_old_report(self):
        before = set(self.directory.iterdir())
        self.run_command("smpi-leaks", "--cfg=smpi/leaks/html:page.html", "./app", status=None)
        limit_file_size = "prlimit --pid $PPID --fsize=1000"
        output = self.run_command("smpi-leaks", "--cfg=smpi/leaks/html:page.html", "./app", limit_file_size, status=23)
        self.assertIn("File too large", output)
        self.assertEqual(set(self.directory.iterdir()), before)

    def test_out_of_memory(self):
        output, report = self.run_launcher("./app", status=-signal.SIGABRT)
        self.assertIn("smpi-leaks: out of memory", output)
        self.assertEqual((report["end"], report["stuck"][0]["stack"][0]["function"]), ("abort", "leak_forever"))
        self.assertGreater(int(re.search(r"(\d+) groups", output)[1]), 100000)


if __name__ == "__main__":
    unittest.main()
