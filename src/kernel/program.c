/* The whole text of a program: what its kernels share, then a section for each. A section's names are the
 * skeleton's, so where there are several, macros give each its own. */
#include "base/declaration.h"
#include "base/embedded.h"
#include "kernel/form.h"
#include "kernel/text.h"

#include <stdio.h>
#include <string.h>

/* A file that is needed wherever one of the words occurs. */
typedef struct {
    const char *words[3], *file;
} helper;

static const helper shared_helpers[] = {
    {{"nvidia_"}, "vendor/nvidia.cl"},   {{"half_from_bits", "half_to_bits", "_to_half"}, "lib/half.cl"},
    {{"clua_exp("}, "lib/cpu_exp.cl"},   {{"clua_log("}, "lib/cpu_log.cl"},
    {{"clua_tanh("}, "lib/cpu_tanh.cl"},
};

static const helper section_helpers[] = {
    {{"Divisor"}, "lib/divisor.cl"},
    {{"border_"}, "lib/border.cl"},
    {{"PAD_VECTORS"}, "lib/vectors.cl"},
};

enum { MOST_SHOWN = 48 };

typedef struct {
    clua_text *source;
    const clua_kernel_text *const *kernels;
    int count;
    bool is_listing;
    const char *shown[MOST_SHOWN];
    int shown_count;
} program;

static bool is_new_to_reader(program *self, const char *text) {
    for (int k = 0; k < self->shown_count; k++)
        if (self->shown[k] == text) return false;
    if (self->is_listing && self->shown_count < MOST_SHOWN) self->shown[self->shown_count++] = text;
    return true;
}

/* The name ends at any space. It is from kernels/ if it has a folder, and a skeleton's otherwise. */
static void add_file(program *self, clua_text *to, const char *name) {
    char path[128];
    size_t length = strcspn(name, " ");
    snprintf(path, sizeof path, "kernels/%s%.*s", memchr(name, '/', length) ? "" : "skeletons/", (int)length,
             name);
    const char *text = clua_embedded_find(path);
    if (is_new_to_reader(self, text))
        clua_text_format(to, "\n#line 1 \"%s\"\n%s", path, text);
    else
        clua_text_format(to, "\n/* %s, as above */\n", path);
}

static bool is_needed(const helper *wanted, const char *code) {
    for (size_t k = 0; k < CLUA_COUNT(wanted->words) && wanted->words[k]; k++)
        if (strstr(code, wanted->words[k])) return true;
    return false;
}

static bool any_needs(const program *self, const helper *wanted) {
    for (int k = 0; k < self->count; k++)
        if (is_needed(wanted, self->kernels[k]->code)) return true;
    return false;
}

/* Libraries */

static void add_library(program *self, clua_dtype dtype) {
    const clua_dtype_info *type = &clua_dtypes[dtype];
    if (type->kind == CLUA_KIND_COMPLEX) {
        clua_text_add(self->source, "#include <clua/complex.h>\n");
        return;
    }
    clua_text_format(self->source,
                     "\n#define T %s\n#define U %s\n#define BITS %zu\n#define TYPED(name) %s_##name",
                     type->computed, clua_form_unsigned_type(dtype), 8 * type->size, type->name);
    add_file(self, self->source, clua_dtype_is_integer(dtype) ? "lib/integer.cl" : "lib/float.cl");
    clua_text_add(self->source, "#undef T\n#undef U\n#undef BITS\n#undef TYPED\n");
}

static void add_libraries(program *self) {
    unsigned libraries = 0;
    bool has_snippets = false, faults = false;
    for (int k = 0; k < self->count; k++) {
        libraries |= self->kernels[k]->libraries;
        has_snippets |= self->kernels[k]->snippet_count > 0;
        faults |= self->kernels[k]->parameters.faults;
    }
    if (has_snippets || any_needs(self, &(helper){.words = {"double"}}))
        clua_text_add(self->source,
                      "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n");
    if (faults) add_file(self, self->source, "lib/faults.cl");
    for (size_t k = 0; k < CLUA_COUNT(shared_helpers); k++)
        if (any_needs(self, &shared_helpers[k])) add_file(self, self->source, shared_helpers[k].file);
    for (clua_dtype dtype = 0; dtype < CLUA_DTYPES; dtype++)
        if (libraries >> dtype & 1) add_library(self, dtype);
}

