// Rank r does r + 1 parts of work, by its own CPU clock, and then waits for the others.
#include "support/programs/timed_work.h"

#include <mpi.h>

static const double kPartSeconds = 0.4;

FRAME void work(int parts) { burn_seconds(parts * kPartSeconds); }

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  work(rank + 1);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
