#include "runtime/fortran/trampolines.h"

#include "runtime/loader/image.h"

#include <dlfcn.h>
#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

/* An upper bound on the frames of SimGrid and of the module above the caller. */
static constexpr size_t OUTER_FRAME_BYTES = 64 << 10;

static bool is_fortran_program(uintptr_t program_main)
{
  struct image image;
  if (!image_find_by_address(program_main, &image))
    return false;
  bool has_fortran =
      dlsym((void*)image.map, "_gfortran_set_args") != nullptr || dlsym((void*)image.map, "user_main_") != nullptr;
  dlerror(); /* clears the error of a failed dlsym, which the program must not observe */
  return has_fortran;
}

/* The range ends before the guard page. If the system forbids the change, only a call of a trampoline fails. */
void trampolines_enable_stack(uintptr_t program_main, size_t stack_bytes)
{
  if (!is_fortran_program(program_main))
    return;
  uintptr_t page_mask = (uintptr_t)getpagesize() - 1;
  uintptr_t end = (uintptr_t)__builtin_frame_address(0);
  uintptr_t start = (end - stack_bytes + MIN(OUTER_FRAME_BYTES, stack_bytes / 2) + page_mask) & ~page_mask;
  /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): as the loader does for such a program */
  mprotect((void*)start, end - start, PROT_READ | PROT_WRITE | PROT_EXEC);
}
