#include "io/sound.h"

#include "base/interrupt.h"
#include "base/library.h"
#include "io/riff.h"

#include <inttypes.h>
#include <math.h>
#include <sndfile.h>

/* clang-format off */
#define FUNCTIONS(X)                                                                                \
    X(sf_open_fd) X(sf_open_virtual) X(sf_close) X(sf_strerror) X(sf_command) X(sf_seek) X(sf_readf_float)        \
    X(sf_readf_double) X(sf_writef_short) X(sf_writef_int) X(sf_writef_float) X(sf_writef_double)
/* clang-format on */
CLUA_LIBRARY(sndfile, CLUA_SOUND_FILE, CLUA_SOUND_PACKAGE, FUNCTIONS);

enum { PIECE = 1 << 20 }; /* frames between two looks for an interrupt */

typedef struct {
    FILE *file;
    clua_error *error;
    bool has_failed; /* `error` says how, even if libsndfile went on */
    SF_INFO info;
    SNDFILE *sound;
} stream;

static sf_count_t on_tell(void *state) {
    return ftello(((stream *)state)->file);
}

/* A seek writes what the stream has held back. */
static sf_count_t on_seek(sf_count_t offset, int whence, void *state) {
    stream *self = state;
    if (fseeko(self->file, offset, whence) == 0) return on_tell(self);
    if (!self->has_failed) clua_fail_system(self->error, "cannot move in it");
    self->has_failed = true;
    return -1;
}

static sf_count_t on_length(void *state) {
    sf_count_t position = on_tell(state), length = on_seek(0, SEEK_END, state);
    on_seek(position, SEEK_SET, state);
    return length;
}

static sf_count_t on_write(const void *bytes, sf_count_t size, void *state) {
    stream *self = state;
    self->has_failed = self->has_failed || !clua_output_write(self->file, bytes, (size_t)size, self->error);
    return self->has_failed ? 0 : size;
}

static bool check(stream *self, bool worked) {
    if (!worked && !self->has_failed)
        clua_error_set(self->error, false, "libsndfile reports: %s", sndfile.sf_strerror(self->sound));
    return worked && !self->has_failed;
}

/* It reads in small pieces, which a stream's buffer would only split. Flushing moves the descriptor to where
 * the stream is. */
static bool open_to_read(stream *self) {
    if (!clua_library_load(&sndfile_library, self->error)) return false;
    if (fflush(self->file) != 0) return clua_fail_system(self->error, "cannot read it");
    self->sound = sndfile.sf_open_fd(fileno(self->file), SFM_READ, &self->info, SF_FALSE);
    return check(self, self->sound != NULL);
}

/* Through our own calls, which notice every failure to write. */
static bool open_to_write(stream *self) {
    SF_VIRTUAL_IO calls = {.get_filelen = on_length, .seek = on_seek, .write = on_write, .tell = on_tell};
    if (!clua_library_load(&sndfile_library, self->error)) return false;
    self->sound = sndfile.sf_open_virtual(&calls, SFM_WRITE, &self->info, self);
    return check(self, self->sound != NULL);
}

/* Closing writes the last frames, and the header again. */
static bool close_after(stream *self, bool worked) {
    if (self->sound) sndfile.sf_close(self->sound);
    return worked && !self->has_failed;
}

static bool fail_short(const stream *self) {
    return clua_fail(self->error, "the file is cut off or damaged: it lacks some of its %" PRId64 " frames",
                     self->info.frames);
}

/* Only a seek shows that a FLAC file's frames are there. It stops two of the largest blocks short of the end,
 * since libFLAC 1.4 finds its way to the last block by decoding all the others. */
