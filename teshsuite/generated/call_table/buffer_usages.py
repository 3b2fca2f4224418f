"""The elements that each MPI call reads and writes in its buffers, as MPI 3.1 defines them.

Nothing here comes from the module. Every element is an int, and the communicator has RANK_COUNT ranks. Statements are
in C; a buffer argument is named as in Usage.buffers, and the other names are variables of the generated program.
"""

from dataclasses import dataclass, field, replace

RANK_COUNT = 3
ROOT = 1
COUNT = 2
COUNTS = [2, 1, 3]
DISPLACEMENTS = [6, 0, 2]
RANKS = range(RANK_COUNT)

# The arrays of the generated program, as a function of the rank.
ARRAYS = {
    "counts": lambda rank: COUNTS,
    "displacements": lambda rank: DISPLACEMENTS,
    "own_counts": lambda rank: [COUNTS[rank]] * RANK_COUNT,
    "pair_counts": lambda rank: [1 + (rank + peer) % 3 for peer in RANKS],
    "wide_displacements": lambda rank: [4, 8, 0],
    "byte_displacements": lambda rank: [4 * displacement for displacement in DISPLACEMENTS],
    "wide_byte_displacements": lambda rank: [16, 32, 0],
    "neighbor_counts": lambda rank: [COUNT] * RANK_COUNT,
}
ADDRESS_ARRAYS = {"addresses": ARRAYS["byte_displacements"], "wide_addresses": ARRAYS["wide_byte_displacements"]}


@dataclass(frozen=True)
class Elements:
    """Indices in one buffer on one rank. The buffer must also contain the `unused` ones."""

    read: frozenset = frozenset()
    written: frozenset = frozenset()
    unused: frozenset = frozenset()

    @property
    def min_length(self):
        return max(self.read | self.written | self.unused, default=-1) + 1


@dataclass(frozen=True)
class Usage:
    """One correct use of a call. The transfer is pending between `start` and `completion`, if that is not empty."""

    name: str
    arguments: str
    buffers: dict  # by argument name, a function from the rank to its Elements
    setup: list = field(default_factory=list)
    start: list = field(default_factory=list)
    completion: list = field(default_factory=list)
    cleanup: list = field(default_factory=list)
    in_place: str = ""  # the buffer argument that is MPI_IN_PLACE
    in_place_ranks: tuple = tuple(RANKS)


def get_span(count, first=0):
    return frozenset(range(first, first + count))


def get_parts(counts, displacements):
    return [get_span(count, first) for count, first in zip(counts, displacements)]


def join_parts(parts):
    return frozenset().union(*parts)


def make_reader(indices):
    return lambda rank: Elements(read=indices)


def make_writer(indices):
    return lambda rank: Elements(written=indices)


def select_by_root(root_elements, other_elements=lambda rank: Elements()):
    return lambda rank: (root_elements if rank == ROOT else other_elements)(rank)


ONE = get_span(1)
BLOCK = get_span(COUNT)
WAIT = ["MPI_Wait(&request, MPI_STATUS_IGNORE)"]


def make_nonblocking(usage, prefix="I"):
    return replace(usage, name=prefix + usage.name.lower(), arguments=usage.arguments + ", &request", completion=WAIT)


def list_point_to_point():
    """Each rank sends to the next one."""
    finish_partner = ["MPI_Wait(&partner, MPI_STATUS_IGNORE)"]
    send = Usage(
        "Send",
        f"input, {COUNT}, MPI_INT, next, 0, MPI_COMM_WORLD",
        {"input": make_reader(BLOCK)},
        setup=[
            f"MPI_Irecv(spare, {COUNT}, MPI_INT, previous, 0, MPI_COMM_WORLD, &partner)",
            "MPI_Barrier(MPI_COMM_WORLD)",
        ],
        cleanup=finish_partner,
    )
    buffered = replace(
        send,
        name="Bsend",
        setup=["MPI_Buffer_attach(attached, 1024)", *send.setup],
        cleanup=[*finish_partner, "MPI_Buffer_detach(&address, &number)"],
    )
    receive = Usage(
        "Recv",
        f"output, {COUNT}, MPI_INT, previous, 0, MPI_COMM_WORLD",
        {"output": make_writer(BLOCK)},
        setup=[f"MPI_Isend(spare, {COUNT}, MPI_INT, next, 0, MPI_COMM_WORLD, &partner)"],
        cleanup=finish_partner,
    )
    sends = [send, buffered, replace(send, name="Ssend"), replace(send, name="Rsend")]
    exchanges = [
        Usage(
            "Sendrecv",
            f"input, {COUNT}, MPI_INT, next, 0, output, {COUNT + 1}, MPI_INT, previous, 0, MPI_COMM_WORLD",
            {"input": make_reader(BLOCK), "output": make_writer(get_span(COUNT + 1))},
        ),
        Usage(
            "Sendrecv_replace",
            f"output, {COUNT}, MPI_INT, next, 0, previous, 0, MPI_COMM_WORLD",
            {"output": make_writer(BLOCK)},
        ),
    ]
    yield from sends
    yield from (replace(usage, arguments=usage.arguments + ", status") for usage in [receive, *exchanges])
    yield from map(make_nonblocking, [*sends, receive, *exchanges])
    for usage in [*sends, receive]:
        cleanup = ["MPI_Request_free(&request)", *usage.cleanup]
        yield replace(
            make_nonblocking(usage), name=usage.name + "_init", start=["MPI_Start(&request)"], cleanup=cleanup
        )


