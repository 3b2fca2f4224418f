"""The report of each abnormal termination has its cause and source location."""

import signal
import unittest

from scratch import ScratchTest


class TerminationCauses(ScratchTest):
    def setUp(self):
        super().setUp()
        self.run_command("smpicc", "-g", "-fopenmp", "termination_causes.c", "-o", "app")

    def find_line(self, label):
        lines = (self.directory / "termination_causes.c").read_text().splitlines()
        return next(number for number, line in enumerate(lines, 1) if line.endswith(f"/* {label} */"))

    def assert_termination(self, scenario, end, label=None, options=(), status=None):
        self.output, report = self.run_launcher("-np", "2", *options, "./app", scenario, status=status)
        self.assertEqual((report["end"], report["findings"]), (end, []), self.output)
        self.assertIn(
            self.find_line(label or scenario),
            [position["stack"][0]["line"] for position in report["stuck"]],
            self.output,
        )
        self.assertNotIn("No leaks", self.output)
        return report

    def test_an_mpi_error_has_its_class_and_description(self):
        errors = {
            "rank": ("MPI_ERR_RANK", "rank 99 does not exist among the 2 ranks of MPI_COMM_WORLD"),
            "uncommitted": ("MPI_ERR_TYPE", "the datatype was never committed: call MPI_Type_commit"),
        }
        for scenario, (error_class, message) in errors.items():
            with self.subTest(scenario):
                report = self.assert_termination(
                    scenario, "abort", options=["--cfg=smpi/leaks/html:page.html"], status=-signal.SIGABRT
                )
                self.assertEqual((report["cause"], report["error_class"]), ("SIGABRT", error_class))
                self.assertIn(message, report["reason"])
                self.assertIn(f"The run was aborted ({error_class}): {report['reason']}", self.output)
                self.assertIn(message, (self.directory / "page.html").read_text())

    def test_a_log_threshold_does_not_hide_the_reason(self):
        self.assert_termination("rank", "abort", options=["--log=root.thres:critical"])
        self.assertEqual(self.output.count("rank 99 does not exist"), 1)

    def test_a_receive_that_fails_shows_its_send(self):
        failures = {
            "truncation": ("MPI_ERR_TRUNCATE", "has 16 bytes, but the receive has a capacity of 4", "long-send"),
            "mismatch": ("MPI_ERR_TYPE", "sending MPI_INT and receiving MPI_FLOAT", "short-send"),
        }
        for scenario, (error_class, message, send) in failures.items():
            with self.subTest(scenario):
                report = self.assert_termination(scenario, "abort")
                self.assertEqual(report["error_class"], error_class)
                self.assertIn(message, report["reason"])
                self.assertEqual(
                    report["stuck"][0]["related"]["matching_send"]["stack"][0]["line"], self.find_line(send)
                )

    def test_an_abort_in_a_library_has_its_message(self):
        reasons = {"simgrid": "simulation failed", "assert": r'Assertion `!is_scenario\("assert"\)\' failed'}
        for scenario, reason in reasons.items():
            with self.subTest(scenario):
                self.assertRegex(self.assert_termination(scenario, "abort")["reason"], reason)

    def test_a_crash_is_located_in_its_callback(self):
        stack = self.assert_termination("callback", "crash")["stuck"][0]["stack"]
        self.assertEqual([frame["function"] for frame in stack], ["crash_on_delete", "misuse_mpi", "main"])

    def test_an_abort_in_a_destructor(self):
        for heap in ("no", "yes"):
            self.assert_termination(
                "destructor", "abort", options=[f"--cfg=smpi/leaks/heap:{heap}"], status=-signal.SIGABRT
            )

    def test_a_handler_that_ends_the_run_does_not_hide_the_crash(self):
        statuses = {"mpi-abort": 23, "exit": None, "abort": -signal.SIGABRT, "default": -signal.SIGSEGV}
        for scenario, status in statuses.items():
            with self.subTest(scenario):
                self.assertEqual(
                    self.assert_termination(f"handler-{scenario}", "crash", "handler", status=status)["cause"],
                    "SIGSEGV",
                )

    def test_a_handled_signal_is_not_the_cause(self):
        self.assertEqual(self.assert_termination("handler-recovers", "abort")["cause"], "MPI_Abort")

    def test_a_handler_that_cannot_prevent_termination(self):
        self.assert_termination("handler-returns", "abort", status=-signal.SIGABRT)
        _, report = self.run_launcher("-np", "2", "./app", "handler-overflow", status=-signal.SIGSEGV)
        self.assertEqual((report["end"], report["stuck"][0]["stack"][0]["function"]), ("crash", "overflow_stack"))

    def test_threads_that_crash_concurrently(self):
        for _ in range(20):
            self.assertEqual(
                self.assert_termination("threads", "crash", status=-signal.SIGSEGV)["stuck"][0]["ranks"], [1]
            )

    def test_any_fatal_signal(self):
        for number in (signal.SIGALRM, signal.SIGQUIT, signal.SIGUSR1, signal.SIGXCPU, signal.SIGRTMIN + 1):
            with self.subTest(number):
                self.assert_termination(str(int(number)), "interrupted", "signal", status=-number)

    def test_stderr_with_a_buffer(self):
        self.assert_termination("buffered", "crash")
        self.assertIn(
            f"termination_causes.c:{self.find_line('buffered')}: crash", (self.directory / "errors.log").read_text()
        )

    def test_exits_that_skip_the_handlers(self):
        for scenario in ("_Exit", "quick_exit"):
            with self.subTest(scenario):
                _, report = self.run_launcher("-np", "2", "./app", scenario)
                self.assertEqual((report["end"], report["cause"]), ("no-finalize", scenario))
                self.assertEqual(
                    [(finding["kind"], finding["ranks"]) for finding in report["findings"]], [("info", [1])]
                )

    def test_fortran_errors_abort_and_stop_does_not(self):
        self.run_command("smpif90", "-g", "errors.f90", "-o", "errors")
        terminations = {"error-stop": ("ERROR STOP", 11), "bad-read": ("Fortran runtime error", 12)}
        for scenario, (cause, line) in terminations.items():
            _, report = self.run_launcher("./errors", scenario, status=None)
            self.assertEqual((report["end"], report["cause"], report["findings"]), ("abort", cause, []))
            self.assertEqual(report["stuck"][0]["stack"][0]["line"], line)
        _, report = self.run_launcher("./errors", "stop", status=None)
        self.assertEqual((report["end"], len(report["findings"])), ("no-finalize", 1))


if __name__ == "__main__":
    unittest.main()
