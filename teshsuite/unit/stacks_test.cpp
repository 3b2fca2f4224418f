/* This program acts as the application. Every capture is compared with a full unwind by libgcc, which is independent of
 * the product's unwinder. */
#include "rng.hpp"

#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <filesystem>
#include <glib.h>
#include <gtest/gtest.h>
#include <sys/auxv.h>
#include <thread>
#include <unwind.h>
#include <utility>
#include <vector>

extern "C" {
#include "fake_simgrid.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/stacktrace/stack_walk.h"
#include "runtime/stacktrace/stacks.h"
#include "runtime/symbols/source_language.h"
#include "runtime/symbols/symbolizer.h"
#include "runtime/symbols/traces.h"
}

namespace
{

constexpr size_t MAX_DEPTH = 24;
constexpr int REPEAT_COUNT = 10; /* enough consecutive captures to create a prediction and to use it */

using Path = std::vector<step>;
using Sites = std::vector<std::pair<uintptr_t, bool>>; /* an offset, and whether it follows a gap */

/* The state that the calls of a path share. */
struct Rank {
  address_space_view view{};
  stack_id root = 0;
  const activation* outer = nullptr;
  stack_id captured = 0;
}* rank;

template <class Function> const link_map* find_link_map(Function address)
{
  image found{};
  return image_find_by_address((uintptr_t)address, &found) ? found.map : nullptr;
}

/* The return address and the stack pointer of each frame. */
std::vector<registers> unwind_all_frames()
{
  std::vector<registers> frames;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* found) {
        static_cast<decltype(frames)*>(found)->push_back({_Unwind_GetIP(context), _Unwind_GetCFA(context)});
        return _URC_NO_REASON;
      },
      &frames);
  return frames;
}

/* The application's frames above `frame`, up to where SimGrid started the rank. */
Sites get_expected_sites(const uintptr_t* frame)
{
  Sites sites;
  const activation* outer = rank->outer;
  bool follows_gap = true;
  for (const registers& frame_registers : unwind_all_frames()) {
    uintptr_t pc = frame_registers.pc;
    if (frame_registers.sp <= processor_get_frame_pointer(frame) || sites.size() == MAX_DEPTH)
      continue;
    const link_map* object = find_link_map(pc);
    if (object == find_link_map(fake_simgrid_run)) {
      if (outer == nullptr)
        break;
      frame = outer->frame;
      outer = outer->outer;
    }
    bool in_application = object == find_link_map(get_expected_sites);
    if (in_application)
      sites.emplace_back(pc - object->l_addr, follows_gap && !sites.empty());
    follows_gap = !in_application;
  }
  return sites;
}

Sites get_sites(stack_id stack)
{
  g_autoptr(GArray) array = stacks_get_application_sites(stack);
  Sites sites;
  for (guint i = 0; i < array->len; i++) {
    const return_site& site = g_array_index(array, return_site, i);
    sites.emplace_back(site.offset, site.follows_gap && i > 0);
  }
  return sites;
}

/* These two replace the module's wrappers. */
void call_wrapper(const step* /*path*/)
{
  activation here{THIS_FRAME, rank->outer};
  rank->captured = stacks_capture(&rank->view, rank->root, &here);
  ASSERT_EQ(get_sites(rank->captured), get_expected_sites(here.frame));
}

void call_wrapper_with_callback(const step* path)
{
  activation here{THIS_FRAME, rank->outer};
  rank->outer = &here;
  fake_simgrid_run(path);
  rank->outer = here.outer;
}

/* The results of unwinding in a signal handler. */
struct Crash {
  sigjmp_buf jump_buffer;
  registers interrupted;
  registers handler_caller;
  std::vector<registers> expected_frames;
  std::vector<registers> walked_frames;
}* crash;

