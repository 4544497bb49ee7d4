#include "world.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static mpi_world world;
static pid_t member;

#define DEFINE_EXTREME(name, beats)                                             \
    static void name(void *from, void *into, int *count, MPI_Datatype *type) {  \
        for (int k = 0; k < *count; k++)                                        \
            if (*type == MPI_FLOAT) {                                           \
                float value = ((float *)from)[k], *best = (float *)into + k;    \
                if (isnan(value) || value beats * best) *best = value;          \
            } else {                                                            \
                double value = ((double *)from)[k], *best = (double *)into + k; \
                if (isnan(value) || value beats * best) *best = value;          \
            }                                                                   \
    }
DEFINE_EXTREME(keep_least, <)
DEFINE_EXTREME(keep_greatest, >)

/* Answers the other ranks' collective calls with an empty label, until they are all exiting too. */
static void await_others(void) {
    static const char empty[WORLD_LABEL_SIZE];
    char *labels = calloc((size_t)world.size, WORLD_LABEL_SIZE);
    for (bool busy = labels != NULL; busy;) {
        if (MPI_Allgather(empty, WORLD_LABEL_SIZE, MPI_BYTE, labels, WORLD_LABEL_SIZE, MPI_BYTE, world.ranks))
            break;
        busy = false;
        for (size_t rank = 0; rank < (size_t)world.size; rank++) busy |= labels[rank * WORLD_LABEL_SIZE] != 0;
    }
    free(labels);
}

/* MPI_Finalize waits for every rank, and after a failure here the others may be waiting for this one. */
static void leave(int status, void *unused) {
    (void)unused;
    int ended = 0;
    if (getpid() != member || MPI_Finalized(&ended) || ended) return;
    fflush(NULL);
    if (status != 0 && world.size > 1) MPI_Abort(MPI_COMM_WORLD, status);
    if (!world.failure) await_others();
    MPI_Finalize();
}

static bool start(void) {
    int started = 0, threads;
    if (MPI_Initialized(&started) || started) return started;
    member = getpid();
    return !MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threads) && !on_exit(leave, NULL);
}

static bool describe(void) {
    MPI_Comm machine;
    return !MPI_Comm_dup(MPI_COMM_WORLD, &world.ranks) &&
           !MPI_Comm_set_errhandler(world.ranks, MPI_ERRORS_RETURN) &&
           !MPI_Comm_rank(world.ranks, &world.rank) && !MPI_Comm_size(world.ranks, &world.size) &&
           !MPI_Comm_split_type(world.ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine) &&
           !MPI_Comm_rank(machine, &world.local_rank) && !MPI_Comm_free(&machine) &&
           !MPI_Op_create(keep_least, true, &world.least) &&
           !MPI_Op_create(keep_greatest, true, &world.greatest);
}

static bool allows_thread(void) {
    int started = 0, ended = 0, level = MPI_THREAD_SINGLE, is_main = 0;
    if (MPI_Initialized(&started) || !started || MPI_Finalized(&ended) || ended) return true;
    return (!MPI_Query_thread(&level) && level >= MPI_THREAD_SERIALIZED) ||
           (!MPI_Is_thread_main(&is_main) && is_main);
}

static void join(void) {
    int ended = 0;
    if (MPI_Finalized(&ended) || ended)
        world.failure = "MPI has been finalized";
    else if (!start() || !describe())
        world.failure = "MPI could not be started";
}

const mpi_world *world_join(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static const mpi_world refused = {
        .failure =
            "MPI has granted less than MPI_THREAD_SERIALIZED, so only the thread that started it can use it"};
    if (!allows_thread()) return &refused;
    pthread_once(&once, join);
    return &world;
}
