#include "runtime/signals/nudges.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>

#include <climits>

#include "runtime/arch/registers.h"
#include "runtime/signals/own_signal.h"
#include "runtime/signals/shadow.h"
#include "runtime/sys/own_calls.h"

namespace sampler::runtime {
namespace {

// A nudge poses as a timer's signal, since exec drops those. No timer has this id.
constexpr int kNudgeTimerId = -1;

constexpr unsigned kMemoryDevices = 1;  // The major number of /dev/zero and /dev/urandom.

// A transfer as pieces of memory, each of which one plain call can move.
struct Transfer {
  long plain_call = 0;
  long flags = 0;
  iovec only_piece{};
  Address pieces = 0;
  std::size_t count = 1;
};

std::optional<Transfer> DescribeTransfer(long number, const SyscallArguments& arguments) {
  const auto [first, data, size, flags, address, address_size] = arguments;
  const iovec piece{reinterpret_cast<void*>(data), static_cast<std::size_t>(size)};
  if (number == SYS_getrandom)
    return Transfer{number, size, {reinterpret_cast<void*>(first), static_cast<std::size_t>(data)}};
  if (number == SYS_sendto) return Transfer{number, flags | MSG_NOSIGNAL, piece};
  if (number == SYS_recvfrom && (flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL) {
    int type = 0;
    socklen_t bytes = sizeof type;
    if (MayCallFor(Purpose::kControlSocket))
      Syscall(SYS_getsockopt, first, SOL_SOCKET, SO_TYPE, &type, &bytes);
    if (type == SOCK_STREAM) return Transfer{number, flags, piece};
  }
  if (number == SYS_sendmsg) {
    const msghdr message = SafeRead<msghdr>(data).value_or(msghdr{});
    return Transfer{
        SYS_sendto, size | MSG_NOSIGNAL, {}, AddressOf(message.msg_iov), message.msg_iovlen};
  }
  if (number != SYS_read && number != SYS_write && number != SYS_writev) return std::nullopt;
  struct stat file {};
  Syscall(SYS_fstat, first, &file);
  const bool is_memory = S_ISCHR(file.st_mode) && major(file.st_rdev) == kMemoryDevices;
  if (number == SYS_read ? !is_memory : S_ISREG(file.st_mode) || S_ISBLK(file.st_mode))
    return std::nullopt;
  if (number == SYS_writev)
    return Transfer{SYS_write, 0, {}, static_cast<Address>(data), piece.iov_len};
  return Transfer{number, 0, piece};
}

long Move(const Transfer& transfer, long descriptor, Address data, std::size_t bytes) {
  if (transfer.plain_call == SYS_getrandom)
    return Syscall(transfer.plain_call, data, bytes, transfer.flags);
  return Syscall(transfer.plain_call, descriptor, data, bytes, transfer.flags);
}

}  // namespace

bool SendNudge(pid_t tid) {
  siginfo_t info{};
  info.si_signo = OwnSignal();
  info.si_code = SI_TIMER;
  info.si_timerid = kNudgeTimerId;
  return Syscall(SYS_rt_tgsigqueueinfo, ProcessId(), tid, OwnSignal(), &info) == 0;
}

bool IsNudge(const siginfo_t& info) {
  return info.si_code == SI_TIMER && info.si_timerid == kNudgeTimerId;
}

bool EndsHalfDoneOnSignal(long number, const SyscallArguments& arguments) {
  switch (number) {
    case SYS_write:
    case SYS_sendto:
      return arguments[2] > PIPE_BUF;
    case SYS_recvfrom:
      return (arguments[3] & MSG_WAITALL) != 0;
    case SYS_recvmsg:
      return (arguments[2] & MSG_WAITALL) != 0;
    case SYS_writev:
    case SYS_pwritev2:
    case SYS_sendmsg:
    case SYS_sendmmsg:
    case SYS_recvmmsg:
    case SYS_sendfile:
    case SYS_splice:
    case SYS_vmsplice:
    case SYS_io_getevents:
    case SYS_io_uring_enter:
      return true;
    default:
      return false;
  }
}

bool CompleteTransfer(ucontext_t& context) {
  const long moved = ResultOfEndedSyscall(context).value_or(0);
  if (moved <= 0) return false;
  const long number = g_shadow.hooks.find_syscall(RegistersOf(context)).value_or(-1);
  const SyscallArguments arguments = InterruptedSyscallArguments(context);
  const std::optional<Transfer> transfer = DescribeTransfer(number, arguments);
  if (!transfer) return false;

  auto total = static_cast<std::size_t>(moved);
  std::size_t before_piece = 0;
  for (std::size_t i = 0; i < transfer->count && total >= before_piece; ++i) {
    const iovec piece =
        transfer->pieces == 0
            ? transfer->only_piece
            : SafeRead<iovec>(transfer->pieces + i * sizeof(iovec)).value_or(iovec{});
    if (const std::size_t done = total - before_piece; done < piece.iov_len) {
      total += std::max(
          Move(*transfer, arguments[0], AddressOf(piece.iov_base) + done, piece.iov_len - done),
          0L);
    }
    before_piece += piece.iov_len;
  }
  SetSyscallResult(context, static_cast<long>(total));
  return total != static_cast<std::size_t>(moved);
}

}  // namespace sampler::runtime
