#!/usr/bin/env python3
"""Print the program of a seed with a schedule-dependent fault, between two correct scenarios."""

import argparse

import generate
from program import Program, Scope

# Each scenario takes the program, the number of ranks, and whether to write the fault. The faulty line is labelled with
# TIMING and the kind of its finding, or `stuck` for a deadlock.


def format_label(kind, is_faulty):
    return f" /* TIMING {kind} */" * is_faulty


def choose_poll_count(program):
    return program.random.choice([1, 1, 2, 3, 10, 100, 1000])


def write_drain(program, ranks, is_faulty):
    """Rank 0 receives the messages that MPI_Iprobe finds after a barrier."""
    tag, senders, max_polls = (
        program.allocate_tags(1),
        program.choose_subset(list(range(1, ranks))),
        choose_poll_count(program),
    )
    condition = f"misses < {max_polls}" if is_faulty else f"received < {len(senders)}"
    return [
        f"if (is_rank_in_mask({sum(1 << sender for sender in senders)}))",
        f"  MPI_Bsend(&rank, 1, MPI_INT, 0, {tag}, comm);{format_label('message', is_faulty)}",
        "MPI_Barrier(comm);",
        f"for (int received = 0, misses = 0, found, value; rank == 0 && {condition}; "
        "received += found, misses += !found) {",
        f"  MPI_Status status;\n  MPI_Iprobe(MPI_ANY_SOURCE, {tag}, comm, &found, &status);",
        f"  if (found)\n    MPI_Recv(&value, 1, MPI_INT, status.MPI_SOURCE, {tag}, comm, MPI_STATUS_IGNORE);\n}}",
    ]


def choose_test_call(program):
    return program.random.choice([
        "MPI_Test(&request, &done, MPI_STATUS_IGNORE);",
        "MPI_Testall(1, &request, &done, MPI_STATUSES_IGNORE);",
    ])


def write_dropped_request(program, ranks, is_faulty):
    """A receive request is leaked if it is incomplete after `max_polls` tests."""
    tag, max_polls = program.allocate_tags(1), choose_poll_count(program)
    return [
        "MPI_Request request;\nint* cell = malloc(sizeof(int));\nint done = 0;",
        f"MPI_Irecv(cell, 1, MPI_INT, (rank + 1) % size, {tag}, comm, &request);{format_label('request', is_faulty)}",
        f"MPI_Ssend(&rank, 1, MPI_INT, (rank + size - 1) % size, {tag}, comm);\nMPI_Barrier(comm);",
        f"for (int i = 0; i < {max_polls} && !done; i++)\n  {choose_test_call(program)}",
        "if (!done)\n  return;" if is_faulty else "MPI_Wait(&request, MPI_STATUS_IGNORE);",
        "free(cell);",
    ]


def write_ignored_test(program, ranks, is_faulty):
    """A send buffer is reused after a test whose flag is ignored."""
    tag, wait = program.allocate_tags(1), "MPI_Wait(&request, MPI_STATUS_IGNORE);"
    return [
        "MPI_Request request;\nint out = rank, in, done;",
        f"MPI_Isend(&out, 1, MPI_INT, (rank + 1) % size, {tag}, comm, &request);"
        + format_label("buffer-modified", is_faulty),
        f"MPI_Recv(&in, 1, MPI_INT, MPI_ANY_SOURCE, {tag}, comm, MPI_STATUS_IGNORE);\nMPI_Barrier(comm);",
        choose_test_call(program),
        f"out++;\n{wait}" if is_faulty else f"{wait}\nout++;",
    ]


def write_conditional_leak(condition, is_faulty):
    return [
        f"MPI_Info info;\nMPI_Info_create(&info);{format_label('info', is_faulty)}",
        f"if (!({condition}))\n  " * is_faulty + "MPI_Info_free(&info);",
    ]


def choose_arrival_order(program, ranks):
    """A condition on `order`: that one, two or three workers reply first, and not in the order of their ranks."""
    length = program.random.randint(1, min(3, ranks - 1))
    while (first := program.random.sample(range(1, ranks), length)) == list(range(1, length + 1)):
        pass
    return "rank == 0 && " + " && ".join(f"order[{index}] == {worker}" for index, worker in enumerate(first))


def write_replies(tag):
    return [
        f"MPI_Status status;\nint order[8] = {{0}};\nif (rank != 0)\n  MPI_Send(&rank, 1, MPI_INT, 0, {tag}, comm);",
        "for (int i = 0; rank == 0 && i < size - 1; i++)",
        f"  MPI_Recv(&order[i], 1, MPI_INT, MPI_ANY_SOURCE, {tag}, comm, &status);",
    ]


