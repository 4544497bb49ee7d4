#include "core/snippet.h"

#include "argument.h"
#include "collector.h"
#include "module.h"
#include "objects/array.h"
#include "objects/complex.h"
#include "objects/context.h"
#include "state.h"

static void release(void *snippet) {
    clua_snippet_release(*(clua_snippet **)snippet);
}

static const clua_class snippet_class = {
    .name = "snippet", .size = sizeof(clua_snippet *), .release = release};

static clua_snippet *check_snippet(lua_State *L, int index) {
    return *(clua_snippet **)clua_object_check(L, index, &snippet_class);
}

static const char *check_text(lua_State *L, const char *key) {
    lua_getfield(L, 1, key);
    return clua_check_string(L, -1, key, NULL);
}

/* core.snippet(spec) */
static int snippet(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    clua_snippet model = {.cost = (int)clua_option_count(L, 1, "cost", 16),
                          .faults = clua_option_boolean(L, 1, "faults", false),
                          .item_size = clua_option_count(L, 1, "item_size", 0),
                          .commutes = clua_option_boolean(L, 1, "commutes", false),
                          .exact = clua_option_boolean(L, 1, "exact", false)};
    model.name = check_text(L, "name");
    model.source = check_text(L, "source");
    if (clua_option_push(L, 1, "needs")) model.needs = check_snippet(L, -1);
    clua_snippet **made = clua_object_push(L, &snippet_class);
    clua_error error = {0};
    while (!(*made = clua_snippet_create(&model, &error))) clua_recover(L, &error);
    return 1;
}

/* The table keeps its array alive. */
static clua_operand check_table_operand(lua_State *L, int index) {
    clua_operand operand = {.kind = CLUA_OPERAND_VALUE};
    if (clua_option_push(L, index, "read")) operand.kind = CLUA_OPERAND_READ;
    if (clua_option_push(L, index, "write")) operand.kind = CLUA_OPERAND_WRITE;
    if (operand.kind != CLUA_OPERAND_VALUE) {
        operand.array = clua_check_array(L, -1);
    } else {
        lua_getfield(L, index, "value");
        if (!clua_test_scalar(L, -1, &operand.value))
            clua_raise(L, "expected a number, got %s", clua_describe(L, -1));
        operand.dtype = clua_option_dtype(L, index, clua_scalar_dtype(operand.value.kind, false));
        clua_error error;
        if (!clua_scalar_check(operand.value, operand.dtype, &error)) clua_raise(L, "%s", error.message);
    }
    lua_pop(L, 1);
    return operand;
}

clua_operand clua_check_operand(lua_State *L, int index) {
    clua_scalar value;
    if (lua_istable(L, index)) return check_table_operand(L, index);
    if (!clua_test_scalar(L, index, &value)) return (clua_operand){.array = clua_check_array(L, index)};
    return (clua_operand){CLUA_OPERAND_VALUE, NULL, value, clua_scalar_dtype(value.kind, false)};
}

void clua_check_call(lua_State *L, int snippet, int first, int last, clua_checked_call *checked) {
    int count = last - first + 1;
    if (count > CLUA_MAX_CALL_OPERANDS)
        clua_raise(L, "%d operands are too many: the limit is %d", count, CLUA_MAX_CALL_OPERANDS);
    checked->call = (clua_call){check_snippet(L, snippet), checked->operands, count};
    checked->context = NULL;
    for (int k = 0; k < count; k++) {
        checked->operands[k] = clua_check_operand(L, first + k);
        if (checked->operands[k].array) checked->context = clua_array_context(checked->operands[k].array);
    }
}

/* The snippet comes first, and the operands last. */
static void check_whole_call(lua_State *L, int first, clua_checked_call *checked) {
    clua_check_call(L, 1, first, lua_gettop(L), checked);
    if (!checked->context) clua_raise(L, "at least one argument must be an array");
}

