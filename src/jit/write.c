/* Lua's dead temporaries look alive until they are collected, so nearly every write meets pending readers.
 * None of them is ever run for it: they are left the old block, or given a copy. */
#include "jit/write.h"

#include "jit/compute.h"
#include "jit/evaluate.h"
#include "jit/map.h"
#include "jit/operand.h"
#include "jit/pending.h"
#include "runtime/transfer.h"

#include <stdlib.h>

enum {
    MOST_VIEW_COPIES = 8,
    /* Looking at a reader costs about what copying 16 bytes does. Once the looking has cost as much as one
     * copy of the block would, that copy is made, which keeps a loop over rows linear. */
    BYTES_A_CHECK = 16,
    FREE_CHECKS = 65536,
};

static bool overlaps(const clua_node *reader, const clua_array *view) {
    return clua_layout_may_overlap(&reader->layout, clua_dtypes[reader->dtype].size, &view->layout,
                                   clua_dtypes[view->dtype].size);
}

static bool move_readers_to_copy(const clua_storage *storage, clua_error *error) {
    clua_block *block = storage->block, *copy = clua_block_allocate(storage->context, storage->size, error);
    bool ok = copy && clua_block_copy(copy, 0, block, 0, storage->size, (clua_order){0}, error);
    while (ok && block->readers) clua_node_move(block->readers, copy, &block->readers->layout);
    clua_block_release(copy);
    return ok;
}

/* Copies the reader's distinct elements into `copy`, and gives the layout that finds them there. */
static bool copy_view(clua_node *reader, clua_block *copy, clua_layout *layout, clua_error *error) {
    clua_layout distinct = clua_layout_distinct(&reader->layout);
    size_t size = clua_dtypes[reader->dtype].size;
    *layout = reader->layout;
    if (clua_layout_is_dense(&distinct)) {
        clua_extent extent = clua_layout_extent(&distinct);
        layout->offset -= extent.begin;
        return clua_block_copy(copy, 0, reader->block, (size_t)extent.begin * size,
                               (size_t)(extent.end - extent.begin) * size, (clua_order){0}, error);
    }
    clua_target target = {copy, reader->dtype, clua_layout_row_major(&distinct.shape), true};
    *layout = target.layout;
    clua_layout_broadcast(layout, &reader->layout.shape);
    clua_node *source = clua_node_memory(CLUA_NODE_LOAD, reader->block, reader->dtype, &distinct, error);
    clua_work work = {.shape = distinct.shape, .roots = &source, .root_count = 1, .targets = &target};
    bool ok = source && clua_map_launch(reader->context, &work, NULL, error);
    clua_node_release(source);
    return ok;
}

static size_t distinct_bytes(const clua_node *reader) {
    clua_layout distinct = clua_layout_distinct(&reader->layout);
    return (size_t)clua_shape_size(&distinct.shape) * clua_dtypes[reader->dtype].size;
}

/* The reader, and every other of the same view. */
static bool move_view_to_copy(clua_node *reader, clua_error *error) {
    clua_block *copy = clua_block_allocate(reader->context, distinct_bytes(reader), error);
    clua_layout layout;
    bool ok = copy && copy_view(reader, copy, &layout, error);
    for (clua_node *other = reader->block->readers, *next = NULL; ok && other; other = next) {
        next = other->next;
        if (other != reader && clua_node_same_input(other, reader)) clua_node_move(other, copy, &layout);
    }
    if (ok) clua_node_move(reader, copy, &layout);
    clua_block_release(copy);
    return ok;
}

/* Lists a reader of each view that the write overlaps. False if one copy of the block is the better way. */
static bool list_disturbed(const clua_array *view, clua_node **disturbed, int *count) {
    clua_block *block = view->storage->block;
    size_t bytes = 0;
    for (clua_node *reader = block->readers; reader; reader = reader->next) {
        if (++block->reader_checks > FREE_CHECKS + view->storage->size / BYTES_A_CHECK) return false;
        bool skipped = !overlaps(reader, view);
        for (int k = 0; k < *count && !skipped; k++) skipped = clua_node_same_input(disturbed[k], reader);
        if (skipped) continue;
        bytes += distinct_bytes(reader);
        if (*count == MOST_VIEW_COPIES || bytes >= view->storage->size) return false;
        disturbed[(*count)++] = reader;
    }
    return true;
}

static bool check_writable(const clua_array *view, clua_error *error) {
    return !view->read_only || clua_fail(error, "this view is read-only: write to a copy of it");
}

bool clua_array_prepare_write(const clua_array *view, clua_error *error) {
    if (!check_writable(view, error) || !clua_array_evaluate(view, error)) return false;
    clua_node *disturbed[MOST_VIEW_COPIES];
    int count = 0;
    if (!list_disturbed(view, disturbed, &count)) return move_readers_to_copy(view->storage, error);
    for (int k = 0; k < count; k++)
        if (!move_view_to_copy(disturbed[k], error)) return false;
    return true;
}

static bool store(const clua_array *target, clua_node *value, clua_block *block, bool fresh,
                  clua_error *error) {
    clua_target memory = {block, target->dtype, target->layout, fresh};
    clua_work work = {.shape = target->layout.shape, .roots = &value, .root_count = 1, .targets = &memory};
    return clua_map_launch(value->context, &work, NULL, error);
}

/* Whoever reads the old values keeps the old block. */
static bool store_in_fresh_block(const clua_array *target, clua_node *value, clua_error *error) {
    clua_storage *storage = target->storage;
    clua_block *block = clua_block_allocate(storage->context, storage->size, error);
    if (!block || !store(target, value, block, true, error)) {
        clua_block_release(block);
        return false;
    }
    clua_node_release(storage->pending);
    clua_block_release(storage->block);
    storage->pending = NULL;
    storage->block = block;
    return true;
}

static bool assign_here(const clua_array *target, const clua_array *source, clua_error *error) {
    const clua_storage *storage = target->storage;
    clua_node *value =
        clua_node_cast(clua_operand_node(source, &target->layout.shape, error), target->dtype, error);
    bool ok = value && clua_compute_popular(&value, 1, error);
    bool whole =
        !storage->fixed && clua_array_bytes(target) == storage->size && clua_layout_is_dense(&target->layout);
    if (ok && whole && (storage->pending || storage->block->readers))
        ok = store_in_fresh_block(target, value, error);
    else if (ok)
        ok = clua_array_prepare_write(target, error) && store(target, value, storage->block, whole, error);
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
    return a != b && a->shared && b->shared && a->block->memory == b->block->memory;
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
