"""Collectives, blocking or not, with checked results and buffer races.

Cell i of a rank's `out` holds 1000 * rank + i. The v variants store their parts in reverse rank order, with gaps.
"""

import dataclasses

from transfers import write_self_message

RANK_PREDICATES = {
    "all": lambda rank, size: True,
    "root": lambda rank, size: rank == size - 1,
    "others": lambda rank, size: rank != size - 1,
    "none": lambda rank, size: False,
}
SUM = "500 * size * (size - 1)"
FOR_EACH_RANK = "for (int r = 0; r < size; r++)\n  "
AT_ROOT = "if (rank == root)\n  "
PART, PARTS, OWN_PART = "n, MPI_INT", "counts, displacements, MPI_INT", "counts[rank], MPI_INT"
GATHERED = FOR_EACH_RANK + "CHECK(is_sequence(in + r * n, n, 1000 * r, 1));"
GATHERED_V = FOR_EACH_RANK + "CHECK(is_sequence(in + displacements[r], counts[r], 1000 * r, 1));"
REDUCED = f"CHECK(is_sequence(in, n, {SUM}, size));"


@dataclasses.dataclass(frozen=True)
class Collective:
    name: str
    arguments: str
    verification: str
    readers: str = "all"  # the ranks that send out[0]
    writers: str = "all"  # the ranks that receive in[0]
    setup: str = ""
    communicator: str = "comm"  # any other is created by `setup`


COLLECTIVES = [
    Collective(
        "bcast",
        f"rank == root ? out : in, {PART}, root",
        "CHECK(rank == root || is_sequence(in, n, 1000 * root, 1));",
        "root",
        "others",
    ),
    Collective("gather", f"out, {PART}, in, {PART}, root", AT_ROOT + GATHERED, writers="root"),
    Collective("gatherv", f"out, {OWN_PART}, in, {PARTS}, root", AT_ROOT + GATHERED_V, writers="root"),
    Collective(
        "scatter", f"out, {PART}, in, {PART}, root", "CHECK(is_sequence(in, n, 1000 * root + rank * n, 1));", "root"
    ),
    Collective(
        "scatterv",
        f"out, {PARTS}, in, {OWN_PART}, root",
        "CHECK(is_sequence(in, counts[rank], 1000 * root + displacements[rank], 1));",
        "root",
    ),
    Collective("allgather", f"out, {PART}, in, {PART}", GATHERED),
    Collective("allgatherv", f"out, {OWN_PART}, in, {PARTS}", GATHERED_V),
    Collective(
        "alltoall",
        f"out, {PART}, in, {PART}",
        FOR_EACH_RANK + "CHECK(is_sequence(in + r * n, n, 1000 * r + rank * n, 1));",
    ),
    Collective(
        "alltoallv",
        f"out, {PARTS}, in, {PARTS}",
        FOR_EACH_RANK + "CHECK(is_sequence(in + displacements[r], n, 1000 * r + displacements[rank], 1));",
        setup=FOR_EACH_RANK + "counts[r] = n;",
    ),
    Collective(
        "alltoallw",
        "out, counts, displacements, types, in, counts, displacements, types",
        FOR_EACH_RANK + "CHECK(is_sequence(in + displacements[r] / 4, n, 1000 * r + displacements[rank] / 4, 1));",
        setup=f"MPI_Datatype types[size];\n{FOR_EACH_RANK}counts[r] = n, displacements[r] *= 4, types[r] = MPI_INT;",
    ),
    Collective("reduce", f"out, in, {PART}, MPI_SUM, root", AT_ROOT + REDUCED, writers="root"),
    Collective("allreduce", f"out, in, {PART}, MPI_SUM", REDUCED),
    Collective("scan", f"out, in, {PART}, MPI_SUM", "CHECK(is_sequence(in, n, 500 * rank * (rank + 1), rank + 1));"),
    Collective(
        "exscan",
        f"out, in, {PART}, MPI_SUM",
        "CHECK(rank == 0 || is_sequence(in, n, 500 * rank * (rank - 1), rank));",
        writers="none",
    ),
    Collective(
        "reduce_scatter_block",
        f"out, in, {PART}, MPI_SUM",
        f"CHECK(is_sequence(in, n, {SUM} + size * rank * n, size));",
    ),
    Collective(
        "allreduce", f"MPI_IN_PLACE, in, {PART}, MPI_SUM", REDUCED, "none", setup="fill_sequence(in, n, 1000 * rank);"
    ),
    Collective(
        "allgather",
        f"MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, {PART}",
        GATHERED,
        "none",
        "none",
        "fill_sequence(in + rank * n, n, 1000 * rank);",
    ),
    Collective(
        "gatherv",
        f"rank == root ? MPI_IN_PLACE : out, {OWN_PART}, in, {PARTS}, root",
        AT_ROOT + GATHERED_V,
        "others",
        "none",
        "fill_sequence(in + displacements[rank], counts[rank], 1000 * rank);",
    ),
    Collective(
        "scatter",
        f"out, {PART}, rank == root ? MPI_IN_PLACE : in, {PART}, root",
        "CHECK(rank == root || is_sequence(in, n, 1000 * root + rank * n, 1));",
        "root",
        "others",
    ),
]


