#include "runtime/transfer.h"

#include "runtime/staging.h"
#include "runtime/task.h"

/* The patterns that OpenCL repeats by itself are powers of two up to this size. */
enum { LARGEST_PATTERN = 128 };

typedef struct {
    clua_block *block;
    size_t offset, size;
    void *host;
    cl_bool blocking;
    size_t pattern_size;
    clua_block *source;
    size_t source_offset;
    bool is_counted; /* as `copied_bytes` */
} transfer;

static cl_int enqueue_write(const void *details, cl_command_queue queue, cl_uint wait_count,
                            const cl_event *wait_for, cl_event *event) {
    const transfer *job = details;
    return clEnqueueWriteBuffer(queue, job->block->memory, job->blocking, job->offset, job->size, job->host,
                                wait_count, wait_for, event);
}

static cl_int enqueue_read(const void *details, cl_command_queue queue, cl_uint wait_count,
                           const cl_event *wait_for, cl_event *event) {
    const transfer *job = details;
    return clEnqueueReadBuffer(queue, job->block->memory, job->blocking, job->offset, job->size, job->host,
                               wait_count, wait_for, event);
}

static cl_int enqueue_fill(const void *details, cl_command_queue queue, cl_uint wait_count,
                           const cl_event *wait_for, cl_event *event) {
    const transfer *job = details;
    return clEnqueueFillBuffer(queue, job->block->memory, job->host, job->pattern_size, job->offset,
                               job->size, wait_count, wait_for, event);
}

static cl_int enqueue_copy(const void *details, cl_command_queue queue, cl_uint wait_count,
                           const cl_event *wait_for, cl_event *event) {
    const transfer *job = details;
    return clEnqueueCopyBuffer(queue, job->source->memory, job->block->memory, job->source_offset,
                               job->offset, job->size, wait_count, wait_for, event);
}

typedef struct {
    const char *call, *name;
    clua_enqueue *enqueue;
} kind;

static const kind uploading = {"clEnqueueWriteBuffer", "(upload)", enqueue_write};
static const kind downloading = {"clEnqueueReadBuffer", "(download)", enqueue_read};
static const kind filling = {"clEnqueueFillBuffer", "(fill)", enqueue_fill};
static const kind copying = {"clEnqueueCopyBuffer", "(copy)", enqueue_copy};

/* OpenCL refuses a transfer of no bytes, which is only a place in the queue. */
static bool submit_now(const kind *what, const transfer *job, clua_order order, clua_error *error) {
    clua_last_use *uses[] = {&job->block->last_use, job->source ? &job->source->last_use : NULL};
    size_t blocks = job->source ? 2 : 1;
    clua_command command = {what->call, job->size ? what->enqueue : clua_enqueue_nothing,
                            job,        uses,
                            blocks,     order,
                            what->name, .bytes = blocks * job->size};
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only `source` is ever NULL. */
    if (!clua_queue_submit(job->block->context, &command, error)) return false;
    if (job->is_counted) job->block->context->stats.copied_bytes += job->size;
    return true;
}

/* A recorded transfer is followed by the host's bytes. */
typedef struct {
    const kind *what;
    transfer job;
} recorded_transfer;

static bool replay(const void *details, clua_block *const *blocks, clua_error *error) {
    const recorded_transfer *recorded = details;
    transfer job = recorded->job;
    job.block = blocks[0], job.source = job.source ? blocks[1] : NULL;
    job.host = (void *)(recorded + 1), job.blocking = true;
    return submit_now(recorded->what, &job, (clua_order){0}, error);
}

static bool record(const kind *what, const transfer *job, clua_order order, clua_error *error) {
    clua_text details = {0};
    clua_text_append(&details, &(recorded_transfer){what, *job}, sizeof(recorded_transfer));
    clua_text_append(&details, job->host, what == &uploading ? job->size : job->pattern_size);
    clua_block *blocks[] = {job->block, job->source};
    clua_task task = {replay, details.data, details.length, blocks, .count = job->source ? 2 : 1};
    bool ok = clua_text_check(&details, error) && clua_task_perform(job->block->context, &task, error) &&
              clua_queue_mark(job->block->context, order, error);
    clua_text_free(&details);
    return ok;
}

static bool submit(const kind *what, const transfer *job, clua_order order, clua_error *error) {
    if (job->size == 0 && !order.event) return true;
    bool is_real = job->block->memory && (!job->source || job->source->memory);
    return (is_real ? submit_now : record)(what, job, order, error);
}

static bool upload(clua_block *block, size_t offset, size_t size, void *bytes, clua_order order,
                   clua_error *error) {
    transfer job = {block, offset, size, .host = bytes, .blocking = !order.event};
    return submit(&uploading, &job, order, error);
}

