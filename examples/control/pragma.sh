#!/bin/bash
# Sections marked by pragmas. Writes into the current folder.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/setup.bash"

sampler cc cc -O2 "$examples/pragma.c" -o pragma
SAMPLER_OUTPUT=pragma.json LD_PRELOAD=libsampler.so ./pragma

sampler sections pragma.json
sampler report pragma.json --section physics
