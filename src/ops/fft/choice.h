/* Which FFT engine a context uses. */
#ifndef CLUA_OPS_FFT_CHOICE_H
#define CLUA_OPS_FFT_CHOICE_H

#include "ops/fft/engine.h"

/* Unless the setting names a library, a GPU's real rows go to our own engine for them where it takes them. A
 * library's engine must suit the device, and get a known transform right before its first use at each
 * precision. One that does not gives way to the next, and the last is our own. */
const clua_fft_engine *clua_fft_choose(clua_context *context, const clua_fft_problem *problem,
                                       clua_error *error);

/* After a failure. If a library's kernel did not build, or its group was too large, the library is not chosen
 * again, and this returns true. */
bool clua_fft_dismiss(const clua_fft_plan *wanted, const clua_error *error);

#endif
