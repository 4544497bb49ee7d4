/* LAPACK prints, or even stops the process, when it dislikes an argument, and its iterative routines pass NaN
 * on as one. So those never see a matrix that is not finite. LAPACKE prints when it cannot allocate, so only
 * its column-major `_work` functions are called, which do not. */
#include "ops/lapack/routines.h"

#include "base/library.h"

#include <float.h>
#include <lapacke.h>
#include <limits.h>
#include <math.h>
#include <string.h>

/* clang-format off */
#define REAL_PAIR(X, name) X(LAPACKE_s##name##_work) X(LAPACKE_d##name##_work)
#define COMPLEX_PAIR(X, name) X(LAPACKE_c##name##_work) X(LAPACKE_z##name##_work)
#define ALL_FOUR(X, name) REAL_PAIR(X, name) COMPLEX_PAIR(X, name)
#define FUNCTIONS(X)                                                                       \
    ALL_FOUR(X, getrf) ALL_FOUR(X, getrs) ALL_FOUR(X, potrf) ALL_FOUR(X, trtrs)            \
    ALL_FOUR(X, geqrf) ALL_FOUR(X, gesdd) ALL_FOUR(X, geev) ALL_FOUR(X, gelsd)             \
    REAL_PAIR(X, orgqr) COMPLEX_PAIR(X, ungqr) REAL_PAIR(X, syevd) COMPLEX_PAIR(X, heevd)
/* clang-format on */
CLUA_LIBRARY(lapacke, "liblapacke.so.3", "liblapacke, with libopenblas0", FUNCTIONS);

/* Each calls the function of that name for the dtype of the matrix `a`. */
#define CALL(letter, name, ...) lapacke.LAPACKE_##letter##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)
#define REAL(a, ...) (clua_dtype_is_double((a)->dtype) ? CALL(d, __VA_ARGS__) : CALL(s, __VA_ARGS__))
#define COMPLEX(a, ...) (clua_dtype_is_double((a)->dtype) ? CALL(z, __VA_ARGS__) : CALL(c, __VA_ARGS__))
#define ANY(a, ...) (is_complex(a) ? COMPLEX(a, __VA_ARGS__) : REAL(a, __VA_ARGS__))

typedef clua_host_matrix matrix;

enum { NOT_FINITE = -1, QUERY = -1 };

bool clua_lapack_load(clua_error *error) {
    return clua_library_load(&lapacke_library, error);
}

static bool is_complex(const matrix *a) {
    return clua_dtypes[a->dtype].kind == CLUA_KIND_COMPLEX;
}

static int shorter_side(const matrix *a) {
    return a->rows < a->columns ? a->rows : a->columns;
}

static void load(const matrix *a) {
    clua_matrix_to_columns(a, a->copy, a->rows);
}

static bool check_finite(clua_lapack_job *job, const matrix *a, clua_matrix_part part) {
    if (!clua_matrix_is_finite(a, part)) job->info = NOT_FINITE;
    return job->info == 0;
}

/* Element `k` of real numbers in the precision of `a`. */
static double real_at(const matrix *a, const void *reals, size_t k) {
    return clua_dtype_is_double(a->dtype) ? ((const double *)reals)[k] : ((const float *)reals)[k];
}

/* Workspaces */

typedef int routine_call(const clua_lapack_job *job, const clua_workspace *space);

/* LAPACK answers with a float, which may have been rounded down. */
static int length_of(double answer, int least) {
    return (int)fmin(fmax(ceil(answer * (1 + FLT_EPSILON)), least), INT_MAX);
}

/* Asks the routine what it needs. `reals` and `integers` are for those that do not say. */
static bool reserve(const clua_lapack_job *job, routine_call *call, int reals, int integers,
                    clua_workspace *space, clua_error *error) {
    const matrix *a = job->operands;
    union {
        float singles[2];
        double doubles[2];
    } work = {.doubles = {0}}, real = work;
    call(job, &(clua_workspace){&work, &real, &integers, QUERY, QUERY, QUERY});
    space->work_length = length_of(real_at(a, &work, 0), 1);
    space->real_length = is_complex(a) ? length_of(real_at(a, &real, 0), reals) : 0;
    space->integer_length = integers;
    size_t size = clua_dtypes[a->dtype].size, work_bytes = space->work_length * size;
    size_t real_bytes = space->real_length * size / 2;
    char *memory = clua_allocate(work_bytes + real_bytes + integers * sizeof(int), error);
    if (!memory) return false;
    space->work = memory, space->reals = memory + work_bytes;
    space->integers = (void *)(memory + work_bytes + real_bytes);
    return true;
}

