/* A program with its own OpenCL buffer, which a Lua script transforms each frame, with no copy.
 *
 *     host [script.lua]
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <clua.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEIGHT = 24, WIDTH = 72, FRAMES = 60 };

static void check_cl(cl_int status, const char *what) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "cannot %s: OpenCL error %d\n", what, status);
    exit(EXIT_FAILURE);
}

/* clua's functions report errors as lua_pcall does. */
static void check_lua(lua_State *L, int status) {
    if (status == LUA_OK) return;
    fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
    exit(EXIT_FAILURE);
}

static cl_device_id first_device(void) {
    cl_platform_id platform;
    cl_device_id device;
    check_cl(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    return device;
}

/* The script gets no io, os or package, and 64 MiB of device memory. */
static lua_State *open_script(const char *path, cl_command_queue queue) {
    lua_State *L = luaL_newstate();
    luaL_requiref(L, LUA_GNAME, luaopen_base, 1);
    luaL_requiref(L, "clua", luaopen_clua, 0);
    lua_setglobal(L, "cl");
    check_lua(L, clua_usequeue(L, queue));
    check_lua(L, clua_capmemory(L, 64 << 20));
    check_lua(L, luaL_dofile(L, path));
    return L;
}

/* The host's share of a frame: it heats one cell, which moves along the middle row. */
static void heat(cl_command_queue queue, cl_mem plate, size_t frame) {
    const float degrees = 100;
    size_t offset = (HEIGHT / 2 * WIDTH + frame + 4) * sizeof degrees;
    check_cl(
        clEnqueueFillBuffer(queue, plate, &degrees, sizeof degrees, offset, sizeof degrees, 0, NULL, NULL),
        "heat the plate");
}

static void draw(cl_command_queue queue, cl_mem plate) {
    static const char shades[] = " .:-=+*#%@";
    float cells[HEIGHT][WIDTH], total = 0;
    check_cl(clEnqueueReadBuffer(queue, plate, CL_TRUE, 0, sizeof cells, cells, 0, NULL, NULL),
             "read the plate");
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            float cell = cells[y][x];
            putchar(shades[cell > 0 ? (cell < 18 ? (int)cell / 2 : 9) : 0]);
            total += cell;
        }
        putchar('\n');
    }
    printf("%d frames, total heat %.0f\n", FRAMES, total);
}

int main(int argc, char **argv) {
    static float cold[HEIGHT][WIDTH];
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check_cl(status, "make a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check_cl(status, "make a queue");
    cl_mem plate = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof cold, cold, &status);
    check_cl(status, "make a buffer");

    lua_State *L = open_script(argc > 1 ? argv[1] : "frame.lua", queue);
    check_lua(L, clua_pushmem(L, plate, "float32", 2, (const int64_t[]){HEIGHT, WIDTH}));
    int array = lua_gettop(L);
    /* Both sides use the one queue, so their commands keep order and nobody waits. */
    for (size_t frame = 0; frame < FRAMES; frame++) {
        heat(queue, plate, frame);
        lua_getglobal(L, "frame");
        lua_pushvalue(L, array);
        check_lua(L, lua_pcall(L, 1, 0, 0));
    }
    draw(queue, plate);

    lua_close(L);
    clReleaseMemObject(plate);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
