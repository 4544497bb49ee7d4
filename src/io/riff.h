/* The chunks of a WAV file, as far as its samples. */
#ifndef CLUA_IO_RIFF_H
#define CLUA_IO_RIFF_H

#include "io/input.h"

/* Refuses a WAV file whose samples are cut off, which libsndfile would read as a shorter sound. FLAC passes.
 */
bool clua_riff_check(clua_input *input, clua_error *error);

#endif
