"""The SARIF report."""

import json
import os
import re
import shutil
import unittest
from collections import Counter

from scratch import CASES, ScratchTest

DOUBLE_FREE = CASES / "misuse-double-free-datatype.c"
HELPERS = """#include <mpi.h>
void create_type(MPI_Datatype* type) { MPI_Type_contiguous(2, MPI_INT, type); }
void free_type(MPI_Datatype type) { MPI_Type_free(&type); }
void wait_forever(void) { MPI_Recv(0, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); }
"""
CALLER = """#include <mpi.h>
void create_type(MPI_Datatype* type), free_type(MPI_Datatype type), wait_forever(void);
int main(int argc, char** argv) {
  MPI_Datatype type;
  MPI_Init(&argc, &argv);
  create_type(&type);
  %s
  return MPI_Finalize();
}
"""


def get_uri_and_line(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def list_flow_steps(result):
    return [
        step["location"]
        for flow in result.get("codeFlows", [])
        for thread in flow["threadFlows"]
        for step in thread["locations"]
    ]


class SarifReport(ScratchTest):
    def get_results(self, *arguments):
        """Return the results of a run, each checked against GitHub's rules."""
        self.run_command("smpi-leaks", "--cfg=smpi/leaks/sarif:report.sarif", *arguments, status=23)
        log = self.load_json("report.sarif")
        self.assertEqual(log["version"], "2.1.0")
        (self.sarif_run,) = log["runs"]
        self.notifications = self.sarif_run["invocations"][0]["toolExecutionNotifications"]
        for result in self.sarif_run["results"]:
            self.assert_valid_for_github(result)
        return self.sarif_run["results"]

    def assert_valid_for_github(self, result):
        self.assertEqual(len(result["locations"]), 1)
        self.assertEqual("codeFlows" in result, bool(list_flow_steps(result)))
        for location in result["locations"] + result["relatedLocations"] + list_flow_steps(result):
            uri, line = get_uri_and_line(location)
            self.assertRegex(uri, r"^(file:///)?[\w%./~-]+$")
            self.assertGreaterEqual(line, 1)
        links = re.findall(r"(?<!\\)\]\((\d+)\)", result["message"]["text"])
        self.assertEqual(links, [str(location["id"]) for location in result["relatedLocations"]])
        self.assertEqual(len(set(links)), len(links))

    def get_results_without_helper_lines(self, line_7):
        (self.directory / "helpers.c").write_text(HELPERS)
        (self.directory / "app.c").write_text(CALLER % line_7)
        self.run_command("smpicc", "-O0", "-g0", "-c", "helpers.c")
        self.run_command("smpicc", "-O0", "-g", "app.c", "helpers.o", "-o", "app")
        return self.get_results("-np", "1", "./app")

    def test_a_location_is_relative_to_the_working_directory(self):
        (self.directory / "my src").mkdir()
        shutil.copy(CASES / "leak-comm-in-helper-loop.c", self.directory / "my src" / "app.c")
        (result,) = self.get_results("my src/app.c")
        self.assertEqual(
            result["locations"][0]["physicalLocation"],
            {"artifactLocation": {"uri": "my%20src/app.c", "uriBaseId": "SRCROOT"}, "region": {"startLine": 8}},
        )
        self.assertEqual(self.sarif_run["originalUriBaseIds"]["SRCROOT"]["uri"], self.directory.as_uri() + "/")
        self.assertEqual(self.sarif_run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], "communicator")
        frames = result["stacks"][0]["frames"]
        self.assertEqual([frame["location"]["physicalLocation"]["region"]["startLine"] for frame in frames], [8, 17])

    def test_a_misuse_has_its_three_stacks(self):
        (result,) = self.get_results(DOUBLE_FREE)
        titles = [stack["message"]["text"] for stack in result["stacks"]]
        self.assertEqual(titles, ["MPI_Type_free", "created by MPI_Type_contiguous", "freed by MPI_Type_free"])

    def test_fingerprints_differ_within_a_function_and_ignore_line_numbers(self):
        def get_fingerprints(prefix):
            text = (CASES / "leak-through-every-kind-of-symbol-reference.c").read_text()
            (self.directory / "app.c").write_text(prefix + text)
            return [result["partialFingerprints"]["smpiLeaks/v1"] for result in self.get_results("app.c")]

        before = get_fingerprints("")
        self.assertEqual(len(set(before)), 4)
        self.assertEqual(get_fingerprints("\n\n\n"), before)

    def test_the_code_flow_runs_from_main_to_the_call(self):
        shutil.copy(CASES / "leak-comm-in-helper-loop.c", self.directory / "app.c")
        (result,) = self.get_results("app.c")
        self.assertEqual(
            [get_uri_and_line(location) for location in list_flow_steps(result)], [("app.c", 17), ("app.c", 8)]
        )
        self.assertRegex(
            "; ".join(location["message"]["text"] for location in list_flow_steps(result)), "^in main; MPI_Comm_dup in "
        )
        self.assertIn("Fix: release each with MPI_Comm_free.", result["message"]["text"])

    def test_the_message_links_to_the_related_locations(self):
        (result,) = self.get_results(DOUBLE_FREE)
        self.assertEqual(
            [(location["id"], get_uri_and_line(location)[1]) for location in result["relatedLocations"]],
            [(1, 13), (2, 15)],
        )
        self.assertIn("[created by MPI_Type_contiguous](1).", result["message"]["text"])
        self.assertIn("[freed by MPI_Type_free](2).", result["message"]["text"])

    def test_a_call_without_a_line_is_located_at_its_nearest_caller(self):
        (result,) = self.get_results_without_helper_lines("")
        self.assertEqual(get_uri_and_line(result["locations"][0]), ("app.c", 6))
        self.assertIn(
            "in create_type, has no source line, so the location is the nearest caller", result["message"]["text"]
        )
        (step,) = list_flow_steps(result)
        self.assertEqual((get_uri_and_line(step), step["message"]["text"]), (("app.c", 6), "in main"))
        self.assertEqual(len(result["stacks"][0]["frames"]), 2)

    def test_a_related_call_without_a_line_is_located_at_its_nearest_caller(self):
        (result,) = self.get_results_without_helper_lines("free_type(type); free_type(type);")
        self.assertEqual(
            [get_uri_and_line(location) for location in result["relatedLocations"]], [("app.c", 6), ("app.c", 7)]
        )
        self.assertIn("(1) (the nearest caller with a source line)", result["message"]["text"])

    def test_a_blocked_call_without_a_line_is_located_at_its_nearest_caller(self):
        self.get_results_without_helper_lines("wait_forever();")
        (stuck,) = [notification for notification in self.notifications if notification["level"] == "error"]
        self.assertEqual([get_uri_and_line(location) for location in stuck["locations"]], [("app.c", 7)])
        self.assertIn("nearest caller", stuck["message"]["text"])

    @unittest.skipUnless(shutil.which("clang"), "not installed: clang")
    def test_calls_that_clang_merged_are_located_at_their_caller(self):
        include = os.environ["SMPI_INCLUDE"]
        source = "merged-calls-without-line.c"
        self.run_command("clang", "-O2", "-g", "-fPIC", f"-I{include}", f"-I{include}/..", "-c", source, "-o", "app.o")
        self.run_command("smpicc", "app.o", "-o", "app")
        (result,) = self.get_results("./app")
        self.assertEqual(get_uri_and_line(result["locations"][0]), (source, 19))
        self.assertIn("nearest caller", result["message"]["text"])

    def test_without_debug_information_the_location_is_the_executable(self):
        for flags in (["-g0"], ["-g0", "-s"]):
            with self.subTest(flags):
                self.run_command("smpicc", *flags, DOUBLE_FREE, "-o", "my app")
                (result,) = self.get_results("./my app")
                self.assertEqual(get_uri_and_line(result["locations"][0]), ("my%20app", 1))
                self.assertIn("build with -g", result["message"]["text"])
                self.assertIn("created by MPI_Type_contiguous (no source line)", result["message"]["text"])
                self.assertEqual((list_flow_steps(result), result["relatedLocations"]), ([], []))

    def test_a_possible_tail_call_is_mentioned_in_the_message(self):
        (self.directory / "helpers.c").write_text(HELPERS)
        (self.directory / "app.c").write_text(CALLER % "")
        self.run_command("smpicc", "-O2", "-g0", "-c", "helpers.c")
        self.run_command("smpicc", "-O0", "-g", "app.c", "helpers.o", "-o", "app")
        (result,) = self.get_results("./app")
        self.assertEqual(get_uri_and_line(result["locations"][0]), ("app.c", 6))
        self.assertIn("a function that this line calls", result["message"]["text"])

    def test_an_empty_stack_has_a_location(self):
        (self.directory / "app.c").write_text(
            "#include <mpi.h>\n"
            "MPI_Info info;\n"
            "int main(void) { MPI_Init(0, 0); return MPI_Info_create(&info); }\n"
        )
        self.run_command("smpicc", "-O2", "-g", "app.c", "-o", "app")
        (result,) = self.get_results("./app")
        self.assertEqual(result["stacks"][0]["frames"], [])
        self.assertEqual(get_uri_and_line(result["locations"][0]), ("unknown-location", 1))
        self.assertIn("location is unknown", result["message"]["text"])

    def test_errors_take_precedence_over_leaks_at_the_github_limit(self):
        report = self.load_json("schema-1.0.0.json")
        leak = report["findings"][0]
        report["findings"] = [
            {**leak, "kind": "info", "stack": [{**leak["stack"][0], "line": line}]} for line in range(1, 25002)
        ] + [{**report["findings"][1], "kind": "double-free"}]
        (self.directory / "many.json").write_text(json.dumps(report))
        results = self.get_results("--merge", "many.json")
        self.assertEqual(Counter(result["ruleId"] for result in results), {"info": 24999, "double-free": 1})
        self.assertIn("Only 25000 of 25002 findings", self.notifications[-1]["message"]["text"])


if __name__ == "__main__":
    unittest.main()
