#include "runtime/signals.h"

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