def list_gathers(suffix, parts, own_count, all_counts):
    """Sections 5.5 to 5.7. `parts` are the indices of each rank's data in the buffer that contains all of them."""
    whole = join_parts(parts)
    local_arguments, global_arguments = f"{own_count}, MPI_INT", f"{all_counts}, MPI_INT"

    def get_send_elements(rank):
        return Elements(read=get_span(len(parts[rank])))

    def get_receive_elements(rank):
        return Elements(written=get_span(len(parts[rank])))

    rooted = f"{ROOT}, MPI_COMM_WORLD"
    gather = Usage(
        "Gather" + suffix,
        f"input, {local_arguments}, output, {global_arguments}, {rooted}",
        {"input": get_send_elements, "output": select_by_root(make_writer(whole))},
    )
    scatter = Usage(
        "Scatter" + suffix,
        f"input, {global_arguments}, output, {local_arguments}, {rooted}",
        {"input": select_by_root(make_reader(whole)), "output": get_receive_elements},
    )
    allgather = Usage(
        "Allgather" + suffix,
        f"input, {local_arguments}, output, {global_arguments}, MPI_COMM_WORLD",
        {"input": get_send_elements, "output": make_writer(whole)},
    )
    yield from (gather, scatter, allgather)
    moved = whole - parts[ROOT]
    gathered = select_by_root(lambda rank: Elements(written=moved, unused=parts[ROOT]))
    yield make_in_place(gather, "input", [ROOT], output=gathered)
    yield make_in_place(
        scatter, "output", [ROOT], input=select_by_root(lambda rank: Elements(read=moved, unused=parts[ROOT]))
    )
    yield make_in_place(allgather, "input", output=lambda rank: Elements(read=parts[rank], written=whole - parts[rank]))


def make_in_place(usage, argument, ranks=RANKS, **changed_buffers):
    def get_remaining(rank):
        return Elements() if rank in ranks else usage.buffers[argument](rank)

    buffers = {**usage.buffers, argument: get_remaining, **changed_buffers}
    return replace(usage, buffers=buffers, in_place=argument, in_place_ranks=tuple(ranks))


def list_all_to_all():
    """Section 5.8."""
    whole = get_span(COUNT * RANK_COUNT)
    regular = Usage(
        "Alltoall",
        f"input, {COUNT}, MPI_INT, output, {COUNT}, MPI_INT, MPI_COMM_WORLD",
        {"input": make_reader(whole), "output": make_writer(whole)},
    )
    yield from (regular, make_in_place(regular, "input"))

    def make_receiver(counts):
        return lambda rank: Elements(
            written=join_parts(get_parts(ARRAYS[counts](rank), ARRAYS["wide_displacements"](rank)))
        )

    for name, unit, types in (("Alltoallv", "", "MPI_INT"), ("Alltoallw", "byte_", "types")):
        arguments = f"input, counts, {unit}displacements, {types}, output, %s, wide_{unit}displacements, {types}"
        arguments += ", MPI_COMM_WORLD"
        buffers = {
            "input": make_reader(join_parts(get_parts(COUNTS, DISPLACEMENTS))),
            "output": make_receiver("own_counts"),
        }
        yield Usage(name, arguments % "own_counts", buffers)
        yield make_in_place(
            Usage(name, arguments % "pair_counts", buffers), "input", output=make_receiver("pair_counts")
        )


