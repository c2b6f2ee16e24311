// Functions whose first instructions fault, and handlers that throw, repair the cause or step over
// them. Each is called 100 times.
#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>

#include "../calls/own_counts.h"

#if defined(__x86_64__)
#define BODY "xor %eax, %eax\n stepped_over_load: mov (%rdi), %eax\n inc %eax\n ret"
#define PC_IN(context) (context).gregs[REG_RIP]
constexpr int kLoadBytes = 2;
#else
#define BODY "stepped_over_load: ldr w0, [x0]\n add w0, w0, 1\n ret"
#define PC_IN(context) (context).pc
constexpr int kLoadBytes = 4;
#endif

asm(R"(
  .text
  .globl probed_stepped_over
  .type probed_stepped_over, @function
probed_stepped_over:
  .cfi_startproc
)" BODY R"(
  .cfi_endproc
  .size probed_stepped_over, . - probed_stepped_over
)");
extern "C" int probed_stepped_over(const int* word);
extern "C" const char stepped_over_load[];

struct Fault {};
struct Virtual {
  long (*method)();
};

#define OPAQUE extern "C" __attribute__((noipa))

OPAQUE long probed_load(const long* words) { return words[0] * 3 + words[1]; }

OPAQUE long probed_catching(const long* words) {
  try {
    return words[0];
  } catch (const Fault&) {
    return -1;
  }
}

OPAQUE long probed_calling(const Virtual* object) { return object->method() + 1; }

OPAQUE void probed_store(long* word, long value) { *word = value; }

namespace {

constexpr int kCalls = 100;
constexpr int kPageBytes = 4096;

void Handle(void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  sigaction(SIGSEGV, &action, nullptr);
}

template <typename Call>
bool Throws(Call call) {
  try {
    call();
  } catch (const Fault&) {
    return true;
  }
  return false;
}

void StepOverLoad(int, siginfo_t*, void* context) {
  auto& pc = PC_IN(static_cast<ucontext_t*>(context)->uc_mcontext);
  EXPECT(reinterpret_cast<const char*>(pc) == stepped_over_load);
  pc += kLoadBytes;
}

}  // namespace

int main() {
  auto* page = static_cast<long*>(mmap(nullptr, kPageBytes, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  for (int i = 0; i < kCalls; ++i) {
    Handle([](int, siginfo_t*, void*) { throw Fault{}; });
    EXPECT(Throws([] { probed_load(nullptr); }));
    EXPECT(Throws([] { probed_calling(nullptr); }));
    EXPECT(probed_catching(nullptr) == -1);

    Handle([](int, siginfo_t* info, void*) { mprotect(info->si_addr, kPageBytes, PROT_WRITE); });
    mprotect(page, kPageBytes, PROT_READ);
    probed_store(page, i);
    EXPECT(*page == i);

    Handle(StepOverLoad);
    EXPECT(probed_stepped_over(nullptr) == 1);
  }
}
