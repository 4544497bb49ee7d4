/* WAV and FLAC, through libsndfile: (frames) or (frames, channels), with a header that has the `rate`. */
#ifndef CLUA_IO_SOUND_H
#define CLUA_IO_SOUND_H

#include "io/output.h"

/* float32, or float64 if that is the input's dtype. Integer samples are scaled to -1..1. */
bool clua_sound_read(clua_input *input, clua_dataset *data, clua_error *error);

/* Floats, int16 or int32. WAV keeps them as they are; FLAC has 24 bits for all but int16. */
bool clua_wav_write(FILE *file, clua_dataset *data, clua_error *error);
bool clua_flac_write(FILE *file, clua_dataset *data, clua_error *error);

#endif