def list_reductions():
    """Sections 5.9 to 5.11. In place, the input is taken from the receive buffer."""
    arguments = f"input, output, {COUNT}, MPI_INT, MPI_SUM, MPI_COMM_WORLD"
    allreduce = Usage("Allreduce", arguments, {"input": make_reader(BLOCK), "output": make_writer(BLOCK)})
    reduce = Usage(
        "Reduce",
        arguments.replace("MPI_SUM", f"MPI_SUM, {ROOT}"),
        {"input": make_reader(BLOCK), "output": select_by_root(make_writer(BLOCK))},
    )
    yield from (reduce, make_in_place(reduce, "input", [ROOT]))
    for usage in (allreduce, replace(allreduce, name="Scan")):
        yield from (usage, make_in_place(usage, "input"))

    def list_partial(name, counts, input_length, output_lengths):
        whole = get_span(input_length)
        outputs = [get_span(length) for length in output_lengths]
        usage = Usage(
            name,
            f"input, output, {counts}, MPI_INT, MPI_SUM, MPI_COMM_WORLD",
            {"input": make_reader(whole), "output": lambda rank: Elements(written=outputs[rank])},
        )
        return usage, make_in_place(usage, "input", output=lambda rank: Elements(whole - outputs[rank], outputs[rank]))

    yield from list_partial("Exscan", COUNT, COUNT, [0] + [COUNT] * (RANK_COUNT - 1))
    yield from list_partial("Reduce_scatter", "counts", sum(COUNTS), COUNTS)
    yield from list_partial("Reduce_scatter_block", COUNT, COUNT * RANK_COUNT, [COUNT] * RANK_COUNT)


def list_collectives():
    blocking = [
        Usage(
            "Bcast",
            f"output, {COUNT}, MPI_INT, {ROOT}, MPI_COMM_WORLD",
            {"output": select_by_root(make_reader(BLOCK), make_writer(BLOCK))},
        ),
        *list_gathers("", [get_span(COUNT, rank * COUNT) for rank in RANKS], COUNT, COUNT),
        *list_gathers("v", get_parts(COUNTS, DISPLACEMENTS), "own_count", "counts, displacements"),
        *list_all_to_all(),
        *list_reductions(),
    ]
    return [*blocking, *map(make_nonblocking, blocking)]


def list_matched_receives():
    """Section 3.8.3."""
    receive = Usage(
        "Mrecv",
        f"output, {COUNT}, MPI_INT, &message",
        {"output": make_writer(BLOCK)},
        setup=[
            f"MPI_Isend(spare, {COUNT}, MPI_INT, next, 0, MPI_COMM_WORLD, &partner)",
            "MPI_Mprobe(previous, 0, MPI_COMM_WORLD, &message, status)",
        ],
        cleanup=["MPI_Wait(&partner, MPI_STATUS_IGNORE)"],
    )
    return [replace(receive, arguments=receive.arguments + ", status"), make_nonblocking(receive)]


def list_neighborhood_collectives():
    """Section 7.6, on a periodic ring: each rank has two neighbours."""
    regular = {"input": make_reader(BLOCK), "output": make_writer(get_span(2 * COUNT))}
    spread = join_parts(get_parts([COUNT, COUNT], DISPLACEMENTS))
    wide = join_parts(get_parts([COUNT, COUNT], ARRAYS["wide_displacements"](0)))
    irregular = {"input": make_reader(spread), "output": make_writer(wide)}
    fixed, received = f"{COUNT}, MPI_INT", "output, neighbor_counts, wide_displacements, MPI_INT"
    arguments_and_buffers = {
        "allgather": (f"input, {fixed}, output, {fixed}", regular),
        "allgatherv": (f"input, {fixed}, {received}", {**irregular, "input": regular["input"]}),
        "alltoall": (f"input, {fixed}, output, {fixed}", {**regular, "input": make_reader(get_span(2 * COUNT))}),
        "alltoallv": (f"input, neighbor_counts, displacements, MPI_INT, {received}", irregular),
        "alltoallw": (
            "input, neighbor_counts, addresses, types, output, neighbor_counts, wide_addresses, types",
            irregular,
        ),
    }
    blocking = [
        Usage("Neighbor_" + name, arguments + ", ring", buffers)
        for name, (arguments, buffers) in arguments_and_buffers.items()
    ]
    return [*blocking, *map(make_nonblocking, blocking)]


