#include "base/serial.h"

#include <stdatomic.h>

uint64_t clua_serial(void) {
    static _Atomic uint64_t last;
    return ++last;
}
