# Puts a test in a temporary folder with a copy of the scripts, and with bin/ first on the PATH.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir bin tools test
cp "$checkout"/tools/{configure,install-packages,quickstart} tools
cp "$checkout/test/judge-skips" test
PATH=$work/bin:$PATH

# stand_in COMMAND <SCRIPT
stand_in() {
  { echo '#!/bin/bash' && cat; } >"bin/$1"
  chmod +x "bin/$1"
}

fail() {
  echo "FAILED at line ${BASH_LINENO[-2]}: $1"
  cat output
  exit 1
}

# expect STATUS TEXT COMMAND...: the command exits so, and prints the text.
expect() {
  local status=0
  "${@:3}" >output 2>&1 || status=$?
  [ $status -eq "$1" ] || fail "${*:3} exited with $status, not $1"
  [ -z "$2" ] || grep -qFe "$2" output || fail "${*:3} did not print '$2'"
}
