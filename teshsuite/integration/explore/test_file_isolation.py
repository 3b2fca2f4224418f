"""Only the first run of an exploration changes real files, and each run sees the files as they were before it."""

import csv
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema
from scratch import SOURCE

TEST_DIRECTORY = Path(__file__).resolve().parent
UNPRIVILEGED_ID = 65534
STATUS_NOT_CHECKED = 2

# Run in the directory $1. Its output is the same for each run that starts from the same files.
SCRIPT = r"""
set -e
d=$1
find "$d/" -mindepth 1 -printf '%P %y %m %l\n' | sort
for name in a .hidden/a program large relative-link absolute-link directory-link/a; do
  echo more >> "$d/$name"
  wc -c < "$d/$name"
done
cat "$d/b" "$d/c" "$d/tree/inner/../inner/leaf"
: > "$d/d"; sed -i s/e/ee/ "$d/e"; chmod 600 "$d/f"; touch -d @5 "$d/g"; stat -c '%s %a' "$d/d" "$d/e" "$d/f"
mv "$d/tree" "$d/moved"; mkdir -p "$d/tree/new"; cp -a "$d/moved" "$d/copy"; rm -r "$d/moved"
ln "$d/g" "$d/hard-link"; echo more >> "$d/hard-link"; ln -s g "$d/new-link"; cat "$d/new-link"; readlink "$d/new-link"
rm "$d/relative-link"; mv "$d/large" "$d/a"; mkfifo "$d/fifo"; echo more > "$d/dangling-link"
if (echo more >> "$d/read-only/a") 2> /dev/null; then echo appended; fi
if mkdir "$d/read-only/new" 2> /dev/null; then echo created; fi
temporary=$(mktemp /tmp/isolation-XXXXXX); echo temporary > "$temporary"; cat "$temporary"; rm "$temporary"
flock 1 > /dev/null; echo piped | cat /dev/stdin; head -c 3 /dev/zero | wc -c
find "$d/" -mindepth 1 -printf '%P %y %m %l\n' | sort
"""

# A directory that the run has created under an absolute path exists only in its file view.
UNREDIRECTABLE = "mkdir {0} && cd {0}"


def take_snapshot(directory):
    return {
        path.relative_to(directory): (path.lstat().st_mode, path.is_file() and path.read_bytes())
        for path in directory.rglob("*")
    }


class IsolationTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tools = Path(tempfile.mkdtemp()).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.tools)
        cls.tools.chmod(0o755)
        cls.program = cls.tools / "file_access"
        cls.deny_syscall = cls.tools / "deny_syscall"
        subprocess.run(
            ["smpi-leaks", "--no-watch", f"--build={cls.program}", TEST_DIRECTORY / "file_access.c"], check=True
        )
        subprocess.run(["cc", "-o", cls.deny_syscall, TEST_DIRECTORY / "deny_syscall.c"], check=True)

    def setUp(self):
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(subprocess.run, ["sh", "-c", 'chmod -R u+w "$0" && rm -r "$0"', self.root], check=True)
        self.work = self.root / "work"
        self.data = self.root / "data"
        self.work.mkdir()
        self.prefix = []
        self.launcher = "smpi-leaks"
        self.user = None

    def create_data(self):
        subprocess.run(["sh", "-c", 'if [ -e "$0" ]; then chmod -R u+w "$0"; rm -r "$0"; fi', self.data], check=True)
        for name in [*"abcdefg", "program", "large", ".hidden/a", "tree/inner/leaf", "read-only/a"]:
            path = self.data / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{path.name}\n")
            path.chmod(0o755 if name == "program" else 0o644)
        os.truncate(self.data / "large", 33 << 20)
        links = {"relative": "b", "absolute": self.data / "c", "directory": "tree", "dangling": "missing"}
        for name, target in links.items():
            (self.data / f"{name}-link").symlink_to(target)
        (self.data / "read-only").chmod(0o555)
        if self.user is not None:
            subprocess.run(["chown", "-R", f"{self.user}:{self.user}", self.root], check=True)

    def run_command(self, *command, status=0, **options):
        process = subprocess.run(
            [*self.prefix, *command],
            cwd=self.work,
            stdin=subprocess.DEVNULL,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            user=self.user,
            group=self.user,
            check=False,
            **options,
        )
        self.assertEqual(process.returncode, status, process.stdout)
        return process.stdout

    def run_exploration(self, *arguments, run_count=4, **options):
        return self.run_command(self.launcher, "-np", "2", f"--explore={run_count}", *arguments, **options)

    def explore_shell(self, command, *launcher_options, **options):
        return self.run_exploration(*launcher_options, self.program, "shell", command, **options)


