// A compiler's command line, and the commands that the launcher derives from it.
#pragma once

#include <string>
#include <vector>

#include "pragma/arguments.h"

namespace sampler::pragma {

class CompilerCommand {
 public:
  // `words` begin with the compiler, and their response files are expanded.
  explicit CompilerCommand(const Words& words);

  // The C and C++ sources that it compiles. None if it only links, preprocesses or prints.
  const std::vector<Argument>& sources() const { return sources_; }

  bool IsCxx(const Argument& source) const;

  // Prints `source`, preprocessed, and writes no file.
  Words Preprocess(const Argument& source) const;

  // The name that the preprocessed text of `source` needs, for outputs to be named as before.
  std::string PreprocessedName(const Argument& source) const;

  // Makes the same outputs from `preprocessed`, a file for each of sources(), with no warnings.
  Words Compile(const Words& preprocessed) const;

  // Prints the diagnostics of a preprocessed file, with the user's warning options.
  Words Check(const std::string& preprocessed) const;

  // The objects, assembly or program that it writes.
  Words Outputs() const;

 private:
  Words WordsOf(std::initializer_list<Role> roles) const;

  std::vector<Argument> arguments_;
  std::vector<Argument> sources_;
};

}  // namespace sampler::pragma
