/* The answers come from running a kernel, which works the same on every driver. */
#include "program/probe.h"

#include "base/embedded.h"
#include "runtime/build.h"
#include "runtime/disk_cache.h"

#include <stdlib.h>
#include <string.h>

/* As in kernels/lib/probe.cl. */
typedef struct {
    cl_ulong size;
    char name[24];
} answer;

static void write_source(const char *source, const clua_question *questions, size_t count, clua_text *text) {
    clua_text_add(text, source);
    if (count == 0) return;
    clua_text_add(text, "#line 1 \"parameter types\"\n#define CLUA_QUESTIONS");
    for (const clua_question *q = questions; q < questions + count; q++)
        clua_text_format(text, " CLUA_ANSWER(sizeof(%s), CLUA_%sNAME(%s))", q->sized ? q->name : "char",
                         q->is_image ? "IMAGE_" : "", q->name);
    clua_text_format(text, "\n%s", clua_embedded_find("kernels/lib/probe.cl"));
}

static bool run(const clua_context *context, cl_program program, answer *answers, size_t size,
                clua_error *error) {
    cl_int status;
    cl_mem memory = NULL;
    cl_command_queue queue = NULL;
    const size_t one = 1;
    cl_kernel kernel = clCreateKernel(program, "clua_probe", &status);
    if (!status) memory = clCreateBuffer(context->handle, CL_MEM_COPY_HOST_PTR, size, answers, &status);
    if (!status) queue = clCreateCommandQueue(context->handle, context->device.id, 0, &status);
    if (!status) status = clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory);
    if (!status) status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (!status) status = clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, size, answers, 0, NULL, NULL);
    if (queue) clFinish(queue), clReleaseCommandQueue(queue);
    if (memory) clReleaseMemObject(memory);
    if (kernel) clReleaseKernel(kernel);
    return clua_status_check(status, "asking the device about parameter types", error);
}

static bool ask(const clua_context *context, const char *source, const char *options, answer *answers,
                size_t size, clua_error *error) {
    clua_digest key;
    clua_text kept = {0};
    if (!clua_build_key(context, "types", source, options, &key, error)) return false;
    bool known = clua_disk_cache_load(context->settings.cache_dir, &key, &kept) && kept.length == size;
    if (known) memcpy(answers, kept.data, size);
    clua_text_free(&kept);
    if (known) return true;

    cl_program program = clua_build_compile(context, source, options, error);
    if (!program) return false;
    bool done = size == 0 || run(context, program, answers, size, error);
    clReleaseProgram(program);
    if (done) clua_disk_cache_store(context->settings.cache_dir, &key, answers, size);
    return done;
}

static clua_ctype interpret(const clua_question *question, answer given) {
    clua_ctype type = {.form = question->is_image ? CLUA_CTYPE_IMAGE : CLUA_CTYPE_OPAQUE};
    given.name[sizeof given.name - 1] = '\0';
    if (!clua_ctype_find(given.name, &type) && question->sized) type.size = given.size;
    return type;
}

bool clua_probe_types(const clua_context *context, const char *source, const char *options,
                      const clua_question *questions, size_t count, clua_error *error) {
    clua_text text = {0};
    write_source(source, questions, count, &text);
    answer *answers = clua_allocate(count * sizeof *answers, error);
    bool done = answers && clua_text_check(&text, error) &&
                ask(context, text.data, options, answers, count * sizeof *answers, error);
    for (size_t k = 0; done && k < count; k++) *questions[k].answer = interpret(&questions[k], answers[k]);
    free(answers);
    clua_text_free(&text);
    return done;
}
