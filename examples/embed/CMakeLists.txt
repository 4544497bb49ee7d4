# With clua installed:  cmake -S . -B build && cmake --build build && build/host frame.lua
# Or, without CMake:    cc host.c -o host $(pkg-config --cflags --libs clua OpenCL)
cmake_minimum_required(VERSION 3.18)
project(embed LANGUAGES C)

find_package(clua REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(host host.c)
target_link_libraries(host PRIVATE clua::clua OpenCL::OpenCL)
