/* A write runs at once, in the first of these ways that suits it:
 *
 *   - a whole array that is pending or has readers gets a fresh block, and they keep the old one;
 *   - a part is written in place if that disturbs nothing but the value's own reading of the same elements;
 *   - a box that is most of the array goes to a fresh block, and the same kernel copies the rim;
 *   - otherwise the readers get copies. The kernel itself saves the elements that it replaces. */
#include "exec/write.h"

#include "exec/compute.h"
#include "exec/evaluate.h"
#include "exec/pending.h"
#include "exec/read.h"
#include "exec/readers.h"
#include "runtime/transfer.h"

#include <stdlib.h>

static bool check_writable(const clua_array *view, clua_error *error) {
    const clua_storage *storage = view->storage;
    if (storage->context->loop_step && storage->loop_step != storage->context->loop_step)
        return clua_fail(error,
                         "a step of cl.iterate cannot write to an array from outside it: make that a state");
    return !view->read_only || clua_fail(error, "this view is read-only: write to a copy of it");
}

bool clua_array_prepare_write(const clua_array *view, clua_error *error) {
    if (!check_writable(view, error) || !clua_array_evaluate(view, error)) return false;
    view->storage->writes++;
    clua_disturbance disturbed = clua_readers_survey(view, NULL, NULL);
    return clua_readers_protect(view, &disturbed, error);
}

static clua_node *memory_node(clua_node_kind kind, const clua_array *view, clua_block *block,
                              clua_error *error) {
    return clua_node_memory(kind, block, view->dtype, &view->layout, error);
}

static bool store(const clua_array *view, clua_node *value, clua_block *block, clua_error *error) {
    clua_node *pair[] = {clua_node_retain(value), memory_node(CLUA_NODE_TARGET, view, block, error)};
    return clua_compute_effect(clua_node_store(pair, CLUA_COUNT(pair), error), error);
}

static bool store_in_fresh_block(const clua_array *view, clua_node *value, clua_error *error) {
    clua_block *block = clua_block_allocate(clua_array_context(view), view->storage->size, error);
    bool ok = block && store(view, value, block, error);
    if (ok)
        clua_storage_fill(view->storage, block);
    else
        clua_block_release(block);
    return ok;
}

/* Afterwards the value's own graph would read what has been overwritten, so it reads the result instead. */
static bool store_over_input(const clua_array *view, clua_node *value, clua_error *error) {
    clua_node *result = memory_node(CLUA_NODE_LOAD, view, view->storage->block, error);
    bool ok = result && store(view, value, view->storage->block, error);
    if (ok) clua_node_become(value, result);
    clua_node_release(result);
    return ok;
}

static bool store_and_save(const clua_array *view, clua_node *value, clua_node *reader, clua_error *error) {
    clua_block *saved = clua_block_allocate(reader->context, clua_node_bytes(reader), error);
    if (!saved) return false;
    clua_layout row = clua_layout_row_major(&view->layout.shape);
    clua_node *pairs[] = {
        clua_node_retain(value), memory_node(CLUA_NODE_TARGET, view, view->storage->block, error),
        clua_node_retain(reader), clua_node_memory(CLUA_NODE_TARGET, saved, view->dtype, &row, error)};
    clua_node_retain(reader);
    bool ok = clua_compute_effect(clua_node_store(pairs, CLUA_COUNT(pairs), error), error);
    if (ok) clua_readers_redirect(reader, saved);
    clua_node_release(reader);
    clua_block_release(saved);
    return ok;
}

/* Whether the view is a box, and at least half, of its storage seen as a row-major array. If so, gives the
 * window that puts it there. */
static bool find_box(const clua_array *view, clua_window *window) {
    size_t size = clua_dtypes[view->dtype].size;
    const clua_storage *storage = view->storage;
    if (storage->fixed || storage->size % size || clua_array_bytes(view) < storage->size / 2) return false;
    clua_layout box = {0};
    clua_layout_simplify(&view->layout, &box);
    *window = (clua_window){.shape.ndim = box.shape.ndim, .border = CLUA_BORDER_FILL};
    int64_t pitch = (int64_t)(storage->size / size), offset = view->layout.offset;
    for (int axis = 0; axis < box.shape.ndim; pitch = box.strides[axis++]) {
        int64_t stride = box.strides[axis];
        if (stride < 1 || pitch % stride || offset / stride + box.shape.lengths[axis] > pitch / stride)
            return false;
        window->shape.lengths[axis] = pitch / stride;
        window->lengths[axis] = box.shape.lengths[axis];
        window->firsts[axis] = -(offset / stride);
        offset %= stride;
    }
    return pitch == 1 && box.shape.ndim > 0;
}

