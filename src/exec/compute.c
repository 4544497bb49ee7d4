#include "exec/compute.h"

#include "base/cache.h"
#include "exec/executable.h"
#include "runtime/process.h"
#include "runtime/transfer.h"

#include <stdlib.h>
#include <string.h>

enum { CAPACITY = 256 };

/* What a context keeps between plans, so that running a known one allocates nothing but blocks. */
typedef struct {
    clua_cache *executables;
    clua_trace trace;
    clua_drafts drafts;
    void *scratch;
    size_t scratch_size;
} workshop;

static void release_workshop(void *state) {
    workshop *self = state;
    clua_cache_destroy(self->executables);
    clua_trace_free(&self->trace);
    clua_drafts_free(&self->drafts);
    free(self->scratch);
    free(self);
}

/* With the roots in its trace. */
static workshop *begin(clua_node *const *roots, int count, bool asking, clua_error *error) {
    for (int k = 0; k < count; k++) {
        if (!roots[k]->dependence) continue;
        clua_error_set(
            error, false,
            "a state of cl.iterate has values only inside its kernel, where all work is elementwise");
        return NULL;
    }
    clua_context *context = roots[0]->context;
    clua_attachment *slot = &context->attached[CLUA_SLOT_PLANS];
    if (!slot->state) *slot = (clua_attachment){clua_allocate(sizeof(workshop), error), release_workshop};
    workshop *self = slot->state;
    const clua_settings *settings = &context->settings;
    const uint64_t choices[] = {settings->memory_limit,
                                (uint64_t)settings->tuning << 1 | settings->fast_math};
    return self && clua_trace_walk(&self->trace, roots, count, asking, choices, sizeof choices, error) ? self
                                                                                                       : NULL;
}

static clua_executable *find_executable(workshop *self, clua_context *context, clua_error *error) {
    const clua_text *key = &self->trace.key;
    if (!clua_process_check(error)) return NULL;
    if (!self->executables &&
        !(self->executables = clua_cache_create(CAPACITY, clua_executable_release, error)))
        return NULL;
    clua_executable *found = clua_cache_find(self->executables, key->data, key->length);
    if (found) return found;
    found = clua_executable_create(context, &self->trace, &self->drafts, error);
    return found && clua_cache_insert(self->executables, key->data, key->length, found, error) ? found : NULL;
}

/* A node that becomes a load. */
typedef struct {
    clua_node *node;
    int buffer;
} settling;

/* One run of an executable. */
typedef struct {
    clua_executable *executable;
    const clua_trace *trace;
    clua_block **blocks; /* by buffer */
    settling *settled;
    bool *wanted; /* by entry */
    int launched;
} execution;

static bool prepare(workshop *shop, execution *self, clua_error *error) {
    size_t buffers = (size_t)self->executable->buffer_count, entries = (size_t)self->trace->count;
    size_t twins = buffers + (size_t)self->trace->twin_count;
    size_t size = buffers * sizeof(clua_block *) + twins * sizeof(settling) + entries;
    if (size > shop->scratch_size) {
        free(shop->scratch);
        shop->scratch = clua_allocate(2 * size, error);
        shop->scratch_size = shop->scratch ? 2 * size : 0;
        if (!shop->scratch) return false;
    }
    self->blocks = memset(shop->scratch, 0, size);
    self->settled = (settling *)(self->blocks + buffers);
    self->wanted = (bool *)(self->settled + twins);
    for (int k = 0; k < self->trace->memory_count; k++) self->blocks[k] = self->trace->memories[k].block;
    return true;
}

/* Lua's dead temporaries look alive, so the arrays that hold a node say nothing of who will ask again.
 * Pending work outside the trace does, and so does having asked before. A recording can keep everything,
 * since its replays hold a block only until its last use. */
static void find_wanted(execution *self) {
    const clua_trace *trace = self->trace;
    bool is_free = trace->entries[0].node->context->recorder != NULL;
    for (int k = trace->count - 1; k >= 0; k--) {
        const clua_entry *entry = &trace->entries[k];
        self->wanted[k] |= is_free || entry->users > entry->edges;
        if (self->executable->stored[k] != CLUA_NONE) {
            self->wanted[k] |= entry->node->asks > 1 || clua_node_accumulates(entry->node);
            continue;
        }
        for (int j = 0; j < entry->node->arity; j++)
            self->wanted[clua_trace_argument(trace, k, j)] |= self->wanted[k];
    }
}

static bool is_kept(const execution *self, const clua_lifetime *buffer) {
    return buffer->root != CLUA_NONE || (buffer->entry != CLUA_NONE && self->wanted[buffer->entry]);
}