/* Snippets */

typedef enum { FUNCTION, FOLD, SINK } snippet_role;

/* A scan's sink takes its fold's items, so it has to follow the fold. */
static snippet_role role_of(const clua_kernel_text *kernel, const clua_snippet *snippet) {
    if (snippet->item_size) return FOLD;
    const clua_output *output = kernel->step->kind == CLUA_STEP_SCAN ? kernel->step->after->outputs : NULL;
    return output && !output->index && clua_value_resolve(output->value)->snippet == snippet ? SINK
                                                                                             : FUNCTION;
}

static bool is_same_text(const clua_snippet *a, const clua_snippet *b) {
    if (a->item_size) return memcmp(&a->digest, &b->digest, sizeof a->digest) == 0;
    return strcmp(a->source, b->source) == 0;
}

static bool comes_earlier(const program *self, int kernel, int place) {
    const clua_snippet *snippet = self->kernels[kernel]->snippets[place];
    for (int k = 0; k <= kernel; k++)
        for (int j = 0; j < (k < kernel ? self->kernels[k]->snippet_count : place); j++)
            if (is_same_text(snippet, self->kernels[k]->snippets[j])) return true;
    return false;
}

static void for_snippets(program *self, snippet_role role,
                         void (*act)(program *self, const clua_snippet *snippet)) {
    for (int k = 0; k < self->count; k++)
        for (int j = 0; j < self->kernels[k]->snippet_count; j++)
            if (role_of(self->kernels[k], self->kernels[k]->snippets[j]) == role &&
                !comes_earlier(self, k, j))
                act(self, self->kernels[k]->snippets[j]);
}

static void add_snippet(program *self, const clua_snippet *snippet) {
    if (*snippet->source) clua_text_format(self->source, "\n%s\n", snippet->source);
}

/* A snippet's `#define k 3` must not reach the generated code. One that restores its macros is left alone,
 * since a driver's built-in functions may be macros too. */
static void undefine_macros(program *self, const clua_snippet *snippet) {
    static const char letters[] = "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (strstr(snippet->source, "#pragma pop_macro")) return;
    for (const char *at = snippet->source; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "define", 6) != 0) continue;
        at += 6 + strspn(at + 6, " \t");
        int length = (int)strspn(at, letters);
        char undone[128];
        snprintf(undone, sizeof undone, "#undef %.*s\n", length, at);
        if (length && !(*at >= '0' && *at <= '9') && strncmp(at, "CLUA_", 5) != 0 && !strstr(at, undone))
            clua_text_format(self->source, "#undef %.*s\n", length, at);
    }
}

static bool folds_runs(const program *self) {
    for (int k = 0; k < self->count; k++) {
        const clua_step *step = self->kernels[k]->step;
        if (step->run.cpu && (step->kind == CLUA_STEP_REDUCE || step->kind == CLUA_STEP_ROW)) return true;
    }
    return false;
}

static void add_fold(program *self, const clua_snippet *fold) {
    static const char names[] = "kernels/lib/fold_names.cl";
    if (!self->source->data || !strstr(self->source->data, names))
        add_file(self, self->source, "lib/fold_names.cl");
    clua_text_format(self->source, "\n#define FOLD %s\n#define FOLD_COMMUTES %d", clua_fold_tag(fold).text,
                     fold->commutes);
    add_snippet(self, fold);
    undefine_macros(self, fold);
    add_file(self, self->source, "lib/fold_total.cl");
    if (folds_runs(self)) add_file(self, self->source, "lib/fold_items.cl");
    clua_text_add(self->source, "#undef FOLD\n#undef FOLD_COMMUTES\n");
}

