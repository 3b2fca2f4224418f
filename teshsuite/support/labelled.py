#!/usr/bin/env python3
"""Run a labelled MPI program, and compare the JSON report with the labels in its comments.

RANKS n                    the number of ranks
EXPECT kind count ranks    a finding whose innermost frame is this line; ranks as in 0,2-3
EXPECT stuck count ranks   with END deadlock: these ranks are blocked on this line
LOST, INDIRECT             after an EXPECT: no item of this line is reachable; all are lost through other lost blocks
REACHABLE                  after an EXPECT: all items of this line are reachable, with or without a holder
HOLDER regex               after an EXPECT: a finding of this line has a holder that matches
RELATED                    this line is in a related stack of some finding
WATCHED                    build with the watch on loads and stores
FLAGS arguments            additional compiler flags
OPTIONS arguments          additional arguments of smpirun
END name                   the report's `end` (default: finalized, with status 0); "any" accepts every value
SKIP names                 configurations in which the program is not valid
CONFIGURATIONS names       the only configurations to run
NEEDS name                 an MPI call that some SimGrid releases lack
"""

import collections
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PLATFORM = Path(__file__).resolve().with_name("platform.xml")
COMPILERS = {".c": "smpicc", ".cpp": "smpicxx", ".f90": "smpif90"}
WRAPPERS = {".c": "mpicc", ".cpp": "mpicxx", ".f90": "mpif90"}
STATUS_SKIPPED = 77
MODULE_OPTION_PREFIX = "--cfg=smpi/leaks/"  # a linked module reads these options only from the environment
# glibc's message for a failed assert in the module. A case with "END any" would otherwise accept the abort.
FAILED_ASSERTION = re.compile(r"\bsrc/(common|report|runtime)/\S+ .*Assertion `.*' failed")

# The configurations named "wrapper-..." build with the user's compilers, and the others with SimGrid's.
# name: (compiler flags, smpirun options, whether the module is linked)
DEFAULT_CONFIGURATIONS = {
    "plain": ("-O0", "", False),
    "optimised": ("-O2 -fno-optimize-sibling-calls", "", False),
    "no-plt": ("-O2 -fno-plt -Wl,-z,now", "--cfg=contexts/factory:thread", False),
    "mmap": ("-O0", "--cfg=smpi/privatization:mmap", False),
    "shared-globals": ("-O0", "-no-privatize", False),
    "linked": ("-O0", "", True),
    "linked-mmap": ("-O0", "--cfg=smpi/privatization:mmap", True),
    "wrapper-plain": ("-O0", "", False),
    "wrapper-optimised": ("-O2 -fno-optimize-sibling-calls", "", False),
}
# The optimisation level determines which accesses are instrumented, and their line numbers.
WATCHED_CONFIGURATIONS = {
    **DEFAULT_CONFIGURATIONS,
    **{prefix + level: (f"-{level}", "", False) for prefix in ("", "wrapper-") for level in ("O1", "O3", "Os")},
}
# For aarch64, with pointer authentication. Only SMPI_LEAKS_CONFIGURATIONS selects it.
ALL_CONFIGURATIONS = {**WATCHED_CONFIGURATIONS, "signed-optimised": ("-O2 -mbranch-protection=standard", "", False)}


def get_label(text, name, default=""):
    match = re.search(rf"\b{name} ([^*\n]*)", text)
    return match[1].strip() if match else default


def select_configurations(text):
    """Return the configurations that the source `text` or else SMPI_LEAKS_CONFIGURATIONS names, or the defaults."""
    names = get_label(text, "CONFIGURATIONS") or os.environ.get("SMPI_LEAKS_CONFIGURATIONS", "")
    return names.split() or list(WATCHED_CONFIGURATIONS if "WATCHED" in text else DEFAULT_CONFIGURATIONS)


def get_watch_flags():
    directory = os.environ["SMPI_LEAKS_WATCH_DIRECTORY"]
    return [f"-specs={directory}/watch.specs", f"-B{directory}"]


def expand_ranks(text):
    ranks = set()
    for span in text.split(","):
        first, _, last = span.partition("-")
        ranks.update(range(int(first), int(last or first) + 1))
    return ranks


def aggregate_rows(rows):
    """Sum (kind, line, count, ranks) rows by kind and line."""
    counts, ranks = collections.Counter(), collections.defaultdict(set)
    for kind, line, count, row_ranks in rows:
        counts[kind, line] += count
        ranks[kind, line] |= set(row_ranks)
    return sorted((*key, counts[key], sorted(ranks[key])) for key in counts)


def parse_expected_rows(text):
    return aggregate_rows(
        (kind, number, int(count), expand_ranks(ranks))
        for number, line in enumerate(text.splitlines(), 1)
        for kind, count, ranks in re.findall(r"EXPECT (\S+) (\d+) ([\d,-]+)", line)
    )


def list_reported_rows(report, source, includes_stuck):
    """Return the rows of the findings and, with `includes_stuck`, of the blocked ranks. Outside `source`, line is 0."""

    def get_line(entry):
        frame = entry["stack"][0] if entry["stack"] else {}
        return frame["line"] if frame.get("file") == str(source) else 0

    entries = [(finding["kind"], finding) for finding in report["findings"]]
    entries += [("stuck", position) for position in report["stuck"] if includes_stuck]
    return aggregate_rows((kind, get_line(entry), entry["count"], entry["ranks"]) for kind, entry in entries)


def find_missing_related_lines(text, report):
    related = [call for entry in report["findings"] + report["stuck"] for call in entry["related"].values()]
    reported = {frame["line"] for call in related for frame in call["stack"]}
    return [number for number, line in enumerate(text.splitlines(), 1) if "RELATED" in line and number not in reported]


