#include "object.h"

#include "module.h"

#include <string.h>

typedef struct {
    const clua_class *class;
    bool freed, released;
    union {
        void *pointer;
        double number;
    } object[];
} box;

/* The upvalues of __index. */
enum { MEMBERS = 1, FIELDS, OTHER_KEYS };

static box *test_box(lua_State *L, int index, const clua_class *class) {
    if (lua_type(L, index) != LUA_TUSERDATA || lua_rawlen(L, index) != sizeof(box) + class->size) return NULL;
    box *candidate = lua_touserdata(L, index);
    return candidate->class == class ? candidate : NULL;
}

static void release(box *self) {
    self->freed = true;
    if (self->released) return;
    self->released = true;
    if (self->class->release) self->class->release(self->object);
}

void clua_object_free(lua_State *L, int index) {
    release(lua_touserdata(L, index));
}

bool clua_object_is_freed(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || lua_rawlen(L, index) < sizeof(box)) return false;
    const box *candidate = lua_touserdata(L, index);
    if (*(const unsigned char *)&candidate->freed != 1 || !lua_getmetatable(L, index)) return false;
    lua_rawgetp(L, LUA_REGISTRYINDEX, candidate->class); /* tells ours from another library's userdata */
    bool ours = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return ours;
}

static box *check_self(lua_State *L) {
    const clua_class *class = lua_touserdata(L, lua_upvalueindex(1));
    box *self = test_box(L, 1, class);
    if (!self) clua_raise(L, "free: expected the %s itself, got %s", class->name, clua_describe(L, 1));
    return self;
}

static int collect(lua_State *L) {
    release(check_self(L));
    return 0;
}

/* A finalizer can run in the middle of a clua call that is using the object, so from there (where lua_gc
 * refuses every request) the object is only marked, and the collector releases it later. */
static int free_object(lua_State *L) {
    box *self = check_self(L);
    self->freed = true;
    if (lua_gc(L, LUA_GCISRUNNING) >= 0) release(self);
    return 0;
}

static int index_object(lua_State *L) {
    if (lua_type(L, 2) == LUA_TSTRING) {
        lua_pushvalue(L, 2);
        if (lua_rawget(L, lua_upvalueindex(MEMBERS)) != LUA_TNIL) return 1;
        lua_pushvalue(L, 2);
        if (lua_rawget(L, lua_upvalueindex(FIELDS)) != LUA_TNIL) {
            lua_pushvalue(L, 1);
            lua_call(L, 1, 1);
            return 1;
        }
    }
    if (lua_isnil(L, lua_upvalueindex(OTHER_KEYS))) return 0;
    lua_settop(L, 2);
    lua_pushvalue(L, lua_upvalueindex(OTHER_KEYS));
    lua_insert(L, 1);
    lua_call(L, 2, 1);
    return 1;
}

static int refuse_assignment(lua_State *L) {
    const char *key = clua_describe(L, 2);
    clua_raise(L, "cannot set %s: the fields of %s are read-only", key, clua_describe(L, 1));
}

/* Pushes `call` behind a wrapper of that name. */
static void push_wrapped(lua_State *L, const char *name, lua_CFunction call) {
    lua_getfield(L, CLUA_PRIVATE, "wrap");
    lua_pushstring(L, name);
    lua_pushcfunction(L, call);
    lua_call(L, 2, 1);
}

static void set_bound(lua_State *L, const char *name, lua_CFunction call, const clua_class *class) {
    lua_pushlightuserdata(L, (void *)class);
    lua_pushcclosure(L, call, 1);
    lua_setfield(L, -2, name);
}

/* Pushes `core[kind][class->name]`, which is made if need be. */
static void push_members(lua_State *L, const char *kind, const clua_class *class) {
    luaL_getsubtable(L, CLUA_PRIVATE, kind);
    luaL_getsubtable(L, -1, class->name);
    lua_remove(L, -2);
}

