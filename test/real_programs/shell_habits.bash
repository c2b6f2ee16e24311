# Traps, jobs, pipelines and deaths, as scripts use them.
# shellcheck shell=bash
set -e
trap 'echo "got USR1"' USR1
trap 'echo "leaving"' EXIT
kill -USR1 $$

sum=0
for ((i = 0; i < 30000; i++)); do sum=$((sum + i % 7)); done
echo "sum $sum"

seq 200000 | sort -r | head -n 1
echo "pipeline ${PIPESTATUS[*]}"

sleep 10 &
kill -TERM $!
wait $! || echo "job $?"
(ulimit -c 0 && kill -SEGV $BASHPID) || echo "subshell $?"
timeout 0.1 bash -c 'while :; do :; done' || echo "timeout $?"
read -rt 0.05 < <(sleep 0.2) || echo "read $?"

(trap '' HUP USR2 && bash -c 'trap -p')
exec 3>&1 200>&1
ls /proc/$$/fd >&3
env -i env
