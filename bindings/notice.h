/* The word on a terminal that a build is taking long. */
#ifndef CLUA_NOTICE_H
#define CLUA_NOTICE_H

#include <stdbool.h>

/* Whether the file is a terminal that takes escape codes. */
bool clua_is_terminal(int file);

/* For `on_build` of clua_settings. If standard error is a terminal, a build that passes one second shows a
 * word there until it ends. */
void clua_notice_build(bool begins);

#endif
