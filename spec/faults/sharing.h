/* A driver that seems to have cl_khr_gl_sharing, and a log of the calls that clua makes of it. */
#ifndef SPEC_FAULTS_SHARING_H
#define SPEC_FAULTS_SHARING_H

#include <CL/cl.h>
#include <lua.h>

void sharing_note(const char *call);

/* Makes a context's properties, if those were asked for, name a GL context. */
void sharing_amend(cl_context_info asked, void *answer);

/* The GL buffer of each name has that many bytes, which are zeros. */
cl_mem sharing_create(cl_context context, cl_mem_flags flags, unsigned name, cl_int *status);

void sharing_finish_gl(void);

/* The module "sharing". */
int sharing_open(lua_State *L);

#endif
