"""Each rank has its own static variables in the program, its libraries and its plugins, in every run configuration."""

import os
import platform
import shlex
import shutil
import subprocess
import unittest

from scratch import ScratchTest

SETTER = "void set_value(int new_value) { value = new_value; }\n"
GETTER = "int get_value(void) { return value; }\n"
STATE = "static int value;\n" + SETTER + "int read_state(void) { return value; }\n"
STATE_READER = "int read_state(void);\nint get_value(void) { return read_state(); }\n"
FORTRAN_ACCESSORS = """
subroutine set_value(new_value) bind(c)
  {0}
  integer, value :: new_value
  stored = new_value
end
integer function get_value() bind(c)
  {0}
  get_value = stored
end
"""
SHARED = "cc -shared -fPIC"
LINK_STATE = "-L. -Wl,--no-as-needed -lstate -Wl,-rpath,."


class PrivateStatics(ScratchTest):
    def run_build(self, command):
        arguments = shlex.split(command)
        (self.directory / arguments[arguments.index("-o") + 1]).parent.mkdir(parents=True, exist_ok=True)
        self.run_command(*arguments)

    def build_library(self, output, source, flags=""):
        self.write_file("source.c", source)
        self.run_build(f"{SHARED} source.c -o {output} {flags}")

    def assert_correct(self, *command, rank_count=3, **options):
        output = self.run_command(*command, "-np", str(rank_count), "./app", **options)
        self.assertIn(f"{rank_count} correct\n", output)
        self.assertIn(f"No leaks or errors on {rank_count} ranks\n", output)
        self.assertNotIn("the ranks share", output.lower())

    def assert_correct_in_all_modes(self, compile_command, **options):
        self.run_build(f"{compile_command} -o app")
        with self.subTest("launcher"):
            self.assert_correct("smpi-leaks", **options)
        with self.subTest("wrapper"):
            self.assert_correct("run-simulation", "-wrapper", "smpi-leaks", **options)
        self.run_build(f"link-module {compile_command} -o app")
        with self.subTest("linked"):
            self.assert_correct("run-simulation", **options)

    def list_copied_libraries(self):
        (self.directory / "copies").mkdir()
        self.assert_correct("smpi-leaks", "--cfg=smpi/tmpdir:copies", "--cfg=smpi/keep-temps:yes")
        return {path.name.split("-", 4)[4] for path in (self.directory / "copies").glob("copy-*")}

    def test_singletons_are_private_to_a_rank_and_shared_within_it(self):
        self.write_file("versions", "LIBRARY_1 { global: *; };")
        for flags, library_flags in (
            ("-O0", ""),
            ("-O1 -fno-gnu-unique", ""),
            ("-O2", "-Wl,-Bsymbolic,--version-script=versions,--hash-style=sysv,-z,norelro"),
        ):
            with self.subTest(flags):
                compiler = f"smpicxx -std=c++17 {flags}"
                source = "singleton-library.cpp -DENTRY_POINT"
                self.run_build(f"{compiler} {source}=increment_in_library -o libstate.so {library_flags}")
                self.run_build(f"{compiler} {source}=increment_in_plugin -o first.so")
                shutil.copy(self.directory / "first.so", self.directory / "second.so")
                self.run_build(f"{compiler} -c singleton-program.cpp -o program.o")
                self.assert_correct_in_all_modes(f"{compiler} program.o {LINK_STATE}")

    def test_a_library_without_mpi_calls(self):
        self.build_library("libstate.so", "static int value;\n" + SETTER + GETTER)
        self.assert_correct_in_all_modes(f"smpicc value-program.c {LINK_STATE}")

    def test_each_kind_of_variable_is_detected(self):
        for declaration, flags in (
            ("static char value;", "-s"),
            ("static char value;", "-Wl,-x"),
            ("int value = -1;", ""),
            ("static __thread int value;", ""),
        ):
            with self.subTest(declaration=declaration, flags=flags):
                self.build_library("libstate.so", declaration + SETTER + GETTER, flags)
                self.run_build(f"smpicc value-program.c -o app {LINK_STATE}")
                self.assert_correct("smpi-leaks")

    def test_fortran_module_variables_and_common_blocks(self):
        for module, declaration in (
            ("module state\n  integer :: stored\nend", "use state"),
            ("", "integer :: stored; common /state/ stored"),
        ):
            with self.subTest(declaration):
                self.write_file("state.f90", module + FORTRAN_ACCESSORS.format(declaration))
                self.run_build("gfortran -shared -fPIC state.f90 -o libstate.so")
                self.assert_correct_in_all_modes(f"smpicc value-program.c {LINK_STATE}")

    def test_stateless_libraries_and_compiler_runtimes_are_not_copied(self):
        self.build_library("libstate.so", "static int value;\n" + SETTER + GETTER)
        self.build_library("libconstant.so", 'const char* const names[] = {"a"}; int negate(int x) { return -x; }')
        self.build_library("libitm.so.1", "int runtime_state;")
        self.run_build(f"smpicc value-program.c -o app {LINK_STATE} -lconstant -l:libitm.so.1")
        self.assertEqual(self.list_copied_libraries(), {"libstate.so"})

    def test_a_stateless_library_that_calls_the_program(self):
        self.write_file("state.c", STATE)
        for default in ("", "__attribute__((weak)) int read_state(void) { return -1; }\n"):
            with self.subTest(default):
                self.build_library("libstate.so", STATE_READER + default)
                self.assert_correct_in_all_modes(f"smpicc value-program.c state.c {LINK_STATE}")

    def test_a_plugin_that_calls_the_program(self):
        self.write_file("state.c", STATE)
        self.build_library("plugin.so", STATE_READER)
        self.assert_correct_in_all_modes("""smpicc value-program.c state.c '-DPLUGIN="./plugin.so"'""")

    def test_a_plugin_that_uses_a_global_plugin(self):
        self.build_library("state.so", STATE)
        self.build_library("plugin.so", STATE_READER)
        self.assert_correct_in_all_modes(
            """smpicc value-program.c '-DSETTER_PLUGIN="./state.so"' '-DPLUGIN="./plugin.so"'"""
        )

    def test_a_plugin_shares_a_common_variable_with_a_library(self):
        self.build_library("libstate.so", "int value;" + SETTER, "-fcommon")
        self.build_library("plugin.so", "int value;" + GETTER, "-fcommon")
        self.assert_correct_in_all_modes(f"""smpicc value-program.c '-DPLUGIN="./plugin.so"' {LINK_STATE}""")

    def test_a_plugin_keeps_a_variable_that_has_the_name_of_one_in_the_program(self):
        self.write_file("state.c", STATE + "int offset = 7;")
        self.build_library("plugin.so", "int offset;" + STATE_READER.replace("return", "return offset +"))
        self.run_build("""smpicc value-program.c state.c '-DPLUGIN="./plugin.so"' -o app""")
        self.assert_correct("smpi-leaks")

    def test_a_finding_in_a_plugin_that_rank_0_does_not_load(self):
        self.run_build("smpicc -g library.c -o plugin.so")
        self.write_file("padding", "x" * 3000000)
        self.run_command("objcopy", "--add-section=.padding=padding", "plugin.so")
        self.write_file(
            "main.c",
            "#include <dlfcn.h>\n#include <mpi.h>\nint main(void) { int rank; MPI_Init(0, 0);\n"
            "  MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
            '  if (rank > 97) ((void (*)(int))dlsym(dlopen("./plugin.so", RTLD_NOW), "library_start"))(0);\n'
            "  return MPI_Finalize(); }\n",
        )
        self.run_build("smpicc -g main.c -o app")
        (finding,) = self.run_launcher("-np", "100", "./app")[1]["findings"]
        self.assertEqual((finding["count"], finding["stack"][0]["line"]), (2, 15))

    def test_the_linked_module_merges_the_first_rank_with_the_others(self):
        self.run_build("smpicc -g library.c -o libstate.so")
        self.write_file(
            "main.c",
            "#include <mpi.h>\nvoid library_start(int);\n"
            "int main(void) { MPI_Init(0, 0); library_start('d'); return MPI_Finalize(); }\n",
        )
        self.run_build(f"link-module smpicc -g main.c -o app {LINK_STATE}")
        self.run_command(
            "run-simulation", "-np", "3", "./app", env={**os.environ, "SMPI_LEAKS_OPTIONS": "json:report.json"}
        )
        findings = self.load_json("report.json")["findings"]
        self.assertEqual(sorted((item["kind"], item["count"]) for item in findings), [("communicator", 3), ("info", 3)])

    def build_plugin(self, directory):
        self.build_library("libstate.so", STATE)
        self.build_library(f"{directory}/libplugin.so", STATE_READER, f"-L. -lstate -Wl,-rpath,{self.directory}")

    def test_a_plugin_on_each_search_path(self):
        self.build_plugin("plugins")
        for name, flags, library_path in (
            ("libplugin.so", "-Wl,--enable-new-dtags,-rpath,$ORIGIN/plugins", ""),
            ("libplugin.so", "-Wl,--disable-new-dtags,-rpath,plugins", ""),
            ("libplugin.so", "", "plugins"),
            ("$ORIGIN/plugins/libplugin.so", "", ""),
        ):
            with self.subTest(name=name, flags=flags):
                self.assert_correct_in_all_modes(
                    f"""smpicc value-program.c '-DPLUGIN="{name}"' {LINK_STATE} {flags}""",
                    env={**os.environ, "LD_LIBRARY_PATH": library_path},
                )

    def test_a_library_inherits_the_rpath_of_the_program_for_its_plugins(self):
        self.build_plugin("plugins")
        self.build_library(
            "libopener.so",
            "#include <dlfcn.h>\nint get_value(void)\n"
            '{ return ((int (*)(void))dlsym(dlopen("libplugin.so", RTLD_NOW), "get_value"))(); }\n',
        )
        self.assert_correct_in_all_modes(
            f"smpicc value-program.c {LINK_STATE} -lopener -Wl,--disable-new-dtags,-rpath,$ORIGIN/plugins"
        )

    @unittest.skipUnless(platform.machine() == "x86_64", "the subdirectory is specific to x86-64")
    def test_a_plugin_in_a_hwcaps_subdirectory(self):
        self.build_plugin("plugins/glibc-hwcaps/x86-64-v2")
        self.build_library("plugins/libplugin.so", "int get_value(void) { return -1; }")
        self.assert_correct_in_all_modes(
            f"""smpicc value-program.c '-DPLUGIN="libplugin.so"' {LINK_STATE} -Wl,-rpath,plugins"""
        )

    def test_a_plugin_that_only_the_loader_cache_finds(self):
        unshare = ("unshare", "--map-root-user", "--mount")
        if subprocess.run((*unshare, "true"), check=False).returncode != 0:
            self.skipTest("no mount namespace")
        self.build_plugin("plugins")
        self.run_build(f"""smpicc value-program.c '-DPLUGIN="libplugin.so"' {LINK_STATE} -o app""")
        # ldconfig also writes an auxiliary cache under /var/cache. Both mounts are private to the namespace.
        script = (
            'mount -t tmpfs tmpfs /var/cache && /sbin/ldconfig -X -C "$PWD/cache" "$PWD/plugins" && '
            'mount --bind cache /etc/ld.so.cache && exec "$@"'
        )
        self.assert_correct(*unshare, "sh", "-c", script, "sh", "smpi-leaks")


if __name__ == "__main__":
    unittest.main()