def list_one_sided():
    """Chapter 11. Each rank accesses the window of the next one."""
    target = f"next, zero_address, {COUNT}, MPI_INT"
    origin, result = f"input, {COUNT}, MPI_INT", f"output, {COUNT}, MPI_INT"
    transfers = [
        ("Put", f"{origin}, {target}", {"input": make_reader(BLOCK)}),
        ("Get", f"{result}, {target}", {"output": make_writer(BLOCK)}),
        ("Accumulate", f"{origin}, {target}, MPI_SUM", {"input": make_reader(BLOCK)}),
        (
            "Get_accumulate",
            f"{origin}, {result}, {target}, MPI_SUM",
            {"input": make_reader(BLOCK), "output": make_writer(BLOCK)},
        ),
    ]
    atomics = [
        (
            "Fetch_and_op",
            "input, output, MPI_INT, next, zero_address, MPI_SUM",
            {"input": make_reader(ONE), "output": make_writer(ONE)},
        ),
        (
            "Compare_and_swap",
            "input, comparand, output, MPI_INT, next, zero_address",
            {"input": make_reader(ONE), "comparand": make_reader(ONE), "output": make_writer(ONE)},
        ),
    ]
    lock, unlock = ["MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window)"], ["MPI_Win_unlock(next, window)"]
    for name, arguments, buffers in transfers + atomics:
        yield Usage(name, arguments + ", window", buffers, setup=lock, completion=unlock)
    for name, arguments, buffers in transfers:
        yield make_nonblocking(Usage(name, arguments + ", window", buffers, setup=lock, cleanup=unlock), "R")

    exposed = {"output": lambda rank: Elements(unused=BLOCK)}
    free = ["MPI_Win_free(&new_window)"]
    yield Usage(
        "Win_create", "output, block_bytes, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &new_window", exposed, cleanup=free
    )
    yield Usage(
        "Win_attach",
        "new_window, output, block_bytes",
        exposed,
        setup=["MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &new_window)"],
        cleanup=["MPI_Win_detach(new_window, output)", *free],
    )


def list_file_accesses():
    for direction, name, elements in (("write", "input", make_reader(BLOCK)), ("read", "output", make_writer(BLOCK))):
        for suffix in ("", "_all", "_shared", "_ordered", "_at", "_at_all"):
            offset = "zero_offset, " if "_at" in suffix else ""
            call, arguments = f"{direction}{suffix}", f"file, {offset}{name}, {COUNT}, MPI_INT"
            yield Usage(f"File_{call}", f"{arguments}, status", {name: elements})
            if suffix != "_ordered":
                wait = "MPI_Wait(&request, status)"
                yield Usage(f"File_i{call}", f"{arguments}, &request", {name: elements}, completion=[wait])
            if suffix.endswith(("_all", "_ordered")):
                end = f"MPI_File_{call}_end(file, {name}, status)"
                yield Usage(f"File_{call}_begin", arguments, {name: elements}, completion=[end])


def list_local_calls():
    both = {"input": make_reader(BLOCK), "output": make_writer(BLOCK)}
    rewind = ["number = 0"]
    yield Usage("Reduce_local", f"input, output, {COUNT}, MPI_INT, MPI_SUM", both)
    yield Usage("Pack", f"input, {COUNT}, MPI_INT, output, {4 * COUNT}, &number, MPI_COMM_WORLD", both, setup=rewind)
    yield Usage("Unpack", f"input, {4 * COUNT}, &number, output, {COUNT}, MPI_INT, MPI_COMM_WORLD", both, setup=rewind)
    rewind = ["position = 0"]
    packed, unpacked = "block_bytes, &position", f"{COUNT}, MPI_INT"
    yield Usage("Pack_external", f'"external32", input, {unpacked}, output, {packed}', both, rewind)
    yield Usage("Unpack_external", f'"external32", input, {packed}, output, {unpacked}', both, rewind)
    yield Usage(
        "Buffer_attach",
        "output, 400",
        {"output": lambda rank: Elements(unused=get_span(100))},
        cleanup=["MPI_Buffer_detach(&address, &number)"],
    )


USAGES = [
    *list_point_to_point(),
    *list_matched_receives(),
    *list_collectives(),
    *list_neighborhood_collectives(),
    *list_one_sided(),
    *list_file_accesses(),
    *list_local_calls(),
]
