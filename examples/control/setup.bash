# shellcheck shell=bash
# Lets the examples run from a checkout that was built in ./build, as well as after installing.
set -euo pipefail
examples=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export PATH="$PATH:$examples/../../build"
export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$examples/../../build"
export CPATH="$examples/../../include"