static bool call_in(clua_workspace *space, clua_lapack_job *job, routine_call *call, int reals, int integers,
                    clua_error *error) {
    if (!space->work && !reserve(job, call, reals, integers, space, error)) return false;
    job->info = call(job, space);
    return true;
}

/* Linear systems */

/* a -> factors, pivots */
static bool lu(clua_lapack_job *job, clua_error *error) {
    (void)error;
    const matrix *a = job->operands, *factors = a + 1, *pivots = a + 2;
    load(a);
    job->info = ANY(a, getrf, a->rows, a->columns, a->copy, a->rows, pivots->elements);
    clua_matrix_from_columns(factors, a->copy, a->rows);
    return true;
}

/* a, b -> x, pivots */
static bool solve(clua_lapack_job *job, clua_error *error) {
    (void)error;
    const matrix *a = job->operands, *b = a + 1, *x = a + 2, *pivots = a + 3;
    int n = a->rows;
    load(a), load(b);
    job->info = ANY(a, getrf, n, n, a->copy, n, pivots->elements);
    if (job->info == 0) ANY(a, getrs, 'N', n, b->columns, a->copy, n, pivots->elements, b->copy, n);
    clua_matrix_from_columns(x, b->copy, n);
    return true;
}

/* a -> l. To LAPACK the rows are columns, so the lower triangle is the upper one. */
static bool cholesky(clua_lapack_job *job, clua_error *error) {
    (void)error;
    const matrix *a = job->operands, *l = a + 1;
    if (!check_finite(job, a, CLUA_LOWER_TRIANGLE)) return true;
    memcpy(l->elements, a->elements, clua_matrix_bytes(a));
    job->info = ANY(a, potrf, 'U', a->rows, l->elements, a->rows);
    clua_matrix_keep(l, CLUA_LOWER_TRIANGLE);
    return true;
}

/* a, b -> x. LAPACK reads `a` where it lies, as its transpose. */
static bool triangular(clua_lapack_job *job, clua_error *error) {
    (void)error;
    const matrix *a = job->operands, *b = a + 1, *x = a + 2;
    char triangle = job->options.is_lower ? 'U' : 'L', diagonal = job->options.unit_diagonal ? 'U' : 'N';
    load(b);
    job->info =
        ANY(a, trtrs, triangle, 'T', diagonal, a->rows, b->columns, a->elements, a->rows, b->copy, a->rows);
    clua_matrix_from_columns(x, b->copy, a->rows);
    return true;
}

/* QR */

static int geqrf(const clua_lapack_job *job, const clua_workspace *space) {
    const matrix *a = job->operands, *tau = a + 1;
    return ANY(a, geqrf, a->rows, a->columns, a->copy, a->rows, tau->elements, space->work,
               space->work_length);
}

static int orgqr(const clua_lapack_job *job, const clua_workspace *space) {
    const matrix *a = job->operands, *tau = a + 1, *q = a + 3;
#define ARGUMENTS \
    q->rows, q->columns, tau->rows, q->copy, q->rows, tau->elements, space->work, space->work_length
    return is_complex(a) ? COMPLEX(a, ungqr, ARGUMENTS) : REAL(a, orgqr, ARGUMENTS);
#undef ARGUMENTS
}

/* a -> tau, the transpose of what geqrf leaves */
static bool reflectors(clua_lapack_job *job, clua_error *error) {
    const matrix *a = job->operands, *h = a + 2;
    if (!check_finite(job, a, CLUA_WHOLE_MATRIX)) return true;
    load(a);
    if (!call_in(job->workspaces, job, geqrf, 0, 0, error)) return false;
    memcpy(h->elements, a->copy, clua_matrix_bytes(a));
    return true;
}

