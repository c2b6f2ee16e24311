#!/bin/bash
# Phases, a pause and a section from inside the program. Writes into the current folder.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/setup.bash"

cc -O2 "$examples/api.c" -o api
SAMPLER_OUTPUT=api.json LD_PRELOAD=libsampler.so ./api

sampler phases api.json
sampler report api.json --phase solve
