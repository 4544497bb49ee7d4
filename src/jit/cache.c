#include "jit/cache.h"

#include "base/cache.h"
#include "base/embedded.h"
#include "base/text.h"
#include "runtime/build.h"
#include "runtime/process.h"

enum { CAPACITY = 1024 };

static void release_kernel(void *kernel) {
    clReleaseKernel(kernel);
}

static void release_cache(void *cache) {
    clua_cache_destroy(cache);
}

cl_kernel clua_kernel_find(clua_context *context, const void *key, size_t key_size) {
    clua_cache *cache = context->attached[CLUA_SLOT_KERNELS].state;
    return cache && !clua_process_is_forked() ? clua_cache_find(cache, key, key_size) : NULL;
}

cl_kernel clua_kernel_add(clua_context *context, const void *key, size_t key_size, const char *source,
                          const char *name, clua_error *error) {
    clua_attachment *cache = &context->attached[CLUA_SLOT_KERNELS];
    if (!cache->state) cache->state = clua_cache_create(CAPACITY, release_kernel, error);
    if (!cache->state) return NULL;
    cache->release = release_cache;

    const char *options = context->device.rounds_correctly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
    cl_program program = clua_build_generated(context, source, options, error);
    if (!program) return NULL;
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    clReleaseProgram(program);
    if (!clua_status_check(status, "clCreateKernel", error)) return NULL;
    return clua_cache_insert(cache->state, key, key_size, kernel, error) ? kernel : NULL;
}

static cl_kernel add_embedded(clua_context *context, const clua_text *key, const char *file,
                              const char *defines, const char *name, clua_error *error) {
    clua_text source = {0};
    clua_text_format(&source, "%s\n#line 1 \"%s\"\n%s", defines, file, clua_embedded_find(file));
    cl_kernel kernel = NULL;
    if (clua_text_check(&source, error))
        kernel = clua_kernel_add(context, key->data, key->length, source.data, name, error);
    clua_text_free(&source);
    return kernel;
}

cl_kernel clua_kernel_fetch(clua_context *context, const char *file, const char *defines, const char *name,
                            clua_error *error) {
    clua_text key = {0};
    clua_text_format(&key, "%s %s %s", file, name, defines);
    cl_kernel kernel = NULL;
    if (clua_text_check(&key, error)) {
        kernel = clua_kernel_find(context, key.data, key.length);
        if (!kernel) kernel = add_embedded(context, &key, file, defines, name, error);
    }
    clua_text_free(&key);
    return kernel;
}
