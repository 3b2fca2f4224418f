"""Point-to-point transfers, with unreceived messages, leaked requests and buffer races."""

import handles
import datatypes


def write_self_message(program, site, unused_cell, pending_cell, may_send):
    """A rank sends one int to itself, through `unused_cell` or, if `site` is faulty, `pending_cell`."""
    cell = site.select_code(unused_cell, f"({site.guard} ? {pending_cell} : {unused_cell})")
    envelope = f"1, MPI_INT, get_rank(MPI_COMM_WORLD), {program.allocate_tags(1)}, MPI_COMM_WORLD"
    variants = [("Isend", "Recv", ", MPI_STATUS_IGNORE"), ("Isend", "Irecv", ", &self_requests[1]")]
    if may_send:
        variants += [("Irecv", "Send", ""), ("Irecv", "Isend", ", &self_requests[1]")]
    first, second, last = program.random.choice(variants)
    return (f"{{\n  int other = 0;\n  MPI_Request self_requests[2] = {{MPI_REQUEST_NULL, MPI_REQUEST_NULL}};\n"
            f"  MPI_{first}(&other, {envelope}, &self_requests[0]);\n"
            f"  MPI_{second}({cell}, {envelope}{last});{site.label}\n"
            f"  MPI_Waitall(2, self_requests, MPI_STATUSES_IGNORE);\n}}")


def write_unreceived_message(program, scope, tag):
    """The barrier keeps the destination alive until the message has been sent."""
    site = program.add_site("message", program.choose_subset(scope.select_ranks()), scope.iteration_count)
    send_arguments = f"&rank, 1, MPI_INT, (rank + 1) % size, {tag}"
    message = f"{send_arguments}, comm"
    wait = "\n  MPI_Wait(&unreceived, MPI_STATUS_IGNORE);"
    send = program.random.choice(
        [
            f"MPI_Send({message});{site.label}",
            f"MPI_Bsend({message});{site.label}",
            f"MPI_Isend({message}, &unreceived);{site.label}{wait}",
            f"MPI_Send_init({message}, &unreceived);\n"
            f"  MPI_Start(&unreceived);{site.label}{wait}\n  MPI_Request_free(&unreceived);",
            f"MPI_Sendrecv({send_arguments}, NULL, 0, MPI_INT, MPI_PROC_NULL, 0, comm, MPI_STATUS_IGNORE);{site.label}",
        ]
    )
    return site.select_code("", f"if ({site.guard}) {{\n  MPI_Request unreceived;\n  {send}\n}}\nMPI_Barrier(comm);")


def declare_neighbours(has_open_ends):
    if has_open_ends:
        return "int to = rank + 1 < size ? rank + 1 : MPI_PROC_NULL, from = rank > 0 ? rank - 1 : MPI_PROC_NULL;"
    return "int to = (rank + 1) % size, from = (rank + size - 1) % size;"