void handle_crash(int /*number*/, siginfo_t* /*info*/, void* context)
{
  crash->interrupted = processor_get_signal_registers(static_cast<ucontext_t*>(context));
  crash->handler_caller = processor_get_caller_registers(THIS_FRAME);
  unwind_step_with_tables(&crash->handler_caller);
  crash->expected_frames = unwind_all_frames();
  rank->captured = stacks_capture_from_registers(&rank->view, stacks_add_simgrid_root(""), crash->interrupted, nullptr);
  stack_walk_find_frame(
      crash->interrupted,
      [](registers frame_registers, void* /*context*/) {
        crash->walked_frames.push_back(frame_registers);
        return find_link_map(frame_registers.pc) == find_link_map(fake_simgrid_run);
      },
      nullptr);
  siglongjmp(crash->jump_buffer, 1);
}

class Stacks : public testing::TestWithParam<bool>
{
protected:
  const std::string executable = std::filesystem::read_symlink("/proc/self/exe");
  Rank test_rank;

  void SetUp() override
  {
    sim_settings.is_custom_simulator = true; /* makes the main executable the application */
    objects_init(executable.c_str());
    stacks_init(MAX_DEPTH, {[](return_site /*site*/) { return true; }, nullptr});
    test_rank.root = stacks_add_root("MPI_Send", "mpi_send_");
    rank = &test_rank;
  }

  void TearDown() override
  {
    g_free(test_rank.view.bases);
    stacks_destroy();
    objects_destroy();
    sim_settings = {};
  }

  static step make_step(frame_kind kind, size_t size = 0)
  {
    return {(GetParam() ? optimized_frames : unoptimized_frames)[kind], size};
  }

  /* Returns the stack, which must be the same each time. */
  stack_id capture_path(Path path, int repeat_count = 1)
  {
    path.insert(path.begin(), step{});
    path.push_back({call_wrapper, 0});
    stack_id first = 0;
    for (int i = 0; i < repeat_count && !HasFailure(); i++) {
      test_rank.captured = 0;
      fake_simgrid_run(path.data());
      first = i == 0 ? test_rank.captured : first;
      EXPECT_NE(test_rank.captured, 0U);
      EXPECT_EQ(test_rank.captured, first);
    }
    return first;
  }
};

TEST_P(Stacks, BelongToTheirRoot)
{
  stack_id send = capture_path({make_step(FRAME_SMALL)}, REPEAT_COUNT);
  test_rank.root = stacks_add_root("MPI_Recv", "MPI_Recv");
  stack_id receive = capture_path({make_step(FRAME_SMALL)}, REPEAT_COUNT);
  EXPECT_STREQ(stacks_get_call_name(send), "MPI_Send");
  EXPECT_STREQ(stacks_get_call_symbol(send), "mpi_send_");
  EXPECT_STREQ(stacks_get_call_name(receive), "MPI_Recv");
  EXPECT_EQ(get_sites(send).size(), 1U);
  EXPECT_TRUE(stacks_is_called_from_application(send));
}

TEST_P(Stacks, DistinguishTwoCallersOfOneFunction)
{
  for (int repeat_count : {1, REPEAT_COUNT, 1, 3, 4, 5, REPEAT_COUNT}) {
    stack_id first =
        capture_path({make_step(FRAME_SMALL), make_step(FRAME_SMALL), make_step(FRAME_SMALL)}, repeat_count);
    stack_id other =
        capture_path({make_step(FRAME_SMALL), make_step(FRAME_OTHER_SMALL), make_step(FRAME_SMALL)}, repeat_count);
    stack_id outermost = capture_path(
        {make_step(FRAME_OTHER_SMALL), make_step(FRAME_OTHER_SMALL), make_step(FRAME_SMALL)}, repeat_count);
    EXPECT_NE(first, other);
    EXPECT_NE(other, outermost);
  }
}

TEST_P(Stacks, FollowRecursionUpToTheDepthLimit)
{
  for (size_t depth : {0, 1, 2, 1, 0, 9, 8, 21, 22, 23, 24, 100, 22, 3}) {
    stack_id stack = capture_path({make_step(FRAME_RECURSIVE, depth), make_step(FRAME_SMALL)}, REPEAT_COUNT);
    /* Optimized, the function that starts the recursion may leave no frame. */
    EXPECT_GE(get_sites(stack).size(), std::min(depth + 2, MAX_DEPTH));
    EXPECT_LE(get_sites(stack).size(), std::min(depth + 3, MAX_DEPTH));
  }
}

