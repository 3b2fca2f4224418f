"""How --merge reads stored, large and invalid reports."""

import json
import resource
import unittest

from scratch import ScratchTest

MAX_VALUE_COUNT = 4_000_000
MEMORY_LIMIT = 96 << 20


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))


def format_array(length):
    return "[" + "0," * (length - 1) + "0]"


def format_report(findings="", fields=""):
    return f'{{"schema": 1, "ranks": 2, "end": "finalized", "findings": [{findings}]{fields}}}'


def format_finding(counts=(1, 1), ranks=(0, 1), **fields):
    return json.dumps({"kind": "op", "call": "MPI_Op_create", "ranks": ranks, "counts": counts, "stack": [], **fields})


class JsonReader(ScratchTest):
    def merge_text(self, text, status, **options):
        self.write_file("input.json", text)
        return self.run_command("smpi-leaks", "--merge", "input.json", status=status, **options)

    def test_a_merge_of_release_1_1_0_is_unchanged(self):
        stored = self.load_json("schema-1.1.0.json")
        for sort_keys in (False, True):
            self.write_file("input.json", json.dumps(stored, sort_keys=sort_keys))
            report = self.run_launcher("--merge", "input.json")[1]
            for key in ("end", "suppressed", "suppressed_findings", "stuck", "endings", "objects"):
                self.assertEqual(report[key], stored[key], key)
            # That release lists a one-off leak before an error with a lower count.
            self.assertEqual(len(report["runs"]), len(stored["runs"]))
            for merged, expected in zip([report, *report["runs"]], [stored, *stored["runs"]]):
                self.assertCountEqual(merged["findings"], expected["findings"])
            for merged, expected in zip(report["runs"], stored["runs"]):
                self.assertEqual({**merged, "findings": None}, {**expected, "findings": None})

    def test_a_large_array_is_rejected_in_little_memory(self):
        array = format_array(25_000_000)
        limit = f"exceeds the limit of {MAX_VALUE_COUNT} JSON values in one object"
        for text, cause in (
            (array, "expected a JSON object at byte 0"),
            ('{"findings":' + array + "}", "expected a JSON object at byte 13"),
            ('{"x":' + array + "}", f"the value at byte 5 {limit}"),
        ):
            output = self.merge_text(text, 2, preexec_fn=limit_memory)
            self.assertIn(f"Not merged: cannot read the report input.json: {cause}\n", output)

    def test_the_limit_applies_to_all_members_of_an_object(self):
        array = format_array(MAX_VALUE_COUNT // 2 - 10)
        fields = f', "x": {array}, "y": {array}'
        self.assertIn("No leaks or errors", self.merge_text(format_report(fields=fields), 0))
        fields += f', "z": {format_array(20)}'
        self.assertIn("exceeds the limit", self.merge_text(format_report(fields=fields), 2))

    def test_findings_are_not_limited_and_are_read_one_at_a_time(self):
        finding = format_finding(padding=[0] * (MAX_VALUE_COUNT // 100))
        output = self.merge_text(format_report(",".join([finding] * 101)), 23, preexec_fn=limit_memory)
        self.assertIn("202 unfreed MPI handles from 1 location", output)

    def test_out_of_memory_is_named_and_the_other_reports_are_merged(self):
        for text in (
            format_report(fields=f', "x": {format_array(MAX_VALUE_COUNT - 100)}'),
            format_report(fields=', "x": "' + "a" * MEMORY_LIMIT + '"'),
            format_report(",".join([format_finding()] * 200_000)),
        ):
            self.write_file("input.json", text)
            output = self.run_command(
                "smpi-leaks", "--merge", "input.json", "schema-1.0.0.json", status=2, preexec_fn=limit_memory
            )
            self.assertRegex(output, r"^Merged 1 run\nNot merged: .* input.json: out of memory at byte \d+\n")

    def test_delimiters_in_a_long_string_are_not_structure(self):
        remark = 'a"],}:\\' * 10_000
        self.assertIn(remark + "\n", self.merge_text(format_report(fields=f', "notes": [{json.dumps(remark)}]'), 0))

    def test_each_error_has_its_cause(self):
        for text, cause in (
            ("", "unexpected end of file at byte 0"),
            ('{"findings": [', "unexpected end of file at byte 14"),
            ('{"a": 1,}', "at byte 8"),
            ("{1: 2}", "expected a string as the key"),
            ('{"a": 1]', "expected ',' or '}' at byte 7"),
            (format_report() + "{}", "expected the end of the file"),
            (format_report(fields=', "findings": []'), "duplicate key"),
            (format_report(format_finding(ranks=(0, 2))), "field 'ranks' is missing or invalid"),
            (format_report(format_finding(ranks=(1, 0))), "field 'ranks' is missing or invalid"),
            (format_report(format_finding(counts=(1, 2**63 - 1))), "field 'count' is missing or invalid"),
        ):
            with self.subTest(text):
                self.assertIn(cause, self.merge_text(text, 2))


if __name__ == "__main__":
    unittest.main()
