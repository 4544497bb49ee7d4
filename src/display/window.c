#include "display/window.h"

#include "display/gl.h"
#include "runtime/process.h"

#include <GLFW/glfw3.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>

/* clang-format off */
#define GLFW_FUNCTIONS(X)                                                                                \
    X(glfwInit) X(glfwGetError) X(glfwCreateWindow) X(glfwDestroyWindow) X(glfwGetCurrentContext)        \
    X(glfwMakeContextCurrent) X(glfwDefaultWindowHints) X(glfwSwapInterval) X(glfwSwapBuffers)           \
    X(glfwPollEvents) X(glfwWindowShouldClose) X(glfwGetFramebufferSize)
#define GL_FUNCTIONS(X)                                                                                  \
    X(glViewport) X(glOrtho) X(glClear) X(glEnable) X(glDisable) X(glBlendFunc) X(glPixelStorei)         \
    X(glTexImage2D) X(glTexParameteri) X(glTexEnvi) X(glEnableClientState) X(glDisableClientState)       \
    X(glVertexPointer) X(glTexCoordPointer) X(glColorPointer) X(glPointSize) X(glDrawArrays)             \
    X(glReadPixels) X(glGetError)
/* clang-format on */
CLUA_LIBRARY(glfw, "libglfw.so.3", "libglfw3", GLFW_FUNCTIONS);
CLUA_GL_LIBRARY(GL_FUNCTIONS);

/* GLFW's state is the process's, and it guards none of it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool fail_with_reason(clua_error *error, const char *what) {
    const char *reason = NULL;
    glfw.glfwGetError(&reason);
    return clua_fail(error, "%s (%s)", what, reason ? reason : "GLFW gave no reason");
}

/* GLFW adopts the environment's locale as it starts. It is never ended, since a host may be using it too. */
static bool start_glfw(clua_error *error) {
    char locale[256];
    snprintf(locale, sizeof locale, "%s", setlocale(LC_CTYPE, NULL));
    bool started = glfw.glfwInit();
    setlocale(LC_CTYPE, locale);
    return started || fail_with_reason(error, "there is no display for a window");
}

/* The state that every frame shares. Enlarged pixels stay square. */
static void prepare(GLFWwindow *handle) {
    GLFWwindow *outer = glfw.glfwGetCurrentContext();
    glfw.glfwMakeContextCurrent(handle);
    glfw.glfwSwapInterval(1);
    gl.glOrtho(0, 1, 0, 1, -1, 1);
    gl.glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    gl.glEnable(GL_BLEND);
    gl.glEnableClientState(GL_VERTEX_ARRAY);
    gl.glPixelStorei(GL_PACK_ALIGNMENT, 1);
    gl.glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glfw.glfwMakeContextCurrent(outer);
}

static bool create(clua_window *window, int width, int height, const char *title, clua_error *error) {
    if (!start_glfw(error)) return false;
    glfw.glfwDefaultWindowHints();
    window->handle = glfw.glfwCreateWindow(width, height, title, NULL, NULL);
    if (!window->handle) return fail_with_reason(error, "the display gave no window with OpenGL");
    prepare(window->handle);
    glfw.glfwGetFramebufferSize(window->handle, &window->width, &window->height);
    return true;
}

bool clua_window_open(clua_window *window, int width, int height, const char *title, clua_error *error) {
    if (!clua_library_load(&glfw_library, error) || !clua_library_load(&gl_library, error)) return false;
    pthread_mutex_lock(&lock);
    bool opened = create(window, width, height, title, error);
    pthread_mutex_unlock(&lock);
    return opened;
}

/* A forked child shares the connection to the display, so the window is left to the parent. */
void clua_window_close(clua_window *window) {
    if (window->handle && !clua_process_is_forked()) {
        pthread_mutex_lock(&lock);
        glfw.glfwDestroyWindow(window->handle);
        pthread_mutex_unlock(&lock);
    }
    *window = (clua_window){0};
}

void clua_window_attend(clua_window *window) {
    if (!window->handle) return;
    pthread_mutex_lock(&lock);
    glfw.glfwPollEvents();
    glfw.glfwGetFramebufferSize(window->handle, &window->width, &window->height);
    bool should_close = glfw.glfwWindowShouldClose(window->handle);
    pthread_mutex_unlock(&lock);
    if (should_close) clua_window_close(window);
}

static void draw_picture(const clua_scene *scene) {
    static const float texture[] = {0, 1, 1, 1, 0, 0, 1, 0};
    const float corners[] = {scene->left, scene->bottom, scene->right, scene->bottom,
                             scene->left, scene->top,    scene->right, scene->top};
    gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, scene->columns, scene->rows, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                    scene->colors);
    gl.glEnable(GL_TEXTURE_2D);
    gl.glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    gl.glVertexPointer(2, GL_FLOAT, 0, corners);
    gl.glTexCoordPointer(2, GL_FLOAT, 0, texture);
    gl.glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    gl.glDisableClientState(GL_TEXTURE_COORD_ARRAY);
    gl.glDisable(GL_TEXTURE_2D);
}

static void draw_points(const clua_scene *scene) {
    gl.glPointSize(scene->size);
    gl.glEnableClientState(GL_COLOR_ARRAY);
    gl.glVertexPointer(2, GL_FLOAT, 0, scene->positions);
    gl.glColorPointer(4, GL_UNSIGNED_BYTE, 0, scene->colors);
    gl.glDrawArrays(GL_POINTS, 0, scene->count);
    gl.glDisableClientState(GL_COLOR_ARRAY);
}

bool clua_window_draw(const clua_window *window, const clua_scene *scene, void *pixels, clua_error *error) {
    pthread_mutex_lock(&lock);
    GLFWwindow *outer = glfw.glfwGetCurrentContext();
    glfw.glfwMakeContextCurrent(window->handle);
    gl.glViewport(0, 0, window->width, window->height);
    gl.glClear(GL_COLOR_BUFFER_BIT);
    if (scene->colors) (scene->positions ? draw_points : draw_picture)(scene);
    if (pixels)
        gl.glReadPixels(0, 0, window->width, window->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    else
        glfw.glfwSwapBuffers(window->handle);
    GLenum status = gl.glGetError();
    glfw.glfwMakeContextCurrent(outer);
    pthread_mutex_unlock(&lock);
    return status == GL_NO_ERROR || clua_fail(error, "OpenGL could not draw it: error 0x%x", status);
}
