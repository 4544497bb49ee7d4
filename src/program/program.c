#include "program/program.h"

#include "base/clock.h"
#include "base/declaration.h"
#include "base/token.h"
#include "runtime/binary.h"
#include "runtime/build.h"
#include "runtime/context_lifetime.h"
#include "runtime/disk_cache.h"
#include "runtime/process.h"
#include "runtime/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Names the layout of clua_signature in the disk cache. */
#define SIGNATURES "signatures 2"

/* The compiler will read a header that we have not seen. It gets the folders, and an uncached source. */
static void leave_headers_to_compiler(clua_program *program, const char *const *folders) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    clua_text_format(&program->source, "// %lld.%09ld\n", (long long)now.tv_sec, now.tv_nsec);
    for (; folders && *folders; folders++)
        if (!strpbrk(*folders, " \t\n\"'")) clua_text_format(&program->options, " -I %s", *folders);
}

/* Leaves the source with that parameter's type spelled out in `respelled`, which may hold earlier changes. */
static bool respell(const clua_program *program, const clua_parameter *parameter, clua_text *respelled,
                    clua_error *error) {
    const char *access = parameter->read == parameter->written ? (parameter->read ? "__read_write " : "")
                         : parameter->read                     ? "__read_only "
                                                               : "__write_only ";
    char spelling[64];
    snprintf(spelling, sizeof spelling, "%s%s", access, parameter->type.name);
    clua_text before = *respelled;
    *respelled = (clua_text){0};
    bool found = clua_respell_typedef(before.data ? before.data : program->source.data, parameter->declared,
                                      spelling, respelled);
    clua_text_free(&before);
    if (found) return clua_text_check(respelled, error);
    return clua_fail(error, "declare parameter '%s' as %s, since drivers do not see through '%s'",
                     parameter->name, spelling, parameter->declared);
}

/* PoCL knows an image or a sampler by its type's name, and passes garbage for a typedef of one. */
static bool spell_out_handles(clua_program *program, const char *options, clua_error *error) {
    clua_text respelled = {0};
    bool done = true;
    for (const clua_signature *kernel = NULL; (kernel = clua_signatures_next(&program->signatures, kernel));)
        for (const clua_parameter *p = kernel->parameters; done && p < kernel->parameters + kernel->count;
             p++)
            if (p->type.form >= CLUA_CTYPE_IMAGE && *p->type.name && strcmp(p->declared, p->type.name) != 0)
                done = respell(program, p, &respelled, error);
    if (done && respelled.data) {
        clReleaseProgram(program->handle);
        program->handle = clua_build_compile(program->context, respelled.data, options, error);
    }
    clua_text_free(&respelled);
    return done && program->handle;
}

/* Builds `source` with its kernels' parameters described, and notes their signatures. */
static cl_program build_described(clua_program *program, const char *source, const char *options,
                                  clua_error *error) {
    clua_text own = {0};
    clua_text_format(&own, "%s -cl-kernel-arg-info", options);
    cl_program built =
        clua_text_check(&own, error) ? clua_build_compile(program->context, source, own.data, error) : NULL;
    bool done = built && clua_signatures_describe(program->context, built, source, own.data,
                                                  &program->signatures, error);
    if (built && !done) clReleaseProgram(built);
    clua_text_free(&own);
    return done ? built : NULL;
}

/* NVIDIA's assembler rejects the description of a kernel that has no parameters. So the program is built with
 * no description, and the signatures come from a twin in which such kernels have one. */
static bool compile_with_twin(clua_program *program, const char *options, clua_error *error) {
    clua_text padded = {0};
    clua_text_free(&program->signatures);
    program->handle = clua_build_compile(program->context, program->source.data, options, error);
    bool ready = program->handle && clua_signatures_pad(program->handle, &padded, error);
    clua_text_add(&padded, program->source.data);
    cl_program twin = ready && clua_text_check(&padded, error)
                          ? build_described(program, padded.data, options, error)
                          : NULL;
    if (twin) clReleaseProgram(twin);
    clua_text_free(&padded);
    return twin != NULL;
}

/* Whether `()` or `(void)` occurs anywhere, since a macro may be what declares the kernel. */
static bool has_empty_parentheses(const char *source) {
    while ((source = strchr(source, '('))) {
        clua_token next = clua_token_first(++source);
        if (clua_token_is(next, "void")) next = clua_token_next(next);
        if (*next.start == ')') return true;
    }
    return false;
}

static bool may_need_twin(const clua_program *program, const clua_error *error) {
    return program->context->device.capability && error->status == CL_BUILD_PROGRAM_FAILURE &&
           has_empty_parentheses(program->source.data);
}

static bool compile(clua_program *program, const char *options, clua_error *error) {
    program->handle = build_described(program, program->source.data, options, error);
    bool built =
        program->handle || (may_need_twin(program, error) && compile_with_twin(program, options, error));
    if (!built || !spell_out_handles(program, options, error)) return false;
    program->context->stats.compiles++;
    return true;
}

