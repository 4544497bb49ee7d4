# The module clua.mpi, where Open MPI is found. It is a file of its own, so that nothing else links MPI.
option(CLUA_MPI "Build clua.mpi, if Open MPI is installed" ON)
if(CLUA_MPI)
  pkg_check_modules(OMPI IMPORTED_TARGET ompi-c)
endif()
if(NOT CLUA_MPI OR NOT OMPI_FOUND)
  message(STATUS "Building without clua.mpi")
  return()
endif()

file(GLOB mpi_sources CONFIGURE_DEPENDS bindings/mpi/*.c)
add_library(clua_mpi MODULE ${mpi_sources})
target_include_directories(clua_mpi PRIVATE bindings)
target_include_directories(clua_mpi SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_compile_definitions(clua_mpi PRIVATE _DEFAULT_SOURCE CLUA_VERSION="${PROJECT_VERSION}")
target_link_libraries(clua_mpi PRIVATE PkgConfig::OMPI Threads::Threads)
# Its exit handler runs after Lua has closed its libraries.
target_link_options(clua_mpi PRIVATE LINKER:-z,nodelete)
# The name `clua` in the build folder is the program's.
set_target_properties(clua_mpi PROPERTIES OUTPUT_NAME mpi PREFIX "" LIBRARY_OUTPUT_DIRECTORY modules/clua)