static bool allocate(execution *self, int buffer, clua_error *error) {
    clua_context *context = self->trace->entries[0].node->context;
    if (!self->blocks[buffer])
        self->blocks[buffer] = clua_block_allocate(context, self->executable->buffers[buffer].bytes, error);
    return self->blocks[buffer] != NULL;
}

static bool launch_next(execution *self, clua_error *error) {
    const clua_parameters *parameters = &self->executable->launches[self->launched].parameters;
    for (int k = 0; k < parameters->buffer_count; k++)
        if (!allocate(self, parameters->buffers[k], error)) return false;
    if (!clua_executable_launch(self->executable, self->launched, self->trace, self->blocks, error))
        return false;
    for (int k = 0; k < parameters->buffer_count; k++) {
        int buffer = parameters->buffers[k];
        const clua_lifetime *life = &self->executable->buffers[buffer];
        if (buffer < self->trace->memory_count || life->last_use != self->launched || is_kept(self, life))
            continue;
        clua_block_release(self->blocks[buffer]);
        self->blocks[buffer] = NULL;
    }
    self->launched++;
    return true;
}

static int list_settled(const execution *self, clua_node *node, int entry, int count) {
    int buffer = self->executable->stored[entry];
    bool is_ready = buffer != CLUA_NONE && self->blocks[buffer] &&
                    self->executable->buffers[buffer].last_write < self->launched;
    if (is_ready && clua_node_is_computed(node))
        self->settled[count++] = (settling){clua_node_retain(node), buffer};
    return count;
}

/* Makes each node that is in a block a load of it, and returns how many those were. Settling one node may
 * release another, so all are held meanwhile. */
static int settle(const execution *self) {
    const clua_trace *trace = self->trace;
    int count = 0;
    for (int buffer = trace->memory_count; buffer < self->executable->buffer_count; buffer++) {
        int entry = self->executable->buffers[buffer].entry;
        if (entry != CLUA_NONE && self->executable->stored[entry] == buffer)
            count = list_settled(self, trace->entries[entry].node, entry, count);
    }
    for (int k = 0; k < trace->twin_count; k++)
        count = list_settled(self, trace->twins[k].node, trace->twins[k].entry, count);
    for (int k = 0; k < count; k++)
        clua_node_settle(self->settled[k].node, self->blocks[self->settled[k].buffer]);
    for (int k = 0; k < count; k++) clua_node_release(self->settled[k].node);
    return count;
}

/* Equal roots are computed once, and each gets a block. */
static bool complete_root(execution *self, int buffer, clua_error *error) {
    const clua_lifetime *root = &self->executable->buffers[buffer];
    int first = self->executable->stored[root->entry];
    return allocate(self, buffer, error) &&
           (first == buffer || clua_block_copy(self->blocks[buffer], 0, self->blocks[first], 0, root->bytes,
                                               (clua_order){0}, error));
}

static bool run(execution *self, clua_block **results, clua_error *error) {
    const clua_executable *executable = self->executable;
    int first = self->trace->memory_count;
    if (executable->has_intermediates) find_wanted(self);
    bool ok = true;
    while (ok && self->launched < executable->launch_count) ok = launch_next(self, error);
    for (int k = first; k < executable->buffer_count && ok; k++)
        if (executable->buffers[k].root != CLUA_NONE) ok = complete_root(self, k, error);
    if (settle(self) > 0 && !ok) error->retried = false;
    for (int k = first; k < executable->buffer_count; k++) {
        if (ok && results && executable->buffers[k].root != CLUA_NONE)
            results[executable->buffers[k].root] = self->blocks[k];
        else
            clua_block_release(self->blocks[k]);
    }
    return ok;
}

bool clua_compute(clua_node *const *roots, int count, clua_block **results, clua_error *error) {
    workshop *shop = begin(roots, count, true, error);
    if (!shop) return false;
    execution self = {find_executable(shop, roots[0]->context, error), .trace = &shop->trace};
    return self.executable && prepare(shop, &self, error) && run(&self, results, error);
}

bool clua_compute_effect(clua_node *root, clua_error *error) {
    bool ok = root && clua_compute(&root, 1, NULL, error);
    clua_node_release(root);
    return ok;
}

bool clua_compute_describe(clua_node *const *roots, int count, bool as_source, clua_text *text,
                           clua_error *error) {
    workshop *shop = begin(roots, count, false, error);
    return shop &&
           clua_executable_describe(roots[0]->context, &shop->trace, &shop->drafts, as_source, text, error);
}
