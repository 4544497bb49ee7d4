#include "objects/queue.h"

#include "argument.h"
#include "collector.h"
#include "module.h"
#include "objects/context.h"
#include "objects/event.h"
#include "runtime/context_lifetime.h"
#include "state.h"

/* What a queue weighs for the collector. */
enum { QUEUE_WEIGHT = 1 << 20 };

typedef struct {
    clua_context *context;
    clua_queue *queue;
} queue_object;

static const clua_class queue_class;

static void release_queue(void *object) {
    queue_object *self = object;
    if (self->queue && self->queue != self->context->queue) {
        clua_queue_close(self->queue);
        self->context->weight.live -= QUEUE_WEIGHT;
    }
    clua_context_release(self->context);
}

/* Context.queue */
static int get_default_queue(lua_State *L) {
    clua_context *context = clua_check_context(L, 1);
    queue_object *self = clua_object_push(L, &queue_class);
    *self = (queue_object){clua_context_retain(context), context->queue};
    return 1;
}

/* cl.queue([{context =}]) */
static int new_queue(lua_State *L) {
    clua_check_options(L, 1, "context");
    clua_context *context = clua_option_context(L, 1);
    clua_pace_collector(L, context);
    queue_object *self = clua_object_push(L, &queue_class);
    self->context = clua_context_retain(context);
    clua_error error = {0};
    while (!(self->queue = clua_queue_open(context, NULL, &error))) clua_recover(L, &error);
    clua_context_add_weight(context, QUEUE_WEIGHT);
    return 1;
}

clua_order clua_option_order(lua_State *L, int options, clua_context *context) {
    clua_order order = {0};
    if (clua_option_push(L, options, "queue")) {
        const queue_object *given = clua_object_test(L, -1, &queue_class);
        if (!given) clua_raise(L, "queue must be a queue, got %s", clua_describe(L, -1));
        if (given->context != context) clua_raise(L, "the queue belongs to another context");
        order.queue = given->queue;
        lua_pop(L, 1);
    }
    if (clua_option_push(L, options, "wait_for"))
        order.wait_for = clua_check_wait_list(L, context, &order.wait_count);
    return order;
}

static queue_object *check_self(lua_State *L) {
    return clua_object_check(L, 1, &queue_class);
}

static int finish(lua_State *L) {
    clua_error error;
    if (!clua_queue_finish(check_self(L)->queue, &error)) clua_raise(L, "%s", error.message);
    return 0;
}

static int flush(lua_State *L) {
    clua_error error;
    if (!clua_queue_flush(check_self(L)->queue, &error)) clua_raise(L, "%s", error.message);
    return 0;
}

static int equal(lua_State *L) {
    const queue_object *left = clua_object_test(L, 1, &queue_class),
                       *right = clua_object_test(L, 2, &queue_class);
    lua_pushboolean(L, left && right && left->queue == right->queue);
    return 1;
}

static const clua_class queue_class = {
    .name = "queue",
    .size = sizeof(queue_object),
    .release = release_queue,
    .methods = (const clua_function[]){{"finish", finish, 1, 0}, {"flush", flush, 1, 0}, {0}},
    .metamethods = (const clua_function[]){{"__eq", equal, 2, 0}, {0}},
};

void clua_open_queue(lua_State *L) {
    static const clua_function public[] = {{"queue", new_queue, 1, 0}, {0}};
    static const clua_function context_fields[] = {{"queue", get_default_queue, 1, 0}, {0}};
    clua_class_register(L, &queue_class);
    clua_class_extend(L, &clua_context_class, &(clua_class){.fields = context_fields});
    clua_function_set_all(L, CLUA_PUBLIC, public);
}
