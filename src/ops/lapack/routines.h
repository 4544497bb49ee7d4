/* What is done to each matrix of a stack. */
#ifndef CLUA_OPS_LAPACK_ROUTINES_H
#define CLUA_OPS_LAPACK_ROUTINES_H

#include "ops/lapack/matrix.h"

enum { CLUA_MAX_LAPACK_OPERANDS = 6 };

typedef struct {
    bool is_lower;      /* which triangle is read */
    bool unit_diagonal; /* of a triangular matrix */
    double rcond;       /* least squares drops singular values below this part of the largest */
} clua_lapack_options;

/* LAPACK's three arrays of scratch memory, in one allocation that starts at `work`. */
typedef struct {
    void *work, *reals;
    int *integers;
    int work_length, real_length, integer_length;
} clua_workspace;

typedef struct {
    clua_lapack_options options;
    clua_host_matrix operands[CLUA_MAX_LAPACK_OPERANDS]; /* without `info`; the rest are {0} */
    clua_workspace workspaces[2]; /* kept from matrix to matrix; the caller frees them */
    int info;
} clua_lapack_job;

typedef struct {
    const char *name;
    bool (*run)(clua_lapack_job *job, clua_error *error);
    int inputs;
    unsigned copied;    /* a bit for each operand that needs room for a copy */
    bool has_workspace; /* whose length must fit an int */
} clua_lapack_routine;

/* The error names the packages that are missing. */
bool clua_lapack_load(clua_error *error);

/* NULL if there is none of that name. */
const clua_lapack_routine *clua_lapack_find(const char *name);

#endif
