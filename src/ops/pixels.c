#include "ops/pixels.h"

#include "exec/evaluate.h"
#include "exec/read.h"
#include "exec/write.h"
#include "graph/scalar.h"
#include "runtime/transfer.h"

enum { MOST_CHANNELS = 4 };

/* For each dtype that images can hold: its channel type, and its normalised one with the value that reads
 * as 1. */
static const struct {
    cl_channel_type plain, normalized;
    int64_t one;
} channel_types[CLUA_DTYPES] = {
    [CLUA_INT8] = {CL_SIGNED_INT8, CL_SNORM_INT8, INT8_MAX},
    [CLUA_INT16] = {CL_SIGNED_INT16, CL_SNORM_INT16, INT16_MAX},
    [CLUA_INT32] = {CL_SIGNED_INT32, 0, 0},
    [CLUA_UINT8] = {CL_UNSIGNED_INT8, CL_UNORM_INT8, UINT8_MAX},
    [CLUA_UINT16] = {CL_UNSIGNED_INT16, CL_UNORM_INT16, UINT16_MAX},
    [CLUA_UINT32] = {CL_UNSIGNED_INT32, 0, 0},
    [CLUA_FLOAT16] = {CL_HALF_FLOAT, CL_HALF_FLOAT, 1},
    [CLUA_FLOAT32] = {CL_FLOAT, CL_FLOAT, 1},
};

static bool choose_type(const clua_pixels_request *request, clua_image_form *form, clua_error *error) {
    const char *name = clua_dtypes[request->dtype].name;
    if (!channel_types[request->dtype].plain)
        return clua_fail(
            error, "an image holds float32, float16 or integers of up to 32 bits, not %s: use astype", name);
    form->type =
        request->normalized ? channel_types[request->dtype].normalized : channel_types[request->dtype].plain;
    form->channel_size = clua_dtypes[request->dtype].size;
    return form->type || clua_fail(error, "only integers of 8 or 16 bits can be normalized, not %s", name);
}

static bool choose_extent(const clua_pixels_request *request, clua_image_form *form, clua_error *error) {
    const clua_shape *shape = &request->shape;
    if (request->channels && (shape->ndim == 0 || shape->lengths[shape->ndim - 1] != request->channels))
        return clua_fail(error, "with channels = %d the last axis must have that length, but the shape is %s",
                         request->channels, clua_shape_format(shape).text);
    form->channels = request->channels ? request->channels : 1;
    form->dimensions = shape->ndim - (request->channels > 0);
    if (form->dimensions < 1 || form->dimensions > 3)
        return clua_fail(error, "an image has 1 to 3 axes besides its channels, but the shape is %s",
                         clua_shape_format(shape).text);
    for (int k = 0; k < 3; k++)
        form->extent[k] = k < form->dimensions ? (size_t)shape->lengths[form->dimensions - 1 - k] : 1;
    return true;
}

static bool is_padded(const clua_pixels *pixels) {
    return pixels->image.stored_channels != pixels->image.form.channels;
}

/* An array of undefined content that is laid out as the image is stored, with an axis of channels. */
static bool make_stored(const clua_pixels *pixels, clua_array *stored, clua_error *error) {
    clua_shape shape = pixels->shape;
    shape.ndim = pixels->image.form.dimensions + 1;
    shape.lengths[shape.ndim - 1] = pixels->image.stored_channels;
    return clua_array_empty(pixels->image.context, pixels->dtype, &shape, stored, error);
}

/* A view, which borrows its reference, of the channels that the user sees. */
static clua_array visible_part(const clua_pixels *pixels, const clua_array *stored) {
    clua_array view = *stored;
    view.layout.shape = pixels->shape;
    return view;
}

