#include "cli/command.h"
#include "pragma/launcher.h"

namespace sampler {
namespace {

class CcCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    flags.CommandLine("COMPILER", command_, "GCC or Clang, and its arguments");
    flags.Footer(
        "Times the code between '#pragma profile NAME start' and '#pragma profile NAME stop':\n"
        "  sampler cc gcc -O2 app.c -o app\n"
        "  make CC='sampler cc gcc'\n"
        "  cmake -B build -DCMAKE_CXX_COMPILER_LAUNCHER='sampler;cc'");
  }

  absl::Status Run() override {
    SAMPLER_ASSIGN_OR_RETURN(const int exit_code, pragma::LaunchCompiler(command_));
    set_exit_code(exit_code);
    return absl::OkStatus();
  }

  std::vector<std::string> command_;
};

const Registration<CcCommand> kCc("cc", "Compile a program that has #pragma profile");

}  // namespace
}  // namespace sampler
