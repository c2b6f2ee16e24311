#include "analysis/export/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <limits>

namespace sampler::exporting {

absl::StatusOr<std::string> Gzip(std::string_view bytes) {
  constexpr int kGzipWrapper = 16;  // Added to the window's bits.
  // Also the limit of a protocol buffer.
  if (bytes.size() > std::numeric_limits<int>::max()) {
    return Error("the export would exceed 2 GiB: select less with a filter");
  }
  z_stream stream{};
  int result = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + kGzipWrapper,
                            MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
  if (result != Z_OK) return Error("can't compress: ", zError(result));
  std::string compressed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(compressed.data());
  stream.avail_out = compressed.size();
  result = deflate(&stream, Z_FINISH);
  compressed.resize(stream.total_out);
  deflateEnd(&stream);
  if (result != Z_STREAM_END) return Error("can't compress: ", zError(result));
  return compressed;
}

}  // namespace sampler::exporting