/* a -> tau, r [, q] */
static bool qr(clua_lapack_job *job, clua_error *error) {
    const matrix *a = job->operands, *r = a + 2, *q = a + 3;
    if (!check_finite(job, a, CLUA_WHOLE_MATRIX)) return true;
    load(a);
    if (!call_in(job->workspaces, job, geqrf, 0, 0, error)) return false;
    clua_matrix_from_columns(r, a->copy, a->rows);
    clua_matrix_keep(r, CLUA_UPPER_TRIANGLE);
    if (!q->elements) return true;
    memcpy(q->copy, a->copy, clua_matrix_bytes(q->columns < a->columns ? q : a));
    if (!call_in(job->workspaces + 1, job, orgqr, 0, 0, error)) return false;
    clua_matrix_from_columns(q, q->copy, q->rows);
    return true;
}

/* Singular values */

static int gesdd(const clua_lapack_job *job, const clua_workspace *space) {
    const matrix *a = job->operands, *s = a + 1, *u = a + 2, *vh = a + 3;
    char vectors = !u->elements ? 'N' : u->columns == vh->rows ? 'S' : 'A';
#define ARGUMENTS                                                                            \
    vectors, a->rows, a->columns, a->copy, a->rows, s->elements, u->copy, a->rows, vh->copy, \
        vh->elements ? vh->rows : 1, space->work, space->work_length
    return is_complex(a) ? COMPLEX(a, gesdd, ARGUMENTS, space->reals, space->integers)
                         : REAL(a, gesdd, ARGUMENTS, space->integers);
#undef ARGUMENTS
}

/* a -> s [, u, vh] */
static bool svd(clua_lapack_job *job, clua_error *error) {
    const matrix *a = job->operands, *u = a + 2, *vh = a + 3;
    if (!check_finite(job, a, CLUA_WHOLE_MATRIX)) return true;
    int k = shorter_side(a), reals = u->elements ? 6 * k * k + 7 * k : 7 * k;
    load(a);
    if (!call_in(job->workspaces, job, gesdd, reals, 8 * k, error)) return false;
    if (!u->elements) return true;
    clua_matrix_from_columns(u, u->copy, u->rows);
    clua_matrix_from_columns(vh, vh->copy, vh->rows);
    return true;
}

static int gelsd(const clua_lapack_job *job, const clua_workspace *space) {
    const matrix *a = job->operands, *x = a + 2, *s = a + 3, *rank = a + 4;
#define ARGUMENTS                                                                                         \
    a->rows, a->columns, x->columns, a->copy, a->rows, x->copy, x->rows, s->elements, job->options.rcond, \
        rank->elements, space->work, space->work_length
    return is_complex(a) ? COMPLEX(a, gelsd, ARGUMENTS, space->reals, space->integers)
                         : REAL(a, gelsd, ARGUMENTS, space->integers);
#undef ARGUMENTS
}

/* a, b -> x, s, rank. `x` has as many rows as the longer side of `a`: the solution, then rotated residuals.
 */
static bool lstsq(clua_lapack_job *job, clua_error *error) {
    const matrix *a = job->operands, *b = a + 1, *x = a + 2;
    if (!check_finite(job, a, CLUA_WHOLE_MATRIX) || !check_finite(job, b, CLUA_WHOLE_MATRIX)) return true;
    load(a);
    clua_matrix_to_columns(b, x->copy, x->rows);
    if (!call_in(job->workspaces, job, gelsd, 0, 0, error)) return false;
    clua_matrix_from_columns(x, x->copy, x->rows);
    return true;
}

/* Eigenvalues */

static int syevd(const clua_lapack_job *job, const clua_workspace *space) {
    const matrix *a = job->operands, *w = a + 1, *v = a + 2;
#define ARGUMENTS                                                                                       \
    v->elements ? 'V' : 'N', job->options.is_lower ? 'L' : 'U', a->rows, a->copy, a->rows, w->elements, \
        space->work, space->work_length
    return is_complex(a) ? COMPLEX(a, heevd, ARGUMENTS, space->reals, space->real_length, space->integers,
                                   space->integer_length)
                         : REAL(a, syevd, ARGUMENTS, space->integers, space->integer_length);
#undef ARGUMENTS
}