TEST_P(Stacks, DistinguishRecursionDepthsOfVariableFrames)
{
  EXPECT_EQ(get_sites(capture_path(Path(2 * MAX_DEPTH, make_step(FRAME_VLA)), REPEAT_COUNT)).size(), MAX_DEPTH);
  EXPECT_EQ(get_sites(capture_path(Path(2, make_step(FRAME_VLA)))).size(), 2U);
}

TEST_P(Stacks, DoNotDependOnTheSizeOrAlignmentOfAFrame)
{
  for (frame_kind kind : {FRAME_ALLOCA, FRAME_VLA, FRAME_ALIGNED, FRAME_ALIGNED_VLA, FRAME_SELF_POINTING}) {
    auto path = [&](frame_kind caller, size_t size) {
      return Path{make_step(FRAME_ALLOCA, size), make_step(caller), make_step(kind, size), make_step(FRAME_SMALL)};
    };
    stack_id stack = capture_path(path(FRAME_SMALL, 0), REPEAT_COUNT);
    for (size_t size : {1, 2, 3, 100, 7, 0, 5000, 4}) {
      EXPECT_EQ(capture_path(path(FRAME_SMALL, size), REPEAT_COUNT), stack) << "kind " << kind;
      EXPECT_NE(capture_path(path(FRAME_OTHER_SMALL, size + 9)), stack) << "kind " << kind;
    }
  }
}

void expect_rule_for_each_frame(const step* /*path*/)
{
  registers frame_registers = processor_get_caller_registers(THIS_FRAME);
  unwind_rule rule{};
  do {
    rule = unwind_derive_rule(&frame_registers);
    ASSERT_NE(rule.method, UNWIND_WITH_TABLES);
  } while (unwind_apply_rule(&rule, &frame_registers));
}

/* Interpreting the unwind tables would make each capture a hundred times slower. */
TEST_P(Stacks, HaveARuleForRealignedFramesAndForTheStartOfAThread)
{
  Path path{make_step(FRAME_ALIGNED_VLA, 3), make_step(FRAME_SMALL), {expect_rule_for_each_frame, 0}};
  std::thread(path[0].run, path.data()).join();
}

TEST_P(Stacks, ContinueThroughLibrariesAndCallbacks)
{
  for (const step& intermediate : {make_step(FRAME_LIBC), step{call_wrapper_with_callback, 0}}) {
    stack_id inner = capture_path({make_step(FRAME_SMALL)}, REPEAT_COUNT);
    Sites sites =
        get_sites(capture_path({make_step(FRAME_OTHER_SMALL), intermediate, make_step(FRAME_SMALL)}, REPEAT_COUNT));
    EXPECT_GT(sites.size(), get_sites(inner).size());
    EXPECT_TRUE(std::any_of(sites.begin(), sites.end(), [](auto site) { return site.second; }));
  }
}

TEST_P(Stacks, KeepTheirIdInAnotherRankAndAfterAnUnload)
{
  Path path{make_step(FRAME_OTHER_SMALL), make_step(FRAME_SMALL)};
  stack_id stack = capture_path(path, REPEAT_COUNT);
  g_free(std::exchange(test_rank.view, {}).bases);
  EXPECT_EQ(capture_path(path, REPEAT_COUNT), stack);
  stacks_invalidate_addresses();
  EXPECT_EQ(capture_path(path, REPEAT_COUNT), stack);
}

