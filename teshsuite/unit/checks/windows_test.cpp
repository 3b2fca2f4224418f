#include "transfers.hpp"

extern "C" {
#include "runtime/checks/rma/target_ranges.h"
}

namespace
{

class Windows : public Transfers
{
protected:
  static constexpr int64_t WINDOW_BYTES = 32;
  static constexpr int DISPLACEMENT_UNIT = 4;
  static constexpr int TARGET_COMM_RANK = 0;

  window_group* group = nullptr;
  tracked_window* own_window = nullptr; // of rank 0

  void SetUp() override
  {
    Transfers::SetUp();
    group = window_group_new(MPI_WIN_FLAVOR_CREATE, 1);
    group->members[0].byte_count = WINDOW_BYTES;
    group->members[0].displacement_unit = DISPLACEMENT_UNIT;
    communicator private_communicator{};
    window object{};
    object.communicator = &private_communicator;
    object.group = group;
    own_window = tracked_window_new(begin_call(0, 1), &object);
  }

  void TearDown() override
  {
    window_group_unref(group);
    Transfers::TearDown();
  }

  // Makes an MPI_Put of the first 8 bytes of `memory`.
  void call_put(int line)
  {
    call_context* context = begin_call(0, line);
    operation* put = begin_operation(context, nullptr, BUFFER_IS_READ, 0, 8);
    operation_check_buffers(put, context, true, nullptr);
    operation_record_return(put, context, OPERATION_PENDING, {});
    tracked_window_add_transfer(own_window, context, TARGET_COMM_RANK, put);
  }

  void open_epoch(int line, epoch_type type)
  {
    call_context* context = begin_call(0, line);
    tracked_window_check_epoch_nesting(own_window, context, type, TARGET_COMM_RANK);
    tracked_window_open_epoch(own_window, context, type, TARGET_COMM_RANK);
  }

  void close_epoch(int line, epoch_type type)
  {
    tracked_window_close_epoch(own_window, begin_call(0, line), type, TARGET_COMM_RANK);
  }
};

TEST_F(Windows, AnOriginBufferIsPendingUntilTheUnlock)
{
  open_epoch(2, EPOCH_LOCK);
  call_put(3);
  memory[0]++;
  EXPECT_TRUE(operations_has_buffers(&ranks.all[0]));
  close_epoch(4, EPOCH_LOCK);
  EXPECT_FALSE(operations_has_buffers(&ranks.all[0]));
  EXPECT_EQ(finish_run(), Texts{"buffer-modified at 3: 1"});
}

TEST_F(Windows, ATransferAfterTheLastFenceIsReportedAtTheFree)
{
  call_put(2);
  tracked_window_record_fence(own_window, begin_call(0, 3));
  call_put(4);
  tracked_window_free(own_window, begin_call(0, 5));
  EXPECT_EQ(finish_run(), Texts{"epoch at 4: 1"});
}

TEST_F(Windows, ALockConflictsWithAnAccessEpochButNotWithAnExposureEpoch)
{
  open_epoch(2, EPOCH_POST);
  open_epoch(3, EPOCH_LOCK);
  close_epoch(4, EPOCH_LOCK);
  open_epoch(5, EPOCH_LOCK_ALL);
  open_epoch(6, EPOCH_LOCK);
  EXPECT_EQ(finish_run(), Texts{"epoch at 6: 1"});
}

TEST_F(Windows, ATargetRangeMustLieInTheWindow)
{
  interval element{};
  interval_set_range(&element, {0, 8, 0, 1});
  EXPECT_TRUE(target_ranges_check_access(group, begin_call(0, 2), TARGET_COMM_RANK, 6, &element.bytes));
  EXPECT_FALSE(target_ranges_check_access(group, begin_call(0, 3), TARGET_COMM_RANK, 7, &element.bytes));
  EXPECT_EQ(finish_run(), Texts{"buffer-overrun at 3: 1"});
}

TEST_F(Windows, DestroyReleasesPendingTransfersWithoutFindings)
{
  call_put(2);
  open_epoch(3, EPOCH_POST);
  windows_destroy();
  windows_init(ranks.count);
  EXPECT_FALSE(operations_has_buffers(&ranks.all[0]));
  EXPECT_EQ(finish_run(), Texts{});
}

} // namespace