/* a -> w [, v] */
static bool eigh(clua_lapack_job *job, clua_error *error) {
    const matrix *a = job->operands, *v = a + 2;
    if (!check_finite(job, a, job->options.is_lower ? CLUA_LOWER_TRIANGLE : CLUA_UPPER_TRIANGLE)) return true;
    load(a);
    if (!call_in(job->workspaces, job, syevd, 0, 0, error)) return false;
    if (v->elements) clua_matrix_from_columns(v, a->copy, a->rows);
    return true;
}

/* For a real matrix the copy of `w` gets the real parts, and then the imaginary ones. */
static int geev(const clua_lapack_job *job, const clua_workspace *space) {
    const matrix *a = job->operands, *w = a + 1, *v = a + 2;
    char vectors = v->elements ? 'V' : 'N';
    int n = a->rows;
    void *imaginary = (char *)w->copy + clua_matrix_bytes(w) / 2;
    return is_complex(a) ? COMPLEX(a, geev, 'N', vectors, n, a->copy, n, w->elements, NULL, 1, v->copy, n,
                                   space->work, space->work_length, space->reals)
                         : REAL(a, geev, 'N', vectors, n, a->copy, n, w->copy, imaginary, NULL, 1, v->copy, n,
                                space->work, space->work_length);
}

static void set_complex(const matrix *a, size_t k, double re, double im) {
    if (clua_dtype_is_double(a->dtype))
        memcpy((double *)a->elements + 2 * k, (double[]){re, im}, 2 * sizeof(double));
    else
        memcpy((float *)a->elements + 2 * k, (float[]){(float)re, (float)im}, 2 * sizeof(float));
}

/* Of two conjugate eigenvectors LAPACK gives the first one's real part, and then its imaginary part. */
static void unpack_conjugates(const matrix *w, const matrix *v) {
    size_t n = (size_t)w->rows;
    for (size_t column = 0; column < n; column++) {
        double im = real_at(w, w->copy, n + column), sign = (im > 0) - (im < 0);
        set_complex(w, column, real_at(w, w->copy, column), im);
        size_t first = (im < 0 ? column - 1 : column) * n;
        for (size_t row = 0; v->elements && row < n; row++)
            set_complex(v, row * n + column, real_at(v, v->copy, first + row),
                        sign ? sign * real_at(v, v->copy, first + n + row) : 0);
    }
}

/* a -> w [, v], both complex */
static bool eig(clua_lapack_job *job, clua_error *error) {
    const matrix *a = job->operands, *w = a + 1, *v = a + 2;
    if (!check_finite(job, a, CLUA_WHOLE_MATRIX)) return true;
    load(a);
    if (!call_in(job->workspaces, job, geev, 2 * a->rows, 0, error)) return false;
    if (job->info == 0 && !is_complex(a)) unpack_conjugates(w, v);
    if (v->elements && is_complex(a)) clua_matrix_from_columns(v, v->copy, v->rows);
    return true;
}

#define COPY(operand) (1u << (operand))

static const clua_lapack_routine routines[] = {
    {"lu", lu, 1, COPY(0), false},
    {"solve", solve, 2, COPY(0) | COPY(1), false},
    {"cholesky", cholesky, 1, 0, false},
    {"triangular", triangular, 2, COPY(1), false},
    {"reflectors", reflectors, 1, COPY(0), true},
    {"qr", qr, 1, COPY(0) | COPY(3), true},
    {"svd", svd, 1, COPY(0) | COPY(2) | COPY(3), true},
    {"lstsq", lstsq, 2, COPY(0) | COPY(2), true},
    {"eigh", eigh, 1, COPY(0), true},
    {"eig", eig, 1, COPY(0) | COPY(1) | COPY(2), true},
};

const clua_lapack_routine *clua_lapack_find(const char *name) {
    for (size_t k = 0; k < CLUA_COUNT(routines); k++)
        if (strcmp(routines[k].name, name) == 0) return &routines[k];
    return NULL;
}