TEST_P(Stacks, StartInALeafFunctionInterruptedByASignal)
{
  const size_t unmapped = 4096;
  Path path{{},
            make_step(FRAME_OTHER_SMALL),
            make_step(FRAME_VLA),
            make_step(FRAME_SMALL),
            make_step(FRAME_CRASHING_LEAF, unmapped)};
  Crash observed{};
  crash = &observed;
  struct sigaction action = {};
  struct sigaction previous = {};
  action.sa_sigaction = handle_crash;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &previous);
  if (sigsetjmp(observed.jump_buffer, 1) == 0)
    fake_simgrid_run(path.data());
  sigaction(SIGSEGV, &previous, nullptr);

  EXPECT_EQ(observed.handler_caller.sp, observed.interrupted.sp);
  EXPECT_EQ(get_sites(test_rank.captured).size(), 4U);
  ASSERT_EQ(observed.walked_frames.size(), 5U);
  auto expected_frames =
      std::find_if(observed.expected_frames.begin(), observed.expected_frames.end(),
                   [&](auto frame_registers) { return frame_registers.pc == observed.interrupted.pc - 1; });
  ASSERT_GE(observed.expected_frames.end() - expected_frames, 5);
  for (int i = 1; i < 5; i++) {
    EXPECT_EQ(observed.walked_frames[i].pc, expected_frames[i].pc);
    EXPECT_EQ(observed.walked_frames[i].sp, expected_frames[i].sp);
  }
}

#ifdef __ARM_FEATURE_PAC_DEFAULT
/* Otherwise the tests above would prove nothing about signed return addresses. One signature in 128 may be 0. */
TEST_P(Stacks, ContainSignedReturnAddresses)
{
  if ((getauxval(AT_HWCAP) & HWCAP_PACA) == 0)
    GTEST_SKIP() << "this processor has no pointer authentication";
  static bool has_seen_signature;
  frame_function* check_signature = [](const step* /*path*/) {
    uintptr_t saved = static_cast<const uintptr_t*>(__builtin_frame_address(0))[1];
    has_seen_signature |=
        find_link_map(saved) == nullptr && find_link_map(processor_decode_return_address(saved)) != nullptr;
  };
  for (size_t size = 0; size < 20; size++)
    fake_simgrid_run(Path{{}, make_step(FRAME_ALLOCA, 2 * size), {check_signature, 0}}.data());
  EXPECT_TRUE(has_seen_signature);
}
#endif

TEST_P(Stacks, MatchLibgccOnRandomPaths)
{
  Rng rng(GetParam());
  auto make_random_step = [&]() -> step {
    if (rng.draw_one_in(25))
      return {call_wrapper_with_callback, 0};
    /* Only paths of fixed frames are predicted, so most paths must be of that kind. */
    int kind = rng.draw_between(0, rng.draw_one_in(4) ? FRAME_KIND_COUNT - 1 : FRAME_SELF_POINTING);
    bool is_optimized = GetParam() != rng.draw_one_in(8);
    return {(is_optimized ? optimized_frames : unoptimized_frames)[kind], static_cast<size_t>(rng.draw_between(0, 6))};
  };
  Path path;
  for (int iteration = 0; iteration < 1500 && !HasFailure(); iteration++) {
    if (iteration % 20 == 0) {
      path.resize(rng.draw_between(1, 9));
      std::generate(path.begin(), path.end(), make_random_step);
    }
    path[rng.draw_between(0, static_cast<int>(path.size()) - 1)] = make_random_step();
    capture_path(path, rng.draw_between(1, REPEAT_COUNT));
  }
}

TEST_P(Stacks, AreInternedAgainAfterDestroy)
{
  Path path{make_step(FRAME_OTHER_SMALL), make_step(FRAME_SMALL)};
  stack_id stack = capture_path(path, REPEAT_COUNT);
  TearDown();
  test_rank = {};
  SetUp();
  EXPECT_NE(capture_path({make_step(FRAME_LARGE), make_step(FRAME_SMALL)}, REPEAT_COUNT), 0U);
  EXPECT_GT(capture_path(path, REPEAT_COUNT), stack);
}

