#include <random>

#include "analysis/views/code/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class StacksCommand : public ViewCommand {
  static constexpr std::int64_t kDefaultCount = 10;
  static constexpr std::int64_t kLargestCount = 10'000;
  static constexpr std::int64_t kSeedsEasyToType = 1'000'000;

  void DeclareViewFlags(Flags& flags) override {
    flags.Value("-n,--count", "N", count_, "How many stacks to draw (default 10)");
    flags.Value("--seed", "N", seed_, "Repeat the draw that printed this seed");
  }

  CodeNeeds Needs() const override { return kSourceWithInlining; }

  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    if (count_ < 1 || count_ > kLargestCount) {
      return Error("-n takes a number from 1 to ", kLargestCount);
    }
    const std::int64_t seed = seed_.value_or(std::random_device()() % kSeedsEasyToType);
    return RandomStacksSheet(input.profile, *input.measure, count_, seed);
  }

  std::int64_t count_ = kDefaultCount;
  std::optional<std::int64_t> seed_;
};

const Registration<StacksCommand> kStacks("stacks", "A few whole stacks, drawn at random by time");

}  // namespace
}  // namespace sampler
