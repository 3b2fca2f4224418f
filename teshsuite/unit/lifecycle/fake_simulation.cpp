#include "fake_simulation.hpp"

#include "runtime/simgrid/sim.h"

// These replace SimGrid's functions. Its headers are not included, since its actors are another type.
extern "C" {
extern void* MPI_COMM_WORLD;
struct sim_settings sim_settings;

FakeActor* sg_actor_by_pid(long pid)
{
  auto& actors = FakeSimulation::instance->actors;
  return actors.contains(pid) ? &actors.at(pid) : nullptr;
}

FakeActor* sg_actor_self()
{
  return sg_actor_by_pid(FakeSimulation::instance->current_pid);
}

long sg_actor_get_pid(const FakeActor* actor)
{
  return actor->pid;
}

long sg_actor_get_ppid(const FakeActor* actor)
{
  return actor->parent_pid;
}

const char* sg_actor_get_property_value(const FakeActor* actor, const char* name)
{
  return actor->properties.contains(name) ? actor->properties.at(name).c_str() : nullptr;
}

int sim_transport_get_size(void* /*transport*/)
{
  return FakeSimulation::instance->world_size;
}

long sim_transport_get_actor(void* /*transport*/, int comm_rank)
{
  return FakeSimulation::instance->first_pid + comm_rank;
}

const char* sim_get_string_option(const char* name)
{
  return std::string(name) == "smpi/tmpdir" ? FakeSimulation::instance->directory.c_str() : "";
}

void sim_settings_set_privatized_libraries(const char* /*libraries*/) {}
}

void FakeSimulation::SetUp()
{
  instance = this;
  g_autofree char* path = g_dir_make_tmp(nullptr, nullptr);
  directory = std::filesystem::canonical(path);
  sim_settings = {PRIVATIZATION_DLOPEN};
  MPI_COMM_WORLD = nullptr;
  actors_init();
}

void FakeSimulation::TearDown()
{
  actors_destroy();
  std::filesystem::remove_all(directory);
}

void FakeSimulation::deploy_ranks(int rank_count, long pid)
{
  MPI_COMM_WORLD = this;
  world_size = rank_count;
  first_pid = pid;
  for (int rank = 0; rank < rank_count; rank++)
    actors[pid + rank] = {pid + rank, 0, {{"instance_id", "smpirun"}, {"rank", std::to_string(rank)}}};
}
