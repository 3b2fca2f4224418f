"""Build and run configurations of a watched program. The findings of the watch are tested in cases/."""

import resource
import unittest

from labelled import get_watch_flags
from scratch import ScratchTest

WATCH = get_watch_flags()
RESULT = "result 0 1 9 1.5 2.5"
IN_PROGRAM, IN_LIBRARY = ("early-read.c", 16), ("library.c", 5)


class Builds(ScratchTest):
    def run_compiler(self, *arguments, **options):
        return self.run_command("smpicc", "-g", "-O2", *arguments, **options)

    def assert_finds(self, *locations, **options):
        output, report = self.run_launcher("-np", "1", "./app", status=23 if locations else 0, **options)
        self.assertIn(RESULT, output)
        frames = [finding["stack"][0] for finding in report["findings"] if finding["kind"] == "buffer-access"]
        self.assertCountEqual([(frame["file"].rpartition("/")[2], frame["line"]) for frame in frames], locations)
        self.assertEqual(report["watched"], bool(locations))

    def test_a_plain_build_is_not_watched(self):
        self.run_compiler("early-read.c", "library.c", "-o", "app")
        self.assert_finds()

    def test_it_runs_without_the_module(self):
        self.run_compiler(*WATCH, "early-read.c", "library.c", "-o", "app")
        self.assertIn(RESULT, self.run_command("smpirun", "-np", "1", "-platform", "platform.xml", "./app"))

    def test_flags_that_disable_instrumentation_are_overridden(self):
        for flags in (["-flto"], ["-fno-sanitize=all", "-fno-plt", "-Ofast"], ["-pipe", *WATCH]):
            with self.subTest(flags):
                self.assertEqual(
                    self.run_compiler(*WATCH, *flags, "-Wall", "early-read.c", "library.c", "-o", "app"), ""
                )
                self.assert_finds(IN_PROGRAM, IN_LIBRARY)

    def test_incompatible_flags_are_rejected(self):
        architecture_flags = (
            ["-masm=intel", "-mcmodel=large"] if "x86_64" in self.run_command("cc", "-dumpmachine") else []
        )
        for flag in ("-fsanitize=address", "-fsanitize=thread", *architecture_flags):
            with self.subTest(flag):
                self.assertIn(
                    f"cannot be combined with {flag}", self.run_compiler(*WATCH, flag, "-c", "early-read.c", status=1)
                )

    def test_watched_and_plain_objects_mix(self):
        self.run_compiler("-c", "library.c")
        self.run_compiler(*WATCH, "early-read.c", "library.o", "-o", "app")
        self.assert_finds(IN_PROGRAM)

    def test_a_watched_library_works_in_a_plain_program(self):
        self.run_compiler(*WATCH, "library.c", "-o", "libfirst.so")
        self.run_compiler("early-read.c", "-L.", "-lfirst", f"-Wl,-rpath,{self.directory}", "-o", "app")
        self.assert_finds(IN_LIBRARY)

    def test_it_runs_under_an_address_space_limit(self):
        self.run_compiler(*WATCH, "early-read.c", "library.c", "-o", "app")
        self.assert_finds(
            IN_PROGRAM, IN_LIBRARY, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        )

    def test_a_user_function_with_a_libc_name_is_not_intercepted(self):
        self.run_compiler(*WATCH, "user-defined-read.c", "-Wl,-Bsymbolic", "-o", "app")
        self.assertEqual(self.run_launcher("-np", "1", "./app", status=0)[1]["findings"], [])


if __name__ == "__main__":
    unittest.main()
