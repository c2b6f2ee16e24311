# Where the aarch64 tarball's compiler and libraries come from. `tarball` sources this.
# shellcheck shell=bash disable=SC2034,SC2154
oldest_glibc=$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)
tool=aarch64-linux-gnu
release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
sysroot=$(tools/debian-files root aarch64 "$release" base build)

configure() { tools/configure-aarch64 "$build" "$sysroot" "$@"; }

find_library() { find "$sysroot"/{usr/,}lib/$tool/ -maxdepth 1 -name "$1" -print -quit; }

add_licenses() {
  local name
  for name in gcc-*-base lib{absl,bz2,capstone,cli11,dw,elf,iberty,lzma,protozero,unwind,zstd,zycore,zydis}* \
    nlohmann-json3-dev zlib1g; do
    (cd "$sysroot/usr/share/doc" && find . -path "./$name/copyright" -exec cp --parents {} "$licenses" \;)
  done
  echo "The libraries in lib/sampler, and libiberty's demanglers, are those of Debian $release." \
    >"$licenses/README"
}