static bool download(clua_block *block, size_t offset, size_t size, void *bytes, clua_order order,
                     clua_error *error) {
    transfer job = {block, offset, size, .host = bytes, .blocking = !order.event};
    return submit(&downloading, &job, order, error);
}

bool clua_block_send(clua_block *block, size_t offset, size_t size, const void *bytes, clua_order order,
                     clua_error *error) {
    if (!order.event && block->memory && clua_staging_suits(block->context, size))
        return clua_staging_send(upload, block, offset, size, bytes, order, error);
    return upload(block, offset, size, (void *)bytes, order, error);
}

bool clua_block_fetch(clua_block *block, size_t offset, size_t size, void *bytes, clua_order order,
                      clua_error *error) {
    if (!clua_block_check_real(block, error)) return false;
    if (!order.event && clua_staging_suits(block->context, size))
        return clua_staging_fetch(download, block, offset, size, bytes, order, error);
    return download(block, offset, size, bytes, order, error);
}

bool clua_block_write(clua_block *block, size_t offset, size_t size, const void *bytes, clua_error *error) {
    return clua_block_send(block, offset, size, bytes, (clua_order){0}, error);
}

bool clua_block_read(clua_block *block, size_t offset, size_t size, void *bytes, clua_error *error) {
    return clua_block_fetch(block, offset, size, bytes, (clua_order){0}, error);
}

static bool copy(clua_block *to, size_t to_offset, clua_block *from, size_t from_offset, size_t size,
                 clua_order order, clua_error *error) {
    transfer job = {to, to_offset, size, .source = from, .source_offset = from_offset};
    return submit(&copying, &job, order, error);
}

bool clua_block_copy(clua_block *to, size_t to_offset, clua_block *from, size_t from_offset, size_t size,
                     clua_order order, clua_error *error) {
    transfer job = {to, to_offset, size, .source = from, .source_offset = from_offset, .is_counted = true};
    return submit(&copying, &job, order, error);
}

clua_block *clua_block_duplicate(clua_block *from, size_t size, clua_error *error) {
    clua_block *to = clua_block_allocate(from->context, size, error);
    if (to && clua_block_copy(to, 0, from, 0, size, (clua_order){0}, error)) return to;
    clua_block_release(to);
    return NULL;
}

bool clua_block_move(clua_block *to, size_t to_offset, clua_block *from, size_t from_offset, size_t size,
                     clua_order order, clua_error *error) {
    if (to != from || to_offset >= from_offset + size || from_offset >= to_offset + size)
        return clua_block_copy(to, to_offset, from, from_offset, size, order, error);
    clua_order first = {order.queue, order.wait_for, order.wait_count, NULL};
    clua_block *spare = clua_block_allocate(to->context, size, error);
    bool moved = spare && clua_block_copy(spare, 0, from, from_offset, size, first, error) &&
                 clua_block_copy(to, to_offset, spare, 0, size, order, error);
    clua_block_release(spare);
    return moved;
}

/* Uploads the pattern once, then copies all that is filled so far to just after itself. */
static bool fill_by_doubling(const transfer *job, clua_order order, clua_error *error) {
    clua_order first = {order.queue, order.wait_for, order.wait_count, NULL}, next = {.queue = order.queue};
    size_t filled = job->pattern_size;
    if (!clua_block_send(job->block, job->offset, filled, job->host, first, error)) return false;
    for (; filled < job->size - filled; filled *= 2)
        if (!copy(job->block, job->offset + filled, job->block, job->offset, filled, next, error))
            return false;
    next.event = order.event;
    return copy(job->block, job->offset + filled, job->block, job->offset, job->size - filled, next, error);
}

bool clua_block_fill(clua_block *block, size_t offset, size_t size, const void *pattern, size_t pattern_size,
                     clua_order order, clua_error *error) {
    transfer job = {block, offset, size, .host = (void *)pattern, .pattern_size = pattern_size};
    bool native = LARGEST_PATTERN % pattern_size == 0 && offset % pattern_size == 0;
    if (native || size == 0) return submit(&filling, &job, order, error);
    return fill_by_doubling(&job, order, error);
}

/* The widest pattern that divides the size is the fastest. */
bool clua_block_clear(clua_block *block, size_t size, clua_error *error) {
    static const _Alignas(cl_uint4) char zeros[sizeof(cl_uint4)];
    size_t width = sizeof zeros;
    while (size % width) width /= 2;
    return clua_block_fill(block, 0, size, zeros, width, (clua_order){0}, error);
}
