#!/bin/bash
# A named snapshot of each stage, asked for by sampler ctl. Writes into the current folder.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/setup.bash"

cc -O2 "$examples/job.c" -o job
coproc job { SAMPLER_OUTPUT=ctl.json LD_PRELOAD=libsampler.so exec ./job; }
pid=$!

for _ in 1 2 3; do
  read -r stage <&"${job[0]}"
  sampler ctl "$pid" snapshot "$stage"
  echo >&"${job[1]}"
done
wait "$pid"

sampler phases ctl.json
sampler report ctl.json --phase solve
