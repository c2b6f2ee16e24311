// For the programs of this folder: work that takes a known time, and a choice of what to run.
#pragma once

#include "support/programs/timed_work.h"

#include <cstdio>
#include <cstring>
#include <initializer_list>

extern "C" FRAME inline void inside(double cpu_s) { burn_seconds(cpu_s); }
extern "C" FRAME inline void outside(double cpu_s) { burn_seconds(cpu_s); }

// A thread may lose its core between a mark and a look at the clock, so the program's own measure
// is a range: from just inside the marks to just outside them.
struct Truth {
  double least_s = 0;
  double most_s = 0;

  void BeforeStart() { most_s -= wall_seconds(); }
  void AfterStart() { least_s -= wall_seconds(); }
  void BeforeStop() { least_s += wall_seconds(); }
  void AfterStop() { most_s += wall_seconds(); }
  void Print(const char* name) const { std::printf("%s %.9f %.9f\n", name, least_s, most_s); }
};

struct Scenario {
  const char* name;
  void (*run)();
};

inline int RunScenario(const char* name, std::initializer_list<Scenario> scenarios) {
  for (const Scenario& scenario : scenarios) {
    if (std::strcmp(scenario.name, name) != 0) continue;
    scenario.run();
    return 0;
  }
  return 1;
}
