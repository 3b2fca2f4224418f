#include "cli/explore/input_relay.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

namespace
{

/* Runs the main context until `descriptor` is at its end, closes it, and returns the data read. */
std::string read_to_end(int descriptor)
{
  fcntl(descriptor, F_SETFL, O_NONBLOCK);
  std::string data;
  char chunk[4096];
  for (ssize_t length = 0; (length = read(descriptor, chunk, sizeof chunk)) != 0;) {
    if (length > 0)
      data.append(chunk, static_cast<size_t>(length));
    else
      g_main_context_iteration(nullptr, TRUE);
  }
  close(descriptor);
  return data;
}

class InputRelay : public testing::Test
{
protected:
  std::string content; /* larger than a pipe's capacity */
  int input = memfd_create("input", 0);
  input_relay relay{};

  void SetUp() override
  {
    for (int i = 0; i < 100'000; i++)
      content += std::to_string(i) + "\n";
    ASSERT_EQ(pwrite(input, content.data(), content.size(), 0), std::ssize(content));
    input_relay_init(&relay, input);
  }

  void TearDown() override
  {
    input_relay_destroy(&relay);
    close(input);
  }

  std::string read_new_feed()
  {
    int descriptor = -1;
    input_feed* feed = input_feed_new(&relay, &descriptor);
    std::string data = read_to_end(descriptor);
    input_feed_free(feed);
    return data;
  }
};

TEST_F(InputRelay, ReplaysTheWholeInputToALaterFeed)
{
  EXPECT_EQ(read_new_feed(), content);
  EXPECT_EQ(read_new_feed(), content);
}

TEST_F(InputRelay, ReadsOnDemandAndDoesNotWaitForAFullPipe)
{
  int descriptor = -1;
  input_feed* idle_feed = input_feed_new(&relay, &descriptor);
  while (g_main_context_iteration(nullptr, FALSE) != FALSE)
    continue;
  EXPECT_LT(lseek(input, 0, SEEK_CUR), std::ssize(content));
  EXPECT_EQ(read_new_feed(), content);
  input_feed_free(idle_feed);
  close(descriptor);
}

} // namespace
