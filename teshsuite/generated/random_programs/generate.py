#!/usr/bin/env python3
"""Print the random MPI program of a seed: a correct one, or one with a single labelled fault."""

import argparse
import itertools
import random
from pathlib import Path

import collectives
import handles
import memory
import one_sided
import transfers
from program import Program, Scope

FAULTS = ["communicator", "group", "datatype", "op", "request", "window", "file", "info", "errhandler", "keyval",
          "memory"] + 2 * ["message", "buffer-modified", "buffer-overlap", "double-free", "use-after-free",
                           "buffer-freed", "buffer-overrun", "buffer-access", "epoch", "invalid-free"]
# The length is no multiple of the number of configurations, so each fault runs in each configuration.
FAULT_CYCLE = FAULTS + 10 * [None]
SCENARIOS = handles.SCENARIOS + transfers.SCENARIOS + collectives.SCENARIOS + memory.SCENARIOS + one_sided.SCENARIOS
PRELUDE = Path(__file__).with_name("prelude.h").read_text()
MAIN = """/* RANKS {ranks} */
int main(int argc, char** argv)
{{
  int bytes = 4 << 20;
  void* buffer = malloc(bytes);
  MPI_Init(&argc, &argv);
  MPI_Buffer_attach(buffer, bytes);
  {entry_point}(MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Buffer_detach(&buffer, &bytes);
  free(buffer);
  MPI_Finalize();
  return 0;
}}
"""


def write_sequence(program, scope, depth):
    steps = [write_step(program, scope, depth) for _ in range(program.random.randint(2, 5) if depth == 0 else 2)]
    return program.add_function("phase", [f"{name}(comm);" for name in steps])


def write_step(program, scope, depth):
    """Add a scenario, or a function that runs further steps, and return its name."""
    form = program.random.choice(["scenario", "scenario", "loop", "communicator"]) if depth < 2 else "scenario"
    if form == "loop":
        iteration_count = program.random.choice([2, 3, 6])
        inner = write_sequence(program, scope.multiply_iterations(iteration_count), depth + 1)
        return program.add_function("loop", [f"for (int i = 0; i < {iteration_count}; i++)\n  {inner}(comm);"])
    if form == "communicator":
        lines = handles.write_new_communicator(program, scope, lambda inner: write_sequence(program, inner, depth + 1))
        return program.add_function("communicator", lines)
    scenario = program.random.choice(SCENARIOS)
    return program.add_function(scenario.__name__, scenario(program, scope))


def write_program(seed, faulty_site):
    """Return the text and the kind of each site."""
    program = Program(seed, faulty_site)
    ranks = program.random.choice([1, 2, 3, 4, 4, 5, 8])
    entry_point = write_sequence(program, Scope([list(range(ranks))]), 0)
    return "\n".join([PRELUDE, *program.functions, MAIN.format(ranks=ranks, entry_point=entry_point)]), program.sites


def get_fault(seed):
    return FAULT_CYCLE[seed % len(FAULT_CYCLE)]


def generate_program(seed, with_fault=True):
    """Every other round of faults is watched, and so is each program whose fault only the watch detects."""
    is_watched = get_fault(seed) == "buffer-access" or seed // len(FAULT_CYCLE) % 2 == 1
    return "/* WATCHED */\n" * is_watched + find_program(seed, with_fault)


def find_program(seed, with_fault):
    fault = get_fault(seed)
    for attempt in itertools.count():
        text, sites = write_program(f"{seed}.{attempt}", None)
        candidates = [index for index, kind in enumerate(sites) if kind == fault]
        if fault is None or (candidates and not with_fault):
            return text
        if candidates:
            return write_program(f"{seed}.{attempt}", random.Random(seed).choice(candidates))[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--correct", action="store_true", help="the same program without its fault")
    arguments = parser.parse_args()
    print(generate_program(arguments.seed, not arguments.correct), end="")
