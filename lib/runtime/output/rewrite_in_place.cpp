#include "runtime/output/rewrite_in_place.h"

#include <unistd.h>

#include <algorithm>
#include <vector>

#include "base/units.h"
#include "format/profile_format.h"

namespace sampler::runtime {
namespace {

constexpr long kCopiedPieceBytes = 32 * base::kKiB;

long SeekToEnd(const Descriptor& file) { return Syscall(SYS_lseek, file.get(), 0, SEEK_END); }

// To the file's position.
long CopyWithin(const Descriptor& file, long from, long bytes) {
  std::vector<char> buffer(kCopiedPieceBytes);
  for (long done = 0; done < bytes;) {
    const std::span room = std::span(buffer).first(std::min(bytes - done, kCopiedPieceBytes));
    const std::string_view piece = file.ReadAt(room, from + done);
    if (piece.empty()) return -EIO;
    if (const long error = WriteAll(file.get(), piece); error != 0) return error;
    done += std::ssize(piece);
  }
  return 0;
}

}  // namespace

long RewriteInPlace(const Descriptor& file, const std::function<long(int)>& write) {
  const long old_bytes = SeekToEnd(file);
  const long new_start = old_bytes + std::ssize(format::kProfileSeparator);
  long error = WriteAll(file.get(), format::kProfileSeparator);
  if (error == 0) error = write(file.get());
  const long new_bytes = SeekToEnd(file) - new_start;
  if (error == 0 && new_bytes > old_bytes) {
    // The copy to the start will run over this one.
    error = WriteAll(file.get(), format::kProfileSeparator);
    if (error == 0) error = CopyWithin(file, new_start, new_bytes);
  }
  if (error != 0) {
    Syscall(SYS_ftruncate, file.get(), old_bytes);
    return error;
  }
  Syscall(SYS_lseek, file.get(), 0, SEEK_SET);
  error = CopyWithin(file, new_start, new_bytes);
  return error != 0 ? error : Syscall(SYS_ftruncate, file.get(), new_bytes);
}

}  // namespace sampler::runtime
