check_PROGRAMS = app
TESTS = app
LOG_COMPILER = mpiexec -n 4
