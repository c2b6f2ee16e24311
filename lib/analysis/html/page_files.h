// The files under page/, which embed_page.cmake compiles into the program.
#pragma once

#include <span>
#include <string_view>

namespace sampler {

struct PageFile {
  std::string_view path;  // Below page/.
  std::string_view text;
};

// Sorted by path.
std::span<const PageFile> PageFiles();

}  // namespace sampler