void clua_push_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

/* While a state closes, Lua never finalizes what a finalizer makes. So such objects are keys of a weak table,
 * which is older than every object and therefore finalized after them. Then `false` takes its place. */
static const char latecomers_key;

static int release_latecomers(lua_State *L) {
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) release(lua_touserdata(L, -2));
    lua_pushboolean(L, false);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &latecomers_key);
    return 0;
}

static void expect_latecomers(lua_State *L) {
    int top = lua_gettop(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &latecomers_key) == LUA_TNIL) {
        lua_newtable(L);
        lua_newtable(L);
        lua_pushliteral(L, "k");
        lua_setfield(L, -2, "__mode");
        lua_pushcfunction(L, release_latecomers);
        lua_setfield(L, -2, "__gc");
        lua_pushvalue(L, -2);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &latecomers_key);
        lua_setmetatable(L, -2);
    }
    lua_settop(L, top);
}

static void add_latecomer(lua_State *L) {
    luaL_checkstack(L, 3, NULL);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &latecomers_key) != LUA_TTABLE)
        clua_raise(L, "the Lua state is closing");
    lua_pushvalue(L, -2);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void clua_class_extend(lua_State *L, const clua_class *class, const clua_class *more) {
    int top = lua_gettop(L), metatable = top + 1;
    lua_rawgetp(L, LUA_REGISTRYINDEX, class);
    clua_function_set_all(L, metatable, more->metamethods);
    push_members(L, "methods", class);
    clua_function_set_all(L, -1, more->methods);
    push_members(L, "fields", class);
    clua_function_set_all(L, -1, more->fields);
    if (more->index) {
        lua_getfield(L, metatable, "__index");
        push_wrapped(L, "index", more->index);
        lua_setupvalue(L, -2, OTHER_KEYS);
    }
    if (more->newindex) {
        push_wrapped(L, "assign", more->newindex);
        lua_setfield(L, metatable, "__newindex");
    }
    lua_settop(L, top);
}

void clua_class_register(lua_State *L, const clua_class *class) {
    expect_latecomers(L);
    lua_newtable(L);
    lua_pushstring(L, class->name);
    lua_setfield(L, -2, "__name");
    lua_pushfstring(L, "clua.%s", class->name);
    lua_setfield(L, -2, "__metatable");
    if (class->release) set_bound(L, "__gc", collect, class);
    set_bound(L, "__close", free_object, class);

    push_members(L, "methods", class);
    set_bound(L, "free", free_object, class);
    push_members(L, "fields", class);
    lua_pushnil(L);
    lua_pushcclosure(L, index_object, OTHER_KEYS);
    lua_setfield(L, -2, "__index");
    push_wrapped(L, "assign", refuse_assignment);
    lua_setfield(L, -2, "__newindex");
    lua_rawsetp(L, LUA_REGISTRYINDEX, class);
    clua_class_extend(L, class, class);
}

void *clua_object_push(lua_State *L, const clua_class *class) {
    box *self = lua_newuserdatauv(L, sizeof(box) + class->size, class->user_values);
    memset(self, 0, sizeof(box) + class->size);
    self->class = class;
    lua_rawgetp(L, LUA_REGISTRYINDEX, class);
    lua_setmetatable(L, -2);
    if (class->release && lua_gc(L, LUA_GCISRUNNING) < 0) add_latecomer(L);
    return self->object;
}

void *clua_object_test(lua_State *L, int index, const clua_class *class) {
    box *self = test_box(L, index, class);
    if (self && self->freed) clua_raise(L, "this %s has been freed", class->name);
    return self ? self->object : NULL;
}

void *clua_object_check(lua_State *L, int index, const clua_class *class) {
    void *object = clua_object_test(L, index, class);
    if (object) return object;
    clua_raise(L, "expected %s %s, got %s", strchr("aeio", *class->name) ? "an" : "a", class->name,
               clua_describe(L, index));
}
