#include <stdio.h>
#include <stdlib.h>

int find_answer(void);

int main(void)
{
  printf("#define ANSWER %d\n", find_answer());
  exit(0);
}
