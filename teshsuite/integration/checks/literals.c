/* Each literal is read exactly, and then with one element more. */
#include <mpi.h>
#include <stddef.h>

#define GREETING "good morning"
#define READ(buffer, bytes) MPI_Bcast((void*)(buffer), bytes, MPI_BYTE, 0, MPI_COMM_SELF)

int main(int argc, char** argv)
{
  static const char padded[32] = "hello";
  const char* message = "it's a \"test\"\n";
  const char* list = "one\0two\x00"
                     "three"; /* "one" */
  MPI_Init(&argc, &argv);
  READ("hello", 6);
  READ("hello", 7); /* EXPECT buffer-overrun 1 0 NEEDS-SOURCE */
  READ("llo", 4);
  READ("llo", 5); /* EXPECT buffer-overrun 1 0 NEEDS-SOURCE */
  READ(message + 2, 13);
  READ(message + 2, 14); /* EXPECT buffer-overrun 1 0 NEEDS-SOURCE */
  READ(GREETING, 13);
  READ(GREETING, 14); /* EXPECT buffer-overrun 1 0 NEEDS-SOURCE */
  READ("one", 4);
  READ("two", 4);
  READ(list, 14);
  READ(list + 4, 10);
  READ(list, 15); /* EXPECT buffer-overrun 1 0 NEEDS-SOURCE */
  READ("w", 2);
  READ(L"widé", 5 * sizeof(wchar_t));
  READ(L"widé", 6 * sizeof(wchar_t)); /* EXPECT buffer-overrun 1 0 NEEDS-SOURCE */
  READ(u"wide", 10);
  READ(u"wide", 12); /* EXPECT buffer-overrun 1 0 NEEDS-SOURCE */
  READ(padded, 32);
  READ(__func__, 5);
  READ("far", 2000); /* EXPECT buffer-overrun 1 0 */
  return MPI_Finalize();
}