static bool store_box(const clua_array *view, clua_node *value, const clua_window *window,
                      clua_error *error) {
    clua_array whole = {view->storage, view->dtype, .layout = clua_layout_row_major(&window->shape)};
    clua_node *root =
        clua_node_window(clua_node_retain(value), clua_array_node(&whole, error), window, error);
    clua_block *block = NULL;
    bool ok = root && clua_compute(&root, 1, &block, error);
    clua_node_release(root);
    if (ok) clua_storage_fill(view->storage, block);
    return ok;
}

/* Whether the array is a pending copy, and the value would let a write to its source go in place. Making the
 * copy first then lets the first turn of a loop use the same kernel as the rest. */
static bool is_unshifted_copy(const clua_array *view, clua_node *value) {
    const clua_node *source = view->storage->pending;
    return source && clua_node_is_whole_block(source) &&
           !clua_readers_are_shifted(view, source->block, value);
}

static bool make_copy(clua_storage *storage, clua_error *error) {
    clua_block *copy = clua_block_duplicate(storage->pending->block, storage->size, error);
    if (copy) clua_storage_fill(storage, copy);
    return copy != NULL;
}

static bool store_part(const clua_array *view, clua_node *value, clua_error *error) {
    clua_window window;
    bool is_box = find_box(view, &window);
    if (is_unshifted_copy(view, value) && !make_copy(view->storage, error)) return false;
    if (is_box && view->storage->pending) return store_box(view, value, &window, error);
    if (!clua_array_evaluate(view, error)) return false;
    clua_node *target = memory_node(CLUA_NODE_TARGET, view, view->storage->block, error);
    if (!target) return false;
    clua_disturbance disturbed = clua_readers_survey(view, target, value);
    clua_node_release(target);
    bool needs_copies =
        disturbed.is_crowded || disturbed.other_count || (disturbed.in_step && disturbed.outlives);
    if (is_box && needs_copies) return store_box(view, value, &window, error);
    if (!clua_readers_protect(view, &disturbed, error)) return false;
    if (!disturbed.in_step) return store(view, value, view->storage->block, error);
    return disturbed.outlives ? store_and_save(view, value, disturbed.in_step, error)
                              : store_over_input(view, value, error);
}

static bool assign_here(const clua_array *target, const clua_array *source, clua_error *error) {
    clua_storage *storage = target->storage;
    if (!clua_storage_enter(storage, error)) return false;
    storage->writes++;
    clua_node *value =
        clua_node_cast(clua_array_node_as(source, &target->layout.shape, error), target->dtype, error);
    if (!value) return false;
    clua_storage_settle(storage);
    bool whole =
        !storage->fixed && clua_array_bytes(target) == storage->size && clua_layout_is_dense(&target->layout);
    if (whole && value->dependence && clua_layout_is_contiguous(&target->layout)) {
        clua_storage_defer(storage, value); /* inside a loop's step nothing can be stored */
        return true;
    }
    bool ok = whole && (storage->pending || storage->block->readers)
                  ? store_in_fresh_block(target, value, error)
                  : store_part(target, value, error);
    clua_node_release(value);
    return ok;
}

bool clua_array_transfer(const clua_array *array, clua_context *context, clua_array *result,
                         clua_error *error) {
    void *elements = clua_allocate(clua_array_bytes(array) + 1, error);
    bool ok = elements && clua_array_download(array, elements, error) &&
              clua_array_upload(context, array->dtype, &array->layout.shape, elements, result, error);
    free(elements);
    return ok;
}

/* A host can hand over one buffer twice, which makes two storages that know nothing of each other. */
static bool are_aliases(const clua_storage *a, const clua_storage *b) {
    return a != b && a->shared && b->shared && a->block->memory && a->block->memory == b->block->memory;
}

bool clua_array_assign(const clua_array *target, const clua_array *source, clua_error *error) {
    clua_array given = *source, moved = {0};
    clua_shape *shape = &given.layout.shape;
    while (shape->ndim > target->layout.shape.ndim && shape->lengths[0] == 1)
        clua_layout_drop_axis(&given.layout, 0);
    clua_layout spread = given.layout;
    if (!check_writable(target, error)) return false;
    if (!clua_layout_broadcast(&spread, &target->layout.shape))
        return clua_fail(error, "shape %s does not broadcast to %s",
                         clua_shape_format(&source->layout.shape).text,
                         clua_shape_format(&target->layout.shape).text);
    if (clua_dtypes[source->dtype].kind == CLUA_KIND_COMPLEX &&
        clua_dtypes[target->dtype].kind != CLUA_KIND_COMPLEX)
        return clua_fail(error, "%s values do not fit %s: take their real() or abs()",
                         clua_dtypes[source->dtype].name, clua_dtypes[target->dtype].name);
    if (clua_shape_size(&target->layout.shape) == 0) return true;
    if (clua_array_context(target) == clua_array_context(source) &&
        !are_aliases(target->storage, source->storage))
        return assign_here(target, &given, error);
    bool ok = clua_array_transfer(&given, clua_array_context(target), &moved, error) &&
              assign_here(target, &moved, error);
    clua_array_release(&moved);
    return ok;
}
