/* What the misuse sweep needs and Lua lacks: a watchdog, and a switch for the driver's compiler. The switch
 * works by standing in for clBuildProgram, so this library must be in LD_PRELOAD. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <lauxlib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TICKS_A_SECOND = 10, MOST_RESIDENT_KIB = 2 << 20 };

static atomic_long ticks_left;
static atomic_bool compiler_is_off;

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
    if (compiler_is_off) return CL_COMPILER_NOT_AVAILABLE;
    __typeof__(clBuildProgram) *build = dlsym(RTLD_NEXT, "clBuildProgram");
    return build(program, count, devices, options, notify, data);
}

static void *patrol(void *unused) {
    struct rusage usage;
    do {
        usleep(1000000 / TICKS_A_SECOND);
        getrusage(RUSAGE_SELF, &usage);
    } while (--ticks_left > 0 && usage.ru_maxrss < MOST_RESIDENT_KIB);
    fputs(ticks_left > 0 ? "it takes too much memory\n" : "it takes too long\n", stderr);
    _exit(1);
    return unused;
}

/* allow(seconds, compiling): ends the process unless it is called again within that time. */
int allow(lua_State *L) {
    static pthread_t watchdog;
    ticks_left = luaL_checkinteger(L, 1) * TICKS_A_SECOND;
    compiler_is_off = !lua_toboolean(L, 2);
    if (!watchdog) pthread_create(&watchdog, NULL, patrol, NULL);
    return 0;
}
