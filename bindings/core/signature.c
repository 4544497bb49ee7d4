/* The arguments of a compiled function as a key: calls with equal keys may share a recording. */
#include "module.h"
#include "objects/array.h"
#include "objects/complex.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 64, FEW_BYTES = 512, FEW_KEYS = 16 };

/* Stack slots, from `first`. Each list also maps its entries to their places. */
enum { ROOM, ARRAYS, TABLES, OBJECTS, SLOTS };
enum { FIXED = 1 };

typedef struct {
    lua_State *L;
    int first;
    char *text; /* on the C stack, or in the ROOM */
    size_t length, capacity;
} signature;

static void append(signature *self, const void *bytes, size_t size) {
    if (size > self->capacity - self->length) {
        self->capacity = 2 * (self->length + size);
        self->text = memcpy(lua_newuserdatauv(self->L, self->capacity, 0), self->text, self->length);
        lua_replace(self->L, self->first + ROOM);
    }
    memcpy(self->text + self->length, bytes, size);
    self->length += size;
}

static int list_at(const signature *self, int slot) {
    if (lua_isnil(self->L, self->first + slot)) {
        lua_newtable(self->L);
        lua_replace(self->L, self->first + slot);
    }
    return self->first + slot;
}

/* Adds the value to a list. If it is there already, that is all there is to say of it, and the result is
 * false. */
static bool enlist(signature *self, int slot, int index) {
    lua_State *L = self->L;
    int list = list_at(self, slot);
    lua_pushvalue(L, index);
    bool is_new = lua_rawget(L, list) == LUA_TNIL;
    const lua_Integer words[] = {-1 - slot,
                                 is_new ? (lua_Integer)lua_rawlen(L, list) + 1 : lua_tointeger(L, -1)};
    lua_pop(L, 1);
    append(self, words, sizeof words);
    if (!is_new) return false;
    lua_pushvalue(L, index);
    lua_rawseti(L, list, words[1]);
    lua_pushvalue(L, index);
    lua_pushinteger(L, words[1]);
    lua_rawset(L, list);
    return true;
}

/* A value that is the same only if it is equal, or is the very object. */
typedef struct {
    uint64_t kind, words[2];
    const char *text; /* of a string, whose length is the first word */
    int index;
} atom;

static atom atom_of(lua_State *L, int index) {
    atom self = {(uint64_t)lua_type(L, index), .index = index};
    clua_scalar value;
    if (lua_isinteger(L, index)) {
        self.words[0] = (uint64_t)lua_tointeger(L, index), self.words[1] = true;
    } else if (self.kind == LUA_TNUMBER) {
        memcpy(self.words, &(lua_Number){lua_tonumber(L, index)}, sizeof(lua_Number));
    } else if (self.kind == LUA_TSTRING) {
        self.text = lua_tostring(L, index), self.words[0] = lua_rawlen(L, index);
    } else if (self.kind == LUA_TUSERDATA && clua_test_scalar(L, index, &value)) {
        self.kind = LUA_NUMTYPES;
        memcpy(self.words, (const double[]){value.re, value.im}, sizeof self.words);
    } else {
        self.words[0] = (uintptr_t)lua_topointer(L, index), self.words[1] = (uint64_t)lua_toboolean(L, index);
    }
    return self;
}

/* An object is listed so that a recording can keep it, and no other can get its address. */
static void describe_atom(signature *self, const atom *value) {
    append(self, &value->kind, sizeof value->kind);
    append(self, value->words, sizeof value->words);
    if (value->text) append(self, value->text, value->words[0]);
    if (value->kind > LUA_TSTRING && value->kind < LUA_NUMTYPES) enlist(self, OBJECTS, value->index);
}

static int compare_atoms(const void *left, const void *right) {
    const atom *a = left, *b = right;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    int order = memcmp(a->words, b->words, sizeof a->words);
    return order || !a->text ? order : memcmp(a->text, b->text, a->words[0]);
}

