"""Schedule 1 synchronises every collective call of MPI 3.1 that is supported."""

import re
import unittest

from scratch import SOURCE, ScratchTest

STRICT = "--cfg=smpi/leaks/schedule:1"

# Each also has a non-blocking form.
COMMUNICATION = """Barrier Bcast Gather Gatherv Scatter Scatterv Allgather Allgatherv Alltoall Alltoallv Alltoallw
Reduce Allreduce Reduce_scatter Reduce_scatter_block Scan Exscan Neighbor_allgather Neighbor_allgatherv
Neighbor_alltoall Neighbor_alltoallv Neighbor_alltoallw""".split()
OBJECT_CALLS = """Comm_dup Comm_dup_with_info Comm_idup Comm_create Comm_create_group Comm_split Comm_split_type
Comm_set_info Comm_free Intercomm_create Intercomm_merge Cart_create Cart_sub Graph_create Dist_graph_create
Dist_graph_create_adjacent Comm_disconnect
Win_create Win_allocate Win_allocate_shared Win_create_dynamic Win_set_info Win_fence Win_free
File_open File_close File_set_size File_preallocate File_set_info File_set_view File_set_atomicity File_sync
File_seek_shared File_iread_all File_iread_at_all File_iwrite_all File_iwrite_at_all""".split()
FILE_ACCESSES = [
    f"File_{direction}_{kind}{phase}"
    for direction in ("read", "write")
    for kind in ("all", "at_all", "ordered")
    for phase in ("", "_begin", "_end")
]
COLLECTIVES = {*COMMUNICATION, *(f"I{name.lower()}" for name in COMMUNICATION), *OBJECT_CALLS, *FILE_ACCESSES}

CALL_TABLE = "".join(path.read_text() for path in (SOURCE / "src/runtime/intercept/calls").glob("*.def"))
CALL_CLASSES = dict(re.findall(r"^CALL\((\w+), \w+, \((\w*)", CALL_TABLE, re.MULTILINE))


def get_blocking_call(name):
    """Return the call in which a rank that makes the collective `name` waits for the others."""
    return "MPI_Wait" if re.match("I(?!nter)|File_i|Comm_idup", name) else "MPI_" + name.replace("_end", "_begin")


class Collectives(ScratchTest):
    def test_the_table_lists_the_collectives_of_the_standard(self):
        listed = {name for name, call_class in CALL_CLASSES.items() if call_class.endswith(("COLLECTIVE", "COMM_FREE"))}
        self.assertEqual(listed, COLLECTIVES)

    def test_each_collective_waits_for_all_members(self):
        self.run_command("smpi-leaks", "--no-watch", "--build=program", "collectives.c")
        for name in sorted(COLLECTIVES):
            with self.subTest(name):
                output, report = self.run_launcher("-np", "2", STRICT, "./program", name)
                self.assertEqual(report["end"], "finalized", output)
                output, report = self.run_launcher("-np", "2", STRICT, "./program", name, "crossed")
                expected_call = get_blocking_call(name)
                stuck = {entry["call"]: entry["ranks"] for entry in report["stuck"]}
                self.assertEqual((report["end"], stuck), ("deadlock", {expected_call: [0], "MPI_Recv": [1]}), output)
                # The wait of one leader for the other is not attributed to a rank.
                cycle = [{"rank": 0, "waits_for": 1}] * (name != "Intercomm_create") + [{"rank": 1, "waits_for": 0}]
                self.assertEqual(report["waits"], cycle)

    def test_frees_cause_no_false_deadlock(self):
        self.run_command("smpi-leaks", "--no-watch", "--build=program", "comm_frees.c")
        leak = [("communicator", [1])]
        scenarios = {"free_in_callbacks": [], "free_late": [], "leak_on_one_rank": leak, "leak_while_polling": leak}
        for scenario, expected in scenarios.items():
            with self.subTest(scenario):
                output, report = self.run_launcher("-np", "3", "--explore", "11", "./program", scenario, status=None)
                self.assertEqual({run["end"] for run in report["runs"]}, {"finalized"}, output)
                self.assertEqual(
                    [(finding["kind"], finding["ranks"]) for finding in report["findings"]], expected, output
                )


if __name__ == "__main__":
    unittest.main()
