#include "transfers.hpp"

extern "C" {
#include "runtime/checks/messages/bsend_space.h"
}

namespace
{

using Messages = Transfers;

TEST_F(Messages, OfOneEnvelopeMatchInOrder)
{
  call_transfer(1, describe_send(0, 1, 5), OPERATION_COMPLETED);
  call_transfer(2, describe_send(0, 1, 5), OPERATION_COMPLETED);
  call_transfer(3, describe_receive(0, 1, 5), OPERATION_COMPLETED);
  EXPECT_EQ(finish_run(), Texts{"message at 2: 1"});
}

TEST_F(Messages, AWildcardMatchesTheMessageInItsStatus)
{
  call_transfer(1, describe_send(0, 1, 5), OPERATION_COMPLETED);
  call_transfer(2, describe_send(2, 1, 6), OPERATION_COMPLETED);
  operation* receive = call_transfer(3, describe_receive(ANY_PEER, 1, ANY_TAG), OPERATION_PENDING);
  EXPECT_TRUE(operation_is_status_required(receive) && operations_is_any_status_required(&ranks.all[1]));
  call_wait(1, receive, {2, 6});
  EXPECT_FALSE(operations_is_any_status_required(&ranks.all[1]));
  EXPECT_EQ(finish_run(), Texts{"message at 1: 1"});
}

TEST_F(Messages, AnIncompleteReceiveStillMatchesAMessage)
{
  call_transfer(1, describe_receive(ANY_PEER, 1, 5), OPERATION_PENDING);
  call_transfer(2, describe_send(2, 1, 5), OPERATION_COMPLETED);
  call_transfer(3, describe_send(0, 1, 5), OPERATION_COMPLETED);
  EXPECT_EQ(finish_run(), Texts{"message at 3: 1"});
}

TEST_F(Messages, AnEarlierReceiveTakesPrecedenceOverACancelledOne)
{
  call_transfer(1, describe_send(0, 1, 5), OPERATION_COMPLETED);
  operation* earlier = call_transfer(2, describe_receive(0, 1, 5), OPERATION_PENDING);
  operation* cancelled = call_transfer(3, describe_receive(0, 1, 5), OPERATION_PENDING);
  operation_cancel(cancelled);
  call_wait(1, cancelled);
  call_wait(1, earlier);
  call_transfer(4, describe_send(0, 1, 5), OPERATION_COMPLETED);
  EXPECT_EQ(finish_run(), Texts{"message at 4: 1"});
}

TEST_F(Messages, ACancelledSendIsRemovedOnceAlthoughALaterOneWasReceivedFirst)
{
  operation* cancelled = call_transfer(1, describe_send(0, 1, 5), OPERATION_PENDING);
  call_transfer(2, describe_send(0, 1, 5), OPERATION_COMPLETED);
  call_transfer(3, describe_send(0, 1, 5), OPERATION_COMPLETED);
  call_transfer(4, describe_receive(0, 1, 5), OPERATION_COMPLETED);
  operation_cancel(cancelled);
  operation_cancel(cancelled);
  call_wait(0, cancelled);
  EXPECT_EQ(finish_run(), Texts{"message at 3: 1"});
}

TEST_F(Messages, AMatchedProbeRemovesTheFirstMessageThatNoReceiveMatches)
{
  call_transfer(1, describe_send(0, 1, 5), OPERATION_COMPLETED);
  call_transfer(2, describe_send(0, 1, 5), OPERATION_COMPLETED);
  call_transfer(3, describe_send(0, 1, 5), OPERATION_COMPLETED);
  operation* earlier = call_transfer(4, describe_receive(0, 1, 5), OPERATION_PENDING);
  const message_descriptor probed = describe_receive(0, 1, 5).receive;
  operation* matched = operation_match_message(begin_call(1, 5), &probed);
  EXPECT_EQ(operation_get_parameters(matched)->matched_send_stack, call_context_get_stack(begin_call(0, 2)));
  operation_unref(matched);
  call_wait(1, earlier);
  EXPECT_EQ(finish_run(), Texts{"message at 3: 1"});
}

// The sweep of empty channels must retain the one that has a message.
TEST_F(Messages, StayInFlightAcrossChannelSweeps)
{
  call_transfer(1, describe_send(0, 1, 0), OPERATION_COMPLETED);
  call_transfer(2, describe_send(0, 1, 0), OPERATION_COMPLETED);
  for (int tag = 1; tag < 5000; tag++) {
    call_transfer(3, describe_send(0, 1, tag), OPERATION_COMPLETED);
    call_transfer(4, describe_receive(0, 1, tag), OPERATION_COMPLETED);
  }
  call_transfer(5, describe_receive(0, 1, 0), OPERATION_COMPLETED);
  EXPECT_EQ(finish_run(), Texts{"message at 2: 1"});
}

TEST_F(Messages, ABufferedSendReservesSpaceUntilItIsMatched)
{
  point_to_point_parameters buffered = describe_send(0, 1, 5);
  buffered.needs_bsend_space = true;
  buffered.send.byte_count = 6000;
  bsend_space_attach_buffer(begin_call(0, 1), 0x1000, 10000);
  call_transfer(2, buffered, OPERATION_COMPLETED);
  call_transfer(3, buffered, OPERATION_COMPLETED);
  call_transfer(4, describe_receive(0, 1, 5), OPERATION_COMPLETED);
  call_transfer(4, describe_receive(0, 1, 5), OPERATION_COMPLETED);
  call_transfer(5, buffered, OPERATION_COMPLETED);
  EXPECT_EQ(finish_run(), (Texts{"buffer-overrun at 3: 1", "message at 5: 1"}));
}

} // namespace
