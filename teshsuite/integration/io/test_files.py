"""MPI-IO on real files and on SimGrid's disks: the option, the clock, the limits of the process, and the isolation."""

import os
import re
import resource
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from scratch import ScratchTest

NOTICE = "MPI-IO reads return no data"
UNTIMED = "--cfg=smpi/simulate-computation:no"
DISK = """speed="1Gf"><disk id="disk" read_bw="20MBps" write_bw="10MBps">
<prop id="mount" value="/simulated"/>{}</disk></host>"""
BLOCK_COUNT = 5000


class FileTest(ScratchTest):
    @classmethod
    def setUpClass(cls):
        directory = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, directory)
        cls.program, cls.library = f"{directory}/files", f"{directory}/transfer_faults.so"
        sources = Path(__file__).parent
        subprocess.run(["smpicc", "-g", "-o", cls.program, sources / "files.c"], check=True)
        subprocess.run(["cc", "-shared", "-fPIC", "-o", cls.library, sources / "transfer_faults.c"], check=True)

    def setUp(self):
        super().setUp()
        platform = (self.directory / "platform.xml").read_text()
        self.write_files(
            {
                "content.txt": "/placeholder 1\n",
                "disks.xml": platform.replace('speed="1Gf"/>', DISK.format('<prop id="content" value="content.txt"/>')),
                "empty-disks.xml": platform.replace('speed="1Gf"/>', DISK.format("")),
            }
        )

    def run_scenario(self, *arguments, options=(), **keywords):
        output = self.run_command("smpi-leaks", *options, self.program, *arguments, **keywords)
        self.assertIn("No leaks or errors", output)
        return output

    def test_only_the_disks_of_the_users_platform_change_the_default(self):
        real, simulated = "--cfg=smpi/leaks/io:real", "--cfg=smpi/leaks/io:simulated"
        (self.directory / "out").mkdir()
        path = self.directory / "out" / "data"
        for is_real, *options in (
            (True,),
            (True, "-platform", "platform.xml"),
            (True, "-platform", "disks.xml", real),
            (False, simulated),
            (False, "-platform", "disks.xml"),
            (False, "-platform", "empty-disks.xml", "--cfg=smpi/privatization:mmap"),
            (False, "-platform", "disks.xml", "--cfg=smpi/leaks/schedule:3"),
        ):
            with self.subTest(options):
                path.unlink(missing_ok=True)
                output = self.run_scenario("new", "out/data", options=["-np", "4", *options])
                self.assertIn("read 4" if is_real else "read -1", output)
                self.assertEqual((path.exists(), output.count(NOTICE)), (is_real, 0 if is_real else 1), output)

    def test_simulated_disks_have_the_clock_of_plain_smpirun(self):
        options = ["-np", "4", "-platform", "disks.xml", UNTIMED]
        plain = self.run_command("smpirun", *options, self.program, "time", "/simulated/data")
        checked = self.run_scenario("time", "/simulated/data", options=options)
        expected, actual = (sorted(re.findall(r"^clock .*", output, re.MULTILINE)) for output in (plain, checked))
        self.assertEqual(len(expected), 24)
        self.assertEqual(actual, expected)

    def test_a_path_outside_the_simulated_disks_does_not_exist(self):
        self.run_scenario("unmounted", "/elsewhere/data", options=["-np", "4", "-platform", "disks.xml"])

    def test_real_access_takes_its_latency_and_its_bytes(self):
        output = self.run_scenario("time", "data", options=["-np", "2", UNTIMED])
        start, end = (float(re.search(rf"clock {label} 1 (\S+)", output)[1]) for label in ("open", "explicit"))
        self.assertAlmostEqual(end - start, 2 * 10e-6 + 100000 / 100e6 + 100000 / 200e6, delta=1e-7)

    def test_more_ranks_than_descriptors(self):
        rank_count, limit = 200, 128
        for name, hard_limit in (("world", limit), ("self", resource.getrlimit(resource.RLIMIT_NOFILE)[1])):
            with self.subTest(name):
                (self.directory / "ranks.dat").unlink(missing_ok=True)
                self.run_scenario(
                    "ranks",
                    name,
                    options=["-np", str(rank_count)],
                    preexec_fn=lambda hard=hard_limit: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard)),
                )
                content = (self.directory / "ranks.dat").read_bytes()
                self.assertEqual(struct.unpack(f"{rank_count}i", content), tuple(range(rank_count)))

    def run_strided_access(self, **variables):
        """Return the output, after checking that the gaps of the view keep their bytes."""
        path = self.directory / "strided.dat"
        path.write_bytes(b"\xff" * 40 * BLOCK_COUNT)
        environment = {**os.environ, "LD_PRELOAD": self.library, "OBSERVED_FILE": str(path), **variables}
        output = self.run_scenario("strided", path.name, options=["-np", "1"], env=environment)
        blocks = (struct.pack("10i", *range(5 * block, 5 * block + 5), *[-1] * 5) for block in range(BLOCK_COUNT))
        self.assertTrue(path.read_bytes() == b"".join(blocks))
        return output

    def test_a_strided_view_has_bounded_costs(self):
        output = self.run_strided_access()
        read_count, write_count = map(int, re.search(r"(\d+) reads, (\d+) writes", output).groups())
        self.assertEqual(write_count, BLOCK_COUNT)
        self.assertLess(read_count, BLOCK_COUNT / 100)
        self.assertLess(int(re.search(r"memory growth (\d+) KiB", output)[1]), 32 * 1024)

    def test_short_and_interrupted_transfers_are_continued(self):
        self.assertIn(f" {6 * BLOCK_COUNT - 1} writes", self.run_strided_access(INJECT_FAULTS="yes"))

    def test_only_the_first_explored_run_changes_files(self):
        for name, argument in (("relative", "relative"), ("absolute", str(self.directory / "absolute"))):
            with self.subTest(name):
                self.write_files({f"{name}/{stem}.dat": "old" for stem in ("appended", "consumed", "deleted")})
                output = self.run_scenario("change", argument, options=["-np", "3", "--explore", "5"])
                self.assertIn("5 runs", output)
                files = {path.name: path.read_text() for path in (self.directory / name).iterdir()}
                self.assertEqual(files, {"appended.dat": "old+++", "new.dat": "012"})

    def test_the_grader_keeps_files_apart(self):
        source = (self.directory / "exclusive.c").read_text()
        self.write_files({f"class/{name}.c": source for name in ("first", "second")})
        before = sorted(self.directory.rglob("*"))
        table = self.run_command("smpi-leaks-grade", "class")
        verdicts = re.findall(r"^(\w+)\.c,(\w+),", table, re.MULTILINE)
        self.assertEqual(verdicts, [("first", "clean"), ("second", "clean")])
        self.assertEqual(sorted(self.directory.rglob("*")), before)


if __name__ == "__main__":
    unittest.main()
