/* Usage: file_access shell COMMAND | calls DIRECTORY. Rank 0 accesses files, and exits with an error status if a result
 * is unexpected. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

#define CHECK(condition) check_condition(condition, __LINE__)

static const char* directory;

static void check_condition(int condition, int line)
{
  if (!condition)
    exit(line % 255 + 1);
}

/* The result stays valid during the next call. */
static const char* get_path(const char* name)
{
  static char paths[2][4096];
  static int index;
  index = 1 - index;
  snprintf(paths[index], sizeof paths[index], "%s/%s", directory, name);
  return paths[index];
}

static int has_content(const char* name, const char* expected)
{
  char content[64] = "";
  int descriptor = open(get_path(name), O_RDONLY);
  return read(descriptor, content, sizeof content - 1) >= 0 && close(descriptor) == 0 && strcmp(content, expected) == 0;
}

static void change_contents(void)
{
  int descriptor = open(get_path("a"), O_RDWR);
  char* mapping = mmap(NULL, 2, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  CHECK(mapping != MAP_FAILED && mapping[0]++ == 'a' && has_content("a", "b\n"));

  char content[8] = "";
  int reader = open(get_path("b"), O_RDONLY);
  CHECK(read(reader, content, 1) == 1 && write(open(get_path("b"), O_WRONLY | O_APPEND), "x", 1) == 1);
  CHECK(read(reader, content, sizeof content) == 2 && strcmp(content, "\nx") == 0);

  CHECK(open(get_path("c"), O_WRONLY | O_CREAT | O_EXCL | O_TRUNC, 0600) < 0 && errno == EEXIST);
  CHECK(has_content("c", "c\n") && truncate(get_path("c"), 1) == 0 && has_content("c", "c"));
  CHECK(has_content("d", "d\n") && creat(get_path("d"), 0600) >= 0 && has_content("d", ""));
}

static void change_attributes(void)
{
  struct stat status;
  int descriptor = open(get_path("e"), O_RDONLY);
  CHECK(fstat(descriptor, &status) == 0 && (status.st_mode & 0777) == 0644 && status.st_mtime != 7);
  CHECK(flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fchmod(descriptor, 0600) == 0);
  CHECK(futimens(descriptor, (struct timespec[]){{7, 0}, {7, 0}}) == 0);
  CHECK(stat(get_path("e"), &status) == 0 && (status.st_mode & 0777) == 0600 && status.st_mtime == 7);

  CHECK(stat(get_path("f"), &status) == 0 && status.st_mtime != 9 &&
        utime(get_path("f"), &(struct utimbuf){9, 9}) == 0);
  CHECK(stat(get_path("f"), &status) == 0 && status.st_mtime == 9);
  char value[4] = "";
  int is_set = setxattr(get_path("f"), "user.key", "abc", 3, XATTR_CREATE) == 0;
  CHECK(is_set ? getxattr(get_path("f"), "user.key", value, sizeof value) == 3 && value[2] == 'c' : errno == ENOTSUP);

  umask(077);
  CHECK(mkdir(get_path("private"), 0777) == 0 && stat(get_path("private"), &status) == 0);
  CHECK((status.st_mode & 0777) == 0700 && fchmod(open(directory, O_RDONLY), 0750) == 0);
}

static void change_entries(void)
{
  CHECK(rmdir(get_path("tree")) < 0 && errno == ENOTEMPTY && mkdir(get_path("tree"), 0700) < 0 && errno == EEXIST);
  CHECK(renameat2(AT_FDCWD, get_path("g"), AT_FDCWD, get_path("tree"), RENAME_EXCHANGE) == 0);
  CHECK(has_content("tree", "g\n") && has_content("g/inner/leaf", "leaf\n"));
  CHECK(unlinkat(open(get_path("g/inner"), O_PATH), "leaf", 0) == 0 && rmdir(get_path("g/inner")) == 0);
  CHECK(mkdir(get_path("g/inner"), 0700) == 0 && access(get_path("g/inner/leaf"), F_OK) < 0 && errno == ENOENT);

  char name[4096];
  snprintf(name, sizeof name, "%s", get_path("temporary-XXXXXX"));
  CHECK(write(mkstemp(name), "new", 3) == 3 && link(name, get_path("linked")) == 0 && unlink(name) == 0);
  CHECK(has_content("linked", "new") && fputs("x", tmpfile()) >= 0);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0 && strcmp(argv[1], "shell") == 0) {
    CHECK(system(argv[2]) == 0);
  } else if (rank == 0) {
    directory = argv[2];
    change_contents();
    change_attributes();
    change_entries();
  }
  MPI_Finalize();
  return 0;
}