/* core.call(snippet, dtype, ...) */
static int call(lua_State *L) {
    clua_checked_call checked;
    clua_dtype dtype = clua_check_dtype(L, 2);
    check_whole_call(L, 3, &checked);
    clua_array *result = clua_push_array(L, checked.context);
    clua_error error = {0};
    while (!clua_array_call(&checked.call, dtype, result, &error)) clua_recover(L, &error);
    return 1;
}

/* core.run(snippet, ...) */
static int run(lua_State *L) {
    clua_checked_call checked;
    check_whole_call(L, 2, &checked);
    clua_pace_collector(L, checked.context);
    clua_error error = {0};
    while (!clua_array_run(&checked.call, &error)) clua_recover(L, &error);
    return 0;
}

/* core.reduce(fold, dtype, axes, ...) */
static int reduce(lua_State *L) {
    clua_checked_call checked;
    clua_dtype dtype = lua_isnil(L, 2) ? CLUA_ITEM : clua_check_dtype(L, 2);
    clua_shape listed = clua_check_integers(L, 3, "axes");
    unsigned axes = 0;
    for (int k = 0; k < listed.ndim; k++) axes |= 1U << ((listed.lengths[k] - 1) & 15);
    check_whole_call(L, 4, &checked);
    clua_array *result = clua_push_array(L, checked.context);
    clua_error error = {0};
    while (!clua_array_reduce(&checked.call, dtype, axes, result, &error)) clua_recover(L, &error);
    return 1;
}

/* core.scan(fold, dtype, axis, exclusive, ...) */
static int scan(lua_State *L) {
    clua_checked_call checked;
    clua_dtype dtype = clua_check_dtype(L, 2);
    int axis = (int)clua_check_integer(L, 3, "axis") - 1;
    check_whole_call(L, 5, &checked);
    clua_array *result = clua_push_array(L, checked.context);
    clua_error error = {0};
    while (!clua_array_scan(&checked.call, dtype, axis, lua_toboolean(L, 4), result, &error))
        clua_recover(L, &error);
    return 1;
}

/* The snippet at `index`, and the list of operands at `list`. */
static void check_listed_call(lua_State *L, int index, int list, clua_checked_call *checked) {
    int first = lua_gettop(L) + 1, count = (int)luaL_len(L, list);
    luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    for (int k = 1; k <= count; k++) lua_geti(L, list, k);
    clua_check_call(L, index, first, lua_gettop(L), checked);
}

/* core.scan_into(fold, inputs, sink, outputs) */
static int scan_into(lua_State *L) {
    clua_checked_call fold, sink;
    check_listed_call(L, 1, 2, &fold);
    check_listed_call(L, 3, 4, &sink);
    if (!fold.context) clua_raise(L, "at least one input must be an array");
    clua_pace_collector(L, fold.context);
    clua_error error = {0};
    while (!clua_array_scan_into(&fold.call, &sink.call, &error)) clua_recover(L, &error);
    return 0;
}

/* core.snippet_name(snippet) */
static int snippet_name(lua_State *L) {
    lua_pushstring(L, check_snippet(L, 1)->name);
    return 1;
}

/* core.has_cpu_shapes(context) */
static int has_cpu_shapes(lua_State *L) {
    const clua_context *context = clua_check_context(L, 1);
    lua_pushboolean(L, clua_context_tuned_for_cpu(context));
    return 1;
}

void clua_open_snippet(lua_State *L) {
    static const clua_function private[] = {{"snippet", snippet, 1, 0},
                                            {"call", call, CLUA_ANY_COUNT, 0},
                                            {"run", run, CLUA_ANY_COUNT, 0},
                                            {"reduce", reduce, CLUA_ANY_COUNT, 0},
                                            {"scan", scan, CLUA_ANY_COUNT, 0},
                                            {"scan_into", scan_into, 4, 0},
                                            {"has_cpu_shapes", has_cpu_shapes, 1, 0},
                                            {"snippet_name", snippet_name, 1, 0},
                                            {0}};
    clua_class_register(L, &snippet_class);
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
