/* OpenCL images and samplers. ops/pixels.h moves arrays in and out of images. */
#ifndef CLUA_RUNTIME_IMAGE_H
#define CLUA_RUNTIME_IMAGE_H

#include "runtime/pool.h"

/* What kernels may do with an image or a buffer. */
typedef enum { CLUA_READ_WRITE, CLUA_READ_ONLY, CLUA_WRITE_ONLY } clua_permission;

typedef struct {
    int dimensions;
    size_t extent[3]; /* width, height and depth; 1 beyond `dimensions` */
    int channels;
    cl_channel_type type;
    size_t channel_size;
    clua_permission access;
} clua_image_form;

/* It owns a reference to its context. {0} owns nothing. */
typedef struct {
    clua_context *context;
    cl_mem memory;
    clua_last_use last_use;
    clua_image_form form;
    int stored_channels; /* 4 where the device has no format with fewer */
} clua_image;

/* Its content is undefined. It counts against the context's memory limit. */
bool clua_image_create(clua_context *context, const clua_image_form *form, clua_image *image,
                       clua_error *error);

/* Leaves {0}. */
void clua_image_release(clua_image *image);

/* Copy all stored channels of all pixels, in row-major order, on the default queue. */
bool clua_image_copy_in(clua_image *image, clua_block *from, size_t offset, clua_error *error);
bool clua_image_copy_out(clua_image *image, clua_block *to, clua_error *error);

typedef enum {
    CLUA_ADDRESS_NONE,
    CLUA_ADDRESS_CLAMP,
    CLUA_ADDRESS_CLAMP_TO_EDGE,
    CLUA_ADDRESS_REPEAT,
    CLUA_ADDRESS_MIRRORED_REPEAT,
    CLUA_ADDRESS_MODES
} clua_address_mode;

/* A description, which suits any context. */
typedef struct {
    clua_address_mode address;
    bool linear, normalized;
} clua_sampler;

/* Borrowed from the context, which makes each kind once. */
cl_sampler clua_sampler_handle(clua_context *context, const clua_sampler *sampler, clua_error *error);

#endif
