/* JPEG through libjpeg-turbo, which reports a fault by a jump. */
#include "base/interrupt.h"
#include "io/picture.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>

/* Each scan of a progressive file passes over the whole picture, however few bytes it has. */
enum { QUALITY = 95, SCAN_LIMIT = 500 };

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf exit;
    clua_error *error;
} handler;

static void on_error(j_common_ptr jpeg) {
    handler *self = (handler *)jpeg->err;
    char message[JMSG_LENGTH_MAX];
    self->manager.format_message(jpeg, message);
    if (self->manager.msg_code == JERR_FILE_WRITE)
        clua_fail_system(self->error, "cannot write it");
    else
        clua_error_set(self->error, self->manager.msg_code == JERR_OUT_OF_MEMORY, "libjpeg reports: %s",
                       message);
    longjmp(self->exit, 1);
}

/* After these warnings the library would make up the pixels that it lacks. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    bool loses_pixels = code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
                        code == JWRN_MUST_RESYNC;
#ifdef D_ARITH_CODING_SUPPORTED
    loses_pixels |= code == JWRN_ARITH_BAD_CODE;
#endif
    if (level < 0 && loses_pixels) on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    handler *self = (handler *)jpeg->err;
    if (!clua_interrupt_check(self->error)) longjmp(self->exit, 1);
    if (((j_decompress_ptr)jpeg)->input_scan_number <= SCAN_LIMIT) return;
    clua_error_set(self->error, false, "it has more than %d scans, which is the limit", SCAN_LIMIT);
    longjmp(self->exit, 1);
}

static struct jpeg_error_mgr *install(handler *self, clua_error *error) {
    self->error = error;
    jpeg_std_error(&self->manager);
    self->manager.error_exit = on_error;
    self->manager.emit_message = on_message;
    return &self->manager;
}

/* With the header read, looks for the end marker, whose bytes cannot occur in compressed data. */
static bool check_end(const struct jpeg_source_mgr *source, clua_error *error) {
    for (size_t k = source->bytes_in_buffer; k >= 2; k--)
        if (source->next_input_byte[k - 2] == 0xff && source->next_input_byte[k - 1] == JPEG_EOI) return true;
    return clua_fail(error, "the file is cut off: the picture has no end marker");
}

/* Huffman coding spends at least one bit on every block. */
static bool check_promise(j_decompress_ptr jpeg, clua_error *error) {
    uint64_t blocks = (uint64_t)jpeg->comp_info[0].width_in_blocks * jpeg->comp_info[0].height_in_blocks;
    return jpeg->arith_code || blocks / 8 <= jpeg->src->bytes_in_buffer ||
           clua_fail(error, "the header promises %u by %u pixels, more than the file can hold",
                     jpeg->image_width, jpeg->image_height);
}

/* Files store the four inks inverted, so 255 is none. */
static void inks_to_rgb(const JSAMPLE *inks, unsigned char *rgb, int64_t width) {
    for (; width--; inks += 4)
        for (int channel = 0; channel < 3; channel++)
            *rgb++ = (unsigned char)((inks[channel] * inks[3] + 127) / 255);
}

static void read_rows(j_decompress_ptr jpeg, clua_picture picture, clua_dataset *data) {
    JSAMPARRAY inks = NULL;
    if (jpeg->out_color_space == JCS_CMYK)
        inks = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = clua_picture_row(picture, data, jpeg->output_scanline);
        jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
        if (inks) inks_to_rgb(*inks, row, picture.width);
    }
}

static bool decode(j_decompress_ptr jpeg, uint64_t limit, clua_dataset *data, clua_error *error) {
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return clua_fail(error, "its %d channels are not grey, RGB or CMYK", jpeg->num_components);
    clua_picture picture = {jpeg->image_height, jpeg->image_width, jpeg->num_components == 1 ? 1 : 3};
    data->dtype = CLUA_UINT8;
    if (!check_end(jpeg->src, error) || !check_promise(jpeg, error) ||
        !clua_picture_allocate(picture, data, limit, error))
        return false;
    jpeg_start_decompress(jpeg);
    read_rows(jpeg, picture, data);
    return true;
}

static bool try_decode(j_decompress_ptr jpeg, const clua_text *bytes, uint64_t limit, clua_dataset *data) {
    handler *self = (handler *)jpeg->err;
    struct jpeg_progress_mgr progress = {.progress_monitor = on_progress};
    if (setjmp(self->exit)) return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &progress;
    jpeg_mem_src(jpeg, (const unsigned char *)bytes->data, bytes->length);
    return decode(jpeg, limit, data, self->error);
}

bool clua_jpeg_read(clua_input *input, clua_dataset *data, clua_error *error) {
    handler self;
    struct jpeg_decompress_struct jpeg = {.err = install(&self, error)};
    clua_text bytes = {0};
    bool read = clua_input_read_text(input, &bytes, input->size, "the file", error) &&
                try_decode(&jpeg, &bytes, input->limit, data);
    jpeg_destroy_decompress(&jpeg);
    clua_text_free(&bytes);
    return read;
}

static void encode(j_compress_ptr jpeg, clua_picture picture, const clua_dataset *data) {
    handler *self = (handler *)jpeg->err;
    jpeg->image_width = (JDIMENSION)picture.width;
    jpeg->image_height = (JDIMENSION)picture.height;
    jpeg->input_components = picture.channels;
    jpeg->in_color_space = picture.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1; /* colour at full resolution */
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = clua_picture_row(picture, data, jpeg->next_scanline);
        jpeg_write_scanlines(jpeg, &row, 1);
        if (!clua_interrupt_check(self->error)) longjmp(self->exit, 1);
    }
    jpeg_finish_compress(jpeg);
}

static bool try_encode(j_compress_ptr jpeg, FILE *file, const clua_picture *picture,
                       const clua_dataset *data) {
    if (setjmp(((handler *)jpeg->err)->exit)) return false;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, file);
    encode(jpeg, *picture, data);
    return true;
}

bool clua_jpeg_write(FILE *file, clua_dataset *data, clua_error *error) {
    clua_picture picture;
    if (!clua_picture_prepare(data, JPEG_MAX_DIMENSION, &picture, error)) return false;
    if (data->dtype == CLUA_UINT16) return clua_fail(error, "a JPEG cannot hold uint16: use .png, or astype");
    if (picture.channels % 2 == 0)
        return clua_fail(error, "a JPEG has 1 or 3 channels, got %d: use .png to keep alpha",
                         picture.channels);
    handler self;
    struct jpeg_compress_struct jpeg = {.err = install(&self, error)};
    bool written = try_encode(&jpeg, file, &picture, data);
    jpeg_destroy_compress(&jpeg);
    return written;
}
