#!/bin/bash
# Only the middle of a run, chosen by settings. Writes into the current folder.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/setup.bash"

cc -O2 "$examples/job.c" -o job
SAMPLER_DELAY=500ms SAMPLER_DURATION=200ms SAMPLER_OUTPUT=settings.json \
  LD_PRELOAD=libsampler.so ./job </dev/null

sampler report settings.json
