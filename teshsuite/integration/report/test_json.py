"""Validates the JSON report against its published schema."""

import json
import unittest

import jsonschema
from scratch import CASES, SOURCE, ScratchTest

SCHEMA = json.loads((SOURCE / "doc" / "report.schema.json").read_text())


def make_strict_schema(schema):
    """Return `schema` with additional properties forbidden."""
    location, finding = schema["$defs"]["place"], schema["$defs"]["finding"]
    strict_finding = {"properties": {**location["properties"], **finding["properties"]}, "additionalProperties": False}
    return {
        **schema,
        "additionalProperties": False,
        "$defs": {**schema["$defs"], "finding": {**finding, **strict_finding}},
    }


class JsonReport(ScratchTest):
    def get_valid_report(self, *arguments):
        report = self.run_launcher(*arguments, status=None)[1]
        jsonschema.validate(report, make_strict_schema(SCHEMA))
        return report

    def test_each_category_of_findings_is_valid(self):
        names = ["leak-fortran-every-kind.f90", "message-among-wildcards.c", "buffer-overlap-send-and-receive.c"]
        names += ["buffer-modified-before-wait.c", "misuse-double-free-datatype.c", "heap-each-allocator.c"]
        for name in names:
            with self.subTest(name):
                self.assertTrue(self.get_valid_report("-analyze", CASES / name)["findings"])

    def test_a_deadlock_has_blocked_calls_and_no_findings(self):
        report = self.get_valid_report(SOURCE / "teshsuite/integration/lifecycle/terminations.c", "deadlock")
        stuck = [(position["call"], position["ranks"]) for position in report["stuck"]]
        self.assertEqual(stuck, [("MPI_Recv", [1, 2, 3]), ("MPI_Barrier", [0])])
        self.assertEqual((report["findings"], report["held"]), ([], {"communicator": 4, "message": 1}))

    def test_growth_and_peaks(self):
        report = self.get_valid_report(CASES / "leak-memory-per-rank-counts.c")
        self.assertEqual(report["peaks"], {"memory": [1, 2, 3, 4]})
        (finding,) = report["findings"]
        self.assertEqual((finding["repeats"], finding["most_per_rank"], finding["bytes"]), (True, 3, 6 * 256))
        self.assertFalse(self.get_valid_report(CASES / "leak-window.c")["findings"][0]["repeats"])

    def test_the_limit_of_requests(self):
        (limit,) = self.get_valid_report("-np", "1", "request-limit.c")["limits"]
        self.assertEqual((limit["limit"], limit["call"], limit["count"]), (262152, "MPI_Recv_init", 262153))

    def test_without_debug_information_file_and_line_are_null(self):
        self.run_command("smpicc", CASES / "leak-comm-in-helper-loop.c", "-o", "bare")
        frames = self.get_valid_report("./bare")["findings"][0]["stack"]
        self.assertEqual(
            [(frame["function"], frame["file"], frame["line"], frame["object"]) for frame in frames],
            [("synchronize_ranks", None, None, "bare"), ("main", None, None, "bare")],
        )

    def test_a_report_is_written_to_a_stream_or_through_a_symbolic_link(self):
        output = self.run_command("run-launcher", "--cfg=smpi/leaks/json:/dev/stdout", CASES / "clean-proc-null-halo.c")
        self.assertEqual(json.JSONDecoder().raw_decode(output)[0]["end"], "finalized")
        (self.directory / "real.json").touch()
        (self.directory / "link.json").symlink_to("real.json")
        self.run_command("run-launcher", "--cfg=smpi/leaks/json:link.json", CASES / "clean-proc-null-halo.c")
        self.assertEqual(self.load_json("real.json")["end"], "finalized")


if __name__ == "__main__":
    unittest.main()
