#include "cli/isolation/file_syscalls.h"

#include "common/processor/processor.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/fs.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utime.h>

/* The last call that the table takes into account. Its number is the same on all architectures. */
static constexpr int SYSCALL_FCHMODAT2 = 452;

#define PATH {{0, 1}}
#define PATH_AT {{1, 2}}
#define DESCRIPTOR {{1, 0}}
#define FOLLOW .follows_link = true

static const struct file_syscall syscalls[] = {
    {SYS_openat, FILE_OPEN, PATH_AT, FOLLOW, .flags = 3, .mode = 4},
    {SYS_newfstatat, FILE_INSPECT, PATH_AT, FOLLOW, .flags = 4, .buffer = {3, .size = sizeof(struct stat)}},
    {SYS_statx, FILE_INSPECT, PATH_AT, FOLLOW, .flags = 3, .buffer = {5, .size = sizeof(struct statx)}},
    {SYS_statfs, FILE_INSPECT, PATH, FOLLOW, .buffer = {2, .size = sizeof(struct statfs)}},
    {SYS_faccessat, FILE_INSPECT, PATH_AT, FOLLOW},
    {SYS_faccessat2, FILE_INSPECT, PATH_AT, FOLLOW, .flags = 4},
    {SYS_readlinkat, FILE_INSPECT, PATH_AT, .buffer = {3, 4}},
    {SYS_getxattr, FILE_INSPECT, PATH, FOLLOW, .string = 2, .buffer = {3, 4}},
    {SYS_lgetxattr, FILE_INSPECT, PATH, .string = 2, .buffer = {3, 4}},
    {SYS_listxattr, FILE_INSPECT, PATH, FOLLOW, .buffer = {2, 3}},
    {SYS_llistxattr, FILE_INSPECT, PATH, .buffer = {2, 3}},
    {SYS_chdir, FILE_ATTACH, PATH, FOLLOW},
    {SYS_inotify_add_watch, FILE_ATTACH, {{0, 2}}, FOLLOW},
    {SYS_connect, FILE_ATTACH, {{0, 2}}, FOLLOW, .address_size = 3},
    {SYS_execve, FILE_EXECUTE, PATH, FOLLOW},
    {SYS_execveat, FILE_EXECUTE, PATH_AT, FOLLOW, .flags = 5},
    {SYS_truncate, FILE_MODIFY, PATH, FOLLOW},
    {SYS_fchmodat, FILE_MODIFY, PATH_AT, FOLLOW},
    {SYSCALL_FCHMODAT2, FILE_MODIFY, PATH_AT, FOLLOW, .flags = 4},
    {SYS_fchownat, FILE_MODIFY, PATH_AT, FOLLOW, .flags = 5},
    {SYS_utimensat, FILE_MODIFY, PATH_AT, FOLLOW, .flags = 4, .buffer = {3, .size = 2 * sizeof(struct timespec)}},
    {SYS_setxattr, FILE_MODIFY, PATH, FOLLOW, .string = 2, .buffer = {3, 4}},
    {SYS_lsetxattr, FILE_MODIFY, PATH, .string = 2, .buffer = {3, 4}},
    {SYS_removexattr, FILE_MODIFY, PATH, FOLLOW, .string = 2},
    {SYS_lremovexattr, FILE_MODIFY, PATH, .string = 2},
    {SYS_fchmod, FILE_MODIFY, DESCRIPTOR},
    {SYS_fchown, FILE_MODIFY, DESCRIPTOR},
    {SYS_fsetxattr, FILE_MODIFY, DESCRIPTOR},
    {SYS_fremovexattr, FILE_MODIFY, DESCRIPTOR},
    {SYS_flock, FILE_MODIFY, DESCRIPTOR},
    {SYS_mkdirat, FILE_CREATE, PATH_AT, .mode = 3},
    {SYS_mknodat, FILE_CREATE, PATH_AT, .mode = 3},
    {SYS_symlinkat, FILE_CREATE, {{2, 3}}, .string = 1},
    {SYS_bind, FILE_BIND, {{0, 2}}, .address_size = 3},
    {SYS_unlinkat, FILE_REMOVE, PATH_AT},
    {SYS_renameat, FILE_RENAME, {{1, 2}, {3, 4}}},
    {SYS_renameat2, FILE_RENAME, {{1, 2}, {3, 4}}, .flags = 5},
    {SYS_linkat, FILE_LINK, {{1, 2}, {3, 4}}, .flags = 5},
    {SYS_openat2, FILE_OPTIONAL},
    {SYS_io_uring_setup, FILE_OPTIONAL},
    {SYS_open_by_handle_at, FILE_UNSUPPORTED},
    {SYS_chroot, FILE_UNSUPPORTED},
    {SYS_pivot_root, FILE_UNSUPPORTED},
    {SYS_mount, FILE_UNSUPPORTED},
    {SYS_move_mount, FILE_UNSUPPORTED},
    {SYS_umount2, FILE_UNSUPPORTED},
    {SYS_setns, FILE_UNSUPPORTED},
#ifdef SYS_open
    {SYS_open, FILE_OPEN, PATH, FOLLOW, .flags = 2, .mode = 3},
    {SYS_creat, FILE_OPEN, PATH, FOLLOW, .mode = 2},
    {SYS_stat, FILE_INSPECT, PATH, FOLLOW, .buffer = {2, .size = sizeof(struct stat)}},
    {SYS_lstat, FILE_INSPECT, PATH, .buffer = {2, .size = sizeof(struct stat)}},
    {SYS_access, FILE_INSPECT, PATH, FOLLOW},
    {SYS_readlink, FILE_INSPECT, PATH, .buffer = {2, 3}},
    {SYS_chmod, FILE_MODIFY, PATH, FOLLOW},
    {SYS_chown, FILE_MODIFY, PATH, FOLLOW},
    {SYS_lchown, FILE_MODIFY, PATH},
    {SYS_utime, FILE_MODIFY, PATH, FOLLOW, .buffer = {2, .size = sizeof(struct utimbuf)}},
    {SYS_utimes, FILE_MODIFY, PATH, FOLLOW, .buffer = {2, .size = 2 * sizeof(struct timeval)}},
    {SYS_futimesat, FILE_MODIFY, PATH_AT, FOLLOW, .buffer = {3, .size = 2 * sizeof(struct timeval)}},
    {SYS_mkdir, FILE_CREATE, PATH, .mode = 2},
    {SYS_mknod, FILE_CREATE, PATH, .mode = 2},
    {SYS_symlink, FILE_CREATE, {{0, 2}}, .string = 1},
    {SYS_unlink, FILE_REMOVE, PATH},
    {SYS_rmdir, FILE_REMOVE, PATH},
    {SYS_rename, FILE_RENAME, {{0, 1}, {0, 2}}},
    {SYS_link, FILE_LINK, {{0, 1}, {0, 2}}},
#endif
};

