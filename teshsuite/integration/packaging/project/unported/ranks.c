/* Each rank must parse its own options, and exit independently. */
#include <unistd.h>

#if __has_include("answer.h")
#include "answer.h"
#else
#define ANSWER 0
#endif

int find_answer(void);
void start_session(void);
void stop_session(int status);

int main(int argc, char** argv)
{
  start_session();
  stop_session(getopt(argc, argv, "v") == 'v' && find_answer() == ANSWER ? 0 : 1);
}
