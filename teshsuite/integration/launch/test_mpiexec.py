"""The launcher as a replacement for MPICH's or Open MPI's mpiexec."""

import os
import shutil
import signal
import unittest

from scratch import SOURCE, ScratchTest


class Mpiexec(ScratchTest):
    def setUp(self):
        super().setUp()
        self.run_command("smpicc", "placement.c", "-o", "app")

    def get_placement(self, options, program="./app", **kwargs):
        """Return the hosts of the ranks, their value of GREETING, and their working directory."""
        output = self.run_command("smpi-leaks", *options.split(), program, **kwargs)
        return [part.strip() for part in output.splitlines()[0].split("|")]

    def write_script(self, name, text):
        (self.directory / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.directory / name).chmod(0o755)

    def test_hostfile_encodings_and_whitespace(self):
        for content in (b"\xef\xbb\xbfa:2\r\nb\r\n", b"a : 2\rb\r", b"a slots = 2\nb", b"a max_slots=4 slots=2\n\tb\n"):
            (self.directory / "hosts").write_bytes(content)
            self.assertEqual(self.get_placement("-hostfile hosts")[0], "a a b", content)

    def test_invalid_hostfiles_are_rejected(self):
        reason = "is not a host: write NAME, NAME:COUNT or NAME slots=COUNT"
        for content, message in {
            "a\nb\n".encode("utf-16"): "hosts:1: unexpected NUL byte: save the file as UTF-8 text",
            b"a\nb 2\n": f"hosts:2: 'b 2' {reason}",
            b"a cpu=2\n": f"hosts:1: 'a cpu=2' {reason}",
        }.items():
            (self.directory / "hosts").write_bytes(content)
            output = self.run_command("smpi-leaks", "-hostfile", "hosts", "./app", status=2)
            self.assertEqual(output, f"smpi-leaks: {message}\n")

    def test_a_program_of_another_simgrid_is_rejected(self):
        (self.directory / "main.c").write_text("int main(void) { return 0; }\n")
        self.run_command("cc", "-shared", "-xc", "/dev/null", "-Wl,-soname,libsimgrid.so.3.9", "-o", "old.so")
        self.run_command("cc", "-shared", "-fPIC", "main.c", "-Wl,--no-as-needed", "old.so", "-o", "old")
        output = self.run_command("smpi-leaks", "./old", status=2)
        self.assertRegex(output, r"^smpi-leaks: ./old was built for SimGrid 3.9, and smpi-leaks for \d+\.\d+: build")

    def test_hosts(self):
        (self.directory / "hosts").write_text("# two of them\na slots=2 max_slots=4\n\nb  # one\n")
        (self.directory / "limits").write_text("a max_slots=2\nb slots=1 max_slots=2\n")
        for options, hosts in {
            "--np=2": "node0 node1",
            "-n 5 -ppn 2": "node0 node0 node1 node1 node2",
            "-N 2": "node0 node0",
            "-host a,b:2": "a b b",
            "-H a -H b -c 3": "a b a",
            "-hosts a,b -ppn 2": "a a b b",
            "--hostfile hosts": "a a b",
            "-f hosts -n 1": "a",
            "--map-by ppr:3:node -host a,b": "a a a b b b",
            "--map-by=PPR:2:Node:PE=4 -n 3": "node0 node0 node1",
            "--map-by ppr:2:socket -n 1": "node0",
            "-npernode 1 -host a,a,b,b": "a b",
            "-f limits": "a a b",
            "-v -n 2": "node0 node1",
        }.items():
            self.assertEqual(self.get_placement(options)[0], hosts, options)

    def test_variables(self):
        for options in ("-x GREETING=a=b", "-genv GREETING a=b", "-genv GREETING=a=b", "-env GREETING a=b"):
            self.assertEqual(self.get_placement(options)[1], "a=b", options)
        self.assertEqual(self.get_placement("-x GREETING", env={**os.environ, "GREETING": "own"})[1], "own")

    def test_ignored_options(self):
        options = "--oversubscribe --bind-to none -map-by=core --mca btl self --allow-run-as-root -l -n 1"
        self.assertEqual(self.get_placement(options)[0], "node0")

    def test_working_directory_and_path(self):
        (self.directory / "inner").mkdir()
        self.assertEqual(self.get_placement("-wdir inner")[2], "inner")
        (self.directory / "app").rename(self.directory / "inner/far")
        self.assertEqual(self.get_placement("-wdir inner", "./far")[2], "inner")
        path = f"{self.directory}/inner:{os.environ['PATH']}"
        self.assertEqual(self.get_placement("-n 1", "far", env={**os.environ, "PATH": path})[0], "node0")

    def test_a_test_without_mpi_keeps_its_status(self):
        self.write_script("test.sh", 'echo "[$1]"; exit 77')
        shutil.copy(SOURCE / "teshsuite/integration/report/schema-1.0.0.json", self.directory / "old.json")
        line = "smpi-leaks: nothing was checked: {} is not an SMPI program and did not start one\n"
        output = self.run_command("smpi-leaks", "--cfg=smpi/leaks/json:old.json", "test.sh", "a b", status=77)
        self.assertEqual(output, "[a b]\n" + line.format("test.sh"))
        self.assertFalse((self.directory / "old.json").exists())
        self.assertEqual(self.run_command("smpi-leaks", "true"), line.format("true"))

    def test_a_program_inherits_the_options_through_a_script(self):
        mpicc = self.run_command("smpi-leaks", "--print-dir").strip() + "/bin/mpicc"
        self.run_command(mpicc, "leaky.c", "-o", "leaky")
        self.write_script("test.sh", "mkdir inner; cd inner; ../leaky")
        output = self.run_command("smpi-leaks", "-n", "3", "--cfg=smpi/leaks/exit-code:9", "./test.sh", status=9)
        self.assertIn("ranks 0-2", output)
        self.assertNotIn("nothing was checked", output)

    def test_a_merge_replays_runs_with_wdir_or_a_script(self):
        mpicc = self.run_command("smpi-leaks", "--print-dir").strip() + "/bin/mpicc"
        self.run_command(mpicc, "leaky.c", "-o", "leaky")
        (self.directory / "inner").mkdir()
        for number, arguments in enumerate((["-wdir", "inner", "./leaky"], ["env", "./leaky"])):
            runs = self.directory / f"runs{number}"
            self.run_command("smpi-leaks", "-n", "3", f"--cfg=smpi/leaks/collect:{runs}", *arguments, status=23)
            _, report = self.run_launcher(*([runs, "--merge"] if number else ["--merge", runs]))
            self.assertIn("ranks 0-2", self.run_command("sh", "-c", report["findings"][0]["replay"], status=23))

    def test_a_query_option_is_valid_only_without_a_program(self):
        for option in ("-v", "-V", "--version"):
            self.assertRegex(self.run_command("smpi-leaks", option), r"^smpi-leaks [\d.]+, for SimGrid [\d.]+\n$")
        self.assertIn("Usage:", self.run_command("smpi-leaks", "-n", "2", "--help"))
        self.assertIn("no program to run", self.run_command("smpi-leaks", "-v", "-n", "2", status=2))
        for option in ("-V", "--version", "-h", "--print-dir", "-help-coll"):
            output = self.run_command("smpi-leaks", option, "-n", "2", "./app", status=2)
            self.assertEqual(output, f"smpi-leaks: option {option} runs no program: remove it to run ./app\n")

    def test_a_program_runs_with_the_variable_for_configure_scripts(self):
        self.assertEqual(self.get_placement("-n 2", env={**os.environ, "SMPI_PRETEND_CC": "1"})[0], "node0 node1")

    def test_timeout(self):
        self.run_command("smpi-leaks", "--timeout", "1", "sleep", "600", status=-signal.SIGTERM)

    def test_invalid_values(self):
        for options, message in {
            "-ppn 0 app": "option -ppn: '0' is not a number of ranks",
            "-map-by ppr:x:node app": "option -map-by: 'x' is not a number of ranks",
            "-map-by ppr:3 app": "option -map-by: 'ppr:3' is not of the form ppr:COUNT:RESOURCE",
            "-map-by ppr:2:socket app": "with -map-by ppr:2:socket the number of ranks depends on the hardware: "
            "specify it with -n",
            "-genv NAME": "option -genv needs a name and a value",
            "--bind-to": "option --bind-to needs a value",
            "-x =1 app": "option -x: '=1' names no variable",
            "-host a:b app": "'a:b' is not a host: write NAME, NAME:COUNT or NAME slots=COUNT",
            "-host , app": "option -host names no host",
            "-wdir absent app": "cannot run in absent: No such file or directory",
            "-ppn 2 -platform platform.xml app": "ranks per host need -host or -hostfile when there is a -platform",
            "absent": "cannot run absent: No such file or directory",
        }.items():
            self.assertEqual(self.run_command("smpi-leaks", *options.split(), status=2), f"smpi-leaks: {message}\n")


if __name__ == "__main__":
    unittest.main()
