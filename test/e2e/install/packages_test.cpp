// The Debian package, and the source as another project fetches it.
#include "user_shell.h"

namespace sampler::test {
namespace {

TEST_CASE("the .deb holds a working product") {
  const UserShell shell;
  shell.AsBuilder("cpack --config \"$BUILD/CPackConfig.cmake\" -B \"$PWD\"");
  CHECK_THAT(shell.AsUser("dpkg-deb --field sampler_*.deb Depends"),
             HasText("libunwind8") && HasText("libdw1") && HasText("libc6"));
  CHECK_THAT(shell.AsUser(R"(
    dpkg-deb --extract sampler_*.deb root
    gcc -I root/usr/include consumer/app.c -o app
    root/usr/bin/sampler run -- ./app)"),
             HasText("[by_header] cumulated"));

  // The package's folder must be one in which the loader looks by itself.
  CHECK_THAT(shell.AsUser(R"sh(
    folder=$(cd root; dirname "$(find . -name libsampler.so)")
    ld.so --help | grep -F " ${folder#.} (system search path)"
    LD_LIBRARY_PATH=root/$folder LD_PRELOAD=libsampler.so ./app)sh"),
             HasText("[by_header] cumulated"));
}

// Building the command again would take minutes, so this builds what needs only the header.
TEST_CASE("FetchContent gives the same targets, and none of our tests") {
  const std::string targets = UserShell().AsBuilder(R"(
    mkdir origin
    cp -r "$SOURCE"/{CMakeLists.txt,docs,examples,include,lib,test,tools} origin
    git -C origin init --quiet --initial-branch=main
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.com commit --quiet -m Source
    cmake -S consumer -B build -G 'Unix Makefiles' -DSAMPLER_GIT="file://$PWD/origin" >log
    cmake --build build --target with_header >log
    build/with_header
    cmake --build build --target help)");
  CHECK_THAT(targets, HasText("sampler_runtime") && !HasText("e2e_") && !HasText("unit_"));
}

TEST_CASE("for another CPU, the build stops at once and says why") {
  CHECK_THAT(UserShell().AsBuilder(R"(
    flags='--target=riscv64-linux-gnu'
    ! CC=clang CXX=clang++ CFLAGS=$flags CXXFLAGS=$flags \
      cmake -S "$SOURCE" -B build -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY 2>&1)"),
             HasText("Sampler runs on x86-64 and on little-endian aarch64"));
}

}  // namespace
}  // namespace sampler::test
