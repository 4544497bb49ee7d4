#include "runtime/image.h"

#include "runtime/command.h"
#include "runtime/context_lifetime.h"
#include "runtime/process.h"
#include "runtime/task.h"

#include <stdlib.h>

static const cl_mem_object_type kinds[] = {
    [1] = CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D};

static bool check_support(const clua_device *device, clua_error *error) {
    cl_bool supported;
    return clua_process_check(error) &&
           clua_device_ask(device->id, CL_DEVICE_IMAGE_SUPPORT, sizeof supported, &supported, error) &&
           (supported || clua_fail(error, "%s has no images", device->name));
}

static bool check_extent(const clua_device *device, const clua_image_form *form, clua_error *error) {
    static const char *const names[] = {"width", "height", "depth"};
    static const cl_device_info flat[] = {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT};
    static const cl_device_info solid[] = {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                                           CL_DEVICE_IMAGE3D_MAX_DEPTH};
    for (int k = 0; k < form->dimensions; k++) {
        size_t most;
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): there are at most 3 dimensions. */
        if (!clua_device_ask(device->id, form->dimensions == 3 ? solid[k] : flat[k], sizeof most, &most,
                             error))
            return false;
        if (form->extent[k] < 1 || form->extent[k] > most)
            return clua_fail(error, "the %s of a %d-D image must be 1 to %zu on this device, got %zu",
                             names[k], form->dimensions, most, form->extent[k]);
    }
    return true;
}

/* Images are made read-write whatever their access, so that one list of formats serves. */
static bool is_supported(const clua_context *context, int dimensions, cl_image_format wanted, bool *found,
                         clua_error *error) {
    cl_image_format formats[512];
    cl_uint count = 0;
    cl_int status = clGetSupportedImageFormats(context->handle, CL_MEM_READ_WRITE, kinds[dimensions],
                                               CLUA_COUNT(formats), formats, &count);
    *found = false;
    for (cl_uint k = 0; k < count && k < CLUA_COUNT(formats); k++)
        *found |= formats[k].image_channel_order == wanted.image_channel_order &&
                  formats[k].image_channel_data_type == wanted.image_channel_data_type;
    return clua_status_check(status, "clGetSupportedImageFormats", error);
}

static cl_image_format format_of(const clua_image *image) {
    static const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    return (cl_image_format){orders[image->stored_channels], image->form.type};
}

/* OpenCL has three-channel formats only for packed types. */
static bool choose_channels(const clua_context *context, clua_image *image, clua_error *error) {
    const int choices[] = {image->form.channels == 3 ? 4 : image->form.channels, 4};
    for (size_t k = 0; k < CLUA_COUNT(choices); k++) {
        bool found;
        image->stored_channels = choices[k];
        if (!is_supported(context, image->form.dimensions, format_of(image), &found, error)) return false;
        if (found) return true;
    }
    return clua_fail(error, "%s has no %d-D images of this dtype", context->device.name,
                     image->form.dimensions);
}

static size_t size_of(const clua_image *image) {
    const clua_image_form *form = &image->form;
    return form->extent[0] * form->extent[1] * form->extent[2] * (size_t)image->stored_channels *
           form->channel_size;
}

static cl_mem create_memory(const clua_context *context, const clua_image *image, clua_error *error) {
    const clua_image_form *form = &image->form;
    cl_image_format format = format_of(image);
    cl_image_desc description = {.image_type = kinds[form->dimensions],
                                 .image_width = form->extent[0],
                                 .image_height = form->dimensions > 1 ? form->extent[1] : 0,
                                 .image_depth = form->dimensions > 2 ? form->extent[2] : 0};
    cl_int status;
    cl_mem memory = clCreateImage(context->handle, CL_MEM_READ_WRITE, &format, &description, NULL, &status);
    return clua_status_check(status, "clCreateImage", error) ? memory : NULL;
}

