#include "jit/source.h"

#include "base/embedded.h"
#include "jit/body.h"
#include "jit/form.h"
#include "jit/numbers.h"

#include <string.h>

static void add_file(clua_text *text, const char *path) {
    clua_text_format(text, "\n#line 1 \"%s\"\n%s", path, clua_embedded_find(path));
}

/* The snippets that a job calls, each once and after those that it needs. */
typedef struct {
    const clua_snippet *all[2 * CLUA_MAX_NODES];
    int count;
} snippet_list;

static void list_snippet(snippet_list *list, const clua_snippet *snippet) {
    if (!snippet) return;
    list_snippet(list, snippet->needs);
    for (int k = 0; k < list->count; k++)
        if (strcmp(list->all[k]->source, snippet->source) == 0) return;
    if (list->count < (int)CLUA_COUNT(list->all)) list->all[list->count++] = snippet;
}

/* A snippet's `#define k 3` must not reach the generated code. One that restores its macros is left alone,
 * since a driver's built-in functions may be macros too. */
static void undefine_macros(clua_text *text, const char *source) {
    static const char letters[] = "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (strstr(source, "#pragma pop_macro")) return;
    for (const char *at = source; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "define", 6) != 0) continue;
        at += 6 + strspn(at + 6, " \t");
        int length = (int)strspn(at, letters);
        if (length && !(*at >= '0' && *at <= '9') && strncmp(at, "CLUA_", 5) != 0)
            clua_text_format(text, "#undef %.*s\n", length, at);
    }
}

static void add_snippets(clua_text *text, const clua_job *job) {
    snippet_list list;
    list.count = 0;
    list_snippet(&list, job->work.fold);
    for (int k = 0; k < job->step_count; k++) list_snippet(&list, job->steps[k].node->snippet);
    for (int k = 0; k < list.count; k++) clua_text_format(text, "\n%s\n", list.all[k]->source);
    for (int k = 0; k < list.count; k++) undefine_macros(text, list.all[k]->source);
}

static void add_library(clua_text *text, clua_dtype dtype) {
    const clua_dtype_info *type = &clua_dtypes[dtype];
    if (type->kind == CLUA_KIND_COMPLEX) {
        clua_text_add(text, "#include <clua/complex.h>\n");
        return;
    }
    clua_text_format(text, "\n#define T %s\n#define U %s\n#define BITS %zu\n#define TYPED(name) %s_##name",
                     type->computed, clua_form_unsigned_type(dtype), 8 * type->size, type->name);
    add_file(text, clua_dtype_is_integer(dtype) ? "kernels/ops/integer.cl" : "kernels/ops/float.cl");
    clua_text_add(text, "#undef T\n#undef U\n#undef BITS\n#undef TYPED\n");
}

static void add_libraries(clua_text *text, const clua_job *job) {
    bool needed[CLUA_DTYPES + 1] = {0}, has_halves = false;
    for (int k = 0; k < job->step_count; k++) {
        needed[clua_form_library(job->steps[k].node)] = true;
        has_halves |= job->steps[k].node->dtype == CLUA_FLOAT16;
    }
    if (job->context->device.is_nvidia) add_file(text, "kernels/ops/nvidia.cl");
    if (has_halves) add_file(text, "kernels/ops/half.cl");
    for (clua_dtype dtype = 0; dtype < CLUA_DTYPES; dtype++)
        if (needed[dtype]) add_library(text, dtype);
}

static void add_holes(clua_text *text, const clua_job *job, const clua_skeleton *skeleton) {
    clua_text_format(text, "\n#define AXIS_COUNT %d\n#define RUN_WIDTH %d\n", job->shape.ndim, job->width);
    clua_text_format(text, "#define RUN_UNROLL %d\n#define GROUP_SIZE %d\n", skeleton->unroll,
                     skeleton->group_size);
    clua_text_format(text, "#define TUNED_FOR_CPU %d\n", job->cpu);
    if (job->work.fold)
        clua_text_format(text, "#define FOLD_COMMUTES %d\n#define FOLD_EXACT %d\n", job->work.fold->commutes,
                         job->work.fold->exact);
    if (skeleton->defines) clua_text_add(text, skeleton->defines);
    clua_text_format(text, "typedef %s FlatIndex;\n", job->wide ? "long" : "int");
}

/* Each operand that is memory, as "global const float *a0", between the two texts. */
static void add_pointers(clua_text *text, const clua_job *job, const char *before, const char *after) {
    if (job->faults) clua_text_format(text, "%sglobal Fault *fault%s", before, after);
    for (int k = 0; k < job->operand_count; k++) {
        const clua_job_operand *operand = &job->operands[k];
        bool written = !operand->node || operand->node->kind == CLUA_NODE_TARGET;
        if (operand->block)
            clua_text_format(text, "%sglobal %s%s *a%d%s", before, written ? "" : "const ",
                             clua_dtypes[operand->dtype].stored, k, after);
    }
}

static void add_operands(clua_text *text, const clua_job *job) {
    clua_numbers numbers;
    clua_text_add(text, "\n#line 1 \"generated\"\ntypedef struct {\n");
    clua_numbers_lay_out(&numbers, job, text);
    clua_text_add(text, "} KernelNumbers;\n\ntypedef struct {\n    KernelNumbers n;\n");
    add_pointers(text, job, "    ", ";\n");

    bool by_value = clua_numbers_fit(&numbers, job);
    clua_text_format(text, "} KernelOperands;\n\n#define KERNEL_PARAMETERS %s",
                     by_value ? "KernelNumbers numbers" : "global const KernelNumbers *numbers");
    add_pointers(text, job, ", ", "");
    clua_text_format(text, "\n#define KERNEL_OPERANDS {%snumbers%s", by_value ? "" : "*",
                     job->faults ? ", fault" : "");
    for (int k = 0; k < job->operand_count; k++)
        if (job->operands[k].block)
            clua_text_format(text, ", a%d + numbers%soffset%d", k, by_value ? "." : "->", k);
    clua_text_add(text, "}\n");
}

void clua_source_write(clua_text *text, const clua_job *job, const clua_skeleton *skeleton) {
    clua_text_format(text, "#pragma OPENCL FP_CONTRACT %s\n",
                     job->context->settings.fast_math ? "ON" : "OFF");
    add_file(text, "kernels/prelude.cl");
    add_libraries(text, job);
    add_snippets(text, job);
    add_holes(text, job, skeleton);
    add_file(text, "kernels/runs.cl");
    add_file(text, job->cpu ? "kernels/runs_cpu.cl" : "kernels/runs_gpu.cl");
    add_operands(text, job);
    clua_body_write(text, job);
    if (job->work.fold) add_file(text, "kernels/total.cl");
    for (size_t k = 0; k < CLUA_COUNT(skeleton->helpers); k++)
        if (skeleton->helpers[k]) add_file(text, skeleton->helpers[k]);
    add_file(text, skeleton->file);
}
