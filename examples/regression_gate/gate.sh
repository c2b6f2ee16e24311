#!/bin/sh
# Usage: gate.sh 'OLD COMMAND' 'NEW COMMAND'
# A CI step: exits 1 if the new command is slower, and 2 if the comparison could not be made.
status=0
sampler compare --runs "${RUNS:-10}" --fail-above 5 --keep profiles \
  --format markdown -o performance.md "$1" "$2" || status=$?
[ "$status" -eq 2 ] || cat performance.md >>"${GITHUB_STEP_SUMMARY:-/dev/stdout}"
exit "$status"
