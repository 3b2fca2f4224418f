#!/usr/bin/env python3
"""Explore generated programs: correct ones are clean on every schedule, and timing faults are found on their lines.

generate.py --correct and timing.py print the program of a seed. Without arguments this runs a few of each.
"""

import argparse
import collections
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import labelled
from generate import generate_program
from timing import SCENARIOS, generate_timing_program, get_scenario

QUICK_SCHEDULES, MAX_SCHEDULES = 10, 100


def explore_program(text, schedules):
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "seed.c").write_text(text)
        command = ["smpi-leaks", f"--explore={schedules}", "-np", labelled.get_label(text, "RANKS")]
        command += ["--no-watch"] * ("WATCHED" not in text) + ["--cfg=smpi/leaks/json:report.json", "seed.c"]
        run = subprocess.run(
            command, cwd=directory, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
        return json.loads(Path(directory, "report.json").read_text()), run


def check_correct_programs(seeds, schedules):
    """Every fourth is a timing scenario without its fault. Returns the seeds that failed."""
    failed_seeds = []
    for seed in seeds:
        text = (
            generate_timing_program(seed // 4, is_faulty=False)
            if seed % 4 == 3
            else generate_program(seed, with_fault=False)
        )
        report, run = explore_program(text, schedules)
        if run.returncode != 0 or len(report["runs"]) != schedules:
            print(f"correct seed {seed}: status {run.returncode}\n{run.stderr}", flush=True)
            failed_seeds.append(seed)
    print(f"{len(seeds) - len(failed_seeds)} of {len(seeds)} correct programs are clean on {schedules} schedules")
    return failed_seeds


def has_fault(run, fault):
    """Whether the run shows the fault, which is a kind and a line. Raises ValueError if it shows anything else."""
    found = {(finding["kind"], finding["stack"][0]["line"]) for finding in run["findings"]}
    stuck = {("stuck", position["stack"][0]["line"]) for position in run["stuck"]}
    if found - {fault} or run["end"] != ("deadlock" if fault in stuck else "finalized"):
        raise ValueError(f"schedule {run['schedule']} ends as {run['end']} with {found | stuck}, not with {fault}")
    return fault in found | stuck


def find_first_faulty_schedule(text):
    [fault] = [(kind, number) for number, line in enumerate(text.splitlines(), 1)
               for kind in re.findall(r"TIMING (\S+)", line)]
    for schedules in (QUICK_SCHEDULES, MAX_SCHEDULES):
        faulty_schedules = [
            run["schedule"] for run in explore_program(text, schedules)[0]["runs"] if has_fault(run, fault)
        ]
        if faulty_schedules:
            return faulty_schedules[0]
    return MAX_SCHEDULES


def check_faulty_programs(seeds):
    """Returns the seeds that failed, and those whose fault was missed."""
    failed_seeds, missed, first_schedules = [], [], collections.defaultdict(list)
    for seed in seeds:
        try:
            first = find_first_faulty_schedule(generate_timing_program(seed))
        except ValueError as error:
            print(f"timing seed {seed}: {error}", flush=True)
            failed_seeds.append(seed)
            continue
        missed += [seed] * (first == MAX_SCHEDULES)
        for row in (get_scenario(seed).__name__.removeprefix("write_"), "all"):
            first_schedules[row].append(first)
    print(
        f"| Fault | Injected | Missed by schedule 0 | Of those, found in {QUICK_SCHEDULES} | In {MAX_SCHEDULES} |\n"
        "|---|---|---|---|---|"
    )
    for row in sorted(first_schedules, key=lambda name: name == "all"):
        hidden = [first for first in first_schedules[row] if first != 0]
        found = [sum(first < schedules for first in hidden) for schedules in (QUICK_SCHEDULES, MAX_SCHEDULES)]
        print(f"| {row} | {len(first_schedules[row])} | {len(hidden)} | {found[0]} | {found[1]} |")
    print(f"missed seeds: {missed}")
    return failed_seeds, missed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", nargs="?", choices=["correct", "timing"])
    parser.add_argument("first", type=int, nargs="?", default=0, help="the first seed")
    parser.add_argument("end", type=int, nargs="?", default=500, help="the seed after the last")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.end)
    if not seeds:
        parser.error("the range holds no seed")
    if arguments.mode == "correct":
        return bool(check_correct_programs(seeds, 20))
    if arguments.mode == "timing":
        return bool(check_faulty_programs(seeds)[0])
    return any([check_correct_programs(range(4), 6), *check_faulty_programs(range(len(SCENARIOS)))])


if __name__ == "__main__":
    sys.exit(main())
