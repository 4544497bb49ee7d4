/* The clFFT engine. It gets only complex transforms of rows: for the others clFFT allocates scratch that
 * cannot be handed to it, and its real transforms mix pairs of rows, so that a NaN in one spoils both. */
#include "base/clock.h"
#include "ops/fft/engine.h"
#include "ops/fft/hush.h"
#include "runtime/process.h"
#include "runtime/profile.h"

#include <clFFT.h>
#include <pthread.h>
#include <stdlib.h>

enum { LARGEST_FACTOR = 13 };

/* Its kernels index with 32 bits. */
#define MOST_ELEMENTS ((int64_t)UINT32_MAX)

typedef struct {
    clua_fft_plan base;
    clfftPlanHandle handle; /* 0 for none */
    bool counted;
} clfft_plan;

/* clFFT keeps one registry for the whole process, so what follows cannot belong to a context. The registry
 * holds every program, and through them their contexts, until it is torn down; and it prints a warning at
 * exit if it never was. */
static struct {
    pthread_mutex_t lock;
    size_t plans;
    bool hooked, exited;
} library = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void close_at_exit(void) {
    if (clua_process_is_forked()) return;
    pthread_mutex_lock(&library.lock);
    if (library.plans > 0) clfftTeardown();
    library.exited = true;
    pthread_mutex_unlock(&library.lock);
}

static bool check(clfftStatus status, const char *function, clua_error *error) {
    if (status < CLFFT_BUGCHECK) return clua_status_check(status, function, error);
    return clua_fail(error, "%s failed with clFFT's status %d", function, (int)status);
}

static bool check_running(clua_error *error) {
    return !library.exited || clua_fail(error, "clFFT has shut down, as the process is exiting");
}

/* The hook is set after clFFT's own destructor, so that it runs before it. */
static bool join_library(clfft_plan *plan, clua_error *error) {
    if (library.plans == 0 && !check(clfftSetup(NULL), "clfftSetup", error)) return false;
    if (!library.hooked) library.hooked = atexit(close_at_exit) == 0;
    library.plans++;
    plan->counted = true;
    return true;
}

static clua_fft_verdict judge(const clua_context *context, const clua_fft_problem *problem) {
    (void)context;
    if (clua_fft_is_real(problem->kind)) return CLUA_FFT_NEEDS_COMPLEX;
    if (problem->inner > 1) return CLUA_FFT_NEEDS_ROWS;
    bool smooth = clua_fft_is_smooth(problem->length, LARGEST_FACTOR);
    return smooth ? CLUA_FFT_ACCEPTED : CLUA_FFT_NEEDS_SMALL_FACTORS;
}

static clfftStatus bake(clfft_plan *plan) {
    const clua_fft_problem *problem = &plan->base.problem;
    cl_command_queue queue = clua_queue_handle(plan->base.context->queue);
    size_t length = (size_t)problem->length;
    clfftStatus status = clfftCreateDefaultPlan(&plan->handle, plan->base.context->handle, CLFFT_1D, &length);
    if (!status)
        status = clfftSetPlanPrecision(plan->handle, problem->is_double ? CLFFT_DOUBLE : CLFFT_SINGLE);
    if (!status) status = clfftSetResultLocation(plan->handle, CLFFT_OUTOFPLACE);
    if (!status) status = clfftSetPlanBatchSize(plan->handle, (size_t)problem->outer);
    if (status) return status;
    uint64_t start = clua_clock();
    clua_hush hush = clua_hush_begin();
    status = clfftBakePlan(plan->handle, 1, &queue, NULL, NULL);
    clua_hush_end(hush);
    clua_profile_add_build(plan->base.context->settings.profile, NULL, start);
    return status ? status : clfftGetTmpBufSize(plan->handle, &plan->base.scratch_size);
}

static bool prepare(clua_fft_plan *base, clua_error *error) {
    clfft_plan *plan = (clfft_plan *)base;
    int64_t elements = base->problem.outer * base->problem.length;
    if (elements > MOST_ELEMENTS)
        return clua_fail(error, "clFFT takes fewer than 2^32 elements, got %lld", (long long)elements);
    pthread_mutex_lock(&library.lock);
    bool ready =
        check_running(error) && join_library(plan, error) && check(bake(plan), "clfftBakePlan", error);
    pthread_mutex_unlock(&library.lock);
    return ready;
}

/* However many kernels clFFT takes for it, a transform counts as one launch. */
static clfftStatus enqueue(const clfft_plan *plan, const clua_fft_operands *operands) {
    clua_context *context = plan->base.context;
    cl_command_queue queue = clua_queue_handle(context->queue);
    clfftDirection direction = clua_fft_is_inverse(plan->base.problem.kind) ? CLFFT_BACKWARD : CLFFT_FORWARD;
    context->stats.launches++;
    return clfftEnqueueTransform(plan->handle, direction, 1, &queue, 0, NULL, NULL, &operands->input->memory,
                                 &operands->output->memory,
                                 operands->scratch ? operands->scratch->memory : NULL);
}

static bool run(clua_fft_plan *base, const clua_fft_operands *operands, clua_error *error) {
    clua_foreign_call call = clua_queue_begin_foreign(base->context, (uintptr_t)base);
    pthread_mutex_lock(&library.lock);
    bool done =
        check_running(error) && check(enqueue((clfft_plan *)base, operands), "clfftEnqueueTransform", error);
    pthread_mutex_unlock(&library.lock);
    clua_queue_end_foreign(base->context, call, "fft", clua_fft_traffic(&base->problem));
    return done;
}

static void release(clua_fft_plan *base) {
    clfft_plan *plan = (clfft_plan *)base;
    pthread_mutex_lock(&library.lock);
    if (plan->counted && !library.exited) {
        if (plan->handle) clfftDestroyPlan(&plan->handle);
        if (--library.plans == 0) clfftTeardown();
    }
    pthread_mutex_unlock(&library.lock);
}

const clua_fft_engine clua_fft_clfft = {sizeof(clfft_plan), judge, prepare, run, release};
