#include "exec/recording.h"

#include <stdlib.h>

clua_recording clua_recording_begin(void) {
    return (clua_recording){.recorder = clua_recorder_begin()};
}

static void release_storage(clua_storage *storage) {
    clua_array_release(&(clua_array){.storage = storage});
}

static bool add_port(clua_recording *self, clua_port_kind kind, clua_storage *storage, const clua_block *held,
                     clua_error *error) {
    clua_port port = {kind, storage, NULL, storage->size, held->placeholder, held->placeholder, false};
    clua_text_append(&self->port_list, &port, sizeof port);
    if (!clua_text_check(&self->port_list, error)) return false;
    storage->references++;
    storage->port = ++self->port_count;
    return true;
}

bool clua_recording_take(clua_recording *self, const clua_array *argument, clua_array *proxy,
                         clua_error *error) {
    clua_array made = {0};
    bool ok = clua_array_empty(clua_array_context(argument), argument->dtype, &argument->layout.shape, &made,
                               error) &&
              add_port(self, CLUA_PORT_ARGUMENT, made.storage, made.storage->block, error);
    made.read_only = argument->read_only;
    self->argument_count += ok;
    return clua_array_deliver(ok, &made, proxy);
}

bool clua_recording_capture(clua_storage *storage, clua_error *error) {
    clua_recording *self = (clua_recording *)storage->context->recorder;
    clua_port_kind kind =
        storage->uploaded_in == self->recorder.serial ? CLUA_PORT_CONSTANT : CLUA_PORT_CAPTURED;
    clua_block *placeholder = clua_block_allocate(storage->context, storage->size, error);
    if (!placeholder || !add_port(self, kind, storage, placeholder, error)) {
        clua_block_release(placeholder);
        return false;
    }
    clua_recording_ports(self)[self->port_count - 1].real = storage->block;
    storage->block = placeholder;
    placeholder->owned = true;
    storage->recorder = self->recorder.serial;
    return true;
}

static bool add_outcome(clua_recording *self, const clua_array *result, clua_error *error) {
    clua_storage *storage = result->storage;
    if (!storage->port && !add_port(self, CLUA_PORT_RESULT, storage, storage->block, error)) return false;
    clua_outcome outcome = {storage->port - 1, *result};
    outcome.view.storage = NULL;
    clua_text_append(&self->outcome_list, &outcome, sizeof outcome);
    self->outcome_count++;
    return clua_text_check(&self->outcome_list, error);
}

/* A constant that is written or returned becomes a result that starts as a copy. */
static void note_ends(clua_recording *self) {
    for (int k = 0; k < self->port_count; k++) {
        clua_port *port = &clua_recording_ports(self)[k];
        port->last = port->storage->block->placeholder;
        port->is_changed =
            port->last != port->first || clua_recorder_placeholders(&self->recorder)[port->first].is_written;
    }
    for (int k = 0; k < self->outcome_count; k++) {
        clua_port *port = &clua_recording_ports(self)[clua_recording_outcomes(self)[k].port];
        port->is_changed |= port->kind == CLUA_PORT_CONSTANT;
    }
}

bool clua_recording_give(clua_recording *self, const clua_array *const *results, int count,
                         clua_error *error) {
    while (self->outcome_count < count)
        if (!add_outcome(self, results[self->outcome_count], error)) return false;
    note_ends(self);
    return true;
}

void clua_recording_exchange(clua_recording *self) {
    for (int k = 0; k < self->port_count; k++) {
        clua_port *port = &clua_recording_ports(self)[k];
        if (!port->real || port->storage->pending) continue;
        clua_block *held = port->storage->block;
        port->storage->block = port->real;
        port->real = held;
    }
}

void clua_recording_stop(clua_recording *self) {
    for (int k = 0; k < self->port_count; k++) {
        clua_port *port = &clua_recording_ports(self)[k];
        if (port->storage) port->storage->port = 0;
        if (port->real) clua_storage_fill(port->storage, port->real);
        port->real = NULL;
        if (port->kind == CLUA_PORT_CAPTURED || port->kind == CLUA_PORT_CONSTANT) continue;
        release_storage(port->storage);
        port->storage = NULL;
    }
}

void clua_recording_free(clua_recording *self) {
    for (int k = 0; k < self->port_count; k++) release_storage(clua_recording_ports(self)[k].storage);
    clua_recorder_free(&self->recorder);
    clua_text_free(&self->port_list);
    clua_text_free(&self->outcome_list);
    free(self->homes);
    free((void *)self->blocks);
    *self = (clua_recording){0};
}
