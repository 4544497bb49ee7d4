/* OpenCL C's types, as far as passing arguments needs to know them. */
#ifndef CLUA_PROGRAM_CTYPE_H
#define CLUA_PROGRAM_CTYPE_H

#include "graph/array.h"

enum { CLUA_MAX_LANES = 16 };

typedef enum {
    CLUA_CTYPE_OPAQUE,  /* a struct, a union or void */
    CLUA_CTYPE_NUMBERS, /* a scalar or a vector */
    CLUA_CTYPE_IMAGE,
    CLUA_CTYPE_SAMPLER,
} clua_ctype_form;

typedef struct {
    clua_ctype_form form;
    char name[24];    /* the built-in type's own name; empty if opaque */
    clua_dtype dtype; /* of each number */
    int lanes;        /* how many numbers */
    int dimensions;   /* of an image; 0 for the kinds that clua cannot make */
    size_t size;      /* in bytes; 0 if that is not known */
} clua_ctype;

/* False unless the name is a built-in type's. */
bool clua_ctype_find(const char *name, clua_ctype *type);

/* Whether a pointer to that type can point at the array's elements. */
bool clua_ctype_check_array(const clua_ctype *type, const clua_array *array, clua_error *error);

#endif