class Environments(IsolationTest):
    def check_redirection(self):
        """The expected output and files are those of a single run."""
        (self.root / "script").write_text(SCRIPT)
        for directory in ("../data", self.data):
            with self.subTest(directory=directory):
                self.create_data()
                expected_output = self.run_command("sh", "../script", directory)
                expected_files = take_snapshot(self.data)
                (self.root / "expected").write_text(expected_output)
                self.create_data()
                self.explore_shell(f"sh ../script {directory} 2>&1 | diff - ../expected")
                self.assertEqual(take_snapshot(self.data), expected_files)

                self.create_data()
                self.run_command(self.launcher, "-np", "2", self.program, "calls", directory)
                expected_files = take_snapshot(self.data)
                self.create_data()
                self.run_exploration(self.program, "calls", directory)
                self.assertEqual(take_snapshot(self.data), expected_files)

    def switch_to_unprivileged_user(self):
        """The build tree may be unreadable for that user, who gets a copy."""
        if os.geteuid() != 0:
            return
        self.user = UNPRIVILEGED_ID
        installation = Path(shutil.which("smpi-leaks")).resolve().parent.parent
        for directory in [installation / "bin", *installation.glob("lib*")]:
            shutil.copytree(directory, self.root / directory.name, symlinks=True)
        self.launcher = self.root / "bin/smpi-leaks"

    def require_namespaces(self, *options):
        if subprocess.run(["unshare", *options, "true"], capture_output=True, check=False).returncode != 0:
            self.skipTest("needs user namespaces")
        self.prefix = ["unshare", *options]

    def test_current_user(self):
        self.check_redirection()

    def test_unprivileged_user(self):
        self.switch_to_unprivileged_user()
        self.check_redirection()

    def test_without_user_namespaces(self):
        self.prefix = [self.deny_syscall, "unshare"]
        self.check_redirection()

    def test_unprivileged_user_without_user_namespaces(self):
        self.switch_to_unprivileged_user()
        self.prefix = [self.deny_syscall, "unshare"]
        self.check_redirection()

    def test_inside_a_user_namespace(self):
        self.require_namespaces("--map-root-user")
        self.check_redirection()

    def test_submount(self):
        self.require_namespaces("--map-root-user", "--mount")
        (self.work / "mounted").mkdir()
        script = 'mount -t tmpfs none mounted && echo 1 > mounted/a && "$@" > /dev/null 2>&1 && cat mounted/a'
        self.prefix += ["sh", "-c", script, "sh"]
        self.assertEqual(self.explore_shell("echo 2 >> mounted/a && test $(wc -l < mounted/a) = 2"), "1\n2\n")


