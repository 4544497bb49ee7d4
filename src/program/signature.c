#include "program/signature.h"

#include "program/probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

clua_signature *clua_signatures_next(const clua_text *list, const clua_signature *current) {
    size_t at = current ? (size_t)((const char *)(current->parameters + current->count) - list->data) : 0;
    return at < list->length ? (clua_signature *)(void *)(list->data + at) : NULL;
}

/* PoCL renames the built-in functions with macros, and so also a kernel or a parameter called `step`. */
static const char *as_written(const char *name) {
    return strncmp(name, "_cl_", strlen("_cl_")) == 0 ? name + strlen("_cl_") : name;
}

/* Fetches a string of any length, and cuts it to CLUA_MAX_NAME. */
static bool read_name(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, char *name,
                      clua_error *error) {
    size_t size = 0;
    if (!clua_status_check(clGetKernelArgInfo(kernel, index, what, 0, NULL, &size), "clGetKernelArgInfo",
                           error))
        return false;
    char *whole = clua_allocate(size + 1, error);
    bool done = whole && clua_status_check(clGetKernelArgInfo(kernel, index, what, size, whole, NULL),
                                           "clGetKernelArgInfo", error);
    if (done) snprintf(name, CLUA_MAX_NAME + 1, "%s", as_written(whole));
    free(whole);
    return done;
}

static void drop_star(char *type) {
    size_t length = strlen(type);
    if (length && type[length - 1] == '*') length--;
    while (length && type[length - 1] == ' ') length--;
    type[length] = '\0';
}

static bool describe_parameter(cl_kernel kernel, cl_uint index, clua_parameter *parameter,
                               clua_error *error) {
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_int status =
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof address, &address, NULL);
    if (!status)
        status =
            clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    if (!status)
        status = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                                    &qualifiers, NULL);
    if (!clua_status_check(status, "clGetKernelArgInfo", error) ||
        !read_name(kernel, index, CL_KERNEL_ARG_NAME, parameter->name, error) ||
        !read_name(kernel, index, CL_KERNEL_ARG_TYPE_NAME, parameter->declared, error))
        return false;

    bool is_pointer = strchr(parameter->declared, '*');
    drop_star(parameter->declared);
    bool built_in = clua_ctype_find(parameter->declared, &parameter->type);
    if (!built_in && !is_pointer && access != CL_KERNEL_ARG_ACCESS_NONE &&
        address == CL_KERNEL_ARG_ADDRESS_GLOBAL)
        parameter->type.form = CLUA_CTYPE_IMAGE;
    if (parameter->type.form == CLUA_CTYPE_IMAGE) {
        parameter->read = access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        parameter->written =
            access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY || access == CL_KERNEL_ARG_ACCESS_READ_WRITE;
    } else if (parameter->type.form != CLUA_CTYPE_SAMPLER && address != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        parameter->space = address == CL_KERNEL_ARG_ADDRESS_GLOBAL  ? CLUA_IN_GLOBAL
                           : address == CL_KERNEL_ARG_ADDRESS_LOCAL ? CLUA_IN_LOCAL
                                                                    : CLUA_IN_CONSTANT;
        parameter->read = true;
        parameter->written = parameter->space == CLUA_IN_GLOBAL && !(qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    }
    return true;
}

#define PADDING "clua_padding"

typedef bool visitor(cl_kernel kernel, const char *name, cl_uint count, clua_text *text, clua_error *error);

static bool pad_parameters(cl_kernel kernel, const char *name, cl_uint count, clua_text *macros,
                           clua_error *error) {
    (void)kernel;
    if (count == 0) clua_text_format(macros, "#define %s(none) %s(int " PADDING ")\n", name, name);
    return clua_text_check(macros, error);
}

static bool describe_parameters(cl_kernel kernel, const char *name, cl_uint count, clua_text *list,
                                clua_error *error) {
    char first[CLUA_MAX_NAME + 1] = "";
    if (count == 1 && !read_name(kernel, 0, CL_KERNEL_ARG_NAME, first, error)) return false;
    if (strcmp(first, PADDING) == 0) count = 0;
    if (count > CLUA_MAX_PARAMETERS)
        return clua_fail(error, "kernel '%s' has %u parameters, and the limit is %d", name, count,
                         CLUA_MAX_PARAMETERS);
    clua_signature head = {.count = count};
    snprintf(head.name, sizeof head.name, "%s", as_written(name));
    snprintf(head.symbol, sizeof head.symbol, "%s", name);
    clua_text_append(list, &head, offsetof(clua_signature, parameters));
    for (cl_uint k = 0; k < count; k++) {
        clua_parameter parameter;
        memset(&parameter, 0, sizeof parameter); /* its padding goes to disk too */
        if (!describe_parameter(kernel, k, &parameter, error)) return false;
        clua_text_append(list, &parameter, sizeof parameter);
    }
    return clua_text_check(list, error);
}

static bool visit_kernel(cl_program program, const char *name, visitor *visit, clua_text *list,
                         clua_error *error) {
    if (strlen(name) > CLUA_MAX_NAME)
        return clua_fail(error, "the name of kernel '%.60s...' is longer than %d characters", name,
                         CLUA_MAX_NAME);
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    if (!clua_status_check(status, "clCreateKernel", error)) return false;
    cl_uint count = 0;
    status = clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    bool done =
        clua_status_check(status, "clGetKernelInfo", error) && visit(kernel, name, count, list, error);
    clReleaseKernel(kernel);
    return done;
}

static bool visit_kernels(cl_program program, visitor *visit, clua_text *list, clua_error *error) {
    size_t count = 0, size = 0;
    cl_int status = clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL);
    if (!status && count) status = clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *names = clua_allocate(size + 1, error), *rest = NULL;
    if (!names) return false;
    if (!status && size) status = clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    bool done = clua_status_check(status, "clGetProgramInfo", error);
    for (char *name = strtok_r(names, ";", &rest); done && name; name = strtok_r(NULL, ";", &rest))
        done = visit_kernel(program, name, visit, list, error);
    free(names);
    return done;
}

bool clua_signatures_pad(cl_program program, clua_text *macros, clua_error *error) {
    return visit_kernels(program, pad_parameters, macros, error);
}

/* A pointer to a tagged struct or to a whole array takes anything, and may have no name to ask by. */
static bool needs_probe(const clua_parameter *parameter) {
    const char *type = parameter->declared;
    if (*parameter->type.name || parameter->space == CLUA_IN_LOCAL) return false;
    return parameter->space == CLUA_BY_VALUE ||
           !(strncmp(type, "struct ", 7) == 0 || strncmp(type, "union ", 6) == 0 || strpbrk(type, "[*:"));
}

bool clua_signatures_describe(const clua_context *context, cl_program program, const char *source,
                              const char *options, clua_text *list, clua_error *error) {
    if (!visit_kernels(program, describe_parameters, list, error)) return false;
    clua_question *questions =
        clua_allocate(list->length / sizeof(clua_parameter) * sizeof *questions, error);
    if (!questions) return false;
    size_t count = 0;
    for (clua_signature *kernel = NULL; (kernel = clua_signatures_next(list, kernel));) {
        for (clua_parameter *p = kernel->parameters; p < kernel->parameters + kernel->count; p++) {
            bool is_image = p->type.form == CLUA_CTYPE_IMAGE, sized = p->space == CLUA_BY_VALUE && !is_image;
            if (needs_probe(p)) questions[count++] = (clua_question){p->declared, sized, is_image, &p->type};
        }
    }
    bool done = count == 0 || clua_probe_types(context, source, options, questions, count, error);
    free(questions);
    return done;
}
