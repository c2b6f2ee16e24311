# Where the x86-64 tarball's compiler and libraries come from. `tarball` sources this.
# shellcheck shell=bash disable=SC2034,SC2154
oldest_glibc=2.28
tool=$toolchain/bin/x86_64-conda-linux-gnu

configure() {
  # CMake can't change the compiler of a build folder.
  grep -qsF "$toolchain" "$build/CMakeCache.txt" || rm -rf "$build"
  CC=$tool-gcc CXX=$tool-g++ tools/configure "$build" \
    -DCMAKE_PREFIX_PATH="$toolchain;$toolchain/system" -DCMAKE_LIBRARY_ARCHITECTURE=x86_64-linux-gnu \
    -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF \
    -DCMAKE_EXE_LINKER_FLAGS="-Wl,--as-needed -L$toolchain/system/lib/x86_64-linux-gnu" "$@"
}

find_library() {
  if [ -e "$toolchain/lib/$1" ]; then echo "$toolchain/lib/$1"; else echo "$toolchain/system/lib/x86_64-linux-gnu/$1"; fi
}

# Prints conda's record of each package that gave a library.
records() {
  local name
  for name in "$bundle"/*; do
    name=${name##*/}
    grep -lF "\"lib/${name/sampler-/}\"" "$toolchain"/conda-meta/*.json || true
  done | sort -u
}

add_licenses() {
  local name
  for name in cli11 nlohmann_json $(records | xargs -d '\n' jq -r .name); do
    # GCC's libraries keep theirs elsewhere.
    [ ! -d "$toolchain/licenses/$name" ] || cp -rT "$toolchain/licenses/$name" "$licenses/$name"
  done
  for name in zydis zycore capstone protozero; do
    install -D -m 644 -t "$licenses/$name" "$toolchain/system/share/doc/lib$name-dev/copyright"
  done
  install -D -m 644 -t "$licenses/gcc" "$toolchain/share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION"
  {
    echo "The demanglers of GCC's libiberty are linked in: GPL-2+ and LGPL-2+, with a linking exception."
    echo "These conda-forge packages gave the libraries in lib/sampler. Their recipes name the sources."
    records | xargs -d '\n' jq -r '"\(.name) \(.version) \(.build): \(.license)"'
  } >"$licenses/README"
}