def write_exchange(program, scope, uses_any_tag=False):
    """Each rank sends interleaved lanes to the next. `uses_any_tag` needs a communicator without other traffic."""
    random = program.random
    lanes, persistent = random.randint(1, 4), random.random() < 0.3
    # SMPI aborts on starting a request for MPI_PROC_NULL, and packs a derived type only when the request is made.
    has_open_ends = not persistent and random.random() < 0.3
    layout = (datatypes.choose_plain if persistent or random.random() < 0.3 else datatypes.choose_derived)(
        random, lanes
    )
    rounds, tag = random.randint(1, 3), program.allocate_tags(lanes + 1)
    iteration_count = scope.iteration_count * rounds
    senders = scope.select_ranks(lambda rank, size: not has_open_ends or rank + 1 < size)
    receivers = scope.select_ranks(lambda rank, size: not has_open_ends or rank > 0)

    nonblocking_lane = random.randrange(lanes)  # the lane whose send is never blocking
    modified = program.add_site("buffer-modified", program.choose_subset(senders), iteration_count)
    send_overlap = program.add_site("buffer-overlap", program.choose_subset(senders), iteration_count)
    receive_overlap = program.add_site("buffer-overlap", program.choose_subset(receivers), iteration_count)
    inits, receives, sends, requests = [], [], [], 0

    def post_request(lines, call, arguments, label=""):
        nonlocal requests
        request = f"&requests[{requests}]"
        requests += 1
        if persistent:
            inits.append(f"MPI_{call.capitalize()}_init({arguments}, {request});")
            lines.append(f"MPI_{random.choice(['Start(', 'Startall(1, '])}{request});{label}")
        else:
            lines.append(f"MPI_I{call}({arguments}, {request});{label}")

    for lane in range(lanes):
        source = random.choice(["from", "from < 0 ? from : MPI_ANY_SOURCE" if has_open_ends else "MPI_ANY_SOURCE"])
        receive_tag = random.choice([tag + lane, "MPI_ANY_TAG"]) if uses_any_tag else tag + lane
        post_request(receives, "recv", f"{layout.format_message('in', lane)}, {source}, {receive_tag}, comm")
    for lane in range(lanes):
        mode = random.choice(["send", "ssend", "bsend", "rsend"])
        arguments = f"{layout.format_message('out', lane)}, to, {tag + lane}, comm"
        if lane == nonblocking_lane or random.random() < 0.6:
            post_request(sends, mode, arguments, modified.label * (lane == nonblocking_lane))
        else:
            sends.append(f"MPI_{mode.capitalize()}({arguments});")

    def choose_address(array, lane):
        return f"&{array}[{layout.choose_cell(random, lane)}]"

    gap, sent = choose_address("out", lanes), choose_address("out", nonblocking_lane)
    verify = (
        f"CHECK(from == MPI_PROC_NULL || is_sequence(in + offset, {layout.length}, 1000 * from + round + offset, 1));"
    )
    return [
        declare_neighbours(has_open_ends),
        f"static const int displacements[] = {{{', '.join(map(str, layout.displacements))}}};",
        f"int *in = calloc({layout.count_cells()}, sizeof(int)), *out = calloc({layout.count_cells()}, sizeof(int));",
        f"MPI_Request requests[{requests}];",
        layout.creation,
        *inits,
        f"for (int round = 0; round < {rounds}; round++) {{",
        layout.format_block_loop(f"fill_sequence(out + offset, {layout.length}, 1000 * rank + round + offset);"),
        *receives,
        "MPI_Barrier(comm);",  # for the ready mode
        *sends,
        modified.select_code(f"++*{gap};", f"++*({modified.guard} ? {sent} : {gap});"),
        write_self_message(program, send_overlap, gap, sent, may_send=False),
        write_self_message(
            program,
            receive_overlap,
            choose_address("in", lanes),
            choose_address("in", random.randrange(lanes)),
            may_send=True,
        ),
        program.format_completion(requests, "requests", has_open_ends),
        "" if modified.label or send_overlap.label or receive_overlap.label else layout.format_block_loop(verify),
        "}",
        f"for (int i = 0; i < {requests}; i++)\n  MPI_Request_free(&requests[i]);" * persistent,
        layout.creation and "MPI_Type_free(&type);",
        "free(in);\nfree(out);",
        write_unreceived_message(program, scope, tag if uses_any_tag else tag + lanes),
    ]


def write_private_exchange(program, scope):
    return handles.write_new_communicator(
        program,
        scope,
        lambda inner: program.add_function("exchange", write_exchange(program, inner, uses_any_tag=True)),
    )


