"""A C program under construction, and the sites in it where a fault can be injected.

A program is written twice from one seed: once to enumerate its sites, and once with the fault at one of them. So a
random choice must never depend on whether a site is faulty.
"""

import dataclasses
import random
import textwrap

COMPLETIONS = [
    "MPI_Waitall(",
    "complete_with_wait(",
    "complete_with_waitany(",
    "complete_with_test(",
    "complete_with_testall(",
    "complete_with_testany(",
    "complete_with_some(MPI_Waitsome, ",
    "complete_with_some(MPI_Testsome, ",
]


@dataclasses.dataclass(frozen=True)
class Scope:
    """The ranks that run a function, and its number of invocations on each."""

    communicators: list  # for each communicator that `comm` denotes, the world ranks of its members, in order
    iteration_count: int = 1

    def select_ranks(self, predicate=lambda rank, size: True):
        return sorted(
            world_rank
            for members in self.communicators
            for rank, world_rank in enumerate(members)
            if predicate(rank, len(members))
        )

    def multiply_iterations(self, iteration_count):
        return Scope(self.communicators, self.iteration_count * iteration_count)


@dataclasses.dataclass(frozen=True)
class Site:
    """`label` is appended to the line of the finding, and is empty unless this site is the faulty one."""

    label: str
    guard: str  # a C condition that is true on the faulty ranks

    def select_code(self, correct, faulty):
        return faulty if self.label else correct


class Program:
    def __init__(self, seed, faulty_site=None):
        self.random = random.Random(seed)
        self.faulty_site = faulty_site
        self.sites = []  # the kind of each
        self.functions = []
        self.last_tag = 0

    def choose_subset(self, ranks):
        return sorted(self.random.sample(ranks, self.random.randint(1, len(ranks)))) if ranks else []

    def add_site(self, kind, ranks, iteration_count):
        """Add a site whose fault gives `iteration_count` items on each of `ranks`. It is never faulty without ranks."""
        label = ""
        if ranks:
            if len(self.sites) == self.faulty_site:
                label = f" /* EXPECT {kind} {iteration_count * len(ranks)} {','.join(map(str, ranks))} */"
            self.sites.append(kind)
        return Site(label, f"is_rank_in_mask({sum(1 << rank for rank in ranks)})")

    def allocate_tags(self, count):
        """Reserve `count` consecutive tags, and return the first."""
        self.last_tag += count
        return self.last_tag - count + 1

    def format_completion(self, count, requests, with_proc_null=False):
        # SMPI crashes in MPI_Waitany on a request for MPI_PROC_NULL.
        variants = [variant for variant in COMPLETIONS if not (with_proc_null and "waitany" in variant)]
        statuses = self.random.choice(["MPI_STATUSES_IGNORE", "(MPI_Status[16]){{0}}"])
        return f"{self.random.choice(variants)}{count}, {requests}, {statuses});"

    def add_function(self, prefix, lines):
        """Add a function of `comm`, and return its name."""
        name = f"{prefix}_{len(self.functions)}"
        linkage = self.random.choice(["", "static ", "static __attribute__((noinline)) "])
        body = "\n".join(["int rank = get_rank(comm), size = get_size(comm);", *filter(None, lines)])
        self.functions.append(f"{linkage}void {name}(MPI_Comm comm)\n{{\n{textwrap.indent(body, '  ')}\n}}\n")
        return name
