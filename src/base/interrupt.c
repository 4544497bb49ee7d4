#include "base/interrupt.h"

static _Thread_local const clua_interrupt *watched;

void clua_interrupt_watch(const clua_interrupt *interrupt) {
    watched = interrupt;
}

bool clua_interrupt_check(clua_error *error) {
    return !watched || !watched->has_come(watched) || clua_fail(error, "interrupted!");
}
