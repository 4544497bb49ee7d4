/* The struct that carries a job's lengths, strides, offsets and scalars to its kernel. One walk lays it out,
 * for the source and for the launch. */
#ifndef CLUA_JIT_NUMBERS_H
#define CLUA_JIT_NUMBERS_H

#include "jit/job.h"

typedef struct {
    size_t size, alignment;
    clua_text *declaration; /* if not NULL, receives the members */
    unsigned char bytes[CLUA_MAX_NODES * 16 + (CLUA_MAX_OPERANDS + 2) * (CLUA_MAX_AXES + 1) * 8];
} clua_numbers;

void clua_numbers_lay_out(clua_numbers *numbers, const clua_job *job, clua_text *declaration);

/* False if the device takes too few bytes of arguments, so that the struct has to travel in a buffer. */
bool clua_numbers_fit(const clua_numbers *numbers, const clua_job *job);

#endif
