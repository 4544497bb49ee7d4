/* Keeping the process's signals the host's own. */
#ifndef CLUA_BASE_SIGNALS_H
#define CLUA_BASE_SIGNALS_H

#include <signal.h>

enum { CLUA_STANDARD_SIGNALS = 32 };

typedef struct {
    struct sigaction actions[CLUA_STANDARD_SIGNALS];
    stack_t stack; /* the calling thread's alternate one */
} clua_signals;

/* Before a driver starts. PoCL has LLVM take over SIGINT, SIGTERM, SIGUSR1 and a dozen more, once, and the
 * host's handlers then run late or never. */
void clua_signals_note(clua_signals *noted);

/* Puts back those that have changed, but for SIGFPE: on a CPU that handler is what lets a kernel survive an
 * integer division by zero. */
void clua_signals_restore(const clua_signals *noted);

/* Around whatever starts threads. They inherit the mask, and so never run the host's handlers. */
sigset_t clua_signals_block(void);
void clua_signals_unblock(const sigset_t *before);

#endif
