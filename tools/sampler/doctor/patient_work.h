// What the patient does. The checks find its functions by their names, sampler_patient_*.
#pragma once

#include <ctime>
#include <string>

#include "doctor/patient.h"

// A function that stays a frame of its own, under its own name.
#ifdef __clang__
#define SAMPLER_PATIENT extern "C" [[gnu::noinline, clang::disable_tail_calls]]
#else
#define SAMPLER_PATIENT extern "C" [[gnu::noipa, gnu::optimize("no-optimize-sibling-calls")]]
#endif

namespace sampler::doctor {

double SecondsOn(clockid_t clock);

// Computes for at least that much CPU time, and returns how much it was.
extern "C" double sampler_patient_heavy(double seconds);

// Spends CPU time in `heavy`, in `light` below a signal's frame, and in the kernel for `copy`.
extern "C" void sampler_patient_work(Testimony& testimony);

// Waits in `sleep`, `pipe`, `join`, `condition`, `semaphore` and `mutex`, which the caller holds.
void WaitInEveryWay();

// What is wrong with the process's timers, signal masks or sleeps; empty if nothing.
std::string FindDisturbance();

}  // namespace sampler::doctor
