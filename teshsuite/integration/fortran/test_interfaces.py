"""The Fortran interfaces as a user builds with them."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

from scratch import ScratchTest

SUPPORT = Path(os.environ["SMPI_LEAKS_WATCH_DIRECTORY"])
WRAPPER = SUPPORT / "bin" / "mpif90"
PROGRAM = "program main\nuse {}\ninteger :: error\n{}\ncall MPI_Init(error)\n{}\ncall MPI_Finalize(error)\nend\n"
PROJECT = """cmake_minimum_required(VERSION 4.4)
project(halo Fortran)
find_package(MPI 3.1 REQUIRED)
if(NOT (MPI_Fortran_HAVE_F77_HEADER AND MPI_Fortran_HAVE_F90_MODULE AND MPI_Fortran_HAVE_F08_MODULE))
  message(FATAL_ERROR "an interface is missing")
endif()
add_executable(main main.f90)
target_link_libraries(main MPI::MPI_Fortran)
"""


class Interfaces(ScratchTest):
    def write_program(self, module, statements="", declarations=""):
        self.write_file("main.f90", PROGRAM.format(module, declarations, statements))

    def test_handles_pass_between_the_bindings_and_c(self):
        linker = "gold" if shutil.which("ld.gold") else "bfd"  # Debian 13's binutils lacks gold
        for flags in ("-O0", f"-O2 -fuse-ld={linker}", "-O2 -flto"):
            with self.subTest(flags):
                output, report = self.run_launcher("-np", "1", f"--flags={flags}", "mixed.f90", "mixed.f", "mixed.c")
                self.assertIn("42 7 -1 1\n", output)
                self.assertNotIn("/ld", output)
                (finding,) = report["findings"]
                self.assertEqual((finding["call"], finding["stack"][0]["line"]), ("MPI_Comm_dup", 45))
                self.assertNotIn("tail call", output)

    def test_a_missing_error_argument_is_a_compile_error_in_the_users_file(self):
        self.write_program("mpi", "call MPI_Barrier(MPI_COMM_WORLD)")
        output = self.run_command("smpi-leaks", "main.f90", status=1)
        self.assertRegex(output, r"(?s)main\.f90:6:.*Missing actual argument for argument .ierror")
        self.assertNotRegex(output, r"\.0\.f90")

    def test_buffers_of_two_types_compile_without_a_warning(self):
        calls = [f"call MPI_Bcast({name}, 1, MPI_BYTE, 0, MPI_COMM_WORLD, error)" for name in ("error", "grid", "text")]
        for module in ("mpi", "mpi_f08"):
            self.write_program(module, "\n".join(calls), "real :: grid(2, 2)\ncharacter(len=3) :: text")
            self.assertEqual(self.run_command(WRAPPER, "-std=f2008", "-pedantic", "-Wall", "-Wextra", "main.f90"), "")

    def test_the_advice_for_a_heap_block_is_deallocate(self):
        self.write_program("mpi_f08", "allocate (cells(9))\nnullify (cells)", "integer, pointer :: cells(:)")
        output, _ = self.run_launcher("-np", "1", "--cfg=smpi/leaks/heap:yes", "main.f90")
        self.assertIn("fix: release each with deallocate\n", output)

    def test_an_abort_while_other_ranks_construct_a_communicator(self):
        statements = """call MPI_Comm_split(MPI_COMM_WORLD, 0, 0, comm)
call MPI_Abort(MPI_COMM_WORLD, 2)"""
        self.write_program("mpi_f08", statements, "type(MPI_Comm) :: comm")
        _, report = self.run_launcher("-np", "4", "main.f90")
        self.assertEqual(report["cause"], "MPI_Abort")

    def test_concurrent_first_uses_share_one_set_of_modules(self):
        self.write_program("mpi_f08")
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.directory / "a cache")}
        commands = [[WRAPPER, "-c", "main.f90", "-o", f"{index}.o"] for index in range(4)]
        compilers = [subprocess.Popen(command, cwd=self.directory, env=environment) for command in commands]
        self.assertEqual([compiler.wait() for compiler in compilers], [0] * len(commands))
        (modules,) = (self.directory / "a cache" / "smpi-leaks").iterdir()
        modification_time = (modules / "mpi_f08.mod").stat().st_mtime_ns
        self.run_command(*commands[0], env=environment)
        self.assertEqual((modules / "mpi_f08.mod").stat().st_mtime_ns, modification_time)

    def test_each_compiler_has_its_own_modules_also_without_a_home_directory(self):
        self.write_program("mpi")
        self.write_file("other-gfortran", '#!/bin/sh\nexec gfortran "$@"\n')
        (self.directory / "other-gfortran").chmod(0o755)
        environment = {**os.environ, "XDG_CACHE_HOME": "", "HOME": "/dev/null", "TMPDIR": str(self.directory)}
        for compiler in ("gfortran", "./other-gfortran"):
            self.run_command(WRAPPER, "-c", "main.f90", env={**environment, "SMPI_LEAKS_FC": compiler})
        self.assertEqual(len(list(self.directory.glob("smpi-leaks-*/*/mpi.mod"))), 2)

    def test_cmake_finds_all_three_interfaces(self):
        self.write_program("mpi_f08")
        self.write_file("CMakeLists.txt", PROJECT)
        self.run_command("cmake", "-S", ".", "-B", "build", "--toolchain", SUPPORT / "toolchain.cmake")
        self.run_command("cmake", "--build", "build")
        self.assertIn("No leaks or errors on 1 rank", self.run_command("build/main"))


if __name__ == "__main__":
    unittest.main()
