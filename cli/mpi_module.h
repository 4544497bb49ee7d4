/* Finding the clua.mpi that was built or installed with the program, wherever that is. */
#ifndef CLUA_CLI_MPI_MODULE_H
#define CLUA_CLI_MPI_MODULE_H

#include <lua.h>

/* Lets `require "clua.mpi"` load it, if it exists. Otherwise `package.cpath` decides, as for any module. */
void cli_preload_mpi(lua_State *L);

#endif
