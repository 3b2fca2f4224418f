"""Memory that MPI uses: freed too early, too small, accessed too early, or freed by the wrong function."""

from transfers import declare_neighbours


def write_heap_receive(program, scope):
    """A ring in which the receive buffer is part of a heap block."""
    random, tag = program.random, program.allocate_tags(1)
    count, offset = random.choice([1, 7, 20000]), random.randint(0, 3)
    freed = program.add_site("buffer-freed", program.choose_subset(scope.select_ranks()), scope.iteration_count)
    overrun = program.add_site("buffer-overrun", program.choose_subset(scope.select_ranks()), scope.iteration_count)
    access = program.add_site("buffer-access", program.choose_subset(scope.select_ranks()), scope.iteration_count)
    early_free = random.choice(["free(block), block = NULL", "block = realloc(block, 1 << 20)"])
    access_statement = random.choice(["seen += *{};", "*{} = 7;", "memset({}, 0, 4);", "memcpy(&seen, {}, 4);"])
    pending, adjacent = f"block + {offset + random.randrange(count)}", f"block + {offset + count}"
    receive_count = overrun.select_code(count, f"{count} + 2 * {overrun.guard}")
    return [
        declare_neighbours(False),
        f"int *block = calloc({offset + count + 1}, sizeof(int)), *out = malloc({count} * sizeof(int)), seen = 0;",
        f"MPI_Request request;\nfill_sequence(out, {count}, rank);",
        f"MPI_Irecv(block + {offset}, {receive_count}, MPI_INT, from, {tag}, comm, &request);{overrun.label}",
        access_statement.format(access.select_code(f"({adjacent})", f"({access.guard} ? {pending} : {adjacent})"))
        + access.label,
        freed.select_code("", f"if ({freed.guard}) {early_free};{freed.label}"),
        f"MPI_Send(out, {count}, MPI_INT, to, {tag}, comm);",
        program.format_completion(1, "&request"),
        "CHECK(seen >= 0);",
        "" if freed.label or access.label else f"CHECK(is_sequence(block + {offset}, {count}, from, 1));",
        "free(block);\nfree(out);",
    ]


def write_mismatched_free(program, scope):
    site = program.add_site("invalid-free", program.choose_subset(scope.select_ranks()), scope.iteration_count)
    allocation, correct_free, faulty_free = program.random.choice([
        ("int* handle;\nMPI_Alloc_mem(8, MPI_INFO_NULL, &handle);", "MPI_Free_mem(handle)", "free(handle)"),
        ("int* handle = malloc(8);", "free(handle)", "MPI_Free_mem(handle)"),
        ("MPI_Datatype handle = MPI_INT;", "(void)handle", "MPI_Type_free(&handle)"),
    ])
    return [
        allocation,
        site.select_code(
            f"{correct_free};", f"if ({site.guard})\n  {faulty_free};{site.label}\nelse\n  {correct_free};"
        ),
    ]


def write_skipped_collective(program, scope):
    """The root may skip a gather."""
    site = program.add_site("message", scope.select_ranks(lambda rank, size: rank > 0), scope.iteration_count)
    call = f"MPI_Gather(&rank, 1, MPI_INT, all, 1, MPI_INT, 0, own);{site.label}"
    return [
        "int all[size];\nMPI_Comm own;\nMPI_Comm_dup(comm, &own);",
        site.select_code(call, f"if (rank > 0)\n  {call}"),
        "MPI_Barrier(comm);\nMPI_Comm_free(&own);",
    ]


SCENARIOS = [
    write_heap_receive,
    write_heap_receive,
    write_heap_receive,
    write_mismatched_free,
    write_skipped_collective,
]