class Redirection(IsolationTest):
    def test_rank_counts(self):
        (self.root / "result").write_text("previous\n")
        self.run_command("smpi-leaks", "-np", "2,3,4", self.program, "shell",
                         "grep -q previous ../result && mv ../result ../backup && echo new > ../result")
        self.assertEqual([(self.root / name).read_text() for name in ("result", "backup")], ["new\n", "previous\n"])

    def test_fortran_open(self):
        (self.work / "counter").write_text("1\n")
        self.run_exploration("--no-watch", TEST_DIRECTORY / "file_access.f90")
        self.assertEqual((self.work / "counter").read_text(), "2\n")

    def test_generated_script_runs_in_a_new_directory(self):
        shutil.copy(shutil.which("true"), self.work / "tool")
        self.explore_shell("mkdir new && cd new && echo ../tool > script && chmod +x script && ./script")
        self.assertEqual((self.work / "new/script").read_text(), "../tool\n")

    def test_new_temporary_directory_can_be_entered(self):
        self.data.mkdir()
        self.explore_shell('cd "$(mktemp -d)" && touch new', env={**os.environ, "TMPDIR": str(self.data)})
        self.assertEqual(len(list(self.data.glob("*/new"))), 1)

    def test_inherited_descriptors(self):
        (self.work / "input").write_text("skipped\nfirst\nsecond\n")
        (self.work / "log").write_text("old\n")
        self.prefix = ["sh", "-c", 'exec 3< input 4>> log 5> deleted; rm deleted; read line <&3; "$@" && cat /dev/fd/5',
                       "sh"]
        output = self.explore_shell('read line <&3 && echo $line >&4 && echo private >&5 && '
                                    'test "$(echo $(cat log))" = "old first"')
        self.assertEqual((self.work / "log").read_text(), "old\nfirst\n")
        self.assertEqual(output.count("private"), 1)

    def test_fifo_is_shared(self):
        os.mkfifo(self.work / "fifo")
        reader = os.open(self.work / "fifo", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.explore_shell(f"printf a > fifo && printf a > {self.work}/fifo")
        self.assertEqual(os.read(reader, 64), b"a" * 8)

    def test_workspace_inside_the_working_directory(self):
        (self.work / "old").touch()
        self.explore_shell("rm old && touch new", "-tmpdir", self.work)
        self.assertEqual(os.listdir(self.work), ["new"])

    def test_reports_are_written(self):
        self.explore_shell("touch new", "--cfg=smpi/leaks/json:report.json", "--cfg=smpi/leaks/collect:runs")
        self.assertEqual(json.loads((self.work / "report.json").read_text())["unchecked_runs"], [])
        self.assertIn("Merged 4 runs", self.run_command("smpi-leaks", "--merge", "runs"))

    def test_interrupt_leaves_the_files_unchanged(self):
        (self.work / "result").write_text("previous\n")
        command = ["smpi-leaks", "-np", "2", "--explore=1000000", self.program, "shell", "echo started; : > result"]
        with subprocess.Popen(command, cwd=self.work, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, text=True, start_new_session=True) as launcher:
            first_line = launcher.stdout.readline()
            os.killpg(launcher.pid, signal.SIGINT)
            errors = launcher.communicate()[1]
        self.assertEqual((first_line, launcher.returncode), ("started\n", -signal.SIGINT))
        self.assertIn("since the exploration was interrupted", errors)
        self.assertEqual((self.work / "result").read_text(), "previous\n")


class UncheckedRuns(IsolationTest):
    def check_unchecked(self, command, expected_reason):
        output = self.explore_shell(command, "--cfg=smpi/leaks/json:report.json", "--cfg=smpi/leaks/exit-code:0",
                                    status=STATUS_NOT_CHECKED)
        self.assertRegex(output, rf"\AMerged 1 run\nNot checked: 3 of 4 runs: .*{expected_reason}.*\n\Z")
        report = json.loads((self.work / "report.json").read_text())
        jsonschema.validate(report, json.loads((SOURCE / "doc/report.schema.json").read_text()))
        self.assertEqual((report["end"], report["cause"], report["findings"], report["endings"]),
                         ("interrupted", "not checked", [], []))
        self.assertEqual([run["end"] for run in report["runs"]], ["finalized"])
        self.assertEqual(self.run_command("smpi-leaks", "--merge", "report.json", status=STATUS_NOT_CHECKED), output)

    def test_denied_call_is_not_a_finding(self):
        self.check_unchecked(UNREDIRECTABLE.format(self.data), f"access to {self.data} cannot be redirected")

    def test_ignored_denial_is_not_clean(self):
        os.mkfifo(self.work / "fifo", 0o600)
        self.check_unchecked("chmod g=u,u=g,u+x fifo || true", "it is a device, FIFO or socket")
        self.assertEqual(stat.S_IMODE((self.work / "fifo").stat().st_mode), 0o760)

    def test_inode_flags_are_not_set(self):
        (self.work / "file").touch()
        set_flags = "import fcntl; fcntl.ioctl(open('file'), 0x40086602, bytes(8))"  # FS_IOC_SETFLAGS
        self.check_unchecked(f'{sys.executable} -c "{set_flags}" 2> /dev/null || true', "system call")

    def test_without_seccomp_only_the_first_run_starts(self):
        self.prefix = [self.deny_syscall, "seccomp"]
        self.check_unchecked("echo line >> log", "this system cannot isolate their files")
        self.assertEqual((self.work / "log").read_text(), "line\n")

    def test_grader_reports_an_unchecked_run_as_an_error(self):
        commands = {"denied": UNREDIRECTABLE.format(self.data), "output": "mkdir results && date > results/a"}
        for name, command in commands.items():
            source = (TEST_DIRECTORY / "file_access.c").read_text().replace("system(argv[2])", f'system("{command}")')
            (self.work / f"{name}.c").write_text(source)
        table = self.run_command("smpi-leaks-grade", "--no-watch", "--explore=3", "--args=shell", self.work)
        denied, output = csv.DictReader(table.splitlines())
        self.assertEqual((denied["verdict"], output["verdict"]), ("error", "clean"))
        self.assertRegex(denied["details"], r"\Anot checked: 2 of 3 runs")


if __name__ == "__main__":
    unittest.main()
