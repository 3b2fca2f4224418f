#include "simulation.hpp"

extern "C" {
#include "runtime/checks/bounds/static_variables.h"
#include "runtime/checks/handles/handle_counts.h"
#include "runtime/checks/handles/quarantine.h"
}

namespace
{

class Handles : public Simulation
{
protected:
  int variables[2] = {};

  static slot_id create_group(int rank, int line, uintptr_t handle, const void* variable = nullptr)
  {
    return handles_acquire_reference(begin_call(rank, line), KIND_GROUP, {handle, variable});
  }

  // Follows the steps of an MPI wrapper. `is_destroyed` is whether the call destroys the object.
  static bool free_group(int rank, int line, uintptr_t handle, bool is_destroyed = true, const void* variable = nullptr)
  {
    call_context* context = begin_call(rank, line);
    slot_id reference = 0;
    if (!handles_check_free(context, KIND_GROUP, {handle, variable}, &reference))
      return false;
    if (is_destroyed && !handles_quarantine_object(handle))
      deleted_objects.push_back(handle);
    if (reference != 0)
      handles_release_reference(context, KIND_GROUP, reference, variable);
    return true;
  }

  static slot_id use_group(int rank, int line, uintptr_t handle)
  {
    return handles_check_use(begin_call(rank, line), KIND_GROUP, {handle, nullptr});
  }
};

TEST_F(Handles, ReportsUnreleasedReferences)
{
  create_group(0, 1, 0x100);
  create_group(1, 1, 0x200);
  create_group(2, 1, 0x300);
  free_group(1, 2, 0x200);
  EXPECT_EQ(finish_run(), Texts{"group at 1: 2"});
}

TEST_F(Handles, FreeReleasesReferenceInSameVariable)
{
  create_group(0, 1, 0x100, &variables[0]);
  create_group(0, 2, 0x100, &variables[1]);
  free_group(0, 3, 0x100, false, &variables[0]);
  EXPECT_EQ(finish_run(), Texts{"group at 2: 1"});
}

TEST_F(Handles, DoubleFreeIsSkipped)
{
  create_group(0, 1, 0x100);
  EXPECT_TRUE(free_group(0, 2, 0x100));
  EXPECT_FALSE(free_group(0, 3, 0x100));
  EXPECT_EQ(use_group(0, 4, 0x100), 0U);
  EXPECT_EQ(finish_run(), (Texts{"double-free at 3: 1", "use-after-free at 4: 1"}));
}

TEST_F(Handles, QuarantinesObjectDestroyedAfterRelease)
{
  create_group(0, 1, 0x100);
  free_group(0, 2, 0x100, false);
  EXPECT_TRUE(handles_quarantine_object(0x100));
  EXPECT_FALSE(handles_quarantine_object(0x999));
  for (uintptr_t other = 1; other < QUARANTINE_CAPACITY; other++) {
    create_group(1, 3, 0x1000 * other);
    free_group(1, 4, 0x1000 * other);
  }
  EXPECT_TRUE(deleted_objects.empty());
  create_group(1, 3, 0x200);
  free_group(1, 4, 0x200);
  EXPECT_EQ(deleted_objects, std::vector<uintptr_t>{0x100});
  EXPECT_EQ(finish_run(), Texts{});
}

TEST_F(Handles, LiveObjectReturnedAgainIsValid)
{
  create_group(0, 1, 0x100);
  free_group(0, 2, 0x100, false);
  slot_id new_reference = create_group(0, 3, 0x100);
  EXPECT_EQ(use_group(0, 4, 0x100), new_reference);
  EXPECT_EQ(finish_run(), Texts{"group at 3: 1"});
}

TEST_F(Handles, ReportsFreeAfterFinalizeAsLeak)
{
  create_group(0, 1, 0x100);
  ranks.all[0].finalized = true;
  free_group(0, 2, 0x100);
  EXPECT_EQ(finish_run(), Texts{"group at 1: 1"});
}

TEST_F(Handles, IgnoresExemptAndUnknownHandles)
{
  handles_exempt_memory(handles_acquire_reference(begin_call(0, 1), KIND_MEMORY, {0x100, nullptr}));
  free_group(0, 2, 0x200);
  free_group(0, 3, 0x200);
  EXPECT_EQ(finish_run(), Texts{});
}

TEST_F(Handles, RecordsCallThatOverwritesOwnedHandle)
{
  slot_id overwritten = create_group(0, 1, 0x100, &variables[0]);
  slot_id retained = create_group(0, 2, 0x200, &variables[1]);
  create_group(0, 3, 0x300, &variables[0]);
  create_group(1, 4, 0x400, &variables[1]);
  EXPECT_EQ(handle_table_get_slot(overwritten)->overwriting_stack, 3U);
  EXPECT_EQ(handle_table_get_slot(retained)->overwriting_stack, 0U);
}

TEST_F(Handles, ReportsPeakCountOfEachRank)
{
  create_group(1, 1, 0x100);
  create_group(1, 1, 0x200);
  free_group(1, 2, 0x100);
  create_group(2, 3, 0x300);
  g_autoptr(GPtrArray) violations = g_ptr_array_new();
  run_result result{};
  result.base.limit_violations = violations;
  handle_counts_report(&result);
  EXPECT_EQ(handle_counts_get_live_count(1, KIND_GROUP), 1U);
  EXPECT_EQ(result.peaks[0][KIND_GROUP], 0U);
  EXPECT_EQ(result.peaks[1][KIND_GROUP], 2U);
  EXPECT_EQ(result.peaks[2][KIND_GROUP], 1U);
}

TEST_F(Handles, DestroyDiscardsReferencesAndReleases)
{
  create_group(0, 1, 0x100);
  create_group(0, 2, 0x200);
  free_group(0, 3, 0x200);
  handles_destroy();
  EXPECT_EQ(deleted_objects, std::vector<uintptr_t>{0x200});
  handles_init();
  handles_init_ranks();
  EXPECT_EQ(handle_counts_get_live_count(0, KIND_GROUP), 0U);
  EXPECT_EQ(use_group(0, 4, 0x200), 0U);
  EXPECT_EQ(finish_run(), Texts{});
}

} // namespace

// Stubs for the overwrite check: no variable is on the stack or has a symbol.
extern "C" {
bool live_frames_find_containing(const call_context* /*context*/, uintptr_t /*address*/, live_frame* /*frame*/)
{
  return false;
}
static_variable static_variables_find_containing(uintptr_t /*address*/)
{
  return {};
}
GArray* stacks_get_application_sites(stack_id /*stack*/)
{
  std::abort();
}
const object* objects_register_image(const image* /*loaded*/)
{
  std::abort();
}
bool variables_find_in_scope(const live_frame* /*frame*/, uintptr_t /*address*/, variable_storage* /*storage*/)
{
  std::abort();
}
bool variables_is_inlined(const variable* /*local*/)
{
  std::abort();
}
}
