"""The life cycle of each kind of handle, with its leak, double free and use after free."""

import dataclasses

from program import Scope


@dataclasses.dataclass(frozen=True)
class Kind:
    """In the C texts `handle` is the handle, and `copy` is a stale copy of it."""

    name: str
    c_type: str
    release: str
    stale_use: str = ""  # a call that only reads the object, so that SMPI either continues or crashes immediately
    collective: bool = False


COMMUNICATOR = Kind("communicator", "MPI_Comm", "MPI_Comm_free(&{})", "MPI_Comm_size(copy, &size)", True)
GROUP = Kind("group", "MPI_Group", "MPI_Group_free(&{})", "MPI_Group_size(copy, &size)")
DATATYPE = Kind("datatype", "MPI_Datatype", "MPI_Type_free(&{})", "MPI_Type_size(copy, &size)")
OP = Kind("op", "MPI_Op", "MPI_Op_free(&{})", "MPI_Op_commutative(copy, &size)")
REQUEST = Kind("request", "MPI_Request", "MPI_Request_free(&{})")
WINDOW = Kind("window", "MPI_Win", "MPI_Win_free(&{})", collective=True)
FILE = Kind("file", "MPI_File", "MPI_File_close(&{})", collective=True)
INFO = Kind("info", "MPI_Info", "MPI_Info_free(&{})", "MPI_Info_get_nkeys(copy, &size)")
ERRHANDLER = Kind("errhandler", "MPI_Errhandler", "MPI_Errhandler_free(&{})")
KEYVAL = Kind("keyval", "int", "MPI_Comm_free_keyval(&{})", "MPI_Comm_get_attr(comm, copy, &(void*){0}, &size)")
MEMORY = Kind("memory", "int*", "MPI_Free_mem({})")


@dataclasses.dataclass(frozen=True)
class Setup:
    """The C texts around the life cycle of a communicator, and between its creation and its first use."""

    before: str = ""
    after: str = ""
    completion: str = ""


REVERSED_GROUP = Setup(
    "MPI_Group all, reversed;\nMPI_Comm_group(comm, &all);\n"
    "MPI_Group_range_incl(all, 1, (int[][3]){{size - 1, 0, -1}}, &reversed);",
    "MPI_Group_free(&reversed);\nMPI_Group_free(&all);",
)
HALVES = Setup("MPI_Comm half;\nMPI_Comm_split(comm, rank % 2, 0, &half);", "MPI_Comm_free(&half);")
INTERCOMMUNICATOR = Setup(
    HALVES.before + "\nMPI_Comm inter;\nMPI_Intercomm_create(half, 0, comm, 1 - rank % 2, 0, &inter);",
    HALVES.after + "\nMPI_Comm_free(&inter);",
)
DUPLICATION_REQUEST = Setup("MPI_Request request;", completion="MPI_Wait(&request, MPI_STATUS_IGNORE);")


def write_life_cycle(program, scope, kind, creation, uses, may_misuse=True):
    """The lines from the declaration of `handle` to its release."""
    ranks = scope.select_ranks() if kind.collective else program.choose_subset(scope.select_ranks())
    leak = program.add_site(kind.name, ranks, scope.iteration_count)
    double_free = program.add_site(
        "double-free", program.choose_subset(scope.select_ranks()) * may_misuse, scope.iteration_count
    )
    # SMPI may crash on a use after free, so the program makes only one.
    stale = program.add_site(
        "use-after-free", [program.random.choice(ranks)] * (may_misuse and kind.stale_use != ""), 1
    )
    return [
        f"{kind.c_type} handle;",
        creation + leak.label,
        *uses,
        f"{kind.c_type} copy = handle;" if double_free.label or stale.label else "",
        leak.select_code("", f"if (!{leak.guard}) ") + kind.release.format("handle") + ";",
        double_free.select_code("", f"if ({double_free.guard}) {kind.release.format('copy')};{double_free.label}"),
        stale.select_code("", "static int used; /* END any */"),
        stale.select_code("", f"if ({stale.guard} && !used++) {kind.stale_use};{stale.label}"),
    ]


