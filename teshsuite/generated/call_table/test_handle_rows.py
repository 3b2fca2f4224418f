"""Each parameter of each row of the call table rejects an invalid handle or a null pointer, and the run continues.

The parameters come from the prototypes of smpi.h. After a crash the program is started again at the next scenario, so
that one failure lists all of them.
"""

import re
import unittest

from call_table import CALLS, HANDLE, PROTOTYPES, ROWS
from scratch import ScratchTest

# By type, the statements that create the handle `h` and that free it.
LIFE_CYCLES = {
    "MPI_Comm": ("MPI_Comm_dup(MPI_COMM_WORLD, &h)", "MPI_Comm_free(&h)"),
    "MPI_Group": ("MPI_Group_incl(world_group, 1, zeros, &h)", "MPI_Group_free(&h)"),
    "MPI_Datatype": ("MPI_Type_contiguous(1, MPI_INT, &h); MPI_Type_commit(&h)", "MPI_Type_free(&h)"),
    "MPI_Op": ("MPI_Op_create(ignore_operands, 1, &h)", "MPI_Op_free(&h)"),
    "MPI_Request": ("MPI_Recv_init(zeros, 0, MPI_INT, 0, 9, MPI_COMM_WORLD, &h)", "MPI_Request_free(&h)"),
    "MPI_Win": (
        "MPI_Win_create(calloc(64, 1), 64, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &h); "
        "MPI_Win_set_errhandler(h, MPI_ERRORS_RETURN); MPI_Win_fence(0, h)",
        "MPI_Win_free(&h)",
    ),
    "MPI_File": (
        'MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &h)',
        "MPI_File_close(&h)",
    ),
    "MPI_Info": ("MPI_Info_create(&h)", "MPI_Info_free(&h)"),
    "MPI_Errhandler": ("MPI_Comm_create_errhandler(ignore_error, &h)", "MPI_Errhandler_free(&h)"),
    "MPI_Message": (
        "MPI_Send(zeros, 0, MPI_INT, 0, 8, MPI_COMM_WORLD); MPI_Mprobe(0, 8, MPI_COMM_WORLD, &h, MPI_STATUS_IGNORE)",
        "MPI_Mrecv(zeros, 0, MPI_INT, &h, MPI_STATUS_IGNORE)",
    ),
}
NEIGHBOR_COMM = ("MPI_Cart_create(MPI_COMM_WORLD, 1, ones, ones, 0, &h)", "MPI_Comm_free(&h)")
# The roles for which a null pointer is valid, or is never dereferenced.
NULLABLE_ROLE = re.compile("C_ONLY|STATUS|LOCATION|ATTRIBUTE|.*STATE.*|.*_CALLBACK|FREE_MEMORY")
PROGRAM = """#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
static int zeros[256], ones[] = {1, 1};
static MPI_Group world_group;
static void ignore_operands(void* input, void* output, int* count, MPI_Datatype* type) {}
static void ignore_error(MPI_Comm* comm, int* code, ...) {}
%s
int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_group(MPI_COMM_WORLD, &world_group);
  long (*scenarios[])(void) = {%s};
  for (size_t i = atoi(argv[1]); i < sizeof scenarios / sizeof *scenarios; i++) {
    fprintf(stderr, "scenario %%zu\\n", i);
    fprintf(stderr, "result %%zu: %%ld\\n", i, scenarios[i]());
  }
  return MPI_Finalize();
}
"""


def is_input_handle(c_type, role):
    is_output = role.startswith(("NEW_", "PREDEFINED_", "PARENT_"))
    return (HANDLE.match(c_type) or role.endswith("KEYVAL")) and not is_output


def get_life_cycle(name, handle_type):
    """A keyval is an int, so the name of its call gives its kind of object."""
    if handle_type == "MPI_Comm" and re.match("I?[Nn]eighbor|Cart", name):
        return NEIGHBOR_COMM
    prefix = name.partition("_")[0] if name.startswith(("Type", "Win")) else "Comm"
    keyval = (f"MPI_{prefix}_create_keyval(NULL, NULL, &h, NULL)", f"MPI_{prefix}_free_keyval(&h)")
    return LIFE_CYCLES.get(handle_type, keyval)


