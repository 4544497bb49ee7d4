/* All memory is found before the first task, so that running out of it changes nothing. */
#include "base/interrupt.h"
#include "exec/evaluate.h"
#include "exec/pending.h"
#include "exec/recording.h"
#include "exec/write.h"
#include "runtime/transfer.h"

#include <stdlib.h>

enum {
    FEW_PORTS = 16,
    FEW_TASKS = 8, /* are finished after an interrupt, so that a short function is done whole or not at all */
};

static bool is_whole(const clua_array *array) {
    return array->layout.offset == 0 && clua_array_bytes(array) == array->storage->size &&
           clua_layout_is_contiguous(&array->layout);
}

static bool may_overlap(const clua_array *a, const clua_array *b) {
    return a->storage == b->storage && clua_layout_may_overlap(&a->layout, clua_dtypes[a->dtype].size,
                                                               &b->layout, clua_dtypes[b->dtype].size);
}

bool clua_recording_misjudges(const clua_recording *self, const clua_array *const *arguments, int argument) {
    const clua_port *ports = clua_recording_ports(self);
    for (int k = 0; k < self->outcome_count; k++)
        if (clua_recording_outcomes(self)[k].port == argument && !is_whole(arguments[argument])) return true;
    for (int k = 0; k < self->port_count; k++) {
        if (k == argument || !(ports[k].is_changed || ports[argument].is_changed)) continue;
        if (k < self->argument_count ? may_overlap(arguments[k], arguments[argument])
                                     : ports[k].storage == arguments[argument]->storage)
            return true;
    }
    return false;
}

typedef struct {
    clua_recording *recording;
    const clua_port *ports;
    const clua_array *const *arguments;
    clua_array *arrays; /* for each port, the whole storage that it has in this replay */
} replay;

static clua_block **block_for(const replay *self, int placeholder) {
    return &self->recording->blocks[self->recording->homes[placeholder]];
}

static clua_array bytes_of(clua_storage *storage) {
    return (clua_array){storage, CLUA_UINT8, .layout = {{1, {(int64_t)storage->size}}, {1}, 0}};
}

/* Any other view of an argument is copied, so that one recording serves them all. */
static bool open_port(replay *self, int k, clua_error *error) {
    const clua_port *port = &self->ports[k];
    if (port->kind == CLUA_PORT_RESULT) return true;
    clua_array given = port->kind == CLUA_PORT_ARGUMENT ? *self->arguments[k] : bytes_of(port->storage);
    if (!is_whole(&given) || (port->kind == CLUA_PORT_CONSTANT && port->is_changed))
        return clua_array_cast(&given, given.dtype, &self->arrays[k], error);
    self->arrays[k] = clua_array_share(&given);
    return true;
}

static bool evaluate_ports(const replay *self, clua_error *error) {
    const clua_array *pending[FEW_PORTS];
    size_t count = 0;
    for (int k = 0; k < self->recording->port_count; k++) {
        if (self->arrays[k].storage && self->arrays[k].storage->pending) pending[count++] = &self->arrays[k];
        if (count < FEW_PORTS && k + 1 < self->recording->port_count) continue;
        if (!clua_array_evaluate_all(pending, count, error)) return false;
        count = 0;
    }
    return true;
}

static bool bind_port(const replay *self, int k, clua_error *error) {
    clua_storage *storage = self->arrays[k].storage;
    if (!storage) return true;
    const clua_port *port = &self->ports[k];
    bool is_written = clua_recorder_placeholders(&self->recording->recorder)[port->first].is_written;
    clua_array whole = bytes_of(storage);
    if (!clua_block_check_real(storage->block, error)) return false;
    if ((is_written || (port->is_changed && storage->fixed)) && !clua_array_prepare_write(&whole, error))
        return false;
    *block_for(self, port->first) = clua_block_retain(storage->block);
    return true;
}