def write_group(program, scope):
    creation, members = program.random.choice([
        ("MPI_Group_incl(all, 1, &rank, &handle);", "1"),
        ("MPI_Group_range_incl(all, 1, (int[][3]){{0, size - 1, 2}}, &handle);", "(size + 1) / 2"),
        ("MPI_Group_union(all, all, &handle);", "size"),
        ("MPI_Group_intersection(all, all, &handle);", "size"),
    ])
    use = f"int members;\nMPI_Group_size(handle, &members);\nCHECK(members == {members});"
    return ["MPI_Group all;\nMPI_Comm_group(comm, &all);", *write_life_cycle(program, scope, GROUP, creation, [use]),
            "MPI_Group_free(&all);"]


def write_communicator_group(program, scope):
    return write_life_cycle(program, scope, GROUP, "MPI_Comm_group(comm, &handle);", [])


def can_divide(scope):
    return all(len(members) > 1 for members in scope.communicators)


def write_intercommunicator(program, scope):
    """The intercommunicator between the even and the odd ranks, or its remote group."""
    if not can_divide(scope):
        return write_communicator_group(program, scope)
    if program.random.choice([False, True]):
        use = "int members;\nMPI_Group_size(handle, &members);\nCHECK(members == (size + rank % 2) / 2);"
        creation = "MPI_Comm_remote_group(inter, &handle);"
        return [INTERCOMMUNICATOR.before, *write_life_cycle(program, scope, GROUP, creation, [use]),
                INTERCOMMUNICATOR.after]
    use = ("int peer = rank ^ 1;\nif (peer < size)\n"
           "  MPI_Sendrecv(&rank, 1, MPI_INT, rank / 2, 0, &peer, 1, MPI_INT, MPI_ANY_SOURCE, 0, handle, "
           "MPI_STATUS_IGNORE);\nCHECK(peer == (rank ^ 1));")
    creation = "MPI_Intercomm_create(half, 0, comm, 1 - rank % 2, 0, &handle);"
    return [HALVES.before, *write_life_cycle(program, scope, COMMUNICATOR, creation, [use]), HALVES.after]


def write_datatype(program, scope):
    creation = program.random.choice(["contiguous(6", "vector(3, 2, 5", "create_hvector(2, 3, 40"])
    use = "int bytes;\nMPI_Type_commit(&handle);\nMPI_Type_size(handle, &bytes);\nCHECK(bytes == 6 * sizeof(int));"
    return write_life_cycle(program, scope, DATATYPE, f"MPI_Type_{creation}, MPI_INT, &handle);", [use])


def write_op(program, scope):
    use = "int sum;\nMPI_Allreduce(&rank, &sum, 1, MPI_INT, handle, comm);\nCHECK(sum == size * (size - 1) / 2);"
    return write_life_cycle(program, scope, OP, "MPI_Op_create(add_ints, 1, &handle);", [use])


def write_inactive_request(program, scope):
    call = program.random.choice(["Send", "Ssend", "Recv"])
    return write_life_cycle(program, scope, REQUEST, f"MPI_{call}_init(&size, 1, MPI_INT, rank, 0, comm, &handle);", [])


def write_window(program, scope):
    creation = program.random.choice([
        "MPI_Win_create(cell, sizeof(int), sizeof(int), MPI_INFO_NULL, comm, &handle);",
        "MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, comm, &cell, &handle);",
    ])
    use = ["MPI_Win_fence(0, handle);", "MPI_Put(&rank, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, handle);",
           "MPI_Win_fence(0, handle);", "CHECK(*cell == (rank + size - 1) % size);"]
    return ["int own = -1, *cell = &own;", *write_life_cycle(program, scope, WINDOW, creation, use)]


def write_file(program, scope):
    path = f"data{program.allocate_tags(1)}"
    creation = f'MPI_File_open(comm, "{path}", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &handle);'
    use = "CHECK(MPI_File_write_at(handle, rank * sizeof rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE) == MPI_SUCCESS);"
    return write_life_cycle(program, scope, FILE, creation, [use])