/* Captures a stack that is not interned yet, and expects a tail that completes it. */
void call_bounded_wrapper(const step* /*path*/)
{
  activation here{THIS_FRAME, nullptr};
  stack_tail* tail = nullptr;
  stack_id prefix = stacks_capture_bounded(&rank->view, rank->root, &here, &tail);
  EXPECT_NE(tail, nullptr);
  rank->captured = stacks_intern_tail(prefix, tail);
  free(tail);
  EXPECT_LT(get_sites(prefix).size(), get_sites(rank->captured).size());
  EXPECT_EQ(get_sites(rank->captured), get_expected_sites(here.frame));
}

TEST_P(Stacks, HaveATailOnceTheTreeIsLarge)
{
  const step small = make_step(FRAME_SMALL);
  const step other = make_step(FRAME_OTHER_SMALL);
  capture_path({other, small}); /* a tail holds only return addresses that were captured before */
  for (int i = 0; i < 10000; i++)
    stacks_add_root("MPI_Recv", "MPI_Recv");
  fake_simgrid_run(Path{{}, other, other, small, small, {call_bounded_wrapper, 0}}.data());
  EXPECT_EQ(get_sites(test_rank.captured).size(), 4U);
}

INSTANTIATE_TEST_SUITE_P(Optimized, Stacks, testing::Bool());

class Symbolizer : public Stacks
{
protected:
  void SetUp() override
  {
    Stacks::SetUp();
    auxiliary_stack_init();
    symbolizer_init();
  }

  void TearDown() override
  {
    symbolizer_destroy();
    auxiliary_stack_destroy();
    Stacks::TearDown();
  }
};

TEST_P(Symbolizer, DefersATraceUntilItIsNeeded)
{
  stack_id stack = capture_path({make_step(FRAME_VLA), make_step(FRAME_SMALL)});
  const trace* deferred = traces_get(stack);
  EXPECT_EQ(deferred->length, 0U);
  ASSERT_EQ(traces_get_symbolized(stack), deferred);
  EXPECT_STREQ(deferred->call, "MPI_Send");
  ASSERT_EQ(deferred->length, 2U);
  EXPECT_STREQ(deferred->frames[0].function, "run_small_frame");
  EXPECT_STREQ(deferred->frames[1].function, "run_vla_frame");
  ASSERT_NE(deferred->frames[0].file, nullptr);
  EXPECT_STREQ(basename(deferred->frames[0].file), "frames.c");
  EXPECT_LT(deferred->frames[0].line, deferred->frames[1].line);
  EXPECT_EQ(source_language_get(stack), LANGUAGE_OTHER);
}

TEST_P(Symbolizer, ComparesOnlyTheInnermostSourceLocation)
{
  stack_id stack = capture_path({make_step(FRAME_VLA), make_step(FRAME_SMALL)});
  EXPECT_TRUE(traces_has_same_source_location(stack, capture_path({make_step(FRAME_SMALL)})));
  EXPECT_FALSE(
      traces_has_same_source_location(stack, capture_path({make_step(FRAME_VLA), make_step(FRAME_OTHER_SMALL)})));
}

TEST_P(Symbolizer, EvaluatesEachQueryOnce)
{
  int call_count = 0;
  auto evaluate = [](void* count) { return ++*static_cast<int*>(count) == 1; };
  EXPECT_TRUE(symbolizer_run_query({this, 1, 2}, evaluate, &call_count, false));
  EXPECT_FALSE(symbolizer_run_query({this, 2, 1}, evaluate, &call_count, true));
  EXPECT_TRUE(symbolizer_run_query({this, 1, 2}, evaluate, &call_count, false));
  EXPECT_EQ(call_count, 2);
}

TEST_P(Symbolizer, DiscardsItsTracesWhenDestroyed)
{
  stack_id stack = capture_path({make_step(FRAME_SMALL)});
  EXPECT_EQ(traces_get_symbolized(stack)->length, 1U);
  symbolizer_destroy();
  symbolizer_init();
  EXPECT_EQ(traces_get(stack)->length, 0U);
  EXPECT_EQ(traces_get_symbolized(stack)->length, 1U);
}

INSTANTIATE_TEST_SUITE_P(Optimized, Symbolizer, testing::Bool());

} // namespace
