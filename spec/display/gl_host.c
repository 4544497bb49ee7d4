/* A host with a GL context of its own, on a driver that does not share with GL. */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include "../hosts/host.h"

#include <GLFW/glfw3.h>

static void copies_both_ways(lua_State *L, GLuint buffer) {
    float values[] = {1, 2, 3, 4};
    glBufferData(GL_ARRAY_BUFFER, sizeof values, values, GL_DYNAMIC_DRAW);
    OK(L, clua_pushglbuffer(L, buffer, "float32", 1, (int64_t[]){3}));
    lua_pushvalue(L, 1);
    lua_setglobal(L, "a");

    GLint bound;
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    OK(L, clua_acquiregl(L, 1));
    RUN(L, "assert(a[3] == 3) a[1] = 7");
    OK(L, clua_releasegl(L, 1));
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &bound);
    EXPECT(bound == 0);

    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof values, values);
    EXPECT(values[0] == 7 && values[1] == 2 && values[3] == 4);
    glBufferSubData(GL_ARRAY_BUFFER, sizeof(float), sizeof(float), &(float){9});
    OK(L, clua_acquiregl(L, 1));
    RUN(L, "assert(a[1] == 7 and a[2] == 9) a:free()");
    OK(L, clua_releasegl(L, 1));
}

static void refuses_what_does_not_fit(lua_State *L, GLuint buffer) {
    FAILS(L, clua_pushglbuffer(L, buffer + 1, "float32", 0, NULL), "not a buffer of the current GL context");
    FAILS(L, clua_pushglbuffer(L, buffer, "float32", 1, (int64_t[]){5}), "the GL buffer has 16");
    glBufferData(GL_ARRAY_BUFFER, 8, NULL, GL_DYNAMIC_DRAW);
    FAILS(L, clua_acquiregl(L, 1), "takes 12 bytes, and the GL buffer has 8");
    FAILS(L, clua_releasegl(L, 1), "not acquired");
}

int main(void) {
    EXPECT(glfwInit());
    GLFWwindow *window = glfwCreateWindow(16, 16, "host", NULL, NULL);
    glfwMakeContextCurrent(window);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);

    lua_State *L = open_state();
    copies_both_ways(L, buffer);
    refuses_what_does_not_fit(L, buffer);
    luaL_requiref(L, "window", luaopen_clua_window, 1);
    RUN(L, "local own <close> = window.open {width = 4, height = 2} assert(#own:pixels() == 2)");
    EXPECT(glfwGetCurrentContext() == window && glGetError() == GL_NO_ERROR);
    lua_close(L);
    glfwTerminate();
    return 0;
}
