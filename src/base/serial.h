/* Numbers that tell things apart even after one has been freed, as addresses do not. */
#ifndef CLUA_BASE_SERIAL_H
#define CLUA_BASE_SERIAL_H

#include <stdint.h>

/* One that no other call in the process has given. It is never 0. */
uint64_t clua_serial(void);

#endif