static bool find_memory(replay *self, clua_error *error) {
    const clua_recording *recording = self->recording;
    bool ok = true;
    for (int k = 0; k < recording->port_count && ok; k++) ok = open_port(self, k, error);
    ok = ok && evaluate_ports(self, error);
    for (int k = 0; k < recording->port_count && ok; k++) ok = bind_port(self, k, error);
    for (int k = 0; k < recording->recorder.placeholder_count && ok; k++) {
        const clua_placeholder *wanted = &clua_recorder_placeholders(&recording->recorder)[k];
        if (recording->homes[k] == k && !recording->blocks[k])
            ok = (recording->blocks[k] = clua_block_allocate(wanted->context, wanted->size, error));
    }
    for (int k = 0; k < recording->port_count && ok; k++) {
        if (self->ports[k].kind != CLUA_PORT_RESULT) continue;
        clua_block *block = *block_for(self, self->ports[k].last);
        clua_shape bytes = {1, {(int64_t)self->ports[k].size}};
        ok = clua_array_create(block->context, block, CLUA_UINT8, &bytes, &self->arrays[k], error);
    }
    return ok;
}

static bool run_tasks(const replay *self, clua_error *error) {
    const clua_recorder *recorder = &self->recording->recorder;
    const clua_listed_task *task = clua_recorder_tasks(recorder);
    clua_block *blocks[CLUA_MAX_TASK_BLOCKS];
    for (int left = recorder->task_count; left > 0; left--, task++) {
        if (!task->run) continue;
        if (left > FEW_TASKS && !clua_interrupt_check(error)) return false;
        for (int k = 0; k < task->count; k++) blocks[k] = *block_for(self, task->placeholders[k]);
        if (!task->run(task->details, blocks, error)) return false;
    }
    return true;
}

static bool close_port(const replay *self, int k, clua_error *error) {
    const clua_port *port = &self->ports[k];
    if (port->kind == CLUA_PORT_RESULT || !port->is_changed) return true;
    clua_storage *storage = self->arrays[k].storage;
    clua_block *last = *block_for(self, port->last);
    if (last != storage->block && !storage->fixed) clua_storage_fill(storage, clua_block_retain(last));
    if (last != storage->block &&
        !clua_block_copy(storage->block, 0, last, 0, port->size, (clua_order){0}, error))
        return false;
    bool was_copied = port->kind == CLUA_PORT_ARGUMENT && self->arguments[k]->storage != storage;
    return !was_copied || clua_array_assign(self->arguments[k], &self->arrays[k], error);
}

static void deliver(const replay *self, clua_array *const *results) {
    for (int k = 0; k < self->recording->outcome_count; k++) {
        const clua_outcome *outcome = &clua_recording_outcomes(self->recording)[k];
        *results[k] = outcome->view;
        results[k]->storage = clua_array_share(&self->arrays[outcome->port]).storage;
    }
}

bool clua_recording_replay(clua_recording *recording, const clua_array *const *arguments,
                           clua_array *const *results, clua_error *error) {
    clua_array few[FEW_PORTS];
    size_t count = (size_t)recording->port_count;
    replay self = {recording, clua_recording_ports(recording), arguments,
                   count > FEW_PORTS ? clua_allocate(count * sizeof *few, error) : few};
    if (!self.arrays) return false;
    for (size_t k = 0; k < count; k++) self.arrays[k].storage = NULL;
    bool is_ready = find_memory(&self, error), ok = is_ready && run_tasks(&self, error);
    for (int k = 0; k < recording->port_count && ok; k++) ok = close_port(&self, k, error);
    if (ok) deliver(&self, results);
    if (is_ready && !ok)
        error->out_of_memory = false; /* some of it has happened, so it must not be repeated */

    for (int k = 0; k < recording->recorder.placeholder_count; k++) {
        clua_block_release(recording->blocks[k]);
        recording->blocks[k] = NULL;
    }
    for (size_t k = 0; k < count; k++) clua_array_release(&self.arrays[k]);
    if (self.arrays != few) free(self.arrays);
    return ok;
}
