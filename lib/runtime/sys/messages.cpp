#include "runtime/sys/messages.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <mutex>

#include "base/units.h"
#include "runtime/sys/descriptor.h"
#include "runtime/sys/fixed_text.h"
#include "runtime/sys/futex.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kMessageQueueBytes = 128 * base::kKiB;

struct FileIdentity {
  dev_t device = 0;
  ino_t inode = 0;
  bool operator==(const FileIdentity&) const = default;
};

constinit FileIdentity g_stderr_at_load;
constinit bool g_stderr_was_terminal = false;
SAMPLER_PER_PROCESS Mutex g_message_mutex;
SAMPLER_PER_PROCESS std::atomic<bool> g_has_messages{false};
constinit FixedText<kMessageQueueBytes> g_messages;  // Too large to zero at each fork.

FileIdentity StderrIdentity() {
  struct stat status {};
  Syscall(SYS_fstat, STDERR_FILENO, &status);
  return {status.st_dev, status.st_ino};
}

// Terminals obey U+0080 to U+009F as well as the controls of ASCII.
SAMPLER_SIGNAL_SAFE std::size_t LeadingControlBytes(std::string_view text) {
  constexpr unsigned char kFirstPrintableTail = 0xa0;
  if (static_cast<unsigned char>(text[0]) < ' ' || text[0] == '\x7f') return 1;
  const bool is_wide = text.size() > 1 && text[0] == '\xc2' &&
                       static_cast<unsigned char>(text[1]) < kFirstPrintableTail;
  return is_wide ? 2 : 0;
}

SAMPLER_SIGNAL_SAFE void QueueWithPrefix(std::string_view prefix, std::string_view text) {
  const SignalsBlocked blocked;
  const std::lock_guard hold(g_message_mutex);
  if (!g_has_messages.exchange(true)) g_messages.Assign("");
  if (g_messages.view().size() + prefix.size() + text.size() + 2 > kMessageQueueBytes) return;
  g_messages.Append(prefix);
  while (!text.empty()) {
    const std::size_t control_bytes = LeadingControlBytes(text);
    g_messages.Append(control_bytes != 0 ? "?" : std::string_view(text.data(), 1));
    text.remove_prefix(control_bytes != 0 ? control_bytes : 1);
  }
  g_messages.Append("\n");
}

}  // namespace

void RememberStderr() { g_stderr_at_load = StderrIdentity(); }

void CheckIfStderrIsTerminal() {
  termios settings{};
  g_stderr_was_terminal = Syscall(SYS_ioctl, STDERR_FILENO, TCGETS, &settings) == 0;
}

bool StderrWasTerminal() { return g_stderr_was_terminal; }

void QueueMessage(std::string_view text) { QueueWithPrefix("sampler: ", text); }

void QueueLine(std::string_view text) { QueueWithPrefix("", text); }

void PrintQueuedMessages() {
  if (!g_has_messages) return;
  const SignalsBlocked blocked;
  const std::lock_guard hold(g_message_mutex);
  if (g_has_messages.exchange(false) && StderrIdentity() == g_stderr_at_load) {
    // A closed pipe or a file-size limit must not kill the host for our write.
    const SignalMask ours = (SignalBit(SIGPIPE) | SignalBit(SIGXFSZ)) & ~PendingSignals();
    if (WriteAll(STDERR_FILENO, g_messages.view()) != 0) DiscardPendingSignals(ours);
  }
}

}  // namespace sampler::runtime
