#include "runtime/build.h"

#include "base/clock.h"
#include "runtime/binary.h"
#include "runtime/disk_cache.h"
#include "runtime/process.h"
#include "runtime/profile.h"
#include "runtime/source.h"

#include <stdlib.h>
#include <string.h>

static void add_field(clua_text *text, const char *field) {
    clua_text_append(text, field, strlen(field) + 1);
}

static bool add_driver(clua_text *text, const clua_device *device, clua_error *error) {
    static const cl_device_info facts[] = {CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_VERSION,
                                           CL_DRIVER_VERSION};
    static const char *const extra_options[] = {"POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS",
                                                "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"};
    char fact[2048] = "";
    for (size_t k = 0; k < CLUA_COUNT(facts); k++) {
        if (!clua_device_ask(device->id, facts[k], sizeof fact - 1, fact, error)) return false;
        add_field(text, fact);
    }
    for (size_t k = 0; k < CLUA_COUNT(extra_options); k++) {
        const char *value = getenv(extra_options[k]);
        add_field(text, value ? value : "");
    }
    clua_text_append(text, &device->extensions, sizeof device->extensions);
    cl_int status = clGetPlatformInfo(device->platform, CL_PLATFORM_VERSION, sizeof fact - 1, fact, NULL);
    add_field(text, fact);
    return clua_status_check(status, "clGetPlatformInfo", error);
}

bool clua_build_key(const clua_context *context, const char *purpose, const char *source, const char *options,
                    clua_digest *key, clua_error *error) {
    const char *const fields[] = {CLUA_VERSION, purpose, options, source};
    clua_text text = {0};
    for (size_t k = 0; k < CLUA_COUNT(fields); k++) add_field(&text, fields[k]);
    bool done = clua_process_check(error) && add_driver(&text, &context->device, error) &&
                clua_text_check(&text, error);
    if (done) *key = clua_digest_of(text.data, text.length);
    clua_text_free(&text);
    return done;
}

/* PoCL adds the optimiser's remarks on whatever it compiled before, on a line with no place. */
static char *without_remarks(char *log) {
    for (char *remark; (remark = strstr(log, "<unknown>:0:0: "));) {
        const char *rest = remark + strcspn(remark, "\n");
        memmove(remark, rest, strlen(rest) + 1);
    }
    return log;
}

static char *read_log(const clua_context *context, cl_program program, clua_error *error) {
    size_t size = 0;
    cl_int status = clGetProgramBuildInfo(program, context->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = clua_allocate(size + 1, error);
    if (!log) return NULL;
    if (status == CL_SUCCESS && size)
        status = clGetProgramBuildInfo(program, context->device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (clua_status_check(status, "clGetProgramBuildInfo", error)) return without_remarks(log);
    free(log);
    return NULL;
}

bool clua_build_log(const clua_context *context, cl_program program, const char *source, size_t limit,
                    clua_text *report, clua_error *error) {
    char *log = read_log(context, program, error);
    if (!log) return false;
    clua_text_add(report, "");
    clua_source_annotate(source, log, limit, report);
    free(log);
    return clua_text_check(report, error);
}

static void explain_failure(const clua_context *context, cl_program program, const char *source,
                            const char *options, cl_int status, clua_error *error) {
    clua_text report = {0};
    if (status == CL_INVALID_BUILD_OPTIONS)
        clua_text_format(&report, "the compiler refuses the options '%.500s' (CL_INVALID_BUILD_OPTIONS)",
                         options);
    else
        clua_text_add(&report, "the build failed (CL_BUILD_PROGRAM_FAILURE)");
    if (clua_build_log(context, program, source, sizeof error->message, &report, error)) {
        clua_error_set(error, false, "%s", report.data);
        error->status = status;
    }
    clua_text_free(&report);
}

void clua_build_announce(const clua_context *context, bool begins) {
    if (context->settings.on_build) context->settings.on_build(begins);
}

static cl_int build(const clua_context *context, cl_program program, const char *options) {
    clua_build_announce(context, true);
    clua_process_set_compiling(true);
    cl_int status = clBuildProgram(program, 1, &context->device.id, options, NULL, NULL);
    clua_process_set_compiling(false);
    clua_build_announce(context, false);
    return status;
}

cl_program clua_build_compile(const clua_context *context, const char *source, const char *options,
                              clua_error *error) {
    if (!clua_process_check(error)) return NULL;
    cl_int status;
    cl_program program = clCreateProgramWithSource(context->handle, 1, &source, NULL, &status);
    if (!clua_status_check(status, "clCreateProgramWithSource", error)) return NULL;
    status = build(context, program, options);
    if (clua_status_check(status, "clBuildProgram", error)) return program;
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS)
        explain_failure(context, program, source, options, status, error);
    clReleaseProgram(program);
    return NULL;
}

cl_program clua_build_restore(const clua_context *context, const clua_digest *key, const char *options) {
    clua_text binary = {0};
    clua_binary_flush_key(context, key);
    if (!clua_disk_cache_load(context->settings.cache_dir, key, &binary)) return NULL;
    const unsigned char *bytes = (const unsigned char *)binary.data;
    cl_program program = clCreateProgramWithBinary(context->handle, 1, &context->device.id, &binary.length,
                                                   &bytes, NULL, NULL);
    clua_text_free(&binary);
    if (!program || build(context, program, options) == CL_SUCCESS) return program;
    clReleaseProgram(program);
    return NULL;
}

static cl_program build_cached(clua_context *context, const char *source, const char *options,
                               clua_error *error) {
    clua_digest key;
    if (!clua_build_key(context, "binary", source, options, &key, error)) return NULL;
    uint64_t start = clua_clock();
    cl_program program = clua_build_restore(context, &key, options);
    if (!program) {
        program = clua_build_compile(context, source, options, error);
        if (!program) return NULL;
        context->stats.compiles++;
        clua_binary_save(context, &key, program);
    }
    context->stats.programs++;
    clua_profile_add_build(context->settings.profile, program, start);
    return program;
}

cl_program clua_build_generated(clua_context *context, const char *source, const char *options,
                                clua_error *error) {
    clua_text expanded = {0}, quiet = {0};
    bool complete;
    clua_text_format(&quiet, "-w %s%s", context->device.misses_copies ? "-DKEEP_LOOPS " : "",
                     options ? options : "");
    bool ready = clua_source_expand(&(clua_source){source, "generated", NULL}, &expanded, &complete, error) &&
                 clua_text_check(&quiet, error);
    clua_build_announce(context, true);
    cl_program program = ready ? build_cached(context, expanded.data, quiet.data, error) : NULL;
    clua_build_announce(context, false);
    clua_text_free(&expanded);
    clua_text_free(&quiet);
    return program;
}