const struct file_syscall* file_syscalls_find_row(const struct seccomp_data* call)
{
  static const struct file_syscall unsupported_call = {.operation = FILE_UNSUPPORTED};
  static const struct file_syscall newer_call = {.operation = FILE_OPTIONAL};
  if (call->arch != NATIVE_ARCHITECTURE || call->nr == SYS_ioctl)
    return &unsupported_call;
  for (size_t i = 0; i < G_N_ELEMENTS(syscalls); i++) {
    if (syscalls[i].number == call->nr)
      return &syscalls[i];
  }
  return &newer_call;
}

#define LOAD(offset) ((struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset))
#define JUMP(test, value, if_true, if_false) ((struct sock_filter)BPF_JUMP(BPF_JMP | (test), value, if_true, if_false))
#define RETURN(action) ((struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_##action))

int file_syscalls_install_filter(bool traps_reads)
{
  struct sock_filter code[13 + (5 * G_N_ELEMENTS(syscalls))] = {
      LOAD(offsetof(struct seccomp_data, arch)), JUMP(BPF_JEQ, NATIVE_ARCHITECTURE, 1, 0), RETURN(USER_NOTIF),
      LOAD(offsetof(struct seccomp_data, nr)),   JUMP(BPF_JGT, SYSCALL_FCHMODAT2, 0, 1),   RETURN(USER_NOTIF)};
  unsigned short length = 6;
  for (const struct file_syscall* row = syscalls; row < syscalls + G_N_ELEMENTS(syscalls); row++) {
    if (!traps_reads && row->operation < FILE_OPEN)
      continue;
    bool exempts_fstat = row->operation == FILE_INSPECT && row->flags != 0;
    bool exempts_reading = row->operation == FILE_OPEN && row->flags != 0 && !traps_reads;
    code[length++] = JUMP(BPF_JEQ, (unsigned)row->number, 0, exempts_fstat || exempts_reading ? 4 : 1);
    if (exempts_fstat || exempts_reading) {
      code[length++] = LOAD(offsetof(struct seccomp_data, args) + ((row->flags - 1U) * sizeof(__u64)));
      code[length++] = exempts_fstat ? JUMP(BPF_JSET, AT_EMPTY_PATH, 0, 1) /* as glibc implements fstat */
                                     : JUMP(BPF_JSET, O_ACCMODE | O_CREAT | O_TRUNC, 1, 0);
      code[length++] = RETURN(ALLOW);
    }
    code[length++] = RETURN(USER_NOTIF);
  }
  /* The requests with which chattr changes a file through a read-only descriptor. */
  code[length++] = JUMP(BPF_JEQ, SYS_ioctl, 0, 4);
  code[length++] = LOAD(offsetof(struct seccomp_data, args[1]));
  code[length++] = JUMP(BPF_JEQ, FS_IOC_SETFLAGS, 1, 0);
  code[length++] = JUMP(BPF_JEQ, FS_IOC_FSSETXATTR, 0, 1);
  code[length++] = RETURN(USER_NOTIF);
  code[length++] = RETURN(ALLOW);

  struct sock_fprog program = {length, code};
  unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
    return -1;
  /* From Linux 5.19, a signal need not interrupt a call that the listener has received. */
  long listener =
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, &program);
  if (listener < 0 && errno == EINVAL)
    listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
  return (int)listener;
}
