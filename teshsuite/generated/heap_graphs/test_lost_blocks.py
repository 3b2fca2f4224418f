"""On random heap graphs, the directly and the indirectly lost blocks equal those of LeakSanitizer."""

import random
import re
import unittest

from scratch import ScratchTest

SEEDS = range(6)
BLOCK_COUNT = 120
SLOT_COUNT = 4
ROOTS = ("statics", "thread_locals", "record.pointers")

PRELUDE = """#include <stdlib.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif
char* statics[16];
_Thread_local char* thread_locals[16];
struct { int count; char* pointers[16]; } record;
static char* blocks[%d];
int main(void)
{
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
#endif
"""

EPILOGUE = """  for (unsigned i = 0; i < sizeof blocks / sizeof *blocks; i++)
    blocks[i] = NULL;
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  return 0;
}
"""


def get_block_size(index):
    """Each size is unique, and so identifies its block in both reports."""
    return 8 * SLOT_COUNT + 24 * index


def generate_program(seed):
    rng = random.Random(seed)
    lines = [f"blocks[{index}] = calloc(1, {get_block_size(index)});" for index in range(BLOCK_COUNT)]

    def select_pointer():
        index = rng.randrange(BLOCK_COUNT)
        return f"blocks[{index}] + {rng.choice([0, 0, rng.randrange(get_block_size(index))])}"

    for _ in range(rng.randrange(BLOCK_COUNT // 2, 3 * BLOCK_COUNT // 2)):
        slot = f"((char**)blocks[{rng.randrange(BLOCK_COUNT)}])[{rng.randrange(SLOT_COUNT)}]"
        lines.append(f"{slot} = {select_pointer()};")
    lines += [f"{rng.choice(ROOTS)}[{rng.randrange(16)}] = {select_pointer()};" for _ in range(12)]
    lines += [f"free(blocks[{index}]);" for index in rng.sample(range(BLOCK_COUNT), BLOCK_COUNT // 10)]
    return PRELUDE % BLOCK_COUNT + "".join(f"  {line}\n" for line in lines) + EPILOGUE


class LostBlocks(ScratchTest):
    def run_leak_sanitizer(self):
        """Return the sorted (size, is_indirect) of the lost blocks."""
        self.run_command("cc", "-fsanitize=leak", "-static-liblsan", "graph.c", "-o", "sanitized")
        options = "LSAN_OPTIONS=use_stacks=0:use_registers=0:symbolize=0"
        output = self.run_command("env", options, "./sanitized", status=None)
        if "LeakSanitizer has encountered a fatal error" in output:
            self.skipTest("LeakSanitizer cannot trace its process here")
        leaks = re.findall(r"(Direct|Indirect) leak of (\d+) byte", output)
        return sorted((int(size), kind == "Indirect") for kind, size in leaks)

    def test_lost_blocks_equal_those_of_leak_sanitizer(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.write_file("graph.c", generate_program(seed))
                expected = self.run_leak_sanitizer()
                self.assertEqual({is_indirect for _, is_indirect in expected}, {False, True})
                self.run_command("smpicc", "-g", "-DWITH_MPI", "graph.c", "-o", "program")
                _, report = self.run_launcher("-np", "2", "--cfg=smpi/leaks/heap:yes", "./program")
                self.assertEqual({(finding["lost"], finding["reachable"]) for finding in report["findings"]}, {(2, 0)})
                lost = [(finding["bytes"] // 2, finding["indirectly_lost"] == 2) for finding in report["findings"]]
                self.assertEqual(sorted(lost), expected)


if __name__ == "__main__":
    unittest.main()
