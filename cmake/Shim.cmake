# clua behind the shim of spec/faults/, for fault injection and for counting what it holds. It needs glibc 2.33.
include(CheckSymbolExists)
check_symbol_exists(mallinfo2 malloc.h HAS_MALLINFO2)
if(NOT HAS_MALLINFO2)
  return()
endif()

file(GLOB shim_sources CONFIGURE_DEPENDS spec/faults/*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS spec/faults/shim.c)
file(STRINGS spec/faults/shim.c wrapped REGEX "^[A-Z_]+\\(")
list(TRANSFORM wrapped REPLACE "^[A-Z_]+\\(([A-Za-z_]+).*" "LINKER:--wrap=\\1")
add_executable(shimmed ${shim_sources})
target_link_libraries(shimmed PRIVATE clua_objects PkgConfig::LUA)
target_link_options(shimmed PRIVATE ${wrapped})
