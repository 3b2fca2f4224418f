/* The holder of a leaked handle is a source expression, and a copy in a dead scope or frame is none. */
/* RANKS 2 */
/* CONFIGURATIONS plain linked wrapper-plain */
#include <mpi.h>
#include <stdlib.h>

struct node {
  struct node* next;
  union {
    MPI_Info info;
    long number;
  };
};

struct table {
  int length;
  MPI_Info entries[];
};

MPI_Info grid[2][3];
struct node* list;
struct node* nodes;
struct table* table;
MPI_Info* shifted;
void* opaque;
char* interior;
_Thread_local MPI_Info thread_info;

static void leave_copy_on_stack(void)
{
  MPI_Info copies[64];
  MPI_Info_create(copies); /* EXPECT info 2 0-1 LOST */
  for (int i = 1; i < 64; i++)
    copies[i] = copies[0];
}

static void finalize(int length)
{
  static MPI_Info cached;
  MPI_Info variable_length[length];
  int keyval;
  MPI_Info_create(&cached); /* EXPECT info 2 0-1 HOLDER ^cached$ */
  for (int i = 0; i < length; i++)
    variable_length[i] = MPI_INFO_NULL;
  MPI_Info_create(&variable_length[length - 1]); /* EXPECT info 2 0-1 HOLDER ^variable_length\[2\]$ */
  MPI_Keyval_create(NULL, NULL, &keyval, NULL);  /* EXPECT keyval 2 0-1 HOLDER ^keyval$ */
  MPI_Finalize();
}

int main(void)
{
  MPI_Init(NULL, NULL);
  list = calloc(1, sizeof *list);
  list->next = calloc(1, sizeof *list);
  nodes = calloc(4, sizeof *nodes);
  table = calloc(1, sizeof *table + 3 * sizeof(MPI_Info));
  shifted = calloc(4, sizeof(MPI_Info));
  shifted += 2;
  opaque = calloc(1, sizeof(MPI_Info));
  MPI_Info_create(&grid[1][2]);                /* EXPECT info 2 0-1 HOLDER ^grid\[1\]\[2\]$ */
  MPI_Info_create(&list->next->info);          /* EXPECT info 2 0-1 HOLDER ^list->next->info$ */
  MPI_Info_create(&nodes[3].info);             /* EXPECT info 2 0-1 HOLDER ^nodes\[3\]\.info$ */
  MPI_Info_create(&table->entries[2]);         /* EXPECT info 2 0-1 HOLDER ^table->entries\[2\]$ */
  MPI_Info_create(&shifted[-1]);               /* EXPECT info 2 0-1 HOLDER ^shifted\[-1\]$ */
  MPI_Info_create((MPI_Info*)opaque);          /* EXPECT info 2 0-1 HOLDER ^opaque$ */
  MPI_Alloc_mem(64, MPI_INFO_NULL, &interior); /* EXPECT memory 2 0-1 HOLDER ^interior$ */
  interior += 9;
  MPI_Info_create(&thread_info); /* EXPECT info 2 0-1 REACHABLE */
  {
    MPI_Info inner;
    MPI_Info_create(&inner); /* EXPECT info 2 0-1 LOST */
  }
  leave_copy_on_stack();
  finalize(3);
  return 0;
}
