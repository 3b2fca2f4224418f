"""One-sided transfers in each kind of epoch, with buffer races and epochs that stay open."""

from transfers import declare_neighbours

GROUPS = """MPI_Group all, target, origin;
MPI_Comm_group(comm, &all);
MPI_Group_incl(all, 1, &to, &target);
MPI_Group_incl(all, 1, &from, &origin);"""
FREE_GROUPS = "MPI_Group_free(&all);\nMPI_Group_free(&target);\nMPI_Group_free(&origin);"

# name: (opening, the calls that may complete the transfers before the closing, closing)
EPOCHS = {
    "fence": ("MPI_Win_fence(0, win);", [""], "MPI_Win_fence(0, win);"),
    "lock": ("MPI_Win_lock(MPI_LOCK_SHARED, to, 0, win);",
             ["", "MPI_Win_flush(to, win);", "MPI_Win_flush_local(to, win);"], "MPI_Win_unlock(to, win);"),
    "lock_all": ("MPI_Win_lock_all(0, win);",
                 ["", "MPI_Win_flush_all(win);", "MPI_Win_flush_local_all(win);"], "MPI_Win_unlock_all(win);"),
    "start": ("MPI_Win_post(origin, 0, win);\nMPI_Win_start(target, 0, win);", [""],
              "MPI_Win_complete(win);\nMPI_Win_wait(win);"),
}


def write_epoch(program, scope):
    """Each rank writes cell 0 of the next one, and reads its cell 1."""
    random = program.random
    name = random.choice(list(EPOCHS))
    opening, flushes, closing = EPOCHS[name]
    flush = random.choice(flushes)
    write = random.choice(["MPI_Put({}, win);", "MPI_Accumulate({}, MPI_SUM, win);"])
    read = random.choice(["MPI_Get({0}, 1, MPI_INT, to, 1, 1, MPI_INT, win);",
                          "MPI_Fetch_and_op(NULL, {0}, MPI_INT, to, 1, MPI_NO_OP, win);"])

    def add_site(kind):
        return program.add_site(kind, program.choose_subset(scope.select_ranks()), scope.iteration_count)

    modified, overlap, access = add_site("buffer-modified"), add_site("buffer-overlap"), add_site("buffer-access")
    # SMPI itself stops a run with any other epoch left open.
    unclosed = program.add_site("epoch", scope.select_ranks() * (name == "lock_all"), scope.iteration_count)
    unfenced = program.add_site(
        "epoch", program.choose_subset(scope.select_ranks()) * (name == "fence"), scope.iteration_count
    )
    is_faulty = modified.label or overlap.label or access.label or unclosed.label
    return [
        declare_neighbours(False),
        GROUPS * (name == "start"),
        "int *cells = calloc(2, sizeof(int)), *own = calloc(3, sizeof(int));\ncells[1] = 100 + rank;\nown[0] = rank;",
        "MPI_Win win;\nMPI_Win_create(cells, 2 * sizeof(int), sizeof(int), MPI_INFO_NULL, comm, &win);",
        opening + unclosed.label,
        write.format("own, 1, MPI_INT, to, 0, 1, MPI_INT") + modified.label,
        read.format(overlap.select_code("own + 1", f"own + !{overlap.guard}")) + overlap.label,
        modified.select_code("own[2]++;", f"own[{modified.guard} ? 0 : 2]++;"),
        access.select_code("CHECK(own[2] >= 0);", f"CHECK(own[{access.guard} ? 1 : 2] >= 0);{access.label}"),
        flush and f"{flush}\nown[0]++;\nCHECK(own[1] >= 0);",
        unclosed.select_code(closing, "MPI_Win_flush_all(win);"),
        "MPI_Barrier(comm);",
        "" if is_faulty else "CHECK(cells[0] == from && own[1] == 100 + to);",
        unfenced.select_code(
            "", f"if ({unfenced.guard}) MPI_Put(own, 1, MPI_INT, rank, 0, 1, MPI_INT, win);{unfenced.label}"
        ),
        "MPI_Win_free(&win);\nfree(cells);\nfree(own);",
        FREE_GROUPS * (name == "start"),
    ]


SCENARIOS = [write_epoch] * 5