def write_info(program, scope):
    creation, keys = program.random.choice([("MPI_Info_create(&handle);", 1), ("MPI_Info_dup(hints, &handle);", 2)])
    use = f'int keys;\nMPI_Info_set(handle, "b", "2");\nMPI_Info_get_nkeys(handle, &keys);\nCHECK(keys == {keys});'
    return ['MPI_Info hints;\nMPI_Info_create(&hints);\nMPI_Info_set(hints, "a", "1");',
            *write_life_cycle(program, scope, INFO, creation, [use]), "MPI_Info_free(&hints);"]


def write_errhandler(program, scope):
    use = "MPI_Comm own;\nMPI_Comm_dup(comm, &own);\nMPI_Comm_set_errhandler(own, handle);\nMPI_Comm_free(&own);"
    return write_life_cycle(program, scope, ERRHANDLER, "MPI_Comm_create_errhandler(ignore_error, &handle);", [use])


def write_keyval(program, scope):
    creation = "MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &handle, NULL);"
    use = ["void* value;\nint found;", "MPI_Comm_set_attr(comm, handle, &rank);",
           "MPI_Comm_get_attr(comm, handle, &value, &found);", "CHECK(found && value == &rank);",
           "MPI_Comm_delete_attr(comm, handle);"]
    return write_life_cycle(program, scope, KEYVAL, creation, use)


def write_memory(program, scope):
    count = program.random.randint(1, 500)
    use = f"fill_sequence(handle, {count}, rank);\nMPI_Bcast(handle, {count}, MPI_INT, 0, comm);\n"
    use += f"CHECK(is_sequence(handle, {count}, 0, 1));"
    return write_life_cycle(
        program, scope, MEMORY, f"MPI_Alloc_mem({count} * sizeof(int), MPI_INFO_NULL, &handle);", [use]
    )


def write_new_communicator(program, scope, write_inner):
    """The lines that run the function which `write_inner(scope)` adds, on a communicator of its own."""
    communicators = scope.communicators
    reversed_communicators = [members[::-1] for members in communicators]
    halves = [members[i::2] for members in communicators for i in (0, 1) if members[i::2]]
    ring = "1, &rank, (int[]){1}, (int[]){(rank + 1) % size}, MPI_UNWEIGHTED"
    constructors = [
        (Setup(), "MPI_Comm_dup(comm, &handle);", communicators),
        (DUPLICATION_REQUEST, "MPI_Comm_idup(comm, &handle, &request);", communicators),
        (Setup(), "MPI_Comm_split(comm, 0, size - rank, &handle);", reversed_communicators),
        (Setup(), "MPI_Comm_split(comm, rank % 2, rank, &handle);", halves),
        (Setup(), "MPI_Cart_create(comm, 1, &size, (int[]){1}, 0, &handle);", communicators),
        (Setup(), "MPI_Graph_create(comm, size, (int[64]){0}, &rank, 0, &handle);", communicators),
        (Setup(), f"MPI_Dist_graph_create(comm, {ring}, MPI_INFO_NULL, 0, &handle);", communicators),
        (REVERSED_GROUP, "MPI_Comm_create(comm, reversed, &handle);", reversed_communicators),
    ]
    if can_divide(scope):
        merged = [members[::2] + members[1::2] for members in communicators]
        constructors.append((INTERCOMMUNICATOR, "MPI_Intercomm_merge(inter, rank % 2, &handle);", merged))
    setup, creation, communicators = program.random.choice(constructors)
    inner = write_inner(Scope(communicators, scope.iteration_count))
    uses = [setup.completion, f"{inner}(handle);"]
    return [setup.before, *write_life_cycle(program, scope, COMMUNICATOR, creation, uses), setup.after]


SCENARIOS = [
    write_group,
    write_communicator_group,
    write_intercommunicator,
    write_datatype,
    write_op,
    write_inactive_request,
    write_window,
    write_file,
    write_info,
    write_errhandler,
    write_keyval,
    write_memory,
]
