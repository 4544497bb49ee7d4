#include "schedule/body.h"

#include "schedule/limits.h"

void clua_value_define(clua_value *value, clua_value_kind kind, int arity) {
    value->kind = kind;
    value->arity = arity;
    if (arity) value->arguments = CLUA_NEW(value->body->arena, clua_value *, arity);
}

clua_value *clua_body_add(clua_body *body, clua_value_kind kind, clua_dtype dtype, int arity) {
    clua_value *value = CLUA_NEW(body->arena, clua_value, 1);
    *value = (clua_value){.dtype = dtype, .id = body->value_count++, .body = body, .next = body->values};
    clua_value_define(value, kind, arity);
    return body->values = value;
}

void clua_value_alias(clua_value *value, clua_value *other) {
    clua_value_define(value, CLUA_VALUE_ALIAS, 1);
    value->arguments[0] = other;
}

static bool depends_on(const clua_variable *variable, const clua_variable *other) {
    if (variable == other || variable->base) return variable == other || depends_on(variable->base, other);
    for (int k = 0; variable->operand && k < variable->operand->count; k++)
        if (depends_on(variable->operand->terms[k].variable, other)) return true;
    return false;
}

/* Returns how many gathered values the index depends on, and lists them if there is room. */
static int list_gathered(const clua_body *body, const clua_index *index, clua_value **gathered) {
    const clua_variable whole = {.operand = index};
    int count = 0;
    for (const clua_variable *variable = body->variables; variable; variable = variable->next) {
        if (!variable->value || !depends_on(&whole, variable)) continue;
        if (gathered) gathered[count] = variable->value;
        count++;
    }
    return count;
}

void clua_value_locate(clua_value *value, clua_value_kind kind, const clua_index *index) {
    clua_value_define(value, kind, list_gathered(value->body, index, NULL));
    if (value->arity) list_gathered(value->body, index, value->arguments);
    value->index = index;
}

void clua_value_load(clua_value *value, int buffer, const clua_index *index) {
    bool known = false;
    for (clua_value *other = value->body->values; other; other = other->next) {
        if (other->kind != CLUA_VALUE_LOAD || other->buffer != buffer) continue;
        if (other->index == index) {
            clua_value_alias(value, other);
            return;
        }
        known = true;
    }
    value->body->buffer_count += !known;
    value->buffer = buffer;
    clua_value_locate(value, CLUA_VALUE_LOAD, index);
}

void clua_body_write(clua_body *body, clua_value *value, int buffer, const clua_index *index) {
    clua_output **last = &body->outputs;
    while (*last) last = &(*last)->next;
    *last = CLUA_NEW(body->arena, clua_output, 1);
    **last = (clua_output){value, buffer, index, NULL};
    body->buffer_count++;
}

int clua_body_length(const clua_body *body) {
    int length = 0;
    for (const clua_value *value = body->values; value; value = value->next)
        length += value->kind != CLUA_VALUE_ALIAS;
    return length;
}

int64_t clua_body_cost(const clua_body *body) {
    int64_t cost = 0;
    for (const clua_value *value = body->values; value; value = value->next) {
        if (value->kind == CLUA_VALUE_LOAD) cost += CLUA_LOAD_COST;
        if (value->kind == CLUA_VALUE_OP) cost += clua_ops[value->op].cost;
        if (value->kind == CLUA_VALUE_CALL) cost += value->snippet->cost;
    }
    return cost;
}