def write_wildcard_order(program, ranks, is_faulty):
    return write_replies(program.allocate_tags(1)) + write_conditional_leak(
        choose_arrival_order(program, ranks), is_faulty
    )


def write_waitany_order(program, ranks, is_faulty):
    tag = program.allocate_tags(1)
    return [
        "MPI_Request requests[8] = {MPI_REQUEST_NULL};\nint cells[8], order[8] = {0};",
        f"if (rank != 0)\n  MPI_Send(&rank, 1, MPI_INT, 0, {tag}, comm);",
        "for (int i = 1; rank == 0 && i < size; i++)",
        f"  MPI_Irecv(&cells[i], 1, MPI_INT, i, {tag}, comm, &requests[i]);",
        "for (int i = 0; rank == 0 && i < size - 1; i++)\n  MPI_Waitany(size, requests, &order[i], MPI_STATUS_IGNORE);",
        *write_conditional_leak(choose_arrival_order(program, ranks), is_faulty),
    ]


def write_sleep_ordering(program, ranks, is_faulty):
    """One worker sleeps in order to reply last."""
    sleeper, microseconds = program.random.randrange(1, ranks), 10 ** program.random.randint(3, 7)
    return [
        f"if (rank == {sleeper})\n  usleep({microseconds});",
        *write_replies(program.allocate_tags(1)),
        *write_conditional_leak(f"rank == 0 && order[size - 2] != {sleeper}", is_faulty),
    ]


def write_wildcard_race(program, ranks, is_faulty):
    """A wildcard may match the message that the next receive names."""
    tag = program.allocate_tags(1)
    default_sender, named_sender = sorted(program.random.sample(range(1, ranks), 2))
    receive = f"MPI_Recv(&cell, 1, MPI_INT, %s, {tag}, comm, MPI_STATUS_IGNORE);"
    return [
        f"int cell;\nif (rank == {default_sender} || rank == {named_sender})\n"
        f"  MPI_Bsend(&rank, 1, MPI_INT, 0, {tag}, comm);",
        "if (rank == 0) {",
        "  " + receive % ("MPI_ANY_SOURCE" if is_faulty else default_sender),
        "  " + receive % named_sender + format_label("stuck", is_faulty),
        "}",
    ]


def write_send_ring(program, ranks, is_faulty):
    tag, count = program.allocate_tags(1), program.random.choice([1, 100, 10000])
    return [
        f"int* cells = calloc({count}, sizeof(int));",
        f"MPI_{'Send' if is_faulty else 'Bsend'}(cells, {count}, MPI_INT, (rank + 1) % size, {tag}, comm);"
        + format_label("stuck", is_faulty),
        f"MPI_Recv(cells, {count}, MPI_INT, (rank + size - 1) % size, {tag}, comm, MPI_STATUS_IGNORE);\nfree(cells);",
    ]


def write_early_broadcast(program, ranks, is_faulty):
    """The root must leave the broadcast before the last rank can enter it."""
    tag = program.allocate_tags(1)
    send = f"if (rank == 0)\n  MPI_Ssend(&rank, 1, MPI_INT, size - 1, {tag}, comm);"
    broadcast = f"MPI_Bcast(&cell, 1, MPI_INT, 0, comm);{format_label('stuck', is_faulty)}"
    return [
        f"int cell = 0;\nif (rank == size - 1)\n  MPI_Recv(&cell, 1, MPI_INT, 0, {tag}, comm, MPI_STATUS_IGNORE);",
        *([broadcast, send] if is_faulty else [send, broadcast]),
    ]


SCENARIOS = [
    write_drain,
    write_dropped_request,
    write_ignored_test,
    write_wildcard_order,
    write_waitany_order,
    write_sleep_ordering,
    write_wildcard_race,
    write_send_ring,
    write_early_broadcast,
]


def get_scenario(seed):
    return SCENARIOS[seed % len(SCENARIOS)]


def generate_timing_program(seed, is_faulty=True):
    program = Program(f"timing {seed}")
    ranks = program.random.choice([3, 4, 4, 5, 8])
    scope = Scope([list(range(ranks))])
    before = generate.write_step(program, scope, depth=2)
    timed = program.add_function(get_scenario(seed).__name__, get_scenario(seed)(program, ranks, is_faulty))
    after = generate.write_step(program, scope, depth=2)
    entry_point = program.add_function(
        "phases", [f"{name}(comm);\nMPI_Barrier(comm);" for name in (before, timed, after)]
    )
    main = generate.MAIN.format(ranks=ranks, entry_point=entry_point)
    return "\n".join(["#include <unistd.h>", generate.PRELUDE, *program.functions, main])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--correct", action="store_true", help="the same program without its fault")
    arguments = parser.parse_args()
    print(generate_timing_program(arguments.seed, not arguments.correct), end="")
