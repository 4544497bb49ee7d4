/* Recordings, for lua/clua/functions/compile.lua. */
#ifndef CLUA_CORE_RECORDING_H
#define CLUA_CORE_RECORDING_H

#include <lua.h>

/* If a function is being recorded, keeps the object at `index` alive as long as the recording. */
void clua_keep_for_recording(lua_State *L, int index);

#endif
