cmake_minimum_required(VERSION 3.18)
project(clua VERSION 0.1.0 DESCRIPTION "GPU arrays for Lua 5.4" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(CLUA_WERROR "Treat compiler warnings as errors" OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${CLUA_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
pkg_check_modules(MD REQUIRED IMPORTED_TARGET libmd)

# The rockspec sets CLUA_ROCK, and LUA_INCLUDE_DIRS. A rock is the modules alone.
if(NOT CLUA_ROCK)
  pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
endif()

include(cmake/Embed.cmake)
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} kernels/*.cl kernels/*.h lua/*.lua
     cli/*.lua)
clua_embed(${PROJECT_BINARY_DIR}/embedded_files.c ${embedded})

# Everything but the program. It does not link Lua: the process that loads it brings its own.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.c bindings/core/*.c bindings/objects/*.c)
add_library(clua_objects OBJECT ${core_sources} ${binding_sources} ${PROJECT_BINARY_DIR}/embedded_files.c)
target_include_directories(clua_objects PUBLIC src bindings)
target_include_directories(clua_objects SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})
target_compile_definitions(clua_objects PUBLIC _XOPEN_SOURCE=700 CL_TARGET_OPENCL_VERSION=120
                                               CLUA_VERSION="${PROJECT_VERSION}")
target_link_libraries(clua_objects PUBLIC OpenCL::OpenCL PkgConfig::MD Threads::Threads m ${CMAKE_DL_LIBS})

include(cmake/Codecs.cmake)

# These are loaded at first use, so only their headers count.
pkg_check_modules(ALGEBRA REQUIRED clblast openblas lapacke)
target_include_directories(clua_objects SYSTEM PUBLIC ${ALGEBRA_INCLUDE_DIRS})

# Drivers call back into clua and keep threads running, so `dlclose` must not unload either.
target_link_options(clua_objects INTERFACE LINKER:-z,nodelete)

include(cmake/Exports.cmake)
include(cmake/Fft.cmake)

add_library(clua_module MODULE)
target_link_libraries(clua_module PRIVATE clua_objects)
clua_export(clua_module public)
set_target_properties(clua_module PROPERTIES OUTPUT_NAME clua PREFIX "")

include(cmake/Mpi.cmake)
if(CLUA_ROCK)
  include(cmake/Install.cmake)
  return()
endif()

add_library(clua_library SHARED)
target_link_libraries(clua_library PRIVATE clua_objects)
clua_export(clua_library public)
set_target_properties(clua_library PROPERTIES OUTPUT_NAME clua VERSION ${PROJECT_VERSION} SOVERSION 0)

option(CLUA_PROGRAM "Build the clua program, which needs libedit" ON)
if(CLUA_PROGRAM)
  pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)
  file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
  add_library(clua_cli OBJECT ${program_sources})
  target_include_directories(clua_cli PRIVATE src bindings)
  target_compile_definitions(clua_cli PRIVATE $<TARGET_PROPERTY:clua_objects,INTERFACE_COMPILE_DEFINITIONS>)
  target_link_libraries(clua_cli PUBLIC PkgConfig::LUA PkgConfig::EDIT OpenCL::OpenCL Threads::Threads)

  add_executable(clua_program)
  target_link_libraries(clua_program PRIVATE clua_cli clua_objects)
  clua_export(clua_program public)
  set_target_properties(clua_program PROPERTIES OUTPUT_NAME clua ENABLE_EXPORTS ON)
endif()

include(cmake/Install.cmake)

# The host programs that spec/host_spec.lua runs.
file(GLOB host_sources CONFIGURE_DEPENDS spec/hosts/*.c)
foreach(source ${host_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(host_${name} ${source})
  target_include_directories(host_${name} PRIVATE bindings)
  target_compile_definitions(host_${name} PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(host_${name} PRIVATE clua_library PkgConfig::LUA OpenCL::OpenCL Threads::Threads)
  set_target_properties(host_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY hosts)
endforeach()

include(cmake/Shim.cmake)

add_executable(bench_launch EXCLUDE_FROM_ALL bench/launch.c)
target_compile_definitions(bench_launch PRIVATE _XOPEN_SOURCE=700 CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(bench_launch PRIVATE OpenCL::OpenCL)

# scripts/fuzz sets this, with the compiler and the flags that it needs.
if(CLUA_FUZZ)
  file(GLOB fuzz_sources CONFIGURE_DEPENDS spec/fuzz/*.c)
  foreach(source ${fuzz_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz_${name} ${source})
    target_link_libraries(fuzz_${name} PRIVATE clua_objects PkgConfig::LUA -fsanitize=fuzzer)
  endforeach()
endif()
