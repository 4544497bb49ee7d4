/* What lua/clua/custom/ needs to know about users' OpenCL C. lua/clua/core.lua describes each function. */
#include "base/declaration.h"

#include "argument.h"
#include "base/digest.h"
#include "module.h"
#include "objects/context.h"
#include "program/probe.h"
#include "runtime/source.h"
#include "text.h"
#include "value.h"

#include <string.h>

static const char *check_text(lua_State *L, int index) {
    return clua_check_string(L, index, "OpenCL C", NULL);
}

static void push_declaration(lua_State *L, const clua_declaration *declaration) {
    lua_createtable(L, 0, 4);
    lua_pushlstring(L, declaration->name.start, declaration->name.length);
    lua_setfield(L, -2, "name");
    lua_pushstring(L, declaration->type);
    lua_setfield(L, -2, "type");
    lua_pushboolean(L, declaration->is_pointer);
    lua_setfield(L, -2, "pointer");
    lua_pushboolean(L, declaration->is_const);
    lua_setfield(L, -2, "const");
}

static void push_declarations(lua_State *L, const clua_declarations *list) {
    lua_createtable(L, list->count, 0);
    for (int k = 0; k < list->count; k++) {
        push_declaration(L, &list->items[k]);
        lua_rawseti(L, -2, k + 1);
    }
}

static int parse_parameters(lua_State *L) {
    clua_declarations parameters;
    clua_error error;
    if (!clua_parse_parameters(check_text(L, 1), &parameters, &error)) clua_raise(L, "%s", error.message);
    push_declarations(L, &parameters);
    return 1;
}

static int parse_function(lua_State *L) {
    clua_declaration result;
    clua_declarations parameters;
    clua_error error;
    if (!clua_parse_function(check_text(L, 1), &result, &parameters, &error))
        clua_raise(L, "%s", error.message);
    push_declaration(L, &result);
    push_declarations(L, &parameters);
    return 2;
}

static int list_names(lua_State *L) {
    const char *text = check_text(L, 1);
    clua_text *declared = clua_push_text(L), *macros = clua_push_text(L);
    clua_error error;
    clua_list_names(text, declared, macros);
    if (!clua_text_check(declared, &error) || !clua_text_check(macros, &error))
        clua_raise(L, "%s", error.message);
    lua_pushlstring(L, declared->data, declared->length);
    lua_pushlstring(L, macros->data, macros->length);
    return 2;
}

static int find_usage(lua_State *L) {
    static const char *const usages[] = {"unused", "at_i", "freely"};
    lua_pushstring(L, usages[clua_find_usage(check_text(L, 1), check_text(L, 2))]);
    return 1;
}

static int blank_subscripts(lua_State *L) {
    const char *text = check_text(L, 1), *name = check_text(L, 2);
    size_t size = strlen(text) + 1;
    char *copy = memcpy(lua_newuserdatauv(L, size, 0), text, size);
    clua_blank_subscripts(copy, name);
    lua_pushstring(L, copy);
    return 1;
}

static int digest(lua_State *L) {
    const char *text = check_text(L, 1);
    clua_digest sum = clua_digest_of(text, strlen(text));
    lua_pushstring(L, clua_digest_format(&sum).text);
    return 1;
}

static int compiler_of(lua_State *L) {
    lua_pushlightuserdata(L, clua_check_context(L, 1)->device.id);
    return 1;
}

/* core.probe(context, source, names) */
static int probe(lua_State *L) {
    const clua_context *context = clua_check_context(L, 1);
    clua_source source = {.text = check_text(L, 2), .name = "generated"};
    clua_question questions[CLUA_MAX_DECLARED + 2];
    clua_ctype types[CLUA_COUNT(questions)];
    size_t count = lua_rawlen(L, 3);
    luaL_argcheck(L, count <= CLUA_COUNT(questions), 3, "too many types");
    for (size_t k = 0; k < count; k++) {
        lua_rawgeti(L, 3, (lua_Integer)k + 1);
        questions[k] = (clua_question){.name = check_text(L, -1), .sized = true, .answer = &types[k]};
        lua_pop(L, 1);
    }
    clua_text *expanded = clua_push_text(L);
    clua_error error;
    bool complete;
    if (!clua_source_expand(&source, expanded, &complete, &error) ||
        !clua_probe_types(context, expanded->data, "-w", questions, count, &error)) {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
        return 2;
    }
    lua_createtable(L, (int)count, 0);
    for (size_t k = 0; k < count; k++) {
        clua_push_ctype(L, &types[k]);
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    return 1;
}

void clua_open_declaration(lua_State *L) {
    static const clua_function private[] = {{"parse_parameters", parse_parameters, 1, 0},
                                            {"parse_function", parse_function, 1, 0},
                                            {"list_names", list_names, 1, 0},
                                            {"find_usage", find_usage, 2, 0},
                                            {"blank_subscripts", blank_subscripts, 2, 0},
                                            {"digest", digest, 1, 0},
                                            {"compiler_of", compiler_of, 1, 0},
                                            {"probe", probe, 3, 0},
                                            {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
