#!/usr/bin/env python3
"""Check that each generated program gives exactly the finding that was injected.

generate.py prints the program of a seed.
"""

import argparse
import collections
import sys
import tempfile
from pathlib import Path

import labelled
from generate import get_fault, generate_program


def check_seed(seed):
    text = generate_program(seed)
    labels = [kind for kind, *_ in labelled.parse_expected_rows(text)]
    if labels != [kind for kind in [get_fault(seed)] if kind]:
        return [f"seed {seed} should have the fault {get_fault(seed)}, but is labelled {labels}"]
    configurations = list(labelled.DEFAULT_CONFIGURATIONS)
    with tempfile.TemporaryDirectory() as directory:
        source = Path(directory, f"seed-{seed}.c")
        source.write_text(text)
        return labelled.check_program(source, [configurations[seed % len(configurations)]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, nargs="?", default=0, help="the first seed")
    parser.add_argument("end", type=int, nargs="?", default=82, help="the seed after the last")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.end)
    if not seeds:
        parser.error("the range holds no seed")
    failed_seeds = []
    for seed in seeds:
        for failure in check_seed(seed):
            print(failure, flush=True)
            failed_seeds.append(seed)
    print(dict(collections.Counter(get_fault(seed) or "none" for seed in seeds)))
    print(f"{len(seeds) - len(failed_seeds)} of {len(seeds)} programs as labelled; failed seeds: {failed_seeds}")
    return 1 if failed_seeds else 0


if __name__ == "__main__":
    sys.exit(main())