def write_shift(program, scope):
    has_open_ends, tag = program.random.random() < 0.5, program.allocate_tags(2)
    count = program.random.choice([1, 50, 20000])
    status = program.random.choice(["MPI_STATUS_IGNORE", "&(MPI_Status){0}"])
    call = program.random.choice([
        f"MPI_Sendrecv(out, {count}, MPI_INT, to, {tag}, in, {count}, MPI_INT",
        f"MPI_Sendrecv_replace(in, {count}, MPI_INT, to, {tag}",
    ])
    return [
        declare_neighbours(has_open_ends),
        f"int *in = malloc(2 * {count} * sizeof(int)), *out = in + {count};",
        f"fill_sequence(in, {count}, rank);\nfill_sequence(out, {count}, rank);",
        f"{call}, from, {tag}, comm, {status});",
        f"CHECK(from == MPI_PROC_NULL || is_sequence(in, {count}, from, 1));",
        "free(in);",
        write_unreceived_message(program, scope, tag + 1),
    ]


def write_fan_in(program, scope):
    """Each rank sends one buffer twice to rank 0, which receives from MPI_ANY_SOURCE."""
    tag = program.allocate_tags(1)
    receive = program.random.choice([
        f"MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, {tag}, comm, MPI_STATUS_IGNORE);",
        f"MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, {tag}, comm, &status);\n  CHECK(status.MPI_SOURCE == value);",
        f"MPI_Probe(MPI_ANY_SOURCE, {tag}, comm, &status);\n"
        f"  MPI_Recv(&value, 1, MPI_INT, status.MPI_SOURCE, {tag}, comm, MPI_STATUS_IGNORE);",
    ])
    return [
        "MPI_Request requests[2];\nMPI_Status status;\nint sum = 0;",
        f"for (int i = 0; i < 2; i++)\n  MPI_Isend(&rank, 1, MPI_INT, 0, {tag}, comm, &requests[i]);",
        f"for (int i = 0, value; rank == 0 && i < 2 * size; i++) {{\n  {receive}\n  sum += value;\n}}",
        program.format_completion(2, "requests"),
        "CHECK(rank != 0 || sum == size * (size - 1));",
        "MPI_Barrier(comm);",
    ]


def write_cancellation(program, scope):
    source = program.random.choice(["rank", "MPI_ANY_SOURCE"])
    site = program.add_site("request", program.choose_subset(scope.select_ranks()), scope.iteration_count)
    return [
        "MPI_Request request;\nMPI_Status status;\nint value, cancelled;",
        f"MPI_Irecv(&value, 1, MPI_INT, {source}, {program.allocate_tags(1)}, comm, &request);{site.label}",
        "MPI_Cancel(&request);",
        site.select_code("", f"if ({site.guard})\n  return;"),
        "MPI_Wait(&request, &status);\nMPI_Test_cancelled(&status, &cancelled);\nCHECK(cancelled);",
    ]


def write_mixed_transfer(program, scope):
    """One end of a transfer is non-blocking, and its request may be leaked."""
    site, tag = (
        program.add_site("request", program.choose_subset(scope.select_ranks()), scope.iteration_count),
        program.allocate_tags(1),
    )
    send, receive = f"(cells, 1, MPI_INT, to, {tag}, comm", f"(cells + 1, 1, MPI_INT, from, {tag}, comm"
    first, second = program.random.choice([
        (f"MPI_Isend{send}", f"MPI_Recv{receive}, MPI_STATUS_IGNORE);"),
        (f"MPI_Irecv{receive}", f"MPI_Send{send});"),
    ])
    return [
        declare_neighbours(False),
        "MPI_Request request;\nint* cells = calloc(2, sizeof(int));\ncells[0] = rank;",
        f"{first}, &request);{site.label}",
        second,
        "MPI_Barrier(comm);",
        site.select_code("", f"if ({site.guard})\n  return;"),
        program.format_completion(1, "&request"),
        "CHECK(cells[1] == from);\nfree(cells);",
    ]


SCENARIOS = [
    write_exchange,
    write_exchange,
    write_exchange,
    write_private_exchange,
    write_private_exchange,
    write_shift,
    write_fan_in,
    write_cancellation,
    write_mixed_transfer,
]
