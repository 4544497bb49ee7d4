/* What a user can do about a missing device. */
#ifndef CLUA_RUNTIME_ADVICE_H
#define CLUA_RUNTIME_ADVICE_H

#include "base/text.h"
#include "runtime/device.h"

/* Appends whole lines: the causes that show in the environment, what to install if the loader has no driver,
 * and how to register each vendor's library that is present but unknown to the loader. */
void clua_advise(clua_text *text, const clua_inventory *all);

#endif
