#include "core/elementwise.h"

#include "argument.h"
#include "core/nested.h"
#include "exec/compose.h"
#include "graph/promote.h"
#include "module.h"
#include "objects/array.h"
#include "objects/complex.h"
#include "objects/context.h"
#include "state.h"

/* The condition of `where` has no say in the dtype. */
static bool has_double(clua_op op, const clua_operand *operands) {
    for (int k = op == CLUA_OP_WHERE; k < clua_ops[op].arity; k++)
        if (operands[k].array && clua_dtype_is_double(operands[k].array->dtype)) return true;
    return false;
}

/* Like a Lua number, a table of them keeps the precision of a double array beside it. */
static void coerce_table(lua_State *L, int index, const clua_array *beside, bool as_double) {
    clua_dtype dtype = CLUA_DTYPES;
    if (clua_is_table(L, index) && as_double)
        dtype = clua_dtypes[clua_table_dtype(L, index)].kind == CLUA_KIND_COMPLEX ? CLUA_COMPLEX128
                                                                                  : CLUA_FLOAT64;
    clua_coerce_array(L, index, beside ? clua_array_context(beside) : NULL, dtype);
}

static bool are_all_numbers(const clua_operand *operands, int count) {
    while (count > 0 && (!operands[count - 1].array || operands[count - 1].array->is_number)) count--;
    return count == 0;
}

int clua_array_operator(lua_State *L) {
    clua_op op = (clua_op)clua_function_tag(L);
    int arity = clua_ops[op].arity;
    if (lua_gettop(L) < arity)
        clua_raise(L, "expected %d argument%s, got %d", arity, arity > 1 ? "s" : "", lua_gettop(L));
    clua_operand operands[CLUA_MAX_ARITY] = {{0}};
    const clua_array *beside = NULL;
    for (int k = 0; k < arity; k++)
        if ((operands[k].array = clua_test_array(L, k + 1))) beside = operands[k].array;
    for (int k = 0; k < arity; k++) {
        if (operands[k].array) continue;
        if (clua_test_scalar(L, k + 1, &operands[k].value)) {
            operands[k].kind = CLUA_OPERAND_VALUE;
            continue;
        }
        coerce_table(L, k + 1, beside, has_double(op, operands));
        operands[k].array = clua_check_array(L, k + 1);
        if (!beside) beside = operands[k].array;
    }
    clua_context *context = beside ? clua_array_context(beside) : clua_current_context(L);
    clua_array *result = clua_push_array(L, context);
    clua_error error;
    error.retried = false; /* not {0}: clearing the message would cost as much as the rest of the call */
    while (!clua_array_apply(context, op, operands, result, &error)) clua_recover(L, &error);
    result->is_number =
        beside && beside->is_number && are_all_numbers(operands, arity) && clua_function_is_metamethod(L);
    return 1;
}

/* core.promote(...) */
static int promote(lua_State *L) {
    clua_promotion promotion = {.prefers_doubles = clua_current_settings(L)->prefers_doubles};
    for (int index = 1; index <= lua_gettop(L); index++) {
        clua_scalar value;
        if (clua_test_scalar(L, index, &value))
            clua_promotion_add_weak(&promotion, value.kind);
        else
            clua_promotion_add(&promotion, lua_type(L, index) == LUA_TSTRING
                                               ? clua_check_dtype(L, index)
                                               : clua_check_array(L, index)->dtype);
    }
    clua_dtype dtype = CLUA_BOOL;
    clua_error error;
    if (!clua_promotion_result(promotion, &dtype, &error)) clua_raise(L, "%s", error.message);
    lua_pushstring(L, clua_dtypes[dtype].name);
    return 1;
}

