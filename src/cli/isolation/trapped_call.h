/* A system call of another process that waits for the response of a seccomp listener. */
#ifndef SMPI_LEAKS_ISOLATION_TRAPPED_CALL_H
#define SMPI_LEAKS_ISOLATION_TRAPPED_CALL_H

#include <linux/seccomp.h>
#include <sys/types.h>

struct trapped_call {
  int listener;
  struct seccomp_notif notification;
};

/* Whether the caller still waits: no signal has interrupted or killed it. */
bool trapped_call_is_pending(const struct trapped_call* call);

/* Lets the kernel execute the call. */
void trapped_call_continue_in_kernel(const struct trapped_call* call);

/* Completes the call without executing it. `result` is its return value, or a negated errno value. */
void trapped_call_return_result(const struct trapped_call* call, long result);

/* Copy up to `size` bytes from and to the caller's memory. They return the number copied, or -1 with errno set. */
ssize_t trapped_call_read_memory(const struct trapped_call* call, __u64 address, void* buffer, size_t size);
ssize_t trapped_call_write_memory(const struct trapped_call* call, __u64 address, void* buffer, size_t size);

mode_t trapped_call_get_umask(const struct trapped_call* call);

/* Duplicates `descriptor` into the caller, with the O_CLOEXEC of `flags`. Returns the new number, or -1 with errno. */
int trapped_call_add_descriptor(const struct trapped_call* call, int descriptor, int flags);

/* Reopens the caller's descriptors of `old_path` on `new_path`, with the same flags and offsets. */
bool trapped_call_reopen_descriptors(const struct trapped_call* call, const char* old_path, const char* new_path);

#endif
