"""The launcher gives each rank its own copy of the libraries with static state, however they are linked."""

import os
import shlex
import unittest

from scratch import ScratchTest

DUP_LINE = 18
LEAK_LOCATION = ("state_open", "static-handle.c", DUP_LINE)
DECLARATIONS = "void state_open(void), state_close(void); int state_get_rank(void);\n"
# A library that calls no MPI itself.
FRONT = (
    DECLARATIONS + "void front_open(void) { state_open(); }\n"
    "void front_close(void) { state_close(); }\n"
    "int front_get_rank(void) { return state_get_rank(); }\n"
)
USES_FRONT = "'-DNAME(f)=front_##f' static-handle-user.c"
# A library without MPI that has the same three functions, and counts the calls of counter_open.
COUNTER = (
    "static int opened; void counter_close(void) {}\n"
    "void counter_open(void) { opened++; }\n"
    "int counter_get_rank(void) { return opened; }\n"
)


class LibraryCopies(ScratchTest):
    def run_builds(self, *commands):
        for command in commands:
            arguments = shlex.split(command)
            (self.directory / arguments[arguments.index("-o") + 1]).parent.mkdir(parents=True, exist_ok=True)
            self.run_command(arguments[0], "-g", *arguments[1:])

    def build_plain(self, library_flags=""):
        self.run_builds(
            f"smpicc static-handle.c -o libstate.so {library_flags}",
            "smpicc static-handle-user.c -o app -L. -lstate -Wl,-rpath,.",
        )

    def assert_clean(self, *options, ranks=4, **kwargs):
        output, _ = self.run_launcher("-np", str(ranks), *options, "./app", status=0, **kwargs)
        self.assertEqual(output, f"{ranks} private\nNo leaks or errors on {ranks} ranks\n")

    def assert_private(self, library, *options, ranks=4, location=LEAK_LOCATION, **kwargs):
        """Expect no finding if the program closes `library`, and otherwise one leak for each rank at `location`."""
        self.assert_clean(*options, ranks=ranks, **kwargs)
        _, report = self.run_launcher("-np", str(ranks), *options, "./app", "leave it open", **kwargs)
        (finding,) = report["findings"]
        frame = finding["stack"][0]
        self.assertEqual((frame["function"], os.path.basename(frame["file"]), frame["line"]), location)
        self.assertEqual((finding["count"], os.path.basename(frame["object"])), (ranks, library))

    def test_a_library_with_a_static_handle(self):
        self.build_plain()
        self.assert_private("libstate.so")

    def test_copies_are_deleted(self):
        self.build_plain()
        (self.directory / "copies").mkdir()
        self.assert_clean("--cfg=smpi/tmpdir:copies")
        self.assertEqual(list((self.directory / "copies").iterdir()), [])

    def test_hundreds_of_ranks_with_much_debug_information(self):
        self.build_plain()
        self.write_file("padding", "x" * 2000000)
        self.run_command("objcopy", "--add-section=.padding=padding", "libstate.so")
        self.assert_private("libstate.so", ranks=300)

    def test_an_indirect_dependency_of_a_library_without_mpi_calls(self):
        self.write_file("front.c", FRONT)
        self.run_builds(
            "smpicc static-handle.c -o libstate.so",
            "cc -shared -fPIC front.c -o libfront.so -L. -lstate -Wl,-rpath,.",
            f"smpicc {USES_FRONT} -o app -L. -lfront -Wl,-rpath,.",
        )
        self.assert_private("libstate.so")

    def test_an_underlinked_library(self):
        self.write_file("front.c", FRONT)
        self.run_builds(
            "smpicc static-handle.c -o libstate.so",
            "cc -shared -fPIC front.c -o libfront.so",
            f"smpicc {USES_FRONT} -o app -L. -Wl,--no-as-needed -lfront -lstate -Wl,-rpath,.",
        )
        self.assert_private("libstate.so")

    def test_origin_in_the_program_and_in_its_libraries(self):
        self.write_file("front.c", FRONT)
        self.write_file("counter.c", COUNTER)
        for tags in ("--enable-new-dtags", "--disable-new-dtags"):
            with self.subTest(tags):
                self.run_builds(
                    "cc -shared -fPIC counter.c -o 'a lib/inner/shared/libcounter.so'",
                    "smpicc static-handle.c -o 'a lib/inner/libstate.so' '-La lib/inner/shared' -Wl,--no-as-needed "
                    f"-lcounter -Wl,{tags},-rpath,${{ORIGIN}}/shared",
                    "cc -shared -fPIC front.c -o 'a lib/libfront.so' '-La lib/inner' -lstate "
                    f"-Wl,{tags},-rpath,$ORIGIN/inner",
                    f"smpicc {USES_FRONT} -o bin/real '-La lib' -lfront '-Wl,{tags},-rpath,$ORIGIN/../a lib'",
                )
                self.run_command("ln", "-sf", "bin/real", "app")
                self.assert_private("libstate.so")

    def test_the_library_path_of_the_environment(self):
        self.run_builds("smpicc static-handle.c -o lib/libstate.so", "smpicc static-handle-user.c -o app -Llib -lstate")
        self.assert_private("libstate.so", env={**os.environ, "LD_LIBRARY_PATH": "lib"})

    def test_a_needed_name_with_a_slash(self):
        for path in ("lib/libstate.so", self.directory / "lib/libstate.so"):
            with self.subTest(path):
                self.run_builds(
                    "smpicc static-handle.c -o lib/libstate.so", f"smpicc static-handle-user.c -o app {path}"
                )
                self.assert_private("libstate.so")

    def test_versioned_sonames_and_symbols(self):
        self.write_file("versions", "STATE_1 { global: state_*; local: *; };")
        self.run_command("ln", "-s", "libstate.so.1.2", "libstate.so.1")
        for flag in ("--version-script=versions", "--default-symver"):
            with self.subTest(flag):
                self.run_builds(
                    f"smpicc static-handle.c -o libstate.so.1.2 -Wl,-soname,libstate.so.1,{flag}",
                    "smpicc static-handle-user.c -o app libstate.so.1.2 -Wl,-rpath,.",
                )
                self.assert_private("libstate.so.1")

    def test_a_short_name_that_is_also_the_end_of_a_symbol(self):
        self.run_builds(
            "smpicc static-handle.c -o k -Wl,-soname,k", "smpicc static-handle-user.c -o app -L. -l:k -Wl,-rpath,."
        )
        self.assert_private("k", ranks=100)

    def test_one_file_under_two_names(self):
        self.write_file("front.c", FRONT)
        self.run_command("ln", "-s", "libstate.so", "libalias.so")
        self.run_builds(
            "smpicc static-handle.c -o libstate.so",
            "cc -shared -fPIC front.c -o libfront.so -L. -lalias -Wl,-rpath,.",
            "smpicc static-handle-user.c -Dstate_get_rank=front_get_rank -o app -L. -lstate -lfront -Wl,-rpath,.",
        )
        self.assert_private("libstate.so")

    def test_names_that_differ_only_at_their_start(self):
        self.write_file(
            "both.c",
            DECLARATIONS + "void other_open(void), other_close(void); int other_get_rank(void);\n"
            "void front_open(void) { other_open(); state_open(); }\n"
            "void front_close(void) { state_close(); }\n"
            "int front_get_rank(void) { other_close();\n"
            "  return state_get_rank() == other_get_rank() ? state_get_rank() : -1; }\n",
        )
        self.run_builds(
            "smpicc static-handle.c -o libfoo1.so",
            "smpicc '-DNAME(f)=other_##f' static-handle.c -o libfoo2.so",
            f"smpicc {USES_FRONT} both.c -o app -L. -lfoo1 -lfoo2 -Wl,-rpath,.",
        )
        self.assert_private("libfoo1.so")
        self.assert_private("libfoo1.so", "--cfg=smpi/privatize-libs:./libfoo1.so;./libfoo2.so")

    def test_files_without_notes(self):
        self.run_builds(
            "smpicc static-handle.c -o libstate.so -Wl,--build-id=none",
            "smpicc static-handle-user.c -o app -L. -lstate -Wl,-rpath,. -Wl,--build-id=none",
        )
        self.assert_private("libstate.so")

    def test_an_inline_variable_of_cxx(self):
        self.write_file(
            "inline.cpp", (self.directory / "static-handle.c").read_text().replace("\nstatic ", "\ninline ")
        )
        self.run_builds(
            "smpicxx -std=c++17 inline.cpp -o libstate.so",
            "smpicxx -x c++ static-handle-user.c -o app -L. -lstate -Wl,-rpath,.",
        )
        self.assert_clean()

    def test_no_copies_without_dlopen_privatization(self):
        self.build_plain()
        for mode in ("mmap", "no"):
            with self.subTest(mode):
                output, _ = self.run_launcher(f"--cfg=smpi/privatization:{mode}", "./app", "leave it open", status=None)
                self.assertIn("1 private\n", output)

    def test_a_fortran_library_that_opens_a_unit(self):
        self.run_builds(
            "smpif90 static-handle.f90 -o libstate.so",
            "smpicc static-handle-user.c -o app -L. -lstate -Wl,-rpath,.",
        )
        self.assert_private("libstate.so", location=("state_open", "static-handle.f90", 10))

    def test_a_library_finds_its_own_directory_and_its_plugins(self):
        self.write_file("plugin.c", "int get_answer(void) { return 42; }")
        self.write_file(
            "finder.c",
            "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <string.h>\n" + DECLARATIONS + "static Dl_info self;\n"
            "void front_open(void) { state_open(); dladdr(&self, &self); }\n"
            "void front_close(void) { state_close(); }\n"
            'int front_get_rank(void) { return strcmp(self.dli_fname, "lib/libstate.so") == 0\n'
            '  && dlopen("one.so", RTLD_NOW) && dlopen("$ORIGIN/plugins/two.so", RTLD_NOW)\n'
            "  ? state_get_rank() : -1; }\n",
        )
        self.run_builds(
            "cc -shared -fPIC plugin.c -o lib/plugins/one.so",
            "cc -shared -fPIC plugin.c -o lib/plugins/two.so",
            "cc -c -fPIC finder.c -o finder.o",
            "smpicc static-handle.c finder.o -o lib/libstate.so -Wl,-rpath,$ORIGIN/plugins",
            f"smpicc {USES_FRONT} -o app -Llib -lstate -Wl,-rpath,lib",
        )
        self.assert_clean()

    def test_dlopen_resolves_to_the_linked_copy_of_the_rank(self):
        self.write_file("front.c", FRONT)
        self.write_file(
            "opener.c",
            "#include <dlfcn.h>\nint query_rank(void) { void* opened = dlopen(OPENED, RTLD_NOW | RTLD_GLOBAL);\n"
            "  int rank = ((int (*)(void))dlsym(opened, SYMBOL))(); MPI_Barrier(MPI_COMM_WORLD); dlclose(opened);\n"
            "  return rank; }\nint query_rank_twice(void) { query_rank(); return query_rank(); }\n",
        )
        self.run_builds(
            "smpicc static-handle.c -o libstate.so",
            "cc -shared -fPIC front.c -o plugins/libfront.so -L. -lstate",
            "cc -shared -fPIC -xc /dev/null -o plugins/outer.so -Lplugins -Wl,--no-as-needed,-rpath,$ORIGIN -lfront",
        )
        for opened, symbol in (
            ("libstate.so", "state_get_rank"),
            ("./libstate.so", "state_get_rank"),
            ("libfront.so", "front_get_rank"),
            ("plugins/outer.so", "front_get_rank"),
        ):
            with self.subTest(opened):
                self.run_builds(
                    f"""smpicc static-handle-user.c opener.c -Dstate_get_rank=query_rank_twice '-DOPENED="{opened}"' """
                    f"""'-DSYMBOL="{symbol}"' -include mpi.h -o app -L. -lstate -Wl,-rpath,.:plugins"""
                )
                self.assert_clean()

    def test_libraries_that_cannot_be_copied_are_shared(self):
        self.write_file(
            "tls.c",
            '__thread char storage[600] __attribute__((tls_model("initial-exec")));\n'
            "char* get_storage(void) { return storage; }",
        )
        self.build_plain("tls.c")
        output, _ = self.run_launcher("./app", "leave it open", status=None)
        self.assertIn("the ranks share the static variables of libstate.so, since the copies need more", output)
        self.assertIn("1 private\n", output)


if __name__ == "__main__":
    unittest.main()
