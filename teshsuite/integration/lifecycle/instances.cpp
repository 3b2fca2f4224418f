// A user's own simulator, which starts MPI instances and a plain actor. Arguments: PLATFORM SCENARIO.
#include <mpi.h>
#include <simgrid/s4u.hpp>
#include <simgrid/version.h>

#include <vector>

namespace s4u = simgrid::s4u;

static int start_mpi()
{
  int rank = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

static void run_correct()
{
  int rank = start_mpi();
  MPI_Group world = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  std::vector<int> receive_buffer(1);
  MPI_Sendrecv(&rank, 1, MPI_INT, 1 - rank, 0, receive_buffer.data(), 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Group_free(&world);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

// The messages on MPI_COMM_WORLD and on its duplicate stay apart, and a truncation is an error of the receive only.
static void run_contexts()
{
  int rank = start_mpi();
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  std::vector<int> values = {1, 2, 3};
  MPI_Request sends[2];
  MPI_Isend(values.data(), 1, MPI_INT, rank, 0, copy, &sends[0]);
  MPI_Isend(&values[1], 2, MPI_INT, rank, 0, MPI_COMM_WORLD, &sends[1]);
  int received = 0;
  int error_class = MPI_SUCCESS;
  MPI_Error_class(MPI_Recv(&received, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE), &error_class);
  MPI_Recv(&received, 1, MPI_INT, rank, 0, copy, MPI_STATUS_IGNORE);
  MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
  if (error_class != MPI_ERR_TRUNCATE || received != 1)
    MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Comm_free(&copy);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

// Of two empty messages, one is received into a larger buffer, and SimGrid discards the other at exit.
static void run_empty_messages()
{
  int rank = start_mpi();
  MPI_Send(nullptr, 0, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Send(nullptr, 0, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD); // unreceived
  int value = 0;
  int count = -1;
  MPI_Status status;
  MPI_Recv(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  if (count != 0)
    MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

static void run_faulty()
{
  int rank = start_mpi();
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy); // communicator
  std::vector<int> send_buffer(1);
  if (rank == 1)
    MPI_Send(send_buffer.data(), 2, MPI_INT, 0, 5, copy); // buffer-overrun message
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

static void run_deadlock()
{
  int rank = start_mpi();
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Recv(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // stuck
}

static void start_job(const char* name, void (*code)(), int size = 2)
{
  std::vector<s4u::Host*> hosts = s4u::Engine::get_instance()->get_all_hosts();
  hosts.resize(static_cast<size_t>(size));
#if SIMGRID_VERSION >= 33400
  SMPI_app_instance_start(name, code, hosts);
#else
  SMPI_app_instance_register(name, nullptr, size);
  for (int rank = 0; rank < size; rank++) {
    s4u::ActorPtr actor = s4u::Actor::init(name, hosts[rank]);
    actor->set_property("instance_id", name);
    actor->set_property("rank", std::to_string(rank));
    actor->start(code);
  }
#endif
}

int main(int argc, char** argv)
{
  s4u::Engine engine(&argc, argv);
  engine.load_platform(argv[1]);
  SMPI_init();
  const std::string scenario = argv[2];
  s4u::Actor::init("scheduler", engine.get_all_hosts()[0])->start([scenario] {
    start_job("first", scenario == "alone" ? run_faulty : run_correct);
    if (scenario == "contexts")
      start_job("larger", run_contexts, 4);
    if (scenario == "empty")
      start_job("second", run_empty_messages);
    if (scenario == "together")
      start_job("second", run_faulty);
    s4u::this_actor::sleep_for(10);
    if (scenario == "again" || scenario == "deadlock")
      start_job("first", run_faulty);
    if (scenario == "deadlock" || scenario == "killed")
      start_job("last", run_deadlock);
    s4u::this_actor::sleep_for(10);
    if (scenario == "killed")
      s4u::Actor::kill_all();
  });
  engine.run_until(5);
  engine.run();
  if (scenario != "again")
    SMPI_finalize();
  return 0;
}