/* A missing green or blue reads as 0, and a missing alpha as 1. */
static bool write_padding(const clua_pixels *pixels, const clua_array *stored, clua_error *error) {
    if (!is_padded(pixels)) return true;
    int count = MOST_CHANNELS - pixels->image.form.channels;
    uint32_t values[MOST_CHANNELS] = {0};
    clua_scalar one = {.kind = CLUA_KIND_SIGNED,
                       .integer = pixels->normalized ? channel_types[pixels->dtype].one : 1};
    clua_scalar_store(one, pixels->dtype,
                      (char *)values + (size_t)(count - 1) * pixels->image.form.channel_size);

    clua_array padding = *stored, constants = {0};
    padding.layout.offset = pixels->image.form.channels;
    padding.layout.shape.lengths[padding.layout.shape.ndim - 1] = count;
    bool written = clua_array_upload(pixels->image.context, pixels->dtype, &(clua_shape){1, {count}}, values,
                                     &constants, error) &&
                   clua_array_assign(&padding, &constants, error);
    clua_array_release(&constants);
    return written;
}

static bool copy_in(clua_pixels *pixels, const clua_array *stored, clua_error *error) {
    if (!clua_array_evaluate(stored, error) ||
        !clua_image_copy_in(&pixels->image, stored->storage->block, clua_array_byte_offset(stored), error))
        return false;
    pixels->padding_written = false;
    return true;
}

static bool copy_out(clua_pixels *pixels, clua_array *stored, clua_error *error) {
    return make_stored(pixels, stored, error) &&
           clua_image_copy_out(&pixels->image, stored->storage->block, error);
}

static bool write_visible(const clua_pixels *pixels, const clua_array *stored, const clua_array *source,
                          clua_error *error) {
    if (!source) return clua_block_clear(stored->storage->block, clua_array_bytes(stored), error);
    clua_array visible = visible_part(pixels, stored);
    return clua_array_assign(&visible, source, error);
}

/* Whether the image can take the array's memory as it lies. */
static bool is_stored_alike(const clua_pixels *pixels, const clua_array *source) {
    return !is_padded(pixels) && source->dtype == pixels->dtype &&
           clua_array_context(source) == pixels->image.context &&
           clua_shape_equal(&source->layout.shape, &pixels->shape) &&
           clua_layout_is_contiguous(&source->layout) && source->layout.offset == 0;
}

bool clua_pixels_assign(clua_pixels *pixels, const clua_array *source, clua_error *error) {
    if (source && is_stored_alike(pixels, source)) return copy_in(pixels, source, error);
    clua_array stored = {0};
    bool assigned = make_stored(pixels, &stored, error) && write_visible(pixels, &stored, source, error) &&
                    write_padding(pixels, &stored, error) && copy_in(pixels, &stored, error);
    clua_array_release(&stored);
    return assigned;
}

bool clua_pixels_create(clua_context *context, const clua_pixels_request *request, const clua_array *source,
                        clua_pixels *pixels, clua_error *error) {
    clua_image_form form = {.access = request->access};
    clua_pixels made = {.dtype = request->dtype, .shape = request->shape, .normalized = request->normalized};
    if (!choose_type(request, &form, error) || !choose_extent(request, &form, error) ||
        !clua_image_create(context, &form, &made.image, error))
        return false;
    if (!clua_pixels_assign(&made, source, error)) {
        clua_image_release(&made.image);
        return false;
    }
    *pixels = made;
    return true;
}

bool clua_pixels_to_array(clua_pixels *pixels, clua_array *result, clua_error *error) {
    clua_array stored = {0};
    bool copied = copy_out(pixels, &stored, error);
    clua_array visible = visible_part(pixels, &stored);
    copied = copied && clua_array_contiguous(&visible, result, error);
    clua_array_release(&stored);
    return copied;
}

static bool restore_padding(clua_pixels *pixels, clua_error *error) {
    clua_array stored = {0};
    bool restored = copy_out(pixels, &stored, error) && write_padding(pixels, &stored, error) &&
                    copy_in(pixels, &stored, error);
    clua_array_release(&stored);
    return restored;
}

bool clua_pixels_prepare(clua_pixels *pixels, bool for_writing, clua_error *error) {
    if (!for_writing) return !pixels->padding_written || restore_padding(pixels, error);
    pixels->padding_written = is_padded(pixels);
    return true;
}
