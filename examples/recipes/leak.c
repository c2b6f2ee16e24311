// Answers requests. Each needs a buffer for a moment, and leaves a session behind for good.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kRequests = 60000, kBufferBytes = 200000, kSessionBytes = 1000 };

__attribute__((noinline)) static size_t render(int request) {
  char* buffer = malloc(kBufferBytes);
  memset(buffer, 'a' + request % 2, kBufferBytes - 1);
  buffer[kBufferBytes - 1] = '\0';
  const size_t length = strlen(buffer);
  free(buffer);
  return length;
}

__attribute__((noinline)) static char* open_session(int request) {
  char* session = malloc(kSessionBytes);
  snprintf(session, kSessionBytes, "session %d", request);
  return session;
}

int main(void) {
  size_t bytes = 0;
  for (int request = 0; request < kRequests; ++request) {
    bytes += strlen(open_session(request)) + render(request);
  }
  printf("%zu bytes sent\n", bytes);
  return 0;
}