def format_scenario(name, invalid_index, fault):
    """One line: the call with the `fault` at `invalid_index`, and with valid handles elsewhere."""
    statements, arguments = [], []
    for index, (c_type, role) in enumerate(zip(PROTOTYPES[name], ROWS[name])):
        argument = f"argument{index}"
        if index == invalid_index and fault == "null":
            argument = "NULL"
        elif is_input_handle(c_type, role):
            handle_type = c_type.rstrip("*")
            create, free = get_life_cycle(name, handle_type)
            if index == invalid_index and fault == "uninitialized":
                create, free = f"h = ({handle_type})24", ""
            statements += [f"{handle_type} {argument}[2]; {{ {handle_type} h; {create}"]
            statements += [f"{argument}[0] = {argument}[1] = h", f"{free}; }}" if index == invalid_index else "}"]
            argument += "" if c_type.endswith("*") else "[0]"
        elif role.endswith(("COUNTS", "LENGTHS", "SIZES")):
            argument = "ones"
        elif c_type.endswith("*"):
            argument = "calloc(256, 1)"
        else:
            argument = "1" if role.endswith(("COUNT", "LENGTH")) or (role == "INT" and fault == "null") else "0"
        arguments.append(argument)
    statements.append(f"return (long)MPI_{name}({', '.join(arguments)})")
    return f"static long run_{name}_{invalid_index}(void) {{ {'; '.join(statements)}; }}"


def list_parameters(is_selected):
    return [
        (name, index)
        for name, roles in ROWS.items()
        for index, (c_type, role) in enumerate(zip(PROTOTYPES.get(name, []), roles))
        if is_selected(c_type, role) and "FLAG_UNSUPPORTED" not in CALLS[name].attributes
    ]


class HandleRows(ScratchTest):
    maxDiff = None

    def run_scenarios(self, parameters, fault):
        """Return the findings as (function, call, kind), and the result of each scenario."""
        self.assertGreater(len(parameters), 300)
        functions = "\n".join(format_scenario(name, index, fault) for name, index in parameters)
        self.write_file("rows.c", PROGRAM % (functions, ", ".join(f"run_{name}_{i}" for name, i in parameters)))
        self.run_command("smpicc", "-g", "-w", "rows.c", "-o", "rows")
        findings, results, first = set(), {}, 0
        while first < len(parameters):
            output, report = self.run_launcher("-np", "1", "./rows", str(first), status=None)
            findings |= {(each["stack"][0]["function"], each["call"], each["kind"]) for each in report["findings"]}
            results |= {parameters[int(i)]: int(code) for i, code in re.findall(r"(?m)^result (\d+): (\S+)$", output)}
            first = int(re.findall(r"(?m)^scenario (\d+)$", output)[-1]) + 1
        self.assertEqual(set(parameters) - set(results), set())
        return findings, results

    def test_each_handle_parameter_reports_a_freed_handle(self):
        # MPI_Grequest_complete may follow the MPI_Request_free of its request.
        parameters = [(name, i) for name, i in list_parameters(is_input_handle) if name != "Grequest_complete"]
        findings, _ = self.run_scenarios(parameters, "freed")
        kinds = {True: "double-free", False: "use-after-free"}
        expected = {(f"run_{name}_{i}", f"MPI_{name}", kinds[ROWS[name][i][:5] == "FREE_"]) for name, i in parameters}
        self.assertEqual(expected - findings, set())

    def test_each_handle_parameter_rejects_an_uninitialized_handle(self):
        _, results = self.run_scenarios(list_parameters(is_input_handle), "uninitialized")
        self.assertEqual([parameter for parameter, code in results.items() if code == 0], [])

    def test_no_null_pointer_ends_the_run(self):
        pointers = list_parameters(lambda c_type, role: "*" in c_type and not NULLABLE_ROLE.fullmatch(role))
        self.run_scenarios(pointers, "null")


if __name__ == "__main__":
    unittest.main()