def find_wrong_verdicts(text, report):
    """Return the numbers of the lines whose findings contradict their LOST, INDIRECT, REACHABLE or HOLDER label."""
    wrong_lines = []
    for number, line in enumerate(text.splitlines(), 1):
        label = re.search(r"EXPECT .* (LOST|INDIRECT|REACHABLE|HOLDER (\S+))", line)
        findings = [entry for entry in report["findings"] if entry["stack"] and entry["stack"][0]["line"] == number]
        if label and label[2]:
            is_correct = any(re.search(label[2], finding.get("holder") or "") for finding in findings)
        else:
            field = {"INDIRECT": "indirectly_lost", "REACHABLE": "reachable"}.get(label[1] if label else "", "lost")
            is_correct = not label or all(finding.get(field) == finding["count"] for finding in findings)
        if not is_correct:
            wrong_lines.append(number)
    return wrong_lines


def build_program(source, flags, is_linked, uses_wrapper):
    suffix = re.sub(r"\W", "", flags) + "-linked" * is_linked + "-wrapper" * uses_wrapper
    program = source.with_name("program" + suffix)
    link_flags = shlex.split(os.environ["SMPI_LEAKS_LINK_FLAGS"]) if is_linked else []
    is_watched = "WATCHED" in source.read_text()
    compiler = [COMPILERS[source.suffix], *(get_watch_flags() if is_watched else [])]
    if uses_wrapper:
        wrapper = Path(os.environ["SMPI_LEAKS_WATCH_DIRECTORY"], "bin", WRAPPERS[source.suffix])
        compiler = ["env", f"SMPI_LEAKS_WATCH={'yes' if is_watched else 'no'}", wrapper, "--smpi-program"]
    if not program.exists():
        command = [*compiler, "-g", *flags.split(), source.name, "-o", program.name, *link_flags]
        subprocess.run(command, cwd=source.parent, check=True)
    return program


def check_configuration(source, configuration):
    """Build and run `source` in `configuration`. Return a failure message, or None if the report is as labelled."""
    text = source.read_text()
    flags, smpirun_options, is_linked = ALL_CONFIGURATIONS[configuration]
    flags += " " + get_label(text, "FLAGS")
    options = get_label(text, "OPTIONS").split()
    report_path = source.with_name(f"{configuration}.json")
    command = ["smpirun", *([] if is_linked else ["-wrapper", "smpi-leaks"]), "-np", get_label(text, "RANKS")]
    command += ["-platform", str(PLATFORM), "--cfg=smpi/list-leaks:10", *smpirun_options.split()]
    command += [option for option in options if not option.startswith(MODULE_OPTION_PREFIX)]
    command += [str(build_program(source, flags, is_linked, configuration.startswith("wrapper-")))]
    module_options = [
        option.removeprefix(MODULE_OPTION_PREFIX) for option in options if option.startswith(MODULE_OPTION_PREFIX)
    ]
    environment = {**os.environ, "SMPI_LEAKS_OPTIONS": " ".join([f"json:{report_path.name}", *module_options])}
    run = subprocess.run(
        command, cwd=source.parent, env=environment, capture_output=True, text=True, errors="replace", check=False
    )
    if FAILED_ASSERTION.search(run.stderr):
        return f"an assertion of the module failed\n{run.stderr}"
    if not report_path.exists():
        return f"no report, status {run.returncode}\n{run.stderr}"
    report = json.loads(report_path.read_text())
    expected_end = get_label(text, "END", "finalized")
    expected, reported = parse_expected_rows(text), list_reported_rows(report, source, expected_end == "deadlock")
    if reported != expected:
        return f"expected {expected}\nreported {reported}\n{run.stderr}"
    if missing := find_missing_related_lines(text, report):
        return f"no related stack contains the lines {missing}\n{run.stderr}"
    if wrong_lines := find_wrong_verdicts(text, report):
        return f"wrong reachability on the lines {wrong_lines}\n{run.stderr}"
    if expected_end not in ("any", report["end"]) or (expected_end == "finalized" and run.returncode != 0):
        return f"expected end {expected_end}, reported {report['end']} with status {run.returncode}\n{run.stderr}"
    return None


def is_skipped(configuration, skipped):
    """`skipped` may name `configuration` with or without its prefix, or the prefix "wrapper"."""
    prefix, remainder = re.fullmatch("(?:(linked|signed|wrapper)-)?(.*)", configuration).groups()
    return configuration in skipped or remainder in skipped or (prefix == "wrapper" and prefix in skipped)


def check_program(path, configurations=None):
    """Return one message for each of `configurations` in which the report of `path` is not as labelled."""
    configurations = configurations or select_configurations(path.read_text())
    skipped = get_label(path.read_text(), "SKIP").split()
    with tempfile.TemporaryDirectory() as directory:
        source = Path(shutil.copy(path, directory)).resolve()
        failures = {name: check_configuration(source, name) for name in configurations if not is_skipped(name, skipped)}
    return [f"{path.name}, {name}: {failure}" for name, failure in failures.items() if failure]


def is_declared_by_simgrid(call):
    header = subprocess.run(
        ["smpicc", "-E", "-x", "c", "-"], input="#include <mpi.h>", capture_output=True, text=True, check=True
    )
    return re.search(rf"\b{call}\b", header.stdout) is not None


def main(path):
    required_call = get_label(path.read_text(), "NEEDS")
    if required_call and not is_declared_by_simgrid(required_call):
        return STATUS_SKIPPED
    failures = check_program(path)
    print("\n".join(failures[:1] + [failure.partition("\n[")[0] for failure in failures[1:]]))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
