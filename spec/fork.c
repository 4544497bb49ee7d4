/* Gives the specs `fork`, which Lua lacks. */
#include <lua.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns nothing in the child, and in the parent the child's wait status. */
int fork_and_wait(lua_State *L) {
    int status = -1;
    pid_t child = fork();
    if (child == 0) return 0;
    if (child > 0) waitpid(child, &status, 0);
    lua_pushinteger(L, status);
    return 1;
}
