"""The text, HTML and SARIF reports have one entry for each source line, with simplified names and relative paths."""

import json
import unittest

from scratch import ScratchTest

SETUP = "setup(MPI_Comm, std::map<std::string, std::vector<MPI_Datatype>> const*)"


class SourceLines(ScratchTest):
    def test_many_stacks_of_one_line_are_one_entry(self):
        (self.directory / "build").mkdir()
        files = ["--cfg=smpi/leaks/sarif:../run.sarif", "--cfg=smpi/leaks/html:../run.html"]
        output = self.run_command("env", "-C", "build", "smpi-leaks", "--cfg=smpi/leaks/json:../run.json", *files,
                                  "--cfg=smpi/list-leaks:2", "../many-stacks.cpp", status=23)
        self.assertIn("104 unfreed MPI handles from 2 locations", output)
        self.assertIn("\n../many-stacks.cpp:12: leak: 100 communicators (MPI_Comm) from MPI_Comm_dup", output)
        self.assertIn("\n../many-stacks.cpp:27: leak: 4 groups", output)
        self.assertIn("(22 more stacks at this location: see the JSON report)\n  lost: no variable holds it", output)
        self.assertIn("\n  growth: repeats, 25 times", output)
        self.assertEqual(output.count(f"in {SETUP} "), 3)
        self.assertEqual((self.directory / "run.html").read_text().count("<article>"), 2)
        findings = self.load_json("run.json")["findings"]
        self.assertEqual(len(findings), 26)
        line, _ = self.load_json("run.sarif")["runs"][0]["results"]
        self.assertEqual((line["occurrenceCount"], len(line["codeFlows"])), (100, 3))
        self.assertIn(line["partialFingerprints"]["smpiLeaks/v1"], [finding["fingerprint"] for finding in findings])

        frame = findings[0]["stack"][0]
        self.assertRegex(frame["function"], r"^setup\(simgrid::smpi::Comm\*, std::map<std::__cxx11::basic_string<")
        for name in (frame["function"], SETUP):
            (self.directory / "known").write_text(f"communicator:^{name}$\n")
            report = self.run_launcher("--merge", "run.json", "--cfg=smpi/leaks/suppressions:known")[1]
            self.assertEqual(report["suppressed"], 100)

    def test_each_hint_is_one_line_and_is_preserved_in_json(self):
        report = self.load_json("schema-1.0.0.json")
        finding = report["findings"][0]
        calls = {"last_use": "MPI_Start", "overwritten": "MPI_Isend", "others_freed": "MPI_Request_free"}
        for line, (relation, call) in enumerate(calls.items(), 55):
            stack = [{"function": "solve", "file": "solver.c", "line": line, "object": "app"}, *finding["stack"]]
            finding["related"][relation] = {"call": call, "text": "", "stack": stack}
        finding["first"].update(others_freed=4, made=5)
        hints = [
            "last used by MPI_Start at solver.c:55",
            "its variable was overwritten by MPI_Isend at solver.c:56",
            "4 of 5 were freed at solver.c:57",
        ]
        for _ in range(2):
            (self.directory / "in.json").write_text(json.dumps(report))
            output, report = self.run_launcher("--merge", "in.json")
            self.assertIn("\n  ".join(hints) + "\n  growth", output)
            self.assertEqual([finding["text"] for finding in report["findings"][0]["related"].values()], hints)


if __name__ == "__main__":
    unittest.main()
