/* A window on the screen, through GLFW and OpenGL, which are loaded at first use. Any thread may call these;
 * they leave its current GL context as it was. */
#ifndef CLUA_DISPLAY_WINDOW_H
#define CLUA_DISPLAY_WINDOW_H

#include "base/error.h"

/* Starts as {0}, which is a closed window. */
typedef struct {
    struct GLFWwindow *handle;
    int width, height; /* in pixels, as of the last look at its events */
} clua_window;

/* What to draw on black: a picture or points. A colour is four bytes: red, green, blue and alpha. Places run
 * from 0 to 1, from the window's bottom left. */
typedef struct {
    const void *colors; /* of the picture's rows from the top, or of each point */
    int columns, rows;
    float left, right, bottom, top; /* of the picture */
    const float *positions;         /* x and y of each point; NULL for a picture */
    int count;
    float size; /* of a point, in pixels */
} clua_scene;

bool clua_window_open(clua_window *window, int width, int height, const char *title, clua_error *error);

/* Leaves {0}, so it can run twice. */
void clua_window_close(clua_window *window);

/* Takes in the window's events, and closes it if the user has asked for that. */
void clua_window_attend(clua_window *window);

/* Draws in an open window, and waits for the display's next frame. With `pixels` it puts nothing on the
 * screen, and writes there the red, green and blue of its rows, from the bottom. */
bool clua_window_draw(const clua_window *window, const clua_scene *scene, void *pixels, clua_error *error);

#endif
