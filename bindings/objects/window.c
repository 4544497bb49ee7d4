/* Windows. lua/clua/figures/window.lua gives them their methods, and is the module clua.window. */
#include "display/window.h"

#include "argument.h"
#include "module.h"
#include "object.h"
#include "state.h"

static void release_window(void *window) {
    clua_window_close(window);
}

static const clua_class window_class = {
    .name = "window", .size = sizeof(clua_window), .release = release_window};

static clua_window *check_window(lua_State *L) {
    clua_refuse_fork(L);
    return clua_object_check(L, 1, &window_class);
}

/* core.open_window(width, height, title) */
static int open_window(lua_State *L) {
    int width = (int)luaL_checkinteger(L, 1), height = (int)luaL_checkinteger(L, 2);
    const char *title = luaL_checkstring(L, 3);
    clua_refuse_fork(L);
    clua_window *window = clua_object_push(L, &window_class);
    clua_error error = {0};
    if (!clua_window_open(window, width, height, title, &error)) clua_raise(L, "%s", error.message);
    return 1;
}

/* core.attend_window(window) */
static int attend_window(lua_State *L) {
    clua_window *window = check_window(L);
    clua_window_attend(window);
    if (!window->handle) return 0;
    lua_pushinteger(L, window->width);
    lua_pushinteger(L, window->height);
    return 2;
}

/* The scene's table keeps the string alive. */
static const char *bytes_of(lua_State *L, const char *key) {
    lua_getfield(L, 2, key);
    return lua_tostring(L, -1);
}

static lua_Number number_of(lua_State *L, const char *key) {
    lua_getfield(L, 2, key);
    return lua_tonumber(L, -1);
}

static clua_scene read_scene(lua_State *L) {
    return (clua_scene){.colors = bytes_of(L, "colors"),
                        .columns = (int)number_of(L, "columns"),
                        .rows = (int)number_of(L, "rows"),
                        .left = (float)number_of(L, "left"),
                        .right = (float)number_of(L, "right"),
                        .bottom = (float)number_of(L, "bottom"),
                        .top = (float)number_of(L, "top"),
                        .positions = (const void *)bytes_of(L, "positions"),
                        .count = (int)number_of(L, "count"),
                        .size = (float)number_of(L, "size")};
}

/* core.draw_window(window, scene, reads) */
static int draw_window(lua_State *L) {
    const clua_window *window = check_window(L);
    size_t size = lua_toboolean(L, 3) ? (size_t)3 * (size_t)window->width * (size_t)window->height : 0;
    clua_scene scene = read_scene(L);
    luaL_Buffer pixels;
    char *room = luaL_buffinitsize(L, &pixels, size);
    clua_error error = {0};
    if (window->handle && !clua_window_draw(window, &scene, size ? room : NULL, &error))
        clua_raise(L, "%s", error.message);
    luaL_pushresultsize(&pixels, size);
    return 1;
}

void clua_open_window(lua_State *L) {
    static const clua_function private[] = {{"open_window", open_window, 3, 0},
                                            {"attend_window", attend_window, 1, 0},
                                            {"draw_window", draw_window, 3, 0},
                                            {0}};
    clua_class_register(L, &window_class);
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