static bool check_length(stream *self) {
    enum { MARGIN = 1 << 17 };
    if ((self->info.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC) return true;
    if (self->info.frames == SF_COUNT_MAX)
        return clua_fail(self->error, "the file does not say how long it is");
    return self->info.frames <= MARGIN ||
           (sndfile.sf_seek(self->sound, self->info.frames - MARGIN, SEEK_SET) >= 0 &&
            sndfile.sf_seek(self->sound, 0, SEEK_SET) == 0) ||
           fail_short(self);
}

static sf_count_t read_frames(SNDFILE *sound, clua_dtype dtype, void *frames, sf_count_t count) {
    return dtype == CLUA_FLOAT64 ? sndfile.sf_readf_double(sound, frames, count)
                                 : sndfile.sf_readf_float(sound, frames, count);
}

static sf_count_t write_frames(SNDFILE *sound, clua_dtype dtype, void *frames, sf_count_t count) {
    switch (dtype) {
    case CLUA_INT16: return sndfile.sf_writef_short(sound, frames, count);
    case CLUA_INT32: return sndfile.sf_writef_int(sound, frames, count);
    case CLUA_FLOAT32: return sndfile.sf_writef_float(sound, frames, count);
    default: return sndfile.sf_writef_double(sound, frames, count);
    }
}

static bool transfer(stream *self, clua_dataset *data, int mode) {
    for (sf_count_t done = 0, frames = data->shape.lengths[0]; done < frames; done += PIECE) {
        sf_count_t count = frames - done < PIECE ? frames - done : PIECE;
        void *piece = clua_dataset_element(data, (size_t)(done * self->info.channels));
        if (!clua_interrupt_check(self->error)) return false;
        if ((mode == SFM_READ ? read_frames : write_frames)(self->sound, data->dtype, piece, count) != count)
            return mode == SFM_READ ? fail_short(self) : check(self, false);
    }
    return true;
}

static bool decode(stream *self, const clua_input *input, clua_dataset *data) {
    data->dtype = input->dtype == CLUA_FLOAT64 ? CLUA_FLOAT64 : CLUA_FLOAT32;
    data->shape = (clua_shape){self->info.channels > 1 ? 2 : 1, {self->info.frames, self->info.channels}};
    return check_length(self) && clua_dataset_add_header(data, CLUA_GROUP, self->error) &&
           clua_dataset_add_integer(data->header, "rate", self->info.samplerate, self->error) &&
           clua_dataset_allocate(data, input->limit, self->error) && transfer(self, data, SFM_READ);
}

bool clua_sound_read(clua_input *input, clua_dataset *data, clua_error *error) {
    stream self = {.file = input->source, .error = error};
    return clua_riff_check(input, error) && clua_input_seek(input, 0, error) &&
           close_after(&self, open_to_read(&self) && decode(&self, input, data));
}

static bool describe(stream *self, clua_dataset *data, int most_channels) {
    int64_t channels = data->shape.ndim == 2 ? data->shape.lengths[1] : data->shape.ndim == 1;
    if (channels < 1 || channels > most_channels)
        return clua_fail(self->error, "a sound has shape (frames) or (frames, 1 to %d), got %s",
                         most_channels, clua_shape_format(&data->shape).text);
    if (clua_dtypes[data->dtype].kind != CLUA_KIND_FLOAT && data->dtype != CLUA_INT16 &&
        data->dtype != CLUA_INT32)
        return clua_fail(self->error, "a sound cannot hold %s: use floats in -1..1, int16 or int32",
                         clua_dtypes[data->dtype].name);
    self->info.channels = (int)channels;
    self->info.samplerate = (int)clua_dataset_integer(data->header, "rate", 0);
    return data->dtype != CLUA_FLOAT16 || clua_dataset_convert(data, CLUA_FLOAT32, self->error);
}

/* A peak chunk would hold the time of day. */
static bool encode(stream *self, clua_dataset *data) {
    if (!open_to_write(self)) return close_after(self, false);
    sndfile.sf_command(self->sound, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
    sndfile.sf_command(self->sound, SFC_SET_CLIPPING, NULL, SF_TRUE);
    return close_after(self, transfer(self, data, SFM_WRITE));
}

bool clua_wav_write(FILE *file, clua_dataset *data, clua_error *error) {
    enum { MOST_CHANNELS = 1024, ROOM_FOR_HEADER = 1 << 16 };
    static const int encodings[CLUA_DTYPES] = {[CLUA_INT16] = SF_FORMAT_PCM_16,
                                               [CLUA_INT32] = SF_FORMAT_PCM_32,
                                               [CLUA_FLOAT32] = SF_FORMAT_FLOAT,
                                               [CLUA_FLOAT64] = SF_FORMAT_DOUBLE};
    stream self = {.file = file, .error = error};
    if (!describe(&self, data, MOST_CHANNELS)) return false;
    bool is_large = clua_dataset_bytes(data) > UINT32_MAX - ROOM_FOR_HEADER;
    self.info.format = (is_large ? SF_FORMAT_RF64 : SF_FORMAT_WAV) | encodings[data->dtype];
    return encode(&self, data);
}

static bool has_nan(const clua_dataset *data) {
    size_t count = clua_dtype_is_integer(data->dtype) ? 0 : clua_dataset_count(data);
    for (size_t k = 0; k < count; k++)
        if (isnan(clua_dataset_value(data, k).re)) return true;
    return false;
}

bool clua_flac_write(FILE *file, clua_dataset *data, clua_error *error) {
    enum { MOST_CHANNELS = 8 };
    stream self = {.file = file, .error = error};
    if (!describe(&self, data, MOST_CHANNELS)) return false;
    if (clua_dataset_count(data) == 0 || has_nan(data))
        return clua_fail(error, "FLAC cannot hold %s: use .wav", has_nan(data) ? "NaN" : "an empty sound");
    self.info.format = SF_FORMAT_FLAC | (data->dtype == CLUA_INT16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24);
    return encode(&self, data);
}
