/* Programs in Lua. lua/clua/opencl/program.lua reads cl.program's options. */
#include "program/program.h"

#include "argument.h"
#include "collector.h"
#include "module.h"
#include "objects/context.h"
#include "objects/kernel.h"
#include "state.h"

/* What a program weighs for the collector: drivers keep its code in several forms. */
enum { PROGRAM_WEIGHT = 1 << 20 };

/* Its objects hold a pointer. The user value is a table of the kernels made so far, by name. */
static const clua_class program_class;

static clua_program *check_self(lua_State *L) {
    return *(clua_program **)clua_object_check(L, 1, &program_class);
}

static void release_program(void *object) {
    clua_program *program = *(clua_program **)object;
    if (program) program->context->weight.live -= PROGRAM_WEIGHT;
    clua_program_release(program);
}

/* p:kernel(name), and p.name */
static int get_kernel(lua_State *L) {
    clua_program *program = check_self(L);
    const char *name = clua_check_string(L, 2, "a kernel's name", NULL);
    lua_getiuservalue(L, 1, 1);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, 3) != LUA_TNIL && !clua_object_is_freed(L, -1)) return 1;
    clua_push_kernel(L, program, name);
    lua_pushvalue(L, -1);
    lua_setfield(L, 3, name);
    return 1;
}

static int get_build_log(lua_State *L) {
    clua_program *program = check_self(L);
    clua_error error = {0};
    const char *log;
    while (!(log = clua_program_log(program, &error))) clua_recover(L, &error);
    lua_pushstring(L, log);
    return 1;
}

static const clua_class program_class = {
    .name = "program",
    .size = sizeof(clua_program *),
    .user_values = 1,
    .release = release_program,
    .methods = (const clua_function[]){{"kernel", get_kernel, 2, 0}, {0}},
    .fields = (const clua_function[]){{"build_log", get_build_log, 1, 0}, {0}},
    .index = get_kernel,
};

/* Pushes the memory of the result, whose strings are borrowed from the list. */
static const char *const *check_folders(lua_State *L, int list) {
    size_t count = lua_rawlen(L, list);
    const char **folders = lua_newuserdatauv(L, (count + 1) * sizeof *folders, 0);
    for (size_t k = 0; k < count; k++) {
        lua_rawgeti(L, list, (lua_Integer)k + 1);
        folders[k] = clua_check_string(L, -1, "include", NULL);
        lua_pop(L, 1);
    }
    folders[count] = NULL;
    return folders;
}

/* core.program(context, prologue, text, name, options, folders) */
static int create(lua_State *L) {
    clua_context *context = clua_check_context(L, 1);
    const char *prologue = clua_check_string(L, 2, "defines", NULL);
    const char *options = clua_check_string(L, 5, "options", NULL);
    clua_source source = {.text = lua_isnil(L, 3) ? NULL : clua_check_string(L, 3, "the source", NULL),
                          .name = clua_check_string(L, 4, "file", NULL),
                          .folders = check_folders(L, 6)};
    clua_pace_collector(L, context);
    clua_program **program = clua_object_push(L, &program_class);
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    clua_error error = {0};
    while (!(*program = clua_program_create(context, prologue, &source, options, &error)))
        clua_recover(L, &error);
    clua_context_add_weight(context, PROGRAM_WEIGHT);
    return 1;
}

void clua_open_program(lua_State *L) {
    static const clua_function private[] = {{"program", create, 6, 0}, {0}};
    clua_class_register(L, &program_class);
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
