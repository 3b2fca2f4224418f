#include <csignal>
#include <glib.h>
#include <gtest/gtest.h>
#include <string>

extern "C" {
#include "runtime/lifecycle/signal_dispositions.h"
}

static std::string handler_calls;

static void handle_in_program(int /*number*/)
{
  handler_calls += "program;";
}

static void handle_in_module(int number, siginfo_t* info, void* context)
{
  handler_calls += "module;";
  if (signal_dispositions_has_handler(number))
    signal_dispositions_run_handler(number, info, context);
}

class SignalDispositions : public testing::Test
{
protected:
  static void install_handlers(unsigned program_flags, bool is_program_handler_fatal)
  {
    handler_calls.clear();
    struct sigaction action = {};
    action.sa_handler = handle_in_program;
    action.sa_flags = static_cast<int>(program_flags);
    sigaction(SIGUSR1, &action, nullptr);
    signal_dispositions_interpose_handler(SIGUSR1, handle_in_module, is_program_handler_fatal);
  }

  void TearDown() override
  {
    signal_dispositions_restore_action(SIGUSR1);
    signal(SIGUSR1, SIG_DFL);
  }
};

TEST_F(SignalDispositions, TheModuleHandlerRunsFirstUntilItIsRemoved)
{
  install_handlers(0, false);
  raise(SIGUSR1);
  signal_dispositions_restore_action(SIGUSR1);
  raise(SIGUSR1);
  EXPECT_EQ(handler_calls, "module;program;program;");
}

TEST_F(SignalDispositions, AOneShotHandlerRunsOnce)
{
  install_handlers(SA_RESETHAND, false);
  raise(SIGUSR1);
  raise(SIGUSR1);
  EXPECT_EQ(handler_calls, "module;program;module;");
}

TEST_F(SignalDispositions, AFatalHandlerCountsAsTheDefault)
{
  install_handlers(0, true);
  raise(SIGUSR1);
  EXPECT_EQ(handler_calls, "module;");
}