/* OpenCL describes parameters only for a program built from source, so the binary needs its signatures. */
static bool build_cached(clua_program *program, const char *options, clua_error *error) {
    const clua_context *context = program->context;
    const char *folder = context->settings.cache_dir;
    clua_digest binary, signatures;
    if (!clua_build_key(context, "binary", program->source.data, options, &binary, error) ||
        !clua_build_key(context, SIGNATURES, program->source.data, options, &signatures, error))
        return false;
    if (clua_disk_cache_load(folder, &signatures, &program->signatures))
        program->handle = clua_build_restore(context, &binary, options);
    if (program->handle) return true;

    clua_text_free(&program->signatures);
    if (!compile(program, options, error)) return false;
    if (program->signatures.length == 0) return true;
    clua_binary_save(context, &binary, program->handle);
    clua_disk_cache_store(folder, &signatures, program->signatures.data, program->signatures.length);
    return true;
}

static bool build(clua_program *program, bool cached, clua_error *error) {
    if (!clua_text_check(&program->source, error) || !clua_text_check(&program->options, error)) return false;
    clua_text options = {0};
    const char *given = program->options.data;
    clua_text_format(&options, "%s%s", given, strstr(given, "-Werror") ? "" : " -w");
    clua_build_announce(program->context, true);
    bool done =
        clua_text_check(&options, error) && (cached ? build_cached : compile)(program, options.data, error);
    clua_build_announce(program->context, false);
    clua_text_free(&options);
    return done;
}

clua_program *clua_program_create(clua_context *context, const char *prologue, const clua_source *source,
                                  const char *options, clua_error *error) {
    clua_program *program = clua_allocate(sizeof *program, error);
    if (!program) return NULL;
    *program = (clua_program){.references = 1, .context = clua_context_retain(context)};
    clua_text_add(&program->source, prologue);
    clua_text_add(&program->options, options);
    uint64_t start = clua_clock();
    bool complete, expanded = clua_source_expand(source, &program->source, &complete, error);
    if (expanded && !complete) leave_headers_to_compiler(program, source->folders);
    if (!expanded || !build(program, complete, error)) {
        clua_program_release(program);
        return NULL;
    }
    context->stats.programs++;
    clua_profile_add_build(context->settings.profile, program->handle, start);
    return program;
}

void clua_program_release(clua_program *program) {
    if (!program || --program->references) return;
    if (program->handle && !clua_process_is_forked()) clReleaseProgram(program->handle);
    clua_context_release(program->context);
    clua_text_free(&program->source);
    clua_text_free(&program->options);
    clua_text_free(&program->signatures);
    clua_text_free(&program->log);
    free(program);
}

const char *clua_program_log(clua_program *program, clua_error *error) {
    enum { MOST_LOG = 1 << 20 };
    if (program->log.data) return program->log.data;
    cl_program loud =
        clua_build_compile(program->context, program->source.data, program->options.data, error);
    if (!loud) return NULL;
    if (!clua_build_log(program->context, loud, program->source.data, MOST_LOG, &program->log, error))
        clua_text_free(&program->log);
    clReleaseProgram(loud);
    return program->log.data;
}

static bool refuse_name(const clua_program *program, const char *name, clua_error *error) {
    clua_text names = {0};
    for (const clua_signature *kernel = NULL; (kernel = clua_signatures_next(&program->signatures, kernel));)
        clua_text_format(&names, "%s%s", names.length ? ", " : "", kernel->name);
    if (clua_text_check(&names, error))
        clua_error_set(error, false, "the program has no kernel '%.255s' (it has %s)", name,
                       names.length ? names.data : "none");
    clua_text_free(&names);
    return false;
}

static bool read_limits(clua_kernel *kernel, const clua_device *device, clua_error *error) {
    size_t largest[16] = {0};
    cl_int status = clGetKernelWorkGroupInfo(kernel->handle, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                             sizeof kernel->required_group, kernel->required_group, NULL);
    if (!status)
        status = clGetDeviceInfo(device->id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof(cl_ulong),
                                 &kernel->constant_limit, NULL);
    if (!status)
        status = clGetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof largest, largest, NULL);
    memcpy(kernel->largest_group, largest, sizeof kernel->largest_group);
    return clua_status_check(status, "asking for the kernel's limits", error) &&
           clua_device_ask_kernel(device, kernel->handle, &kernel->needs, error);
}

bool clua_kernel_create(clua_program *program, const char *name, clua_kernel *result, clua_error *error) {
    const clua_signature *signature = NULL;
    do signature = clua_signatures_next(&program->signatures, signature);
    while (signature && strcmp(signature->name, name) != 0);
    if (!signature) return refuse_name(program, name, error);
    if (!clua_process_check(error)) return false;

    cl_int status;
    clua_kernel kernel = {.program = program,
                          .signature = signature,
                          .handle = clCreateKernel(program->handle, signature->symbol, &status)};
    if (!clua_status_check(status, "clCreateKernel", error)) return false;
    program->references++;
    bool done = read_limits(&kernel, &program->context->device, error);
    if (done)
        *result = kernel;
    else
        clua_kernel_release(&kernel);
    return done;
}

void clua_kernel_release(clua_kernel *kernel) {
    if (kernel->handle && !clua_process_is_forked()) clReleaseKernel(kernel->handle);
    clua_program_release(kernel->program);
    *kernel = (clua_kernel){0};
}