/* core.dtype(name) */
static int describe_dtype(lua_State *L) {
    static const char *const kinds[] = {"bool", "unsigned", "signed", "float", "complex"};
    clua_dtype dtype = clua_check_dtype(L, 1);
    const clua_dtype_info *info = &clua_dtypes[dtype];
    const char *const texts[][2] = {{"kind", kinds[info->kind]},
                                    {"stored", info->stored},
                                    {"computed", info->computed},
                                    {"real", clua_dtypes[clua_dtype_real(dtype)].name}};
    lua_createtable(L, 0, CLUA_COUNT(texts) + 1);
    for (size_t k = 0; k < CLUA_COUNT(texts); k++) {
        lua_pushstring(L, texts[k][1]);
        lua_setfield(L, -2, texts[k][0]);
    }
    lua_pushinteger(L, (lua_Integer)info->size);
    lua_setfield(L, -2, "size");
    return 1;
}

static void push_dtypes(lua_State *L) {
    lua_createtable(L, 0, CLUA_DTYPES);
    for (clua_dtype dtype = 0; dtype < CLUA_DTYPES; dtype++) {
        lua_pushcfunction(L, describe_dtype);
        lua_pushstring(L, clua_dtypes[dtype].name);
        lua_call(L, 1, 1);
        lua_setfield(L, -2, clua_dtypes[dtype].name);
    }
}

static const clua_function operators[] = {{"__add", clua_array_operator, 2, CLUA_OP_ADD},
                                          {"__sub", clua_array_operator, 2, CLUA_OP_SUBTRACT},
                                          {"__mul", clua_array_operator, 2, CLUA_OP_MULTIPLY},
                                          {"__div", clua_array_operator, 2, CLUA_OP_DIVIDE},
                                          {"__idiv", clua_array_operator, 2, CLUA_OP_FLOOR_DIVIDE},
                                          {"__mod", clua_array_operator, 2, CLUA_OP_REMAINDER},
                                          {"__pow", clua_array_operator, 2, CLUA_OP_POW},
                                          {"__unm", clua_array_operator, 2, CLUA_OP_NEGATIVE},
                                          {"__band", clua_array_operator, 2, CLUA_OP_BITWISE_AND},
                                          {"__bor", clua_array_operator, 2, CLUA_OP_BITWISE_OR},
                                          {"__bxor", clua_array_operator, 2, CLUA_OP_BITWISE_XOR},
                                          {"__bnot", clua_array_operator, 2, CLUA_OP_BITWISE_INVERT},
                                          {"__shl", clua_array_operator, 2, CLUA_OP_LEFT_SHIFT},
                                          {"__shr", clua_array_operator, 2, CLUA_OP_RIGHT_SHIFT},
                                          {0}};

void clua_open_elementwise(lua_State *L) {
#define X(id, name, arity, ...) {name, clua_array_operator, arity, CLUA_OP_##id},
    static const clua_function functions[] = {CLUA_PUBLIC_OPS(X){0}};
    static const clua_function private_ops[] = {CLUA_PRIVATE_OPS(X){0}};
#undef X
    static const clua_function short_names[] = {{"lt", clua_array_operator, 2, CLUA_OP_LESS},
                                                {"le", clua_array_operator, 2, CLUA_OP_LESS_EQUAL},
                                                {"gt", clua_array_operator, 2, CLUA_OP_GREATER},
                                                {"ge", clua_array_operator, 2, CLUA_OP_GREATER_EQUAL},
                                                {"eq", clua_array_operator, 2, CLUA_OP_EQUAL},
                                                {"ne", clua_array_operator, 2, CLUA_OP_NOT_EQUAL},
                                                {0}};
    static const clua_function private[] = {
        {"promote", promote, CLUA_ANY_COUNT, 0}, {"dtype", describe_dtype, 1, 0}, {0}};
    clua_class_extend(L, &clua_array_class, &(clua_class){.metamethods = operators});
    clua_array_publish(L, functions);
    clua_array_publish(L, short_names);
    clua_function_set_all(L, CLUA_PRIVATE, private);
    lua_newtable(L);
    clua_function_set_all(L, -1, private_ops);
    lua_setfield(L, CLUA_PRIVATE, "ops");
    push_dtypes(L);
    lua_setfield(L, CLUA_PRIVATE, "dtypes");
}