bool clua_image_create(clua_context *context, const clua_image_form *form, clua_image *image,
                       clua_error *error) {
    clua_image made = {.form = *form};
    if (!check_support(&context->device, error) || !check_extent(&context->device, form, error) ||
        !choose_channels(context, &made, error) || !clua_pool_charge(context, size_of(&made), error))
        return false;
    if (!(made.memory = create_memory(context, &made, error))) {
        clua_pool_refund(context, size_of(&made));
        return false;
    }
    made.context = clua_context_retain(context);
    *image = made;
    return true;
}

void clua_image_release(clua_image *image) {
    if (!image->context) return;
    if (!clua_process_is_forked()) {
        clua_last_use_clear(&image->last_use);
        clReleaseMemObject(image->memory);
    }
    clua_pool_discard(image->context, size_of(image));
    clua_context_release(image->context);
    *image = (clua_image){0};
}

typedef struct {
    clua_image *image;
    clua_block *block;
    size_t offset;
} image_copy;

static const size_t origin[3];

static cl_int enqueue_in(const void *details, cl_command_queue queue, cl_uint wait_count,
                         const cl_event *wait_for, cl_event *event) {
    const image_copy *job = details;
    return clEnqueueCopyBufferToImage(queue, job->block->memory, job->image->memory, job->offset, origin,
                                      job->image->form.extent, wait_count, wait_for, event);
}

static cl_int enqueue_out(const void *details, cl_command_queue queue, cl_uint wait_count,
                          const cl_event *wait_for, cl_event *event) {
    const image_copy *job = details;
    return clEnqueueCopyImageToBuffer(queue, job->image->memory, job->block->memory, origin,
                                      job->image->form.extent, job->offset, wait_count, wait_for, event);
}

static bool submit(const char *call, clua_enqueue *enqueue, image_copy job, clua_error *error) {
    if (job.image->context->recorder)
        return clua_fail(error,
                         "cl.compile cannot record a copy to or from an image: do it outside the function");
    if (!clua_block_check_real(job.block, error)) return false;
    clua_last_use *uses[] = {&job.image->last_use, &job.block->last_use};
    size_t size = size_of(job.image);
    clua_command command = {
        call, enqueue, &job, uses, CLUA_COUNT(uses), .name = "(image copy)", .bytes = 2 * size};
    if (!clua_queue_submit(job.image->context, &command, error)) return false;
    job.image->context->stats.copied_bytes += size;
    return true;
}

bool clua_image_copy_in(clua_image *image, clua_block *from, size_t offset, clua_error *error) {
    return submit("clEnqueueCopyBufferToImage", enqueue_in, (image_copy){image, from, offset}, error);
}

bool clua_image_copy_out(clua_image *image, clua_block *to, clua_error *error) {
    return submit("clEnqueueCopyImageToBuffer", enqueue_out, (image_copy){image, to, 0}, error);
}

/* Each address mode, with either filter and either kind of coordinates. */
enum { SAMPLER_KINDS = CLUA_ADDRESS_MODES * 2 * 2 };

static void release_samplers(void *state) {
    cl_sampler *samplers = state;
    for (int k = 0; k < SAMPLER_KINDS; k++)
        if (samplers[k]) clReleaseSampler(samplers[k]);
    free(samplers);
}

static cl_sampler create_sampler(const clua_context *context, const clua_sampler *sampler,
                                 clua_error *error) {
    static const cl_addressing_mode modes[] = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE,
                                               CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
    if (!check_support(&context->device, error)) return NULL;
    cl_int status;
    cl_sampler handle = clCreateSampler(context->handle, sampler->normalized, modes[sampler->address],
                                        sampler->linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    return clua_status_check(status, "clCreateSampler", error) ? handle : NULL;
}

cl_sampler clua_sampler_handle(clua_context *context, const clua_sampler *sampler, clua_error *error) {
    clua_attachment *slot = &context->attached[CLUA_SLOT_SAMPLERS];
    if (!slot->state)
        *slot = (clua_attachment){clua_allocate(SAMPLER_KINDS * sizeof(cl_sampler), error), release_samplers};
    if (!slot->state) return NULL;
    cl_sampler *handle =
        (cl_sampler *)slot->state + (sampler->address * 2 + sampler->linear) * 2 + sampler->normalized;
    if (!*handle) *handle = create_sampler(context, sampler, error);
    return *handle;
}
