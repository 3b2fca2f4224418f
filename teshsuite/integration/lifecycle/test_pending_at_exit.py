"""A rank that ends with a pending transfer crashes no other rank."""

import itertools
import unittest

from scratch import ScratchTest

TRANSFERS = ("probed", "unreceived", "running", "receive", "broadcast", "window")


class PendingAtExit(ScratchTest):
    def setUp(self):
        super().setUp()
        self.run_command("smpi-leaks", "--no-watch", "--build=program", "pending_at_exit.c")

    def test_the_transfer_is_a_leak_on_every_schedule(self):
        for transfer, termination in itertools.product(TRANSFERS, ("return", "exit", "finalize")):
            with self.subTest(transfer=transfer, termination=termination):
                output, report = self.run_launcher("-np", "2", "--explore", "4", "./program", transfer, termination)
                expected = ("finalized", []) if termination == "finalize" else ("no-finalize", [0])
                ends = [(run["end"], run.get("unfinalized_ranks", [])) for run in report["runs"]]
                self.assertEqual(ends, [expected] * 4, output)
                kind = "window" if transfer == "window" else "request"
                leaks = [finding["run_indexes"] for finding in report["findings"] if finding["kind"] == kind]
                self.assertEqual(leaks, [[0, 1, 2, 3]], output)

    def test_other_configurations(self):
        for option in ("smpi/privatization:mmap", "contexts/factory:thread", "smpi/async-small-thresh:1000"):
            with self.subTest(option):
                output, report = self.run_launcher("-np", "2", f"--cfg={option}", "./program", "probed", "return")
                self.assertEqual((report["end"], report["unfinalized_ranks"]), ("no-finalize", [0]), output)

    def test_a_later_deadlock_keeps_the_exit_status(self):
        for termination in ("return", "exit"):
            with self.subTest(termination):
                output, report = self.run_launcher("-np", "2", "./program", "deadlock", termination, "3", status=3)
                self.assertEqual((report["end"], report["unfinalized_ranks"]), ("deadlock", [0]), output)
                self.assertEqual(
                    [(position["call"], position["ranks"]) for position in report["stuck"]], [("MPI_Recv", [1])]
                )


if __name__ == "__main__":
    unittest.main()
