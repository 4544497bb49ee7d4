# With clua installed:  cmake -S . -B build && cmake --build build && build/host frame.lua
# Or, without CMake:    cc host.c -o host $(pkg-config --cflags --libs clua OpenCL)
cmake_minimum_required(VERSION 3.18)
project(embed LANGUAGES C)

find_package(clua REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(host host.c)
target_link_libraries(host PRIVATE clua::clua OpenCL::OpenCL)

# build/particles particles.lua
find_package(glfw3 QUIET)
find_package(OpenGL QUIET)
if(glfw3_FOUND AND OPENGL_FOUND)
  add_executable(particles particles.c)
  target_link_libraries(particles PRIVATE clua::clua OpenCL::OpenCL OpenGL::GL glfw)
endif()
