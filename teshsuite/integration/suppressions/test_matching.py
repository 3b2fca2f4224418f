"""Rule matching on hidden frames, and the conditions for replacing a baseline."""

import unittest

from scratch import ScratchTest


class Matching(ScratchTest):
    def setUp(self):
        super().setUp()
        self.run_command("smpicxx", "-g", "hidden-frames.cpp", "-o", "app")
        self.rules = self.directory / "rules"

    def get_unsuppressed_findings(self, rule):
        self.rules.write_text(rule)
        options = ["--cfg=smpi/leaks/heap:yes", "--cfg=smpi/leaks/suppressions:rules"]
        _, report = self.run_launcher("-np", "2", *options, "./app", status=None)
        return {finding["kind"]: finding for finding in report["findings"]}

    def test_rules_match_what_leaksanitizer_matches(self):
        unsuppressed_kinds = {
            "leak:nothing": {"info", "heap"},
            f"leak:^{self.directory}/app$": set(),
            "leak:^qsort": {"heap"},
            "leak:/libc.so": {"heap"},
            "leak:^MPI_Info_create$": {"heap"},
            "leak:PMPI_Info_create": {"heap"},
            "leak:operator new": {"info"},
            "heap:new_allocator<*>::allocate(unsigned long, void const*)$ max=1": {"info"},
        }
        for rule, kinds in unsuppressed_kinds.items():
            with self.subTest(rule):
                self.assertEqual(set(self.get_unsuppressed_findings(rule)), kinds)

    def test_the_first_item_is_unsuppressed(self):
        finding = self.get_unsuppressed_findings("info:compare max=1")["info"]
        self.assertEqual((finding["count"], finding["ranks"], finding["first"]["rank"]), (2, [1], 1))

    def write_baseline(self, *arguments):
        options = ["--cfg=smpi/leaks/heap:yes", "--cfg=smpi/leaks/write-suppressions:rules"]
        return self.run_command("smpi-leaks", "-np", "2", *options, "./app", *arguments, status=None)

    def test_a_baseline_names_the_users_function(self):
        self.write_baseline()
        self.assertIn("heap:^main$ max=1\n", self.rules.read_text())

    def test_only_a_finished_run_replaces_a_baseline(self):
        self.write_baseline()
        old_baseline = self.rules.read_text() + "info:^known$ max=1\n"
        self.rules.write_text(old_baseline)
        for failure in ("deadlock", "usage", "no-finalize"):
            with self.subTest(failure):
                self.assertIn("rules was not replaced", self.write_baseline(failure))
                self.assertEqual(self.rules.read_text(), old_baseline)
        self.write_baseline()
        self.assertNotIn("^known$", self.rules.read_text())

    def test_a_log_threshold_hides_no_finding(self):
        output = self.run_command("smpi-leaks", "--log=root.thres:error", "./app", status=23)
        self.assertIn("hidden-frames.cpp:14: leak", output)


if __name__ == "__main__":
    unittest.main()
