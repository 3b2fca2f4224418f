"""The behaviour that each schedule must expose or preserve."""

import shutil
import unittest
from pathlib import Path

from scenario_test import ScenarioTest, find_line, list_locations

CASES = Path(__file__).resolve().parents[2] / "cases"
STRICT = "--cfg=smpi/leaks/schedule:1"


def format_schedule_option(number):
    return f"--cfg=smpi/leaks/schedule:{number}"


class Schedules(ScenarioTest):
    def assert_clean(self, source, ranks, schedules, *options):
        self.run_command("smpi-leaks", "--no-watch", "--build=program", source)
        for number in range(1, schedules + 1):
            configuration = [[], ["--cfg=smpi/privatization:mmap"], ["--cfg=contexts/factory:thread"]][number % 3]
            with self.subTest(number):
                output = self.run_command(
                    "smpi-leaks", "-np", str(ranks), format_schedule_option(number), *configuration, *options,
                    "./program"
                )
                self.assertEqual(output, f"No leaks or errors on {ranks} ranks\n")

    def test_mpi_guarantees_are_preserved(self):
        self.assert_clean("guarantees.c", 3, 20)

    def test_a_send_is_cancelled_or_delivered(self):
        self.assert_clean("cancelled_sends.c", 3, 8)

    def test_a_fortran_send_is_cancelled_or_delivered(self):
        self.assert_clean("cancelled_send.f90", 2, 4)

    def test_a_message_that_a_wildcard_skips_causes_no_crash(self):
        for end in ("finalized", "deadlock", "abort"):
            for number in range(2, 8):
                with self.subTest(end=end, schedule=number):
                    _, report = self.run_launcher(
                        "-np", "6", format_schedule_option(number), self.program, "leave_sends_unmatched", end
                    )
                    self.assertEqual(report["end"], end)

    def test_a_schedule_is_deterministic_and_differs_from_others(self):
        def get_arrivals(number):
            return self.run_scenario("print_arrivals", "-np", "6", format_schedule_option(number), status=0)[0]

        self.assertEqual(get_arrivals(5), get_arrivals(5))
        self.assertNotEqual(get_arrivals(5), get_arrivals(6))

    def test_a_schedule_is_the_same_on_every_machine(self):
        output, report = self.run_scenario("print_arrivals", "-np", "8", format_schedule_option(3), status=0)
        self.assertEqual([line.split()[0] for line in output.splitlines()[:-1]], list("6715423"))
        self.assertEqual(report["schedule"], 3)

    def test_no_standard_send_is_buffered_on_the_strict_schedule(self):
        output, report = self.run_scenario("send_in_ring", STRICT)
        self.assertEqual(
            (report["end"], list_locations(report["stuck"])), ("deadlock", [(None, find_line("send_in_ring"), 3)])
        )
        self.assertIn("the program relies on buffering", output)
        self.assertIn("Wait-for graph: rank 0 -> 1 -> 2 -> 0\n", output)

    def test_the_send_of_sendrecv_is_not_buffered_on_the_strict_schedule(self):
        self.run_scenario("exchange_in_crossed_order", status=0)
        _, report = self.run_scenario("exchange_in_crossed_order", STRICT)
        self.assertEqual([(position["call"], position["ranks"]) for position in report["stuck"]],
                         [("MPI_Sendrecv", [0]), ("MPI_Recv", [1])])
        self.assertEqual(report["waits"], [{"rank": 0, "waits_for": 1}, {"rank": 1, "waits_for": 0}])

    def test_sendrecv_with_an_invalid_source_still_fails(self):
        output, _ = self.run_scenario("exchange_with_invalid_source", STRICT, status=0)
        self.assertIn("MPI_ERR_RANK", output)

    def test_buffered_sends_overtake_no_others_where_smpi_sends_eagerly(self):
        _, report = self.run_scenario(
            "receive_tags_in_order", format_schedule_option(4), "--cfg=smpi/async-small-thresh:1000", status=None
        )
        self.assertEqual((report["end"], report["findings"]), ("finalized", []))

    def test_collectives_synchronise_on_the_strict_schedule(self):
        self.run_scenario("broadcast_before_send", status=0)
        output, _ = self.run_scenario("broadcast_before_send", STRICT)
        self.assertIn("relies on buffering: MPI may keep a collective", output)
        self.assertIn("Wait-for graph: rank 0 -> 1; rank 2 -> 1\n", output)

    def test_collectives_in_different_orders_are_a_deadlock(self):
        output, _ = self.run_scenario("swap_broadcast_roots", STRICT)
        self.assertIn("call different collectives, or name different roots", output)

    def test_an_unmatched_probe_is_a_deadlock_unrelated_to_buffering(self):
        output, report = self.run_scenario("probe_without_send", STRICT)
        self.assertEqual([(position["call"], position["ranks"]) for position in report["stuck"]], [("MPI_Probe", [0])])
        self.assertNotIn("buffering", output)

    def test_a_rank_that_skips_finalize_blocks_no_other_rank(self):
        _, report = self.run_scenario("exit_late", "--explore", "4")
        self.assertEqual([(run["end"], run["unfinalized_ranks"]) for run in report["runs"]], [("no-finalize", [1])] * 4)

    def assert_found_by_exploration(self, scenario, expected, key="findings"):
        _, report = self.run_scenario(scenario, "--explore", "14")
        self.assertEqual(list_locations(report[key]), [expected])
        self.assertNotIn(0, report[key][0]["run_indexes"])

    def test_a_wildcard_may_match_a_later_message(self):
        self.assert_found_by_exploration("relay_message", ("info", find_line("leak"), 1))

    def test_delays_exceed_the_sleeps_of_the_program(self):
        self.assert_found_by_exploration("order_by_sleeping", (None, find_line("order_by_sleeping"), 1), "stuck")

    def test_waitany_may_return_any_complete_request(self):
        _, report = self.run_scenario("assume_waitany_order", "-np", "1", "--explore", "8")
        self.assertEqual(list_locations(report["findings"]), [("info", find_line("leak"), 1)])

    def test_a_request_may_stay_incomplete_for_many_polls(self):
        self.assert_found_by_exploration("poll_with_limit", ("request", find_line("poll_with_limit"), 3))

    def test_fortran(self):
        _, report = self.run_launcher("--explore", "10", "--no-watch", "polling.f90")
        self.assertEqual(report["end"], "finalized")
        self.assertEqual(
            list_locations(report["findings"]), [("request", find_line("dropped", self.directory / "polling.f90"), 4)]
        )
        self.assertNotIn(0, report["findings"][0]["run_indexes"])

    def test_ibarrier_is_a_barrier_on_every_schedule(self):
        _, report = self.run_scenario("exchange_with_ibarrier", "--explore", "6", status=0)
        self.assertEqual([run["schedule"] for run in report["runs"]], [0, 1, 2, 3, 4, 5])

    def test_the_request_cases_pass_on_every_schedule(self):
        for name in ("request-semantics", "probes-and-cancellation"):
            source = shutil.copy(CASES / f"clean-{name}.c", self.directory)
            self.assert_clean(source, 4, 9, "--log=smpi_request.thres:error")  # SMPI warns of the intended mismatch

    def test_the_wrapper_accepts_a_schedule(self):
        output = self.run_command("smpirun", "-wrapper", "smpi-leaks", "-platform", "platform.xml", "-np", "2", STRICT,
                                  self.program, "send_in_ring")
        self.assertIn("the program relies on buffering", output)


if __name__ == "__main__":
    unittest.main()
