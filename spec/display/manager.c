/* Stands in for a window manager and its user.
 *
 *     manager pixel X Y | resize WIDTH HEIGHT | close
 *
 * Each acts on the display's last window that has a title. `pixel` prints what the screen has there. */
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Window find_window(Display *display) {
    Window root, parent, *children, found = None;
    unsigned count;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    for (unsigned k = 0; k < count; k++)
        if (XFetchName(display, children[k], &(char *){NULL})) found = children[k];
    return found;
}

static void ask_to_close(Display *display, Window window) {
    XEvent event = {.xclient = {.type = ClientMessage, .window = window, .format = 32}};
    event.xclient.message_type = XInternAtom(display, "WM_PROTOCOLS", False);
    event.xclient.data.l[0] = (long)XInternAtom(display, "WM_DELETE_WINDOW", False);
    XSendEvent(display, window, False, NoEventMask, &event);
}

int main(int count, char **arguments) {
    Display *display = XOpenDisplay(NULL);
    if (!display || count < 2) return 1;
    Window window = find_window(display);
    int x = count > 3 ? (int)strtol(arguments[2], NULL, 10) : 0;
    int y = count > 3 ? (int)strtol(arguments[3], NULL, 10) : 0;
    if (strcmp(arguments[1], "close") == 0) ask_to_close(display, window);
    if (strcmp(arguments[1], "resize") == 0) XResizeWindow(display, window, (unsigned)x, (unsigned)y);
    if (strcmp(arguments[1], "pixel") == 0) {
        XImage *image = XGetImage(display, window, x, y, 1, 1, 0xffffff, ZPixmap);
        printf("%06lx", XGetPixel(image, 0, 0));
    }
    return XCloseDisplay(display);
}
