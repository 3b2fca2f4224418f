"""Writes labelled programs, in C and Fortran, that run each usage of buffer_usages.py correctly and with one fault."""

import re
from dataclasses import dataclass

from buffer_usages import ADDRESS_ARRAYS, ARRAYS, COUNT, COUNTS, RANK_COUNT, RANKS, Usage

# A buffer is the end of a heap block of this many ints. An overrun by one int stays in malloc's padding.
BLOCK_LENGTH = 256


@dataclass(frozen=True)
class Scenario:
    """On `rank`, the buffer `argument` is one element short, or gets a store at `store_index` while it is pending."""

    usage: Usage
    argument: str = ""
    rank: int = -1
    store_index: int | None = None
    expected_kind: str = ""

    def get_length(self, argument, rank):
        is_short = self.expected_kind == "buffer-overrun" and (argument, rank) == (self.argument, self.rank)
        return self.usage.buffers[argument](rank).min_length - is_short


def list_scenarios(usage, is_watched):
    """Only the watch detects a store to an element that MPI writes."""
    yield Scenario(usage)
    for argument, rank in ((argument, rank) for argument in usage.buffers for rank in RANKS):
        elements = usage.buffers[argument](rank)
        if elements.min_length > 0 and not is_watched:
            yield Scenario(usage, argument, rank, expected_kind="buffer-overrun")
        if not usage.completion:
            continue
        untouched = set(range(elements.min_length)) - elements.read - elements.written
        in_use = ("buffer-access", elements.written) if is_watched else ("buffer-modified", elements.read)
        for kind, indices in (in_use, ("", untouched)):
            for index in sorted({min(indices), max(indices)} if indices else ()):
                yield Scenario(usage, argument, rank, index, kind)


class C:
    suffix = ".c"
    comment = "/* {} */"
    element = "{}[{}]"
    buffer = "&{0}[{0}_start]"
    procedure = "static void {}(void)\n{{\n{}\n}}"
    program = """#include <mpi.h>
#include <stdlib.h>
static int rank, next, previous, own_count, number, spare[64], attached[256], exposed[64];
static int *input, *output, *comparand, input_start, output_start, comparand_start;
static int ring_size[] = {{{rank_count}}}, is_periodic[] = {{1}};
static MPI_Aint zero_address, block_bytes, position, addresses[{rank_count}], wide_addresses[{rank_count}];
static MPI_Offset zero_offset;
static void* address;
static MPI_Datatype types[{rank_count}];
static MPI_Request request, partner;
static MPI_Status status[1];
static MPI_Win window, new_window;
static MPI_File file;
static MPI_Comm ring;
static MPI_Message message;
{arrays}
{procedures}
int main(int argc, char** argv)
{{
  MPI_Init(&argc, &argv);
  input = calloc({length}, sizeof(int));
  output = calloc({length}, sizeof(int));
  comparand = calloc({length}, sizeof(int));
{main}
  free(input);
  free(output);
  free(comparand);
  return MPI_Finalize();
}}
"""
    array = "static int {}[{}];"
    call = "  {}();"

    @staticmethod
    def format_statement(statement):
        return statement + ";"


class Fortran:
    suffix = ".f90"
    comment = "! {}"
    element = "{}({})"
    buffer = "{0}({0}_start)"
    procedure = "subroutine {}()\n{}\nend subroutine"
    program = """module scenarios
use mpi
implicit none
integer :: rank, next, previous, own_count, number, spare(64), attached(256), exposed(64), error
integer, allocatable :: input(:), output(:), comparand(:)
integer :: input_start, output_start, comparand_start
integer :: ring_size(1) = {rank_count}
logical :: is_periodic(1) = .true.
integer(8) :: zero_address = 0, block_bytes, zero_offset = 0, position
integer(8) :: addresses(0:{rank_count} - 1), wide_addresses(0:{rank_count} - 1)
integer(8) :: address
integer :: types(0:{rank_count} - 1), request, partner, status(MPI_STATUS_SIZE), window, new_window, file, ring, message
{arrays}
contains
{procedures}
end module
program main
  use scenarios
  call MPI_Init(error)
  allocate (input(0:{length} - 1), output(0:{length} - 1), comparand(0:{length} - 1), source=0)
{main}
  deallocate (input, output, comparand)
  call MPI_Finalize(error)
end program
"""
    array = "integer :: {}(0:{} - 1)"
    call = "  call {}()"

    @staticmethod
    def format_statement(statement):
        statement = re.sub(r"\bMPI_INT\b", "MPI_INTEGER", statement.replace("&", "").replace("(_Bool)0", ".false."))
        return f"call {statement[:-1]}, error)" if statement.startswith("MPI_") else statement


