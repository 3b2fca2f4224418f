"""The module changes neither the simulated clock nor the trace, and works with every context factory."""

import re
import shutil
import unittest

from scratch import CASES, SOURCE, ScratchTest

SMPIRUN = ["smpirun", "-np", "4", "-platform", "platform.xml"]
WRAPPER = ["-wrapper", "smpi-leaks"]
BENCHMARK_WORKLOADS = {
    ("smpicc", "workloads.c"): [
        *("ring 5 64", "ring 3 1048576", "pending 50 1", "pending 50 4", "testany 20", "strided 3 1000"),
        *("stencil 3 64", "datatypes 5", "keyvals 5", "groups 5", "ops 5"),
    ],
    ("smpicc", "meshes.c"): ["sorted 100 4 3 2", "unsorted 100 4 1 2", "rebuilt 100 4 1 2"],
    ("smpif90", "workloads.f90"): ["ring 5", "datatypes 5", "stencil 2"],
}


class Transparency(ScratchTest):
    def get_clock_and_trace(self, *options, arguments=()):
        shutil.rmtree(self.directory / "trace_files", ignore_errors=True)
        settings = ["--cfg=smpi/simulate-computation:no", "--cfg=smpi/display-timing:yes"]
        settings += ["-trace-ti", "-trace-file", "trace"]
        output = self.run_command(*SMPIRUN, *options, *settings, "./app", *arguments)
        files = sorted((self.directory / "trace_files").iterdir(), key=lambda path: path.name.rpartition("_")[2])
        self.assertEqual(len(files), 4)
        return re.search(r"Simulated time: (\S+)", output)[1], [path.read_text() for path in files]

    def test_the_clock_and_the_trace_are_the_same(self):
        cases = ["message-among-wildcards.c", "clean-one-buffer-many-isends.c", "buffer-modified-before-wait.c"]
        for case in cases + ["clean-nonblocking-scatterv.c"]:
            with self.subTest(case):
                self.run_command("smpicc", "-g", CASES / case, "-o", "app")
                self.assertEqual(self.get_clock_and_trace(*WRAPPER), self.get_clock_and_trace())

    def test_the_workloads_of_the_benchmark_have_the_same_clock_and_trace(self):
        for (compiler, source), workloads in BENCHMARK_WORKLOADS.items():
            self.run_command(compiler, "-O2", SOURCE / "tools" / "benchmarks" / source, "-o", "app")
            for workload in workloads:
                with self.subTest(source=source, workload=workload):
                    expected = self.get_clock_and_trace(arguments=workload.split())
                    self.assertEqual(self.get_clock_and_trace(*WRAPPER, arguments=workload.split()), expected)

    def test_every_context_factory(self):
        self.run_command("smpicc", "-g", CASES / "leak-comm-in-helper-loop.c", "-o", "app")
        listing = self.run_command(*SMPIRUN, "--cfg=contexts/factory:which", "./app", status=None)
        factories = re.findall(r"\]   (\w+): ", listing)
        self.assertIn("thread", factories)
        for factory in factories:
            with self.subTest(factory):
                (finding,) = self.run_launcher(f"--cfg=contexts/factory:{factory}", "./app")[1]["findings"]
                self.assertEqual((finding["count"], [frame["line"] for frame in finding["stack"]]), (12, [8, 17]))


if __name__ == "__main__":
    unittest.main()
