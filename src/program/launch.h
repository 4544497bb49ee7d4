/* Running a user's kernel on arrays of any layout. */
#ifndef CLUA_PROGRAM_LAUNCH_H
#define CLUA_PROGRAM_LAUNCH_H

#include "ops/pixels.h"
#include "program/program.h"
#include "runtime/command.h"

/* What one parameter is given, already checked against its type. Everything is borrowed. */
typedef struct {
    const clua_array *array; /* for a global or constant pointer; NULL for a null pointer */
    clua_pixels *image;
    const void *bytes; /* for anything else, as clSetKernelArg takes them */
    size_t size;

    clua_array
        *copy; /* the launch's own, and NULL outside it: what stands in for a view that it cannot pass */
} clua_argument;

/* Takes the sizes and the order from `launch`, and fills in the rest. The kernel sees each array as
 * contiguous from element 0, and what it writes shows in the view. A recording borrows the kernel and the
 * images. */
bool clua_kernel_launch(const clua_kernel *kernel, clua_launch *launch, clua_argument *arguments,
                        clua_error *error);

#endif
