#!/bin/bash
# A snapshot of each stage, asked for by SIGUSR2. Writes into the current folder.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/setup.bash"

cc -O2 "$examples/job.c" -o job
coproc job { SAMPLER_OUTPUT=signal.json LD_PRELOAD=libsampler.so exec ./job; }
pid=$!

for phase in 1 2 3; do
  read -r <&"${job[0]}"
  kill -USR2 "$pid"
  until [ -e "signal.phase$phase.json" ]; do sleep 0.01; done
  echo >&"${job[1]}"
done
wait "$pid"

sampler phases signal.json
sampler report signal.phase2.json
