/* Copying arrays in and out, refusals, and the cap on memory. */
#include "host.h"

static void test_round_trip(lua_State *L) {
    int32_t given[] = {1, 2, 3, 4, 5, 6};
    OK(L, clua_pusharray(L, given, "int32", 2, (int64_t[]){2, 3}));
    given[0] = 99;
    lua_setglobal(L, "a");
    RUN(L, "return a.T * 2, 'above'");

    clua_arrayinfo info;
    OK(L, clua_getinfo(L, -2, &info));
    EXPECT(!strcmp(info.dtype, "int32") && info.ndim == 2 && info.nbytes == 24);
    EXPECT(info.shape[0] == 3 && info.shape[1] == 2);

    float converted[6];
    OK(L, clua_readarray(L, 1, "int32", given, sizeof given));
    OK(L, clua_readarray(L, -2, "float32", converted, sizeof converted));
    EXPECT(!memcmp(given, (int32_t[]){2, 8, 4, 10, 6, 12}, sizeof given));
    for (int k = 0; k < 6; k++) EXPECT(converted[k] == (float)given[k]);
    EXPECT(lua_gettop(L) == 2);
}

static void test_small_shapes(lua_State *L) {
    OK(L, clua_pusharray(L, NULL, "float32", 1, (int64_t[]){0}));
    OK(L, clua_readarray(L, -1, "float32", NULL, 0));
    OK(L, clua_pusharray(L, &(float){2.5f}, "float32", 0, NULL));
    lua_setglobal(L, "a");
    RUN(L, "assert(a.ndim == 0 and a:item() == 2.5)");
}

static void test_refusals(lua_State *L) {
    float room[4] = {0};
    clua_arrayinfo info;
    FAILS(L, clua_pusharray(L, room, "float", 1, (int64_t[]){4}), "clua_pusharray: ");
    FAILS(L, clua_pusharray(L, room, NULL, 1, (int64_t[]){4}), "dtype is NULL");
    FAILS(L, clua_pusharray(L, NULL, "float32", 1, (int64_t[]){4}), "elements is NULL");
    FAILS(L, clua_pusharray(L, room, "float32", 1, NULL), "shape is NULL");
    FAILS(L, clua_pusharray(L, room, "float32", 9, (int64_t[9]){0}), "ndim must be from 0 to 8, got 9");
    FAILS(L, clua_pusharray(L, room, "float32", 1, (int64_t[]){-4}), "-4");
    FAILS(L, clua_getinfo(L, 1, &info), "clua_getinfo: expected an array, got nil");
    EXPECT(lua_gettop(L) == 0);

    RUN(L, "local freed = cl.empty(4) freed:free() return cl.empty(3), freed, {}");
    FAILS(L, clua_readarray(L, 1, "float32", room, sizeof room), "(3) of float32 takes 12 bytes, got 16");
    FAILS(L, clua_readarray(L, 2, "float32", room, sizeof room), "freed");
    FAILS(L, clua_readarray(L, 3, "float32", room, sizeof room), "expected an array, got a table");
}

static void test_cap(lua_State *L) {
    OK(L, clua_capmemory(L, 1 << 20));
    RUN(L, "for _ = 1, 100 do cl.empty(1e5) end");
    FAILS(L, luaL_dostring(L, "cl.empty(1e6)"), "memory_limit of 1048576");
    FAILS(L, luaL_dostring(L, "cl.configure {memory_limit = '1G'}"), "above the host's cap of 1048576");
    FAILS(L, luaL_dostring(L, "cl.configure {memory_limit = 1000} cl.empty(1e3)"), "memory_limit of 1000");
    FAILS(L, luaL_dostring(L, "cl.configure {memory_limit = 0} cl.empty(1e6)"), "memory_limit of 1048576");
    FAILS(L, luaL_dostring(L, "cl.context()"), "cannot have a second context");
    OK(L, clua_capmemory(L, 0));
    RUN(L, "cl.empty(1e6, {context = cl.context()})");
}

static void test_bare_state(lua_State *L) {
    RUN(L, "assert(not (io or os or package or require or string or math))"
           "assert(tostring(cl.array {1, 2}) == '{1, 2} int64 (2)')");
}

int main(void) {
    void (*const tests[])(lua_State *) = {test_round_trip, test_small_shapes, test_refusals, test_cap,
                                          test_bare_state};
    for (size_t k = 0; k < sizeof tests / sizeof *tests; k++) {
        lua_State *L = open_state();
        tests[k](L);
        lua_close(L);
    }
    lua_State *unopened = luaL_newstate();
    FAILS(unopened, clua_capmemory(unopened, 1), "luaopen_clua has not run");
    lua_close(unopened);
    return 0;
}
