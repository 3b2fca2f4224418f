/* The C library accesses a pending receive buffer. Calls whose range ends directly before it are legal. */
/* RANKS 1 */
/* WATCHED */
/* FLAGS -D_FORTIFY_SOURCE=2 -w */
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN: the calls are chosen for what they access */
static void print_formatted(FILE* file, const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  vfprintf(file, format, arguments); /* EXPECT buffer-access 1 0 */
  va_end(arguments);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  FILE* file = tmpfile();
  char* text = calloc(64, 1);
  char* input = text + 4;
  char copy[64] = "";
  volatile size_t sink = 0;
  strcpy(text, "abcd1234567");
  MPI_Request request;
  MPI_Irecv(input, 24, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request); /* RELATED */

  memcpy(copy, text, 4);
  memcpy(copy, text, 5);        /* EXPECT buffer-access 1 0 */
  memmove(input + 23, text, 3); /* EXPECT buffer-access 1 0 */
  memset(input + 24, 0, 8);
  sink += strlen(text); /* EXPECT buffer-access 1 0 */
  sink += strnlen(text, 4);
  sink += strcmp(text, "abX");
  sink += strcmp(text, "abcd1") == 0;    /* EXPECT buffer-access 1 0 */
  sink += memcmp(input, "1234", 4) == 0; /* EXPECT buffer-access 1 0 */
  sink += strchr(text, 'd') != NULL;
  sink += strchr(text, '1') != NULL; /* EXPECT buffer-access 1 0 */
  sink += atoi(input);               /* EXPECT buffer-access 1 0 */
  strcpy(copy, input);               /* EXPECT buffer-access 1 0 */
  strcat(copy, input);               /* EXPECT buffer-access 1 0 */
  free(strdup(text));                /* EXPECT buffer-access 1 0 */

  fprintf(file, "%.4s %.*s %p\n", text, 3, text, (void*)input);
  fprintf(file, "%d %g %d %d %d %Lg %*d %s\n", 1, 2.0, 3, 4, 5, 6.0L, 7, 8, input); /* EXPECT buffer-access 1 0 */
  print_formatted(file, "%g %s\n", 1.0, input);
  fwrite(input, 2, 2, file); /* EXPECT buffer-access 1 0 */
  fputs(input, file);        /* EXPECT buffer-access 1 0 */
  snprintf(text, 64, "%d", 123);
  snprintf(text, 64, "%d", 1234); /* EXPECT buffer-access 1 0 */
  sprintf(input, "hello");        /* EXPECT buffer-access 1 0 */
  sscanf("1 x", "%d %d", (int*)text, (int*)input);
  sscanf("a 1 2", "%*[a] %d %d", (int*)text, (int*)input); /* EXPECT buffer-access 1 0 */
  rewind(file);
  fgets(input, 8, file);    /* EXPECT buffer-access 1 0 */
  fread(input, 1, 2, file); /* EXPECT buffer-access 1 0 */

  int pipe_descriptors[2];
  pipe(pipe_descriptors);
  write(pipe_descriptors[1], text, 4);
  read(pipe_descriptors[0], text, 64);
  write(pipe_descriptors[1], text, 5); /* EXPECT buffer-access 1 0 */
  read(pipe_descriptors[0], text, 64); /* EXPECT buffer-access 1 0 */

  MPI_Send(copy, 24, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  sink += strlen(input);
  free(text);
  MPI_Finalize();
  return 0;
}
/* NOLINTEND */
