sampler_benchmark(accuracy
  SOURCES accuracy_bench.cpp cpu_figures.cpp gdb_stacks.cpp wait_figures.cpp
          ../cost/peers.cpp ../cost/workloads.cpp
  PROGRAMS cost_loops cpu_kinds cpu_split lock_holders undisturbed wait_kinds
           waiters_clang_o0 waiters_fp waiters_o0 waiters_o2)