class Fortran2008(Fortran):
    program = re.sub(
        r"integer\(8\) :: address\n.*\n",
        """type(c_ptr) :: address
type(MPI_Datatype) :: types(0:{rank_count} - 1)
type(MPI_Request) :: request, partner
type(MPI_Status) :: status
type(MPI_Win) :: window, new_window
type(MPI_File) :: file
type(MPI_Comm) :: ring
type(MPI_Message) :: message
""",
        Fortran.program.replace("use mpi", "use iso_c_binding\nuse mpi_f08"),
    )


def format_on_rank(language, rank, statement):
    return f"if (rank == {rank}) {language.format_statement(statement)}"


def format_scenario(language, scenario):
    usage = scenario.usage
    label = " " + language.comment.format(f"EXPECT {scenario.expected_kind} 1 {scenario.rank}")

    def format_call(statement, in_place=""):
        def format_buffer(match):
            return "MPI_IN_PLACE" if match[0] == in_place else language.buffer.format(match[0])

        return language.format_statement(re.sub(r"\b(input|output|comparand)\b", format_buffer, statement))

    lines = [
        format_on_rank(language, rank, f"{argument}_start = {BLOCK_LENGTH - scenario.get_length(argument, rank)}")
        for argument in usage.buffers
        for rank in RANKS
    ]
    lines += map(format_call, usage.setup)
    call = f"MPI_{usage.name}({usage.arguments})"
    # A persistent request is pending from its start.
    is_modified = scenario.expected_kind == "buffer-modified"
    is_at_call = scenario.expected_kind == "buffer-overrun" or (is_modified and not usage.start)
    for rank in RANKS:
        line = format_call(call, usage.in_place if rank in usage.in_place_ranks else "")
        lines.append(f"if (rank == {rank}) {line}" + label * (is_at_call and rank == scenario.rank))
    lines += [format_call(statement) + label * is_modified for statement in usage.start]
    if scenario.store_index is not None:
        element = language.element.format(scenario.argument, f"{scenario.argument}_start + {scenario.store_index}")
        value = "7" if scenario.expected_kind == "buffer-access" else f"{element} + 1"
        store = format_on_rank(language, scenario.rank, f"{element} = {value}")
        lines.append(store + label * (scenario.expected_kind == "buffer-access"))
    lines += map(format_call, [*usage.completion, *usage.cleanup])
    return "\n".join("  " + line for line in lines)


def format_program(language, scenarios, labels):
    setup = ["MPI_Comm_rank(MPI_COMM_WORLD, &rank)", "block_bytes = 256"]
    setup += [f"{language.element.format('types', rank)} = MPI_INT" for rank in RANKS]
    setup += [
        "MPI_Win_create(exposed, block_bytes, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &window)",
        'MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, &file)',
        "MPI_Cart_create(MPI_COMM_WORLD, 1, ring_size, is_periodic, (_Bool)0, &ring)",
        f"block_bytes = {4 * COUNT}",
    ]
    main = ["  " + language.format_statement(statement) for statement in setup]
    for rank in RANKS:
        values = {"next": (rank + 1) % RANK_COUNT, "previous": (rank - 1) % RANK_COUNT, "own_count": COUNTS[rank]}
        for name, get_array in (ARRAYS | ADDRESS_ARRAYS).items():
            values |= {language.element.format(name, index): value for index, value in enumerate(get_array(rank))}
        main += ["  " + format_on_rank(language, rank, f"{name} = {value}") for name, value in values.items()]
    names = [f"run_{scenario.usage.name.lower()}_{number}" for number, scenario in enumerate(scenarios)]
    main += [language.call.format(name) for name in names]
    cleanup = ("MPI_File_close(&file)", "MPI_Win_free(&window)", "MPI_Comm_free(&ring)")
    main += ["  " + language.format_statement(statement) for statement in cleanup]
    header = "".join(language.comment.format(label) + "\n" for label in [f"RANKS {RANK_COUNT}", *labels])
    return header + language.program.format(
        rank_count=RANK_COUNT,
        length=BLOCK_LENGTH,
        arrays="\n".join(language.array.format(name, RANK_COUNT) for name in ARRAYS),
        procedures="\n".join(
            language.procedure.format(name, format_scenario(language, scenario))
            for name, scenario in zip(names, scenarios)
        ),
        main="\n".join(main),
    )
