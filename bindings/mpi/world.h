/* The MPI job that this process belongs to. It outlives any Lua state, and ends when the process exits. */
#ifndef CLUA_MPI_WORLD_H
#define CLUA_MPI_WORLD_H

#include <mpi.h>

/* Every collective call begins by comparing a label of this size, padded with zeros, between the ranks. A
 * rank that is exiting gives an empty one, so that the others fail instead of waiting for it. */
enum { WORLD_LABEL_SIZE = 96 };

typedef struct {
    const char *failure; /* NULL, or why there is nothing else here */
    MPI_Comm ranks; /* a copy of MPI_COMM_WORLD that returns errors, and that no host's message crosses */
    int rank, size, local_rank;
    MPI_Op least, greatest; /* of floats and doubles; unlike MPI_MIN and MPI_MAX, they keep NaN */
} mpi_world;

/* Starts MPI on the first call, unless a host has. A thread that the granted level rules out gets a failure.
 */
const mpi_world *world_join(void);

#endif
