/* PNG through libpng, which reports a fault by a jump. */
#include "base/interrupt.h"
#include "io/picture.h"

#include <png.h>

enum { LONGEST_SIDE = 1000000, SIGNATURE_SIZE = 8 };

static void on_error(png_structp png, png_const_charp message) {
    clua_error_set(png_get_error_ptr(png), false, "libpng reports: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

static void on_read(png_structp png, png_bytep bytes, size_t size) {
    if (!clua_input_read(png_get_io_ptr(png), bytes, size, "a chunk", png_get_error_ptr(png)))
        png_longjmp(png, 1);
}

static void on_write(png_structp png, png_bytep bytes, size_t size) {
    if (!clua_output_write(png_get_io_ptr(png), bytes, size, png_get_error_ptr(png))) png_longjmp(png, 1);
}

/* Walks the chunks to the last, which finds a cut-off file at once, and adds up the compressed pixels. */
static bool survey(clua_input *input, uint64_t *compressed, clua_error *error) {
    enum { IDAT = 0x49444154, IEND = 0x49454e44, CHECKSUM_SIZE = 4 };
    for (uint64_t next = SIGNATURE_SIZE;;) {
        unsigned char start[8];
        if (!clua_input_seek(input, next, error) ||
            !clua_input_read(input, start, sizeof start, "a chunk", error))
            return false;
        uint64_t size = png_get_uint_32(start), type = png_get_uint_32(start + 4);
        if (!clua_input_expect(input, size + CHECKSUM_SIZE, "a chunk", error)) return false;
        if (type == IEND) return clua_input_seek(input, 0, error);
        if (type == IDAT) *compressed += size;
        next = input->position + size + CHECKSUM_SIZE;
    }
}

static bool check_promise(png_structp png, png_infop info, uint64_t compressed, clua_error *error) {
    unsigned long width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (width > LONGEST_SIDE || height > LONGEST_SIDE)
        return clua_fail(error, "it is %lu by %lu pixels, and the limit is %d a side", width, height,
                         LONGEST_SIDE);
    return (uint64_t)png_get_rowbytes(png, info) * height / CLUA_DEFLATE_RATIO <= compressed ||
           clua_fail(error, "the header promises %lu by %lu pixels, more than the file can hold", width,
                     height);
}

/* Returns the number of passes over the rows. */
static int choose_transforms(png_structp png, png_infop info) {
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        png_set_palette_to_rgb(png);
        if (png_get_valid(png, info, PNG_INFO_tRNS)) png_set_tRNS_to_alpha(png);
    } else if (png_get_bit_depth(png, info) < 8) {
        png_set_expand_gray_1_2_4_to_8(png);
    }
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    return passes;
}

static bool decode(png_structp png, png_infop info, clua_input *input, clua_dataset *data,
                   clua_error *error) {
    uint64_t compressed = 0;
    if (!survey(input, &compressed, error)) return false;
    png_set_read_fn(png, input, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* skips text and colour profiles */
    png_read_info(png, info);
    if (!check_promise(png, info, compressed, error)) return false;

    int passes = choose_transforms(png, info);
    clua_picture picture = {png_get_image_height(png, info), png_get_image_width(png, info),
                            png_get_channels(png, info)};
    data->dtype = png_get_bit_depth(png, info) == 16 ? CLUA_UINT16 : CLUA_UINT8;
    if (!clua_picture_allocate(picture, data, input->limit, error)) return false;
    while (passes--)
        for (int64_t row = 0; row < picture.height; row++) {
            if (!clua_interrupt_check(error)) return false;
            png_read_row(png, clua_picture_row(picture, data, row), NULL);
        }
    png_read_end(png, NULL);
    return true;
}

static bool try_decode(png_structp png, png_infop info, clua_input *input, clua_dataset *data,
                       clua_error *error) {
    if (setjmp(png_jmpbuf(png))) return false;
    return decode(png, info, input, data, error);
}

bool clua_png_read(clua_input *input, clua_dataset *data, clua_error *error) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool read = info ? try_decode(png, info, input, data, error)
                     : clua_fail_memory(error, "out of host memory for libpng");
    png_destroy_read_struct(&png, &info, NULL);
    return read;
}

static bool encode(png_structp png, png_infop info, FILE *file, clua_dataset *data, clua_error *error) {
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                       PNG_COLOR_TYPE_RGB_ALPHA};
    clua_picture picture;
    if (!clua_picture_prepare(data, LONGEST_SIDE, &picture, error)) return false;
    png_set_write_fn(png, file, on_write, NULL);
    png_set_IHDR(png, info, (png_uint_32)picture.width, (png_uint_32)picture.height,
                 data->dtype == CLUA_UINT16 ? 16 : 8, colour_types[picture.channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    for (int64_t row = 0; row < picture.height; row++)
        png_write_row(png, clua_picture_row(picture, data, row));
    png_write_end(png, NULL);
    return true;
}

static bool try_encode(png_structp png, png_infop info, FILE *file, clua_dataset *data, clua_error *error) {
    if (setjmp(png_jmpbuf(png))) return false;
    return encode(png, info, file, data, error);
}

bool clua_png_write(FILE *file, clua_dataset *data, clua_error *error) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool written = info ? try_encode(png, info, file, data, error)
                        : clua_fail_memory(error, "out of host memory for libpng");
    png_destroy_write_struct(&png, &info);
    return written;
}
