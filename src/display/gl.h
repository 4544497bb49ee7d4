/* The OpenGL functions that clua calls. The library is loaded at first use. */
#ifndef CLUA_DISPLAY_GL_H
#define CLUA_DISPLAY_GL_H

#include "base/library.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

/* Defines `gl` and `gl_library` for the functions that `LIST(X)` names. */
#define CLUA_GL_LIBRARY(LIST) CLUA_LIBRARY(gl, "libGL.so.1", "libgl1", LIST)

#endif
