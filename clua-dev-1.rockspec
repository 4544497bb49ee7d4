rockspec_format = "3.0"
package = "clua"
version = "dev-1"

-- `luarocks make` builds the folder that it runs in. To fetch from git, put the URL of your clone or remote here.
source = {url = "git+file:///path/to/clua"}

description = {
  summary = "GPU arrays for Lua 5.4",
  detailed = "NumPy-style arrays that fuse into OpenCL kernels, your own kernels, FFTs, image filters and files.",
  license = "MIT",
  labels = {"opencl", "gpu", "math"},
}

supported_platforms = {"linux"}
dependencies = {"lua >= 5.4, < 5.5"}

-- CMake finds the C libraries, and names any that is missing. Figures in files also need the program gnuplot.
build = {
  type = "cmake",
  variables = {
    CLUA_ROCK = "ON",
    CLUA_INSTALL_MODULEDIR = "$(LIBDIR)",
    CMAKE_INSTALL_PREFIX = "$(PREFIX)",
    LUA_INCLUDE_DIRS = "$(LUA_INCDIR)",
  },
}
