#include "runtime/objects/topology.h"

struct topology* topology_new(int kind, size_t storage_length)
{
  struct topology* topology = g_rc_box_alloc0(sizeof *topology + storage_length * sizeof *topology->storage);
  topology->kind = kind;
  return topology;
}

struct topology* topology_ref(struct topology* topology)
{
  return topology != nullptr ? g_rc_box_acquire(topology) : nullptr;
}

static void clear_topology(gpointer topology)
{
  g_bytes_unref(((struct topology*)topology)->shared_storage);
}

void topology_unref(struct topology* topology)
{
  if (topology != nullptr)
    g_rc_box_release_full(topology, clear_topology);
}
