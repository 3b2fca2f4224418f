"""What the documents say about the tree holds."""

import graphlib
import json
import re
import unittest

from scratch import SOURCE

LAYERS = re.findall(r"^\| `src/([\w/]+)` \|", (SOURCE / "doc" / "internals.md").read_text(), re.MULTILINE)
PRODUCTS = ("cli", "instrumentation", "runtime")
SOURCES = {
    str(path.relative_to(SOURCE / "src")): path.read_text()
    for path in sorted((SOURCE / "src").rglob("*"))
    if path.suffix in (".c", ".h", ".cpp", ".hpp", ".def", ".py")
}
KINDS = re.findall(r'^KIND\(\w+, "([\w-]+)"', (SOURCE / "src/report/model/kinds.def").read_text(), re.MULTILINE)


def get_layer(path):
    """The innermost documented directory that holds `path`."""
    return max((layer for layer in LAYERS if path.startswith(f"{layer}/")), key=len)


def list_includes():
    """The pairs of a source file and a file of the project that it includes."""
    return [
        (path, included)
        for path, text in SOURCES.items()
        for included in re.findall(r'#include "([^"]+)"', text)
        if included in SOURCES
    ]


class Tree(unittest.TestCase):
    def test_each_directory_is_documented(self):
        directories = {re.sub(r"/(x86_64|aarch64|include/bits)$", "", path.rpartition("/")[0]) for path in SOURCES}
        self.assertCountEqual(directories, LAYERS)

    def test_a_directory_includes_only_what_lies_below_it(self):
        upward_includes = [
            (path, included)
            for path, included in list_includes()
            if LAYERS.index(get_layer(included)) < LAYERS.index(get_layer(path))
        ]
        self.assertEqual(upward_includes, [])

    def test_no_product_includes_another(self):
        products = {(path.partition("/")[0], included.partition("/")[0]) for path, included in list_includes()}
        self.assertEqual({pair for pair in products if pair[0] != pair[1] and pair[1] in PRODUCTS}, set())

    def test_no_cycle_between_files(self):
        """A source file and its header are one unit."""
        dependencies = {}
        for path, included in list_includes():
            unit, included_unit = path.rpartition(".")[0], included.rpartition(".")[0]
            dependencies.setdefault(unit, set()).update({included_unit} - {unit})
        self.assertGreater(len(list(graphlib.TopologicalSorter(dependencies).static_order())), 100)

    def test_only_the_checks_include_the_parts_of_an_operation(self):
        for path, included in list_includes():
            if not path.startswith("runtime/checks/"):
                self.assertNotRegex(included, r"/(buffer_list|pending_buffers|channels|messages|receives)\.h$", path)

    def test_only_its_own_files_name_a_processor(self):
        for path, text in SOURCES.items():
            if not re.search(r"^(common/processor|runtime/arch)/|/x86_64/", path):
                self.assertNotRegex(text, r"(?i)x86|REG_R[A-Z]{2}|avx", path)

    def test_the_documented_options_are_those_of_the_table(self):
        table = re.findall(
            r'^OPTION\(\w+, "[\w-]+", "(\S+)", \w+, \S+, \S+, "(\w*)"',
            (SOURCE / "src/common/options/options.def").read_text(),
            re.MULTILINE,
        )
        page = (SOURCE / "doc" / "options.md").read_text()
        self.assertGreater(len(table), 10)
        self.assertEqual(re.findall(r"^\| `(smpi/[\w/-]+):[^`]+` \| ?`?(\w*)`? \|", page, re.MULTILINE), table)

    def test_each_kind_is_documented_and_in_the_schema(self):
        page = (SOURCE / "doc" / "findings.md").read_text()
        self.assertEqual(re.findall(r"^\| `([a-z-]+)` \|", page, re.MULTILINE)[: len(KINDS)], KINDS)
        schema = json.loads((SOURCE / "doc" / "report.schema.json").read_text())
        self.assertEqual(schema["$defs"]["kind"]["enum"], KINDS)

    def test_links_lead_somewhere(self):
        for page in [SOURCE / "README.md", *(SOURCE / "doc").glob("*.md")]:
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
                with self.subTest(page=page.name, target=target):
                    self.assertTrue((page.parent / target).exists())


if __name__ == "__main__":
    unittest.main()
