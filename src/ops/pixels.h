/* Images seen as arrays, with the padding that makes any number of channels work on any device. */
#ifndef CLUA_OPS_PIXELS_H
#define CLUA_OPS_PIXELS_H

#include "graph/array.h"
#include "runtime/image.h"

/* {0} owns nothing; `clua_image_release(&pixels->image)` releases it. */
typedef struct {
    clua_image image;
    clua_dtype dtype;
    clua_shape shape;
    bool normalized;
    bool padding_written; /* a kernel may have put its own values in the channels that are only padding */
} clua_pixels;

typedef struct {
    clua_dtype dtype;
    clua_shape shape;
    int channels; /* the length of the last axis, or 0 for one channel and no such axis */
    bool normalized;
    clua_permission access;
} clua_pixels_request;

/* With the values of `source`, or zeros if that is NULL. */
bool clua_pixels_create(clua_context *context, const clua_pixels_request *request, const clua_array *source,
                        clua_pixels *pixels, clua_error *error);

/* Broadcasts and casts `source`, which may be in another context. */
bool clua_pixels_assign(clua_pixels *pixels, const clua_array *source, clua_error *error);

bool clua_pixels_to_array(clua_pixels *pixels, clua_array *result, clua_error *error);

/* Call this before a kernel takes the image, so that missing channels read as OpenCL says they do. */
bool clua_pixels_prepare(clua_pixels *pixels, bool for_writing, clua_error *error);

#endif
