#include "exec/cache.h"

#include "base/cache.h"
#include "base/embedded.h"
#include "runtime/build.h"
#include "runtime/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CAPACITY = 1024 };

void clua_built_release(clua_built *kernel) {
    if (!kernel || --kernel->references) return;
    if (kernel->handle) clReleaseKernel(kernel->handle);
    if (kernel->program) clReleaseProgram(kernel->program);
    free(kernel);
}

static void release_kernel(void *kernel) {
    clua_built_release(kernel);
}

static void release_cache(void *cache) {
    clua_cache_destroy(cache);
}

static clua_cache *cache_of(clua_context *context, clua_error *error) {
    clua_attachment *slot = &context->attached[CLUA_SLOT_KERNELS];
    if (!clua_process_check(error)) return NULL;
    if (!slot->state)
        *slot = (clua_attachment){clua_cache_create(CAPACITY, release_kernel, error), release_cache};
    return slot->state;
}

static cl_program build(clua_context *context, const clua_text *source, clua_error *error) {
    const char *options = context->device.rounds_correctly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
    return clua_text_check(source, error) ? clua_build_generated(context, source->data, options, error)
                                          : NULL;
}

/* The result is the cache's. */
static clua_built *add(const clua_context *context, clua_cache *cache, cl_program program, const char *name,
                       const void *key, size_t key_size, clua_error *error) {
    clua_built *kernel = clua_allocate(sizeof *kernel, error);
    if (!kernel) return NULL;
    cl_int status = CL_SUCCESS;
    *kernel = (clua_built){1, .handle = clCreateKernel(program, name, &status)};
    cl_int retained = clRetainProgram(program);
    if (retained == CL_SUCCESS) kernel->program = program;
    if (clua_status_check(status, "clCreateKernel", error) &&
        clua_status_check(retained, "clRetainProgram", error) &&
        clua_device_ask_kernel(&context->device, kernel->handle, &kernel->needs, error))
        return clua_cache_insert(cache, key, key_size, kernel, error) ? kernel : NULL;
    clua_built_release(kernel);
    return NULL;
}

static bool same_kernel(const clua_kernel_text *a, const clua_kernel_text *b) {
    return a->key_size == b->key_size && memcmp(a->key, b->key, a->key_size) == 0;
}

static clua_built *retain(clua_built *kernel) {
    if (kernel) kernel->references++;
    return kernel;
}

bool clua_kernels_obtain(clua_context *context, const clua_kernel_text *const *texts, int count,
                         const clua_kernel_text **missing, clua_built **kernels, clua_error *error) {
    clua_cache *cache = cache_of(context, error);
    if (!cache) return false;
    int lacking = 0;
    for (int k = 0; k < count; k++) {
        kernels[k] = retain(clua_cache_find(cache, texts[k]->key, texts[k]->key_size));
        bool known = kernels[k] != NULL;
        for (int j = 0; j < lacking && !known; j++) known = same_kernel(missing[j], texts[k]);
        if (!known) missing[lacking++] = texts[k];
    }
    if (lacking == 0) return true;

    clua_text source = {0};
    clua_device_profile profile = clua_context_profile(context);
    clua_program_write(&source, missing, lacking, &profile);
    cl_program program = build(context, &source, error);
    clua_text_free(&source);
    bool ok = program != NULL;
    for (int j = 0; j < lacking && ok; j++) {
        clua_built *kernel = add(context, cache, program, clua_program_kernel_name(missing, lacking, j).text,
                                 missing[j]->key, missing[j]->key_size, error);
        for (int k = 0; k < count; k++)
            if (same_kernel(missing[j], texts[k])) kernels[k] = retain(kernel);
        ok = kernel != NULL;
    }
    if (program) clReleaseProgram(program);
    return ok;
}

static cl_program build_embedded(clua_context *context, const char *files, const char *defines,
                                 clua_error *error) {
    clua_text source = {0};
    clua_text_add(&source, defines);
    for (int length; (length = (int)strcspn(files, " ")); files += length + (files[length] == ' ')) {
        char file[128];
        snprintf(file, sizeof file, "%.*s", length, files);
        clua_text_format(&source, "\n#line 1 \"%s\"\n%s", file, clua_embedded_find(file));
    }
    cl_program program = build(context, &source, error);
    clua_text_free(&source);
    return program;
}

/* The first kernel of a program is also filed under the start of its key, which leaves out its name. */
static clua_built *add_embedded(clua_context *context, clua_cache *cache, const clua_text *key,
                                const char *files, const char *defines, const char *name, clua_error *error) {
    size_t program_key_size = key->length - strlen(name);
    const clua_built *sibling = clua_cache_find(cache, key->data, program_key_size);
    if (sibling) return add(context, cache, sibling->program, name, key->data, key->length, error);
    cl_program program = build_embedded(context, files, defines, error);
    if (!program) return NULL;
    clua_built *kernel = add(context, cache, program, name, key->data, key->length, error);
    clReleaseProgram(program);
    return kernel && clua_cache_insert(cache, key->data, program_key_size, retain(kernel), error) ? kernel
                                                                                                  : NULL;
}

const clua_built *clua_kernel_fetch(clua_context *context, const char *files, const char *defines,
                                    const char *name, clua_error *error) {
    clua_cache *cache = cache_of(context, error);
    clua_text key = {0};
    clua_text_format(&key, "%s %s %s", files, defines, name);
    clua_built *kernel = NULL;
    if (cache && clua_text_check(&key, error)) {
        kernel = clua_cache_find(cache, key.data, key.length);
        if (!kernel) kernel = add_embedded(context, cache, &key, files, defines, name, error);
    }
    clua_text_free(&key);
    return kernel;
}
