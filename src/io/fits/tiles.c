/* What cfitsio takes on trust in a compressed image. It would overrun a tile whose stream claims another
 * size, and never finish one whose gzip stream has no end. */
#include "io/fits/library.h"

#include "io/gzip.h"

static int64_t pixels_in_tile(const FITSfile *image, int64_t tile) {
    int64_t pixels = 1;
    for (int axis = 0; axis < image->zndim; axis++) {
        int64_t side = image->tilesize[axis], length = image->znaxis[axis], across = (length - 1) / side + 1;
        int64_t left = length - tile % across * side;
        pixels *= left < side ? left : side;
        tile /= across;
    }
    return pixels;
}

/* Both other methods begin with big-endian words of 16 bits. */
static bool check_start(clua_input *stream, int method, int64_t pixels, clua_error *error) {
    uint16_t words[5];
    uint64_t size = stream->size - stream->position;
    if (!clua_input_read(stream, words, sizeof words, "its start", error)) return false;
    clua_swap_bytes(words, CLUA_COUNT(words), sizeof *words);
    uint64_t rows = (uint32_t)words[1] << 16 | words[2], columns = (uint32_t)words[3] << 16 | words[4];
    uint64_t list_length = (int16_t)words[2] > 0 ? words[2] : ((uint64_t)words[4] << 15) + words[3];
    return (method == HCOMPRESS_1 ? rows * columns == (uint64_t)pixels
                                  : list_length <= size / sizeof *words) ||
           clua_fail(error, "it claims another size than the header gives it");
}

static bool check_stream(clua_fits *self, int column, int method, int64_t tile) {
    const FITSfile *image = self->file->Fptr;
    LONGLONG length = 0, offset = 0;
    if (column > 0)
        cfitsio->fits_read_descriptll(self->file, column, tile + 1, &length, &offset, &self->status);
    if (!clua_fits_check(self)) return false;
    if (length == 0) return true;
    LONGLONG unit = method == PLIO_1 ? 2 : 1;
    if (length < 0 || offset < 0 || length > (image->heapsize - offset) / unit)
        return clua_fail(self->error, "it lies outside the file's heap");
    if (method == RICE_1 || method == NOCOMPRESS) return true;
    clua_input stream = *self->input;
    if (!clua_input_seek(&stream, (uint64_t)(image->datastart + image->heapstart + offset), self->error))
        return false;
    stream.size = stream.position + (uint64_t)(length * unit);
    int64_t pixels = pixels_in_tile(image, tile);
    return method == PLIO_1 || method == HCOMPRESS_1
               ? check_start(&stream, method, pixels, self->error)
               : clua_gzip_verify(&stream, (uint64_t)pixels * sizeof(double), self->error);
}

/* Rice shrinks less than deflate can. PLIO and HCOMPRESS have no such bound. */
bool clua_fits_check_tiles(clua_fits *self, const clua_shape *shape) {
    const FITSfile *image = self->file->Fptr;
    int method = image->compress_type;
    if (method != PLIO_1 && method != HCOMPRESS_1 &&
        clua_shape_size(shape) / CLUA_DEFLATE_RATIO > image->heapsize)
        return clua_fail(self->error, "the header promises shape %s, more than the file can hold",
                         clua_shape_format(shape).text);
    double largest = sizeof(double);
    for (int axis = 0; axis < image->zndim; axis++)
        largest *= image->tilesize[axis] > 0 ? (double)image->tilesize[axis] : 0;
    if (largest == 0 || largest > (double)self->input->limit || largest > 0x1p34)
        return clua_fail(self->error, "its tiles have no pixels, or more than the memory limit holds");
    for (int64_t tile = 0; tile < image->numrows; tile++) {
        if (check_stream(self, image->cn_compressed, method, tile) &&
            check_stream(self, image->cn_gzip_data, GZIP_1, tile))
            continue;
        char name[32];
        snprintf(name, sizeof name, "tile %lld", (long long)tile + 1);
        return clua_fail_within(self->error, name);
    }
    return true;
}
