// Controls Sampler from inside the profiled program. For C99 and C++11 or later.
//
//   sampler_phase("solve");
//   sampler_section_start("step");
//   step();
//   sampler_section_stop("step");
//
// There is nothing to link. Each call does nothing unless libsampler.so is preloaded. Any thread
// may make any call, and none changes errno. Names are copied, so they need not outlive the call.
#ifndef SAMPLER_SAMPLER_H_
#define SAMPLER_SAMPLER_H_

// What sampler_snapshot returns.
#define SAMPLER_SNAPSHOT_WRITTEN 0
#define SAMPLER_SNAPSHOT_NOT_LOADED 1
#define SAMPLER_SNAPSHOT_FAILED 2

// Sets `pointer` to a function of the library, or leaves it null. This is a weak reference, in
// assembly because in a program that is not position-independent the linker would settle an
// ordinary one as null for good.
#if defined(__x86_64__) && defined(__LP64__) && defined(__linux__)
#define SAMPLER_FIND_(pointer, symbol)                                         \
  __asm__(".weak " #symbol "\n\t{movq " #symbol                                \
          "@GOTPCREL(%%rip), %0|mov %0, QWORD PTR [rip+" #symbol "@GOTPCREL]}" \
          : "=r"(pointer))
#elif defined(__aarch64__) && defined(__LP64__) && defined(__linux__)
#define SAMPLER_FIND_(pointer, symbol)                                                            \
  __asm__(".weak " #symbol "\n\tadrp %0, :got:" #symbol "\n\tldr %0, [%0, :got_lo12:" #symbol "]" \
          : "=r"(pointer))
#else
#define SAMPLER_FIND_(pointer, symbol) (void)0
#endif

#ifdef __cplusplus
#define SAMPLER_NULL_ nullptr
#define SAMPLER_INLINE_ __attribute__((always_inline)) inline
#else
#define SAMPLER_NULL_ 0
#define SAMPLER_INLINE_ __attribute__((always_inline)) static inline
#endif

// 1 if the library is in this process, and 0 if not.
SAMPLER_INLINE_ int sampler_is_loaded(void) {
  void (*call)(void) = SAMPLER_NULL_;
  SAMPLER_FIND_(call, sampler_runtime_pause);
  return call ? 1 : 0;
}

// Stops recording in all threads. Paused time is in no total. Pauses don't nest.
SAMPLER_INLINE_ void sampler_pause(void) {
  void (*call)(void) = SAMPLER_NULL_;
  SAMPLER_FIND_(call, sampler_runtime_pause);
  if (call) call();
}

SAMPLER_INLINE_ void sampler_resume(void) {
  void (*call)(void) = SAMPLER_NULL_;
  SAMPLER_FIND_(call, sampler_runtime_resume);
  if (call) call();
}

// Forgets what was recorded so far. Snapshots that were written stay.
SAMPLER_INLINE_ void sampler_reset(void) {
  void (*call)(void) = SAMPLER_NULL_;
  SAMPLER_FIND_(call, sampler_runtime_reset);
  if (call) call();
}

// Ends the current phase and begins one with this name. Writes no file.
SAMPLER_INLINE_ void sampler_phase(const char* name) {
  void (*call)(const char*) = SAMPLER_NULL_;
  SAMPLER_FIND_(call, sampler_runtime_phase);
  if (call) call(name);
}

// Ends the current phase, gives it this name unless that is null, and writes the phases since the
// last snapshot to a file. Returns once the file is complete, with a SAMPLER_SNAPSHOT_* value.
SAMPLER_INLINE_ int sampler_snapshot(const char* name) {
  int (*call)(const char*) = SAMPLER_NULL_;
  SAMPLER_FIND_(call, sampler_runtime_snapshot);
  return call ? call(name) : SAMPLER_SNAPSHOT_NOT_LOADED;
}

// Times the code from here to the same thread's sampler_section_stop with an equal name. A signal
// handler may call both. The caller's frame tells a recursion from a section that was left open.
SAMPLER_INLINE_ void sampler_section_start(const char* name) {
  void (*call)(const char*, const void*) = SAMPLER_NULL_;
  SAMPLER_FIND_(call, sampler_runtime_section_start);
  if (call) call(name, __builtin_frame_address(0));
}

SAMPLER_INLINE_ void sampler_section_stop(const char* name) {
  void (*call)(const char*, const void*) = SAMPLER_NULL_;
  SAMPLER_FIND_(call, sampler_runtime_section_stop);
  if (call) call(name, __builtin_frame_address(0));
}

#ifdef __cplusplus
namespace sampler {

// Times the rest of its scope, however that is left. `name` must outlive the object.
//
//   const sampler::ScopedSection section("parse");
class ScopedSection {
 public:
  SAMPLER_INLINE_ explicit ScopedSection(const char* name) noexcept : name_(name) {
    sampler_section_start(name_);
  }
  ScopedSection(const ScopedSection&) = delete;
  ScopedSection& operator=(const ScopedSection&) = delete;
  SAMPLER_INLINE_ ~ScopedSection() { sampler_section_stop(name_); }

 private:
  const char* name_;
};

}  // namespace sampler
#endif

#undef SAMPLER_FIND_
#undef SAMPLER_INLINE_
#undef SAMPLER_NULL_

#endif  // SAMPLER_SAMPLER_H_