def make_neighborhood_row(row):
    """On a complete graph, the neighborhood collective has the same result as `row`."""
    graph = (
        f"int ranks[size];\n{FOR_EACH_RANK}ranks[r] = r;\nMPI_Comm graph;\n"
        "MPI_Dist_graph_create_adjacent(comm, size, ranks, ranks, size, ranks, ranks, MPI_INFO_NULL, 0, &graph);\n"
    )
    return dataclasses.replace(row, name=f"neighbor_{row.name}", setup=graph + row.setup, communicator="graph")


COLLECTIVES += [
    make_neighborhood_row(row)
    for row in COLLECTIVES
    if row.name in ("allgather", "allgatherv", "alltoall", "alltoallv") and "IN_PLACE" not in row.arguments
]

# Between the even and the odd ranks.
BRIDGE = (
    "MPI_Comm half, bridge;\nMPI_Comm_split(comm, rank % 2, rank, &half);\n"
    "MPI_Intercomm_create(half, 0, comm, 1 - rank % 2, 0, &bridge);\nMPI_Comm_free(&half);\n"
    "int remote = 1 - rank % 2, remote_size = (size + rank % 2) / 2;"
)
INTERGROUP_COLLECTIVES = [
    Collective(
        "allgather",
        f"out, {PART}, in, {PART}",
        "for (int r = 0; r < remote_size; r++)\n  CHECK(is_sequence(in + r * n, n, 1000 * (2 * r + remote), 1));",
        setup=BRIDGE,
        communicator="bridge",
    ),
    Collective(
        "allreduce",
        f"out, in, {PART}, MPI_SUM",
        "CHECK(is_sequence(in, n, 1000 * remote_size * (remote_size - 1 + remote), remote_size));",
        setup=BRIDGE,
        communicator="bridge",
    ),
]


def write_nonblocking(program, scope, row):
    modified = program.add_site(
        "buffer-modified",
        program.choose_subset(scope.select_ranks(RANK_PREDICATES[row.readers])),
        scope.iteration_count,
    )
    overlap = program.add_site(
        "buffer-overlap", program.choose_subset(scope.select_ranks(RANK_PREDICATES[row.writers])), scope.iteration_count
    )
    # The first part of a v variant is followed by a gap. Other buffers end before their last cell.
    unused_index = "counts[root]" if row.name.endswith("v") and row.name != "scatterv" else "cells - 1"
    return [
        "MPI_Request requests[2];",
        f"MPI_I{row.name}({row.arguments}, {row.communicator}, &requests[0]);{modified.label}",
        "MPI_Ibarrier(comm, &requests[1]);",
        modified.select_code("out[cells - 1]++;", f"out[{modified.guard} ? 0 : cells - 1]++;"),
        write_self_message(program, overlap, f"&in[{unused_index}]", "in", may_send=True),
        program.format_completion(2, "requests"),
        "" if modified.label or overlap.label else row.verification,
    ]


def write_collective(program, scope):
    has_two_groups = all(len(members) > 1 for members in scope.communicators)
    row = program.random.choice(COLLECTIVES + INTERGROUP_COLLECTIVES * has_two_groups)
    blocking = program.random.random() < 0.25
    return [
        f"int n = {program.random.choice([1, 3, 64, 17000])}, root = size - 1, cells = size * (n + 2);",
        "int counts[size], displacements[size], *in = calloc(cells, sizeof(int)), *out = calloc(cells, sizeof(int));",
        FOR_EACH_RANK + "counts[r] = n + r % 2, displacements[r] = (root - r) * (n + 2);",
        "fill_sequence(out, cells, 1000 * rank);",
        row.setup,
        *([f"MPI_{row.name.capitalize()}({row.arguments}, {row.communicator});", row.verification] if blocking
          else write_nonblocking(program, scope, row)),
        "" if row.communicator == "comm" else f"MPI_Comm_free(&{row.communicator});",
        "free(in);\nfree(out);",
    ]


SCENARIOS = [write_collective] * 5
