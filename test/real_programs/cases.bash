# The cases of ./compare. Each run_* function works in an empty folder, starts what is to be profiled
# through "${under[@]}", and prints a line for each result, which ends in " ok" if that is a success.
# shellcheck shell=bash disable=SC2034,SC2154  # The variables are shared with ./compare.

quick_cases=(bash git make node jemalloc stress:quick)
all_cases=("${quick_cases[@]}" redis java go stress:{signals,processes,timers}
  python:{signal,threading,subprocess,select,os})

# result NAME COMMAND...: runs the command under the library, and prints a checksum of its output.
result() {
  local name=$1 output verdict=ok
  shift
  output=$(timeout -s KILL 120 "${under[@]}" "$@") || verdict="status $?"
  echo "$name $(cksum <<<"$output") $verdict"
}

run_python() {
  "${under[@]}" /usr/bin/python3 -u -m test --timeout 300 --junit-xml results.xml "test_$1" >&2
  /usr/bin/python3 - <<'EOF'
import xml.etree.ElementTree as tree
for case in tree.parse("results.xml").iter("testcase"):
    outcomes = [part.tag for part in case if not part.tag.startswith("system-")]
    print(case.get("name"), *outcomes or ["ok"])
EOF
}

run_stress() {
  local -A stressors=(
    [quick]="signest sigsuspend fork pthread timer"
    [signals]="sigabrt sigchld sigfd sigfpe sigio signal signest sigpending sigpipe sigq sigrt
               sigsegv sigsuspend sigtrap"
    [processes]="fork vfork pthread daemon wait zombie"
    [timers]="timer timerfd itimer alarm nanosleep sleep")
  for stressor in ${stressors[$1]}; do
    result "$stressor" setsid -w stress-ng --quiet --verify "--$stressor" 1 --timeout 1 \
      --zombie-max 100 --pthread-max 100 --sleep-max 100
  done
}

run_bash() { result script bash "$here/shell_habits.bash"; }

run_git() {
  export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test,DATE="@0 +0000"}
  cp -r "$here/../../lib" .
  result init git init -q -b main
  result add git add lib
  result commit git commit -m Start
  result repack git repack -adfq --threads=2
  result clone git clone -q --no-local . copy
  result fsck git -C copy fsck
  result grep git grep --threads=2 -c include
  result log git log --stat
}

run_make() {
  cp "$here"/../hosts/{host.h,errno_kept.c,own_sigprof.c,own_sigusr2.c,sigwait_all.c} .
  install -D -t support/programs "$here"/../support/programs/{older_glibc,raw_syscall}.h
  result build make -s -j2 CFLAGS=-O2 CPPFLAGS=-I. errno_kept own_sigprof own_sigusr2 sigwait_all
  result programs cksum errno_kept own_sigprof own_sigusr2 sigwait_all
}

run_redis() {
  local socket=$PWD/socket client=(redis-cli -s "$PWD/socket") server benchmark
  "${under[@]}" redis-server --port 0 --unixsocket "$socket" --save "" --enable-debug-command yes >&2 &
  server=$!
  for _ in {1..100}; do "${client[@]}" ping >&2 && break; sleep 0.1; done
  result populate "${client[@]}" debug populate 300000
  "${under[@]}" redis-benchmark -s "$socket" -q -n 60000 -t set,get,incr,lpush >&2 &
  benchmark=$!
  result bgsave "${client[@]}" bgsave
  wait $benchmark && echo "benchmark ok"
  while "${client[@]}" info persistence | grep -q bgsave_in_progress:1; do sleep 0.1; done
  redis-check-rdb dump.rdb >&2 && echo "saved file ok"
  result digest "${client[@]}" debug digest
  kill $server
  wait $server && echo "shutdown ok"
}

run_jemalloc() {
  local program=(/usr/bin/python3 "$here/allocate.py") jemalloc=libjemalloc.so.2
  export MALLOC_CONF=background_thread:true PYTHONMALLOC=malloc
  result first env "LD_PRELOAD=$jemalloc $preload" "${program[@]}"
  result second env "LD_PRELOAD=$preload $jemalloc" "${program[@]}"
}

run_node() { result script node "$here/habits.cjs"; }

run_java() { result program java -Xcheck:jni "$here/Habits.java"; }

run_go() {
  go build -o habits "$here/habits.go" >&2
  result program ./habits
}
