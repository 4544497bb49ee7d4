/* A program that draws particles from its own OpenGL buffer, which a Lua script moves each frame. Where the
 * device has cl_khr_gl_sharing they never leave it; elsewhere clua copies them.
 *
 *     particles [script.lua [frames]]
 */
#define CL_TARGET_OPENCL_VERSION 120
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <CL/cl_gl.h>
#include <GL/glx.h>
#include <GLFW/glfw3.h>
#include <clua.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 600, PARTICLES = 20000, FIELDS = 4, MOST_PLATFORMS = 16 };

static void check(bool succeeded, const char *message) {
    if (succeeded) return;
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void check_lua(lua_State *L, int status) {
    if (status != LUA_OK) check(false, luaL_tolstring(L, -1, NULL));
}

/* A queue whose context shares with the current GL context, or NULL. A driver without the extension refuses
 * these properties. */
static cl_command_queue sharing_queue(cl_platform_id platform) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform,
                                                CL_GL_CONTEXT_KHR,
                                                (cl_context_properties)glXGetCurrentContext(),
                                                CL_GLX_DISPLAY_KHR,
                                                (cl_context_properties)glXGetCurrentDisplay(),
                                                0};
    cl_device_id device;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS) return NULL;
    cl_context context = clCreateContext(properties, 1, &device, NULL, NULL, NULL);
    if (!context) return NULL;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    clReleaseContext(context);
    return queue;
}

/* If no device shares, clua stays on the one that it would choose. */
static bool use_sharing_device(lua_State *L) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_command_queue queue = NULL;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint k = 0; k < count && k < MOST_PLATFORMS && !queue; k++) queue = sharing_queue(platforms[k]);
    if (!queue) return false;
    check_lua(L, clua_usequeue(L, queue));
    clReleaseCommandQueue(queue);
    return true;
}

static GLuint make_buffer(void) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof(float[PARTICLES][FIELDS]), NULL, GL_DYNAMIC_DRAW);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, sizeof(float[FIELDS]), NULL);
    return buffer;
}

/* The script has the buffer while its function runs, and GL has it otherwise. */
static void call(lua_State *L, const char *function, int array) {
    check_lua(L, clua_acquiregl(L, array));
    lua_getglobal(L, function);
    lua_pushvalue(L, array);
    check_lua(L, lua_pcall(L, 1, 0, 0));
    check_lua(L, clua_releasegl(L, array));
}

static void draw(void) {
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_POINTS, 0, PARTICLES);
}

static int count_lit_pixels(void) {
    static unsigned char red[SIDE * SIDE];
    int count = 0;
    draw();
    glReadPixels(0, 0, SIDE, SIDE, GL_RED, GL_UNSIGNED_BYTE, red);
    for (size_t k = 0; k < sizeof red; k++) count += red[k] > 0;
    return count;
}

int main(int argc, char **argv) {
    check(glfwInit(), "there is no display");
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(SIDE, SIDE, "Particles", NULL, NULL);
    check(window, "the display gave no window with OpenGL");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    lua_State *L = luaL_newstate();
    luaL_requiref(L, LUA_GNAME, luaopen_base, 1);
    luaL_requiref(L, "clua", luaopen_clua, 0);
    lua_setglobal(L, "cl");
    bool shares = use_sharing_device(L);
    check_lua(L, luaL_dofile(L, argc > 1 ? argv[1] : "particles.lua"));
    check_lua(L, clua_pushglbuffer(L, make_buffer(), "float32", 2, (const int64_t[]){PARTICLES, FIELDS}));
    int array = lua_gettop(L);

    long frames = 0, most = argc > 2 ? strtol(argv[2], NULL, 10) : -1;
    for (call(L, "start", array); frames != most && !glfwWindowShouldClose(window); frames++) {
        call(L, "frame", array);
        draw();
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    printf("%ld frames, %s, %d pixels lit\n", frames, shares ? "shared" : "copied", count_lit_pixels());

    lua_close(L);
    glfwTerminate();
    return EXIT_SUCCESS;
}
