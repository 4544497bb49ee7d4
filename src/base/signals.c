#include "base/signals.h"

#include <stddef.h>

void clua_signals_note(clua_signals *noted) {
    sigaltstack(NULL, &noted->stack);
    for (int number = 1; number < CLUA_STANDARD_SIGNALS; number++)
        sigaction(number, NULL, &noted->actions[number]);
}

void clua_signals_restore(const clua_signals *noted) {
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_sp != noted->stack.ss_sp) sigaltstack(&noted->stack, NULL);
    for (int number = 1; number < CLUA_STANDARD_SIGNALS; number++) {
        struct sigaction now;
        if (number == SIGFPE || sigaction(number, NULL, &now) != 0) continue;
        if (now.sa_handler != noted->actions[number].sa_handler)
            sigaction(number, &noted->actions[number], NULL);
    }
}

sigset_t clua_signals_block(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

void clua_signals_unblock(const sigset_t *before) {
    pthread_sigmask(SIG_SETMASK, before, NULL);
}
