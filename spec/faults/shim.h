/* A layer between clua and what it calls, put there by the linker's --wrap. It fails a chosen call, and keeps
 * a ledger of the memory and the OpenCL objects that clua holds. */
#ifndef SPEC_FAULTS_SHIM_H
#define SPEC_FAULTS_SHIM_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { FAULT_LUA, FAULT_MALLOC, FAULT_OPENCL } fault_kind;

typedef struct {
    bool armed;
    fault_kind kind;
    long calls;       /* of that kind, while armed */
    long first, last; /* the calls that fail, counted from 1 */
    const char *hit;  /* the name of the first that did */
} fault_plan;

extern fault_plan fault;

/* Counts a call, and says whether it must fail. */
bool fault_strikes(fault_kind kind, const char *call);

/* Each takes or drops one reference, on any thread, and ignores NULL. */
void ledger_take(const void *thing, const char *call);
bool ledger_drop(const void *thing); /* false if none was held */

/* Notes a release of what was not held. */
void ledger_complain(const char *call);

/* The number of things held that came from a call whose name starts so. */
size_t ledger_count(const char *prefix);

/* Empties the ledger. Returns the number of wrongs in it, and names the call behind one. */
size_t ledger_settle(const char **call);

#endif
