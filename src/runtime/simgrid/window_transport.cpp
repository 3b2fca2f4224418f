#include "runtime/simgrid/window_transport.h"

#include "runtime/simgrid/hidden_classes.hpp"
#include "runtime/simgrid/sim_transport.h"

extern "C" {
#include "common/processor/valgrind.h"
}

#include <algorithm>
#include <array>
#include <limits>
#include <malloc.h>
#include <span>
#include <xbt/config.h>

namespace simgrid::smpi
{
class Win
{
public:
  int rank() const;
  int post(MPI_Group group, int assertions);
  int flush(int target_rank);
};
} // namespace simgrid::smpi

// SMPI adds 1 for a fence, and subtracts 1 for each open epoch of MPI_Win_start and MPI_Win_post.
constexpr int OPEN_EPOCH_COUNT = 1 << 30;
constexpr int MAX_ACCUMULATE_COUNT = 64;
constexpr ptrdiff_t UNKNOWN_INDEX = -1;

using operand = std::array<char, 64>;

static struct {
  ptrdiff_t epoch_count_index = UNKNOWN_INDEX; // into get_words
  ptrdiff_t accumulate_count_index = UNKNOWN_INDEX;
  int raised_threshold_count; // the calls in progress for which the threshold is raised
  MPI_Op empty_operator;
  operand zero_operand;
  operand other_operand{1};
} transport;

static std::span<int> get_words(MPI_Win window)
{
  return {reinterpret_cast<int*>(window), malloc_usable_size(window) / sizeof(int)};
}

// Returns UNKNOWN_INDEX unless exactly one word of `window` has `value`. The words include padding.
static ptrdiff_t find_counter(MPI_Win window, int value)
{
  std::span<int> words = get_words(window);
  valgrind_suppress_errors(true);
  ptrdiff_t index = UNKNOWN_INDEX;
  if (std::ranges::count(words, value) == 1)
    index = std::ranges::find(words, value) - words.begin();
  valgrind_suppress_errors(false);
  return index;
}

MPI_Win window_transport_create(MPI_Comm comm, MPI_Comm parent, bool is_shared)
{
  if (is_shared) {
    void* base = nullptr;
    sim_transport_broadcast_bytes(comm, static_cast<void*>(&base), sizeof base, 0);
    sim_transport_run_barrier(comm);
  }
  MPI_Win window = MPI_WIN_NULL;
  PMPI_Win_create(MPI_BOTTOM, std::numeric_limits<MPI_Aint>::max(), 1, MPI_INFO_NULL, comm, &window);
  parent->add_rma_win(window);
  for (int count = -1; transport.epoch_count_index == UNKNOWN_INDEX; count--) {
    window->post(MPI_GROUP_EMPTY, 0);
    transport.epoch_count_index = find_counter(window, count);
  }
  get_words(window)[transport.epoch_count_index] = OPEN_EPOCH_COUNT;
  return window;
}

void window_transport_free(MPI_Win window, MPI_Comm parent)
{
  parent->remove_rma_win(window);
  PMPI_Win_free(&window);
}

void window_transport_run_fence(MPI_Win window, int assertions)
{
  PMPI_Win_fence(assertions, window);
  get_words(window)[transport.epoch_count_index] = OPEN_EPOCH_COUNT;
}

// These calls send empty messages in standard mode, which only a threshold of 0 leaves unbuffered.
static void run_with_buffering(auto call)
{
  constexpr const char* THRESHOLD = "smpi/send-is-detached-thresh";
  bool must_raise = transport.raised_threshold_count != 0 || sg_cfg_get_int(THRESHOLD) == 0;
  if (must_raise && transport.raised_threshold_count++ == 0)
    sg_cfg_set_int(THRESHOLD, 1);
  call();
  if (must_raise && --transport.raised_threshold_count == 0)
    sg_cfg_set_int(THRESHOLD, 0);
}

void window_transport_post_exposure(MPI_Win window, MPI_Group origins, int assertions)
{
  run_with_buffering([&] { PMPI_Win_post(origins, assertions, window); });
}

void window_transport_complete_access(MPI_Win window)
{
  run_with_buffering([&] { PMPI_Win_complete(window); });
}

void window_transport_flush_target(MPI_Win window, int target_rank)
{
  smpi_bench_end();
  window->flush(target_rank);
  smpi_bench_begin();
}

MPI_Op window_transport_get_operator()
{
  if (transport.empty_operator == nullptr)
    PMPI_Op_create([](void*, void*, int*, MPI_Datatype*) {}, 1, &transport.empty_operator);
  return transport.empty_operator;
}

// Each accumulate is complete when its call returns, so the next may have the same tag.
int window_transport_limit_accumulate_count(MPI_Win window, int count)
{
  if (count <= MAX_ACCUMULATE_COUNT)
    return count;
  if (transport.accumulate_count_index == UNKNOWN_INDEX)
    transport.accumulate_count_index = find_counter(window, count);
  if (transport.accumulate_count_index == UNKNOWN_INDEX)
    return count;
  get_words(window)[transport.accumulate_count_index] = MAX_ACCUMULATE_COUNT;
  return MAX_ACCUMULATE_COUNT;
}

// SMPI reads the result buffer. It skips a copy within the calling rank only if both ends have the same address.
void window_transport_compare_and_swap(MPI_Win window, MPI_Datatype type, int target_rank, bool is_equal)
{
  void* result = transport.zero_operand.data();
  void* memory = target_rank == window->rank() ? result : MPI_BOTTOM;
  PMPI_Compare_and_swap(memory, is_equal ? result : transport.other_operand.data(), result, type, target_rank,
                        reinterpret_cast<MPI_Aint>(memory) - reinterpret_cast<MPI_Aint>(MPI_BOTTOM), window);
}