static bool is_fixed(lua_State *L, const clua_array *array) {
    if (lua_isnil(L, FIXED) || !array->storage->serial) return false;
    bool found = lua_rawgeti(L, FIXED, (lua_Integer)array->storage->serial) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

static void describe_array(signature *self, const clua_array *array, int index) {
    const clua_layout *layout = &array->layout;
    size_t size = (size_t)layout->shape.ndim * sizeof(int64_t);
    if (is_fixed(self->L, array)) {
        const int64_t place[] = {-1 - SLOTS, (int64_t)array->storage->serial, layout->offset,
                                 layout->shape.ndim};
        append(self, place, sizeof place);
        append(self, layout->strides, size);
    } else if (!enlist(self, ARRAYS, index)) {
        return;
    }
    const uint64_t traits[] = {(uintptr_t)clua_array_context(array), (uint64_t)layout->shape.ndim << 16 |
                                                                         (uint64_t)array->dtype << 8 |
                                                                         array->read_only};
    append(self, traits, sizeof traits);
    append(self, layout->shape.lengths, size);
}

/* Whether it is a table whose entries are its content, as those of clua's own objects are not. */
static bool is_container(lua_State *L, int index) {
    if (!lua_istable(L, index)) return false;
    int shown = luaL_getmetafield(L, index, "__metatable");
    lua_pop(L, shown != LUA_TNIL);
    return shown == LUA_TNIL || shown == LUA_TTABLE;
}

static void describe(signature *self, int index, int depth);

/* The keys are sorted, since their own order depends on the table's history. */
static void describe_table(signature *self, int table, int depth) {
    lua_State *L = self->L;
    if (depth > MOST_DEPTH) clua_raise(L, "the arguments' tables are nested more than %d deep", MOST_DEPTH);
    int top = lua_gettop(L);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); count++) {
        if (!lua_checkstack(L, LUA_MINSTACK)) clua_raise(L, "the arguments' tables have too many entries");
        lua_copy(L, -2, -1);
    }
    append(self, &count, sizeof count);
    atom few[FEW_KEYS], *keys = count > FEW_KEYS ? lua_newuserdatauv(L, count * sizeof *keys, 0) : few;
    for (size_t k = 0; k < count; k++) keys[k] = atom_of(L, top + 1 + (int)k);
    qsort(keys, count, sizeof *keys, compare_atoms);
    for (const atom *key = keys; key < keys + count; key++) {
        describe_atom(self, key);
        lua_pushvalue(L, key->index);
        lua_rawget(L, table);
        describe(self, lua_gettop(L), depth + 1);
        lua_pop(L, 1);
    }
    if (!lua_getmetatable(L, table)) lua_pushnil(L);
    atom metatable = atom_of(L, lua_gettop(L));
    describe_atom(self, &metatable);
    lua_settop(L, top);
}

static void describe(signature *self, int index, int depth) {
    const clua_array *array = clua_test_array(self->L, index);
    if (array) {
        describe_array(self, array, index);
    } else if (is_container(self->L, index)) {
        if (enlist(self, TABLES, index)) describe_table(self, index, depth);
    } else {
        atom value = atom_of(self->L, index);
        describe_atom(self, &value);
    }
}

/* core.signature(fixed, ...) */
static int sign(lua_State *L) {
    const clua_settings *settings = clua_current_settings(L);
    if (settings->eager) return 0;
    int count = lua_gettop(L);
    char few[FEW_BYTES];
    signature self = {L, count + 1, few, 0, sizeof few};
    lua_settop(L, count + SLOTS);
    lua_createtable(L, count - FIXED, count - FIXED);
    lua_replace(L, self.first + ARRAYS);
    const uint64_t choices[] = {(uintptr_t)clua_state_of(L)->current, settings->prefers_doubles,
                                (uint64_t)settings->tuning << 16 | (uint64_t)settings->fft << 8 |
                                    settings->fast_math};
    append(&self, choices, sizeof choices);
    for (int index = FIXED + 1; index <= count; index++) describe(&self, index, 1);
    lua_pushlstring(L, self.text, self.length);
    lua_replace(L, self.first + ROOM);
    return SLOTS;
}

void clua_open_signature(lua_State *L) {
    lua_pushcfunction(L, sign);
    lua_setfield(L, CLUA_PRIVATE, "signature");
}
