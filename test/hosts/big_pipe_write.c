/* Makes large blocking writes to a slowly drained pipe; none may come back short. */
#include "host.h"

enum { WRITES = 12, WRITE_SIZE = 4 << 20 };
static char payload[WRITE_SIZE];

static void* drain(void* fd) {
  static char chunk[32768];
  long total = 0;
  ssize_t got;
  while ((got = read((int)(long)fd, chunk, sizeof chunk)) > 0) {
    total += got;
    burn_us(100);
  }
  MUST(got == 0);
  return (void*)total;
}

int main(void) {
  int ends[2];
  MUST(pipe(ends) == 0);
  pthread_t reader = start_thread(drain, ends[0]);
  for (int i = 0; i < WRITES; i++) {
    burn_ms(5);
    ssize_t written = write(ends[1], payload, sizeof payload);
    CHECK(written == WRITE_SIZE, "write returned %zd of %d", written, WRITE_SIZE);
  }
  close(ends[1]);
  long total = join_thread(reader);
  CHECK(total == (long)WRITES * WRITE_SIZE, "reader received %ld bytes", total);
  return ok();
}