/* Sections */

static void write_section(program *self, const clua_kernel_text *kernel, clua_text *to) {
    const clua_step *step = kernel->step;
    clua_text_add(to, "\n");
    if (self->is_listing && self->count > 1) {
        clua_text_add(to, "/* ");
        clua_step_describe(step, to);
        clua_text_add(to, " */\n");
    }
    clua_text_add(to, kernel->holes);
    for (int k = 0; k < kernel->snippet_count; k++)
        if (role_of(kernel, kernel->snippets[k]) == SINK) clua_text_add(to, kernel->snippets[k]->source);
    add_file(self, to, "runs.cl");
    add_file(self, to, step->run.cpu ? "runs_cpu.cl" : "runs_gpu.cl");
    for (size_t k = 0; k < CLUA_COUNT(section_helpers); k++)
        if (is_needed(&section_helpers[k], kernel->code)) add_file(self, to, section_helpers[k].file);
    clua_text_format(to, "\n#line 1 \"generated\"\n%s", kernel->code);
    if (step->kind == CLUA_STEP_REDUCE) add_file(self, to, "siblings.cl");
    for (const char *at = step->skeleton.helper; at && *at; at += strcspn(at, " "), at += *at == ' ')
        add_file(self, to, at);
    add_file(self, to, step->skeleton.file);
}

/* With a number, defines each name to end with it. Otherwise undefines each. */
static void add_macros(clua_text *source, const clua_text *names, int number) {
    for (const char *at = names->length ? names->data : ""; *at;) {
        int length = (int)strcspn(at, " ");
        if (number)
            clua_text_format(source, "#define %.*s %.*s_%d\n", length, at, length, at, number);
        else
            clua_text_format(source, "#undef %.*s\n", length, at);
        at += length + 1;
    }
}

static void add_renamed_section(program *self, int k) {
    clua_text section = {0}, declared = {0}, macros = {0};
    write_section(self, self->kernels[k], &section);
    if (!section.failed) {
        clua_list_names(section.data, &declared, &macros);
        add_macros(self->source, &declared, k + 1);
        clua_text_add(self->source, section.data);
        add_macros(self->source, &declared, 0);
        add_macros(self->source, &macros, 0);
    }
    self->source->failed |= section.failed || declared.failed || macros.failed;
    clua_text_free(&section);
    clua_text_free(&declared);
    clua_text_free(&macros);
}

static void write_program(program *self, const clua_device_profile *profile) {
    clua_text_format(self->source, "#pragma OPENCL FP_CONTRACT %s\n", profile->fast_math ? "ON" : "OFF");
    if (profile->inline_ptx) clua_text_add(self->source, "#define CLUA_INLINE_PTX\n");
    add_libraries(self);
    for_snippets(self, FUNCTION, add_snippet);
    for_snippets(self, FUNCTION, undefine_macros);
    for_snippets(self, FOLD, add_fold);
    for (int k = 0; k < self->count; k++) {
        if (self->is_listing || k == self->count - 1)
            write_section(self, self->kernels[k], self->source);
        else
            add_renamed_section(self, k);
    }
}

void clua_program_write(clua_text *source, const clua_kernel_text *const *kernels, int count,
                        const clua_device_profile *profile) {
    write_program(&(program){source, kernels, count, .is_listing = false}, profile);
}

void clua_program_list(clua_text *source, const clua_kernel_text *const *kernels, int count,
                       const clua_device_profile *profile) {
    write_program(&(program){source, kernels, count, .is_listing = true}, profile);
}

clua_name clua_program_kernel_name(const clua_kernel_text *const *kernels, int count, int k) {
    clua_name name;
    snprintf(name.text, sizeof name.text, k == count - 1 ? "%s" : "%s_%d", kernels[k]->step->skeleton.kernel,
             k + 1);
    return name;
}
