#include "io/gzip.h"

#include "base/interrupt.h"
#include "base/library.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#define FUNCTIONS(X) \
    X(inflateInit2_) X(inflate) X(inflateReset) X(inflateEnd) X(deflateInit2_) X(deflate) X(deflateEnd)
CLUA_LIBRARY(zlib, CLUA_ZLIB_FILE, CLUA_ZLIB_PACKAGE, FUNCTIONS);

enum { PIECE = 1 << 16, GZIP_WINDOW = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };

typedef struct {
    z_stream stream;
    clua_input *source;
    bool between_members; /* a file may be several, one after another */
    unsigned char in[PIECE], out[PIECE];
} coder;

static bool fail_zlib(const coder *self, int code, clua_error *error) {
    if (code == Z_MEM_ERROR) return clua_fail_memory(error, "out of host memory for zlib");
    return clua_fail(error, "the gzip file is damaged: %s",
                     self->stream.msg ? self->stream.msg : "zlib fails");
}

/* At the source's position. The caller ends its stream, and frees it. */
static coder *begin(clua_input *source, bool compresses, clua_error *error) {
    if (!clua_library_load(&zlib_library, error)) return NULL;
    coder *self = clua_allocate(sizeof *self, error);
    if (!self) return NULL;
    self->source = source;
    int code = compresses ? zlib.deflateInit2(&self->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW,
                                              MEMORY_LEVEL, Z_DEFAULT_STRATEGY)
                          : zlib.inflateInit2(&self->stream, GZIP_WINDOW);
    if (code == Z_OK) return self;
    fail_zlib(self, code, error);
    free(self);
    return NULL;
}

static uint64_t bytes_left(const coder *self) {
    return self->source->size - self->source->position;
}

/* Afterwards the stream lacks input only at the source's end. */
static bool refill(coder *self, clua_error *error) {
    if (self->stream.avail_in) return true;
    self->stream.next_in = self->in;
    self->stream.avail_in = bytes_left(self) < PIECE ? (uInt)bytes_left(self) : PIECE;
    return clua_interrupt_check(error) &&
           clua_input_read(self->source, self->in, self->stream.avail_in, "the content", error);
}

/* Gives fewer than `room` bytes only at the end. Zeros after a member are padding. */
static bool inflate_into(coder *self, unsigned char *bytes, size_t room, size_t *size, clua_error *error) {
    z_stream *stream = &self->stream;
    stream->next_out = bytes;
    stream->avail_out = (uInt)room;
    while (stream->avail_out) {
        if (!refill(self, error)) return false;
        if (self->between_members && !stream->avail_in) break;
        if (self->between_members && *stream->next_in == 0) {
            stream->next_in++, stream->avail_in--;
            continue;
        }
        int code = zlib.inflate(stream, Z_NO_FLUSH);
        if (code == Z_BUF_ERROR) return clua_fail(error, "the gzip file is cut off");
        self->between_members = code == Z_STREAM_END;
        if (self->between_members) code = zlib.inflateReset(stream);
        if (code != Z_OK) return fail_zlib(self, code, error);
    }
    *size = room - stream->avail_out;
    return true;
}

static bool end_inflating(coder *self, bool worked) {
    zlib.inflateEnd(&self->stream);
    free(self);
    return worked;
}

bool clua_gzip_peek(clua_input *input, unsigned char *start, size_t room, size_t *size, clua_error *error) {
    coder *self = clua_input_seek(input, 0, error) ? begin(input, false, error) : NULL;
    return self && end_inflating(self, inflate_into(self, start, room, size, error));
}

bool clua_gzip_verify(clua_input *input, uint64_t most, clua_error *error) {
    coder *self = begin(input, false, error);
    if (!self) return false;
    bool is_sound = true;
    for (size_t size = PIECE, total = 0; is_sound && size == PIECE;)
        is_sound =
            inflate_into(self, self->out, PIECE, &size, error) &&
            ((total += size) <= most || clua_fail(error, "it expands to more than %" PRIu64 " bytes", most));
    return end_inflating(self, is_sound);
}

static bool fail_to_keep(clua_error *error) {
    return clua_fail_system(error, "cannot keep a temporary copy");
}

static bool inflate_all(coder *self, clua_input *content, clua_error *error) {
    for (size_t size = PIECE; size == PIECE;) {
        if (!clua_interrupt_check(error) || !inflate_into(self, self->out, PIECE, &size, error)) return false;
        if ((content->size += size) > content->limit)
            return clua_fail(error,
                             "the gzip file expands to more than the memory limit of %" PRIu64 " bytes",
                             content->limit);
        if (fwrite(self->out, 1, size, content->source) != size) return fail_to_keep(error);
    }
    return fflush(content->source) == 0 || fail_to_keep(error);
}

bool clua_gzip_expand(clua_input *input, clua_error *error) {
    clua_input content = clua_input_adopt(tmpfile(), 0);
    if (!content.source) return fail_to_keep(error);
    content.limit = input->limit;
    coder *self = clua_input_seek(input, 0, error) ? begin(input, false, error) : NULL;
    bool expanded = self && end_inflating(self, inflate_all(self, &content, error));
    clua_input_close(expanded ? input : &content);
    if (expanded) *input = content;
    return expanded;
}

static bool deflate_all(coder *self, FILE *file, clua_error *error) {
    for (int code = Z_OK; code != Z_STREAM_END;) {
        if (!refill(self, error)) return false;
        self->stream.next_out = self->out;
        self->stream.avail_out = PIECE;
        code = zlib.deflate(&self->stream, bytes_left(self) ? Z_NO_FLUSH : Z_FINISH);
        if (!clua_output_write(file, self->out, PIECE - self->stream.avail_out, error)) return false;
    }
    return true;
}

static bool compress_into(FILE *file, clua_input *content, clua_error *error) {
    if (fseeko(content->source, 0, SEEK_END) != 0) return fail_to_keep(error);
    content->size = (uint64_t)ftello(content->source);
    coder *self = clua_input_seek(content, 0, error) ? begin(content, true, error) : NULL;
    if (!self) return false;
    bool written = deflate_all(self, file, error);
    zlib.deflateEnd(&self->stream);
    free(self);
    return written;
}

bool clua_gzip_write(FILE *file, clua_writer *write, void *value, clua_error *error) {
    clua_input content = clua_input_adopt(tmpfile(), 0);
    if (!content.source) return fail_to_keep(error);
    bool written = write(content.source, value, error) && compress_into(file, &content, error);
    clua_input_close(&content);
    return written;
}
