/* The C library's functions that act on one rank or on the simulated clock. smpicc replaces them with macros, which
 * break configure probes and any other use of these names. The compiler wrappers replace them with the linker's --wrap.
 */
#include <errno.h>
#include <simgrid/actor.h>
#include <smpi/smpi_helpers_internal.h>
#include <string.h>
#include <sys/mman.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker chooses the names */

/* A shared library may also be loaded by an ordinary executable. */
[[gnu::always_inline]] static inline bool is_simulated(void)
{
  return strcmp(program_invocation_short_name, "smpimain") == 0;
}

/* SMPI's functions need an actor. A rank's threads and the exit handlers of the process have none. */
[[gnu::always_inline]] static inline bool is_in_rank(void)
{
  sg_actor_t actor = is_simulated() ? sg_actor_self() : nullptr;
  return actor != nullptr && sg_actor_get_pid(actor) != 0;
}

/* The tail calls keep these functions out of the stacks in reports. If a signal arrives inside one, the module omits it
 * by its prefix, so what they call in this file is inlined. */
#define WRAP(type, name, parameters, arguments)                                                                        \
  type __real_##name parameters;                                                                                       \
  type __wrap_##name parameters;                                                                                       \
  type __wrap_##name parameters                                                                                        \
  {                                                                                                                    \
    typeof(__real_##name)* volatile target = is_in_rank() ? smpi_##name : __real_##name;                               \
    [[gnu::musttail]] return target arguments;                                                                         \
  }

/* clang-format off */
WRAP(unsigned, sleep, (unsigned seconds), (seconds))
WRAP(int, usleep, (useconds_t time), (time))
WRAP(int, nanosleep, (const struct timespec* time, struct timespec* remaining), (time, remaining))
WRAP(int, gettimeofday, (struct timeval* time, struct timezone* zone), (time, zone))
WRAP(int, clock_gettime, (clockid_t clock, struct timespec* time), (clock, time))
WRAP(pid_t, getpid, (void), ())
WRAP(int, getopt, (int argc, char* const* argv, const char* options), (argc, argv, options))
WRAP(int, getopt_long, (int argc, char* const* argv, const char* options, const struct option* names, int* index),
     (argc, argv, options, names, index))
WRAP(int, getopt_long_only, (int argc, char* const* argv, const char* options, const struct option* names,
                             int* index), (argc, argv, options, names, index))
/* clang-format on */

/* glibc's name for getopt in a program that selects strict POSIX. */
#define smpi___posix_getopt smpi_getopt
WRAP(int, __posix_getopt, (int argc, char* const* argv, const char* options), (argc, argv, options))

/* Declared with a result, since ISO C has no tail call of a function without one. */
int __real_exit(int status);
int __wrap_exit(int status);
int __wrap_exit(int status)
{
  void (*volatile target)(void) = is_in_rank() ? (void (*)(void))smpi_exit : (void (*)(void))__real_exit;
  [[gnu::musttail]] return ((int (*)(int))target)(status);
}

/* Returns a copy of `argv` that is never freed and is not a heap block of the program, or nullptr if mmap fails. */
static char** copy_arguments(int argc, char** argv)
{
  size_t size = ((size_t)argc + 1) * sizeof *argv;
  for (int i = 0; i < argc; i++)
    size += strlen(argv[i]) + 1;
  char** copy = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (copy == MAP_FAILED)
    return nullptr;
  char* text = (char*)&copy[argc + 1];
  for (int i = 0; i < argc; i++) {
    copy[i] = text;
    text = stpcpy(text, argv[i]) + 1;
  }
  return copy;
}

/* Ranks may share the Fortran runtime, which keeps `argv`, and SMPI frees a rank's arguments when that rank ends. */
[[gnu::weak, gnu::visibility("default")]] void __real__gfortran_set_args(int argc, char** argv);
void __wrap__gfortran_set_args(int argc, char** argv);
void __wrap__gfortran_set_args(int argc, char** argv)
{
  char** copy = copy_arguments(argc, argv);
  if (copy != nullptr)
    __real__gfortran_set_args(argc, copy);
}

/* The ranks share the signal handlers and the floating-point flags with SimGrid. So the Fortran runtime must neither
 * install its handlers, nor list SimGrid's floating-point exceptions at a STOP. */
[[gnu::weak, gnu::visibility("default")]] void __real__gfortran_set_options(int count, const int* options);
void __wrap__gfortran_set_options(int count, const int* options);
void __wrap__gfortran_set_options(int count, const int* options)
{
  enum { BACKTRACE_INDEX = 3, EXCEPTION_SUMMARY_INDEX = 6, MAX_OPTION_COUNT = 32 };
  int changed_options[MAX_OPTION_COUNT];
  if (is_simulated() && count <= MAX_OPTION_COUNT) {
    options = memcpy(changed_options, options, (size_t)count * sizeof *options);
    changed_options[BACKTRACE_INDEX] = changed_options[EXCEPTION_SUMMARY_INDEX] = 0;
  }
  __real__gfortran_set_options(count, options);
}

/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */
