// An installed tree, used after it was moved.
#include "format/setting_list.h"
#include "user_shell.h"

namespace sampler::test {
namespace {

struct MovedInstall : UserShell {
  MovedInstall() {
    AsBuilder("cmake --install \"$BUILD\" --prefix \"$PWD/first\"; mv first moved");
  }
};

TEST_CASE("the installed command finds its library, and pkg-config the header") {
  const MovedInstall shell;
  const std::string output = shell.AsUser(R"sh(
    export PKG_CONFIG_PATH=$(dirname "$(find "$PWD/moved" -name sampler.pc)")
    moved/bin/sampler cc gcc $(pkg-config --cflags --libs sampler) consumer/app.c -o app
    test -f "$(pkg-config --variable=library sampler)"
    "$(pkg-config --variable=command sampler)" run -- ./app)sh");
  CHECK_THAT(output, HasText("[by_header] cumulated") && HasText("[by_pragma] cumulated"));
  CHECK_THAT(shell.Read("moved/share/sampler/profile.schema.json"), HasText("sampler-profile"));
}

TEST_CASE("find_package gives the header, the launcher, the command and the library") {
  const std::string output = MovedInstall().AsUser(R"(
    cmake -S consumer -B build -DCMAKE_PREFIX_PATH="$PWD/moved"
    cmake --build build --target profile)");
  CHECK_THAT(output, HasText("[by_pragma] cumulated") && HasText("median"));
}

TEST_CASE("the man page is valid, and has every flag and setting") {
  const MovedInstall shell;
  CHECK(shell.AsUser(R"sh(
    groff -man -ww -Tascii -P-cbou moved/share/man/man1/sampler.1 >page
    source moved/share/bash-completion/completions/sampler
    for command in $(_sampler_commands moved/bin/sampler); do
      sed -n "/^   sampler $command\$/,/^   [^ ]/p" page >part
      moved/bin/sampler "$command" --help | grep -oE '^  -[^ ]+' | while read -r flag; do
        grep -qFe "$flag" part || echo "$command lacks $flag"
      done
    done)sh") == "");
  const std::string page = shell.Read("page");
  CHECK_THAT(page, HasText("Usage: sampler report"));
  for (const format::SettingInfo& setting : format::kSettingList) {
    if (!setting.flag.empty()) CHECK_THAT(page, HasText(std::string(setting.variable)));
  }
}

TEST_CASE("bash completes commands, flags and choices") {
  const MovedInstall shell;
  const auto complete = [&](const std::string& words) {
    return shell.AsUser("COMP_WORDS=(moved/bin/sampler " + words + R"()
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      source moved/share/bash-completion/completions/sampler
      _sampler "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
      echo -n "${COMPREPLY[*]}")");
  };
  CHECK(complete("sec") == "sections");
  CHECK(complete("report --form") == "--format");
  CHECK(complete("sections --format ''") == "text json csv");
  CHECK(complete("report pro") == "");
  CHECK(complete("run -- ./app --h") == "");
}

}  // namespace
}  // namespace sampler::test
