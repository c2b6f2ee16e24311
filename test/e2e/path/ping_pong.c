/* A client asks, tidies up meanwhile, and waits for the answer. With two cores the path is a third
   ask and two thirds answer. "mixed" changes the mechanism each round, and "remote" adds sleeps. */
#include "own_path.h"
/* After _GNU_SOURCE. */
#include <linux/futex.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/syscall.h>

WORK(ask, 0)
WORK(answer, 1)
WORK(tidy, 2)
DELAY(fetch_remote, 3)
DELAY(nap, 2)

enum mechanism { SEMAPHORE, CONDITION, TIMED, FUTEX, PIPE, POLL, SELECT, EPOLL, MECHANISMS };
static const char* const kNames[] = {"semaphore", "condition", "timed",  "futex",
                                     "pipe",      "poll",      "select", "epoll"};

struct line {
  struct baton baton;
  sem_t semaphore;
  pthread_mutex_t mutex;
  pthread_cond_t condition;
  int is_set;
  int pipe[2];
  int event;
  int epoll;
};

static struct line questions, answers;
static struct plan plan;

static void must(int holds) {
  if (!holds) abort();
}

static void open_line(struct line* line) {
  sem_init(&line->semaphore, 0, 0);
  pthread_mutex_init(&line->mutex, NULL);
  pthread_cond_init(&line->condition, NULL);
  must(pipe(line->pipe) == 0);
  line->event = eventfd(0, 0);
  line->epoll = epoll_create1(0);
  struct epoll_event readable = {.events = EPOLLIN, .data.ptr = line};
  must(epoll_ctl(line->epoll, EPOLL_CTL_ADD, line->event, &readable) == 0);
}

static enum mechanism mechanism_in(long round) {
  for (int mechanism = 0; mechanism < MECHANISMS; mechanism++) {
    if (uses(&plan, kNames[mechanism])) return mechanism;
  }
  must(uses(&plan, "mixed") || uses(&plan, "remote"));
  return round % MECHANISMS;
}

static void send_over(struct line* line, enum mechanism mechanism) {
  pass_baton(&line->baton);
  if (mechanism == SEMAPHORE) {
    sem_post(&line->semaphore);
  } else if (mechanism == CONDITION || mechanism == TIMED) {
    pthread_mutex_lock(&line->mutex);
    line->is_set = 1;
    pthread_cond_signal(&line->condition);
    pthread_mutex_unlock(&line->mutex);
  } else if (mechanism == FUTEX) {
    __atomic_store_n(&line->is_set, 1, __ATOMIC_SEQ_CST);
    syscall(SYS_futex, &line->is_set, FUTEX_WAKE_PRIVATE, 1);
  } else if (mechanism == PIPE || mechanism == SELECT) {
    must(write(line->pipe[1], "x", 1) == 1);
  } else {
    eventfd_write(line->event, 1);
  }
}

/* A timed wait gives up several times before each answer. */
static void await_condition(struct line* line, int is_timed) {
  pthread_mutex_lock(&line->mutex);
  while (!line->is_set) {
    const double until = seconds_on(CLOCK_REALTIME) + plan.unit / 2;
    const struct timespec deadline = {(time_t)until, (long)((until - (double)(time_t)until) * 1e9)};
    if (is_timed) pthread_cond_timedwait(&line->condition, &line->mutex, &deadline);
    if (!is_timed) pthread_cond_wait(&line->condition, &line->mutex);
  }
  line->is_set = 0;
  pthread_mutex_unlock(&line->mutex);
}

static void await_descriptor(struct line* line, enum mechanism mechanism) {
  struct pollfd polled = {.fd = line->event, .events = POLLIN};
  struct epoll_event event;
  fd_set readable;
  FD_ZERO(&readable);
  FD_SET(line->pipe[0], &readable);
  if (mechanism == POLL) poll(&polled, 1, -1);
  if (mechanism == EPOLL) epoll_wait(line->epoll, &event, 1, -1);
  if (mechanism == SELECT) select(line->pipe[0] + 1, &readable, NULL, NULL, NULL);
  uint64_t data;
  const int is_pipe = mechanism == PIPE || mechanism == SELECT;
  must(read(is_pipe ? line->pipe[0] : line->event, &data, sizeof data) > 0);
}

FRAME static void receive(struct line* line, enum mechanism mechanism) {
  const double since = wall_seconds();
  if (mechanism == SEMAPHORE) {
    sem_wait(&line->semaphore);
  } else if (mechanism == CONDITION || mechanism == TIMED) {
    await_condition(line, mechanism == TIMED);
  } else if (mechanism == FUTEX) {
    while (!__atomic_exchange_n(&line->is_set, 0, __ATOMIC_SEQ_CST)) {
      syscall(SYS_futex, &line->is_set, FUTEX_WAIT_PRIVATE, 0, NULL);
    }
  } else {
    await_descriptor(line, mechanism);
  }
  take_baton_if_awaited(&line->baton, since);
}

static void* serve(void* unused) {
  for (long round = 0; round < plan.rounds; round++) {
    receive(&questions, mechanism_in(round));
    (uses(&plan, "remote") ? fetch_remote : answer)(2 * plan.unit);
    send_over(&answers, mechanism_in(round));
  }
  return unused;
}

FRAME static void request(long round) {
  ask(plan.unit);
  send_over(&questions, mechanism_in(round));
  (uses(&plan, "remote") ? nap : tidy)(plan.unit);
  receive(&answers, mechanism_in(round));
}

int main(int argc, char** argv) {
  plan = read_plan(argc, argv, 3);
  open_line(&questions);
  open_line(&answers);
  const pthread_t server = start_named_thread("server", serve, NULL);
  for (long round = 0; round < plan.rounds; round++) request(round);
  pthread_join(server, NULL);
  const char* const at_home[] = {"ask", "answer", "tidy", NULL};
  const char* const remote[] = {"ask", "answer", "nap", "fetch_remote", NULL};
  print_path(&plan, uses(&plan, "remote") ? remote : at_home);
}
