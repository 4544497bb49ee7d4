#include "ops/fft/choice.h"

#include "runtime/transfer.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

#ifdef CLUA_HAS_VKFFT
#define VKFFT (&clua_fft_vkfft)
#else
#define VKFFT NULL
#endif

/* Below these limits clFFT aborts the process, and VkFFT writes kernels that take many minutes to build. */
enum { LEAST_LOCAL_MEMORY = 32 << 10 };
static const struct library {
    clua_fft_choice name;
    const clua_fft_engine *engine;
    int least_group;
} libraries[] = {{CLUA_FFT_VKFFT, VKFFT, 64}, {CLUA_FFT_CLFFT, &clua_fft_clfft, 256}};

typedef enum { UNTRIED, RIGHT, WRONG } finding;
typedef finding findings[CLUA_COUNT(libraries)][2];

/* The signal is RATIO^j, whose transform is a geometric sum. It is long enough to go through local memory. */
enum { LENGTH = 256 };
#define RATIO (0.6 + 0.79 * I)

typedef union {
    float complex singles[LENGTH];
    double complex doubles[LENGTH];
} line;

static line known_signal(bool is_double) {
    line signal;
    for (int j = 0; j < LENGTH; j++)
        if (is_double)
            signal.doubles[j] = cpow(RATIO, j);
        else
            signal.singles[j] = (float complex)cpow(RATIO, j);
    return signal;
}

static bool is_known_spectrum(const line *spectrum, bool is_double) {
    for (int k = 0; k < LENGTH; k++) {
        double complex wanted = (1 - cpow(RATIO, LENGTH)) / (1 - RATIO * cexp(-2 * M_PI * k / LENGTH * I));
        double complex got = is_double ? spectrum->doubles[k] : spectrum->singles[k];
        if (!(cabs(got - wanted) < (is_double ? 1e-9 : 1e-2))) return false;
    }
    return true;
}

static bool transform_line(clua_fft_plan *plan, line *data, clua_error *error) {
    size_t size = clua_fft_spectrum_size(&plan->problem);
    clua_block *blocks[3] = {0};
    size_t count = plan->scratch_size ? 3 : 2;
    bool ok = true;
    for (size_t k = 0; k < count && ok; k++)
        ok = (blocks[k] = clua_block_allocate(plan->context, k < 2 ? size : plan->scratch_size, error)) &&
             clua_queue_claim(plan->context->queue, &blocks[k]->last_use, error);
    ok = ok && clua_block_write(blocks[0], 0, size, data, error) &&
         plan->engine->run(plan, &(clua_fft_operands){blocks[0], blocks[1], blocks[2], 0}, error) &&
         clua_block_read(blocks[1], 0, size, data, error);
    for (size_t k = 0; k < count; k++) clua_block_release(blocks[k]);
    return ok;
}

/* The script's counts, profile and recording do not see the launches. */
static finding try_engine(clua_context *context, const clua_fft_engine *engine, bool is_double,
                          clua_error *error) {
    clua_fft_plan *plan = clua_allocate(engine->plan_size, error);
    if (!plan) return UNTRIED;
    *plan = (clua_fft_plan){engine, context, .problem = {1, LENGTH, 1, CLUA_FFT_FORWARD, is_double}};
    line data = known_signal(is_double);
    struct clua_recorder *recorder = context->recorder;
    struct clua_profile *profile = context->settings.profile;
    uint64_t launches = context->stats.launches;
    bool ready = engine->prepare(plan, error);
    context->recorder = NULL, context->settings.profile = NULL;
    bool ran = ready && transform_line(plan, &data, error);
    context->recorder = recorder, context->settings.profile = profile, context->stats.launches = launches;
    engine->release(plan);
    free(plan);
    if (!ran) return error->out_of_memory ? UNTRIED : WRONG;
    return is_known_spectrum(&data, is_double) ? RIGHT : WRONG;
}

static bool is_candidate(const clua_context *context, const struct library *library) {
    bool is_wanted = context->settings.fft == CLUA_FFT_AUTO ? !clua_context_tuned_for_cpu(context)
                                                            : context->settings.fft == library->name;
    return is_wanted && library->engine && context->device.max_group_size >= (size_t)library->least_group &&
           context->device.local_memory >= LEAST_LOCAL_MEMORY;
}

const clua_fft_engine *clua_fft_choose(clua_context *context, const clua_fft_problem *problem,
                                       clua_error *error) {
    bool is_double = problem->is_double;
    if (context->settings.fft == CLUA_FFT_AUTO && !clua_context_tuned_for_cpu(context) &&
        clua_fft_rows.judge(context, problem) == CLUA_FFT_ACCEPTED)
        return &clua_fft_rows;
    if (context->settings.fft == CLUA_FFT_VKFFT && !libraries[0].engine) {
        clua_error_set(error, false, "the setting fft is 'vkfft', but this build has no VkFFT");
        return NULL;
    }
    clua_attachment *slot = &context->attached[CLUA_SLOT_FFT_PROOFS];
    if (!slot->state) *slot = (clua_attachment){clua_allocate(sizeof(findings), error), free};
    if (!slot->state) return NULL;
    for (size_t k = 0; k < CLUA_COUNT(libraries); k++) {
        if (!is_candidate(context, &libraries[k])) continue;
        finding *found = &(*(findings *)slot->state)[k][is_double];
        if (*found == UNTRIED) *found = try_engine(context, libraries[k].engine, is_double, error);
        if (*found != WRONG) return *found == RIGHT ? libraries[k].engine : NULL;
    }
    return &clua_fft_lanes;
}

bool clua_fft_dismiss(const clua_fft_plan *wanted, const clua_error *error) {
    if (error->status != CL_INVALID_WORK_GROUP_SIZE && error->status != CL_INVALID_PROGRAM &&
        error->status != CL_INVALID_PROGRAM_EXECUTABLE)
        return false;
    findings *found = wanted->context->attached[CLUA_SLOT_FFT_PROOFS].state;
    for (size_t k = 0; k < CLUA_COUNT(libraries); k++) {
        if (libraries[k].engine != wanted->engine) continue;
        (*found)[k][wanted->problem.is_double] = WRONG;
        return true;
    }
    return false;
}
