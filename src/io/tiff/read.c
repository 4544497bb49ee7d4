#include "io/tiff.h"

#include "base/interrupt.h"
#include "io/tiff/page.h"

typedef struct {
    clua_tiff file;
    clua_input *input;
    clua_tiff_page first;
    size_t page_size; /* in bytes */
    clua_dataset *stack;
    clua_text offsets; /* a uint64_t for each page that lies in the file as in memory */
} reader;

static bool describe(reader *self, clua_error *error) {
    const char *description = "";
    libtiff->TIFFGetField(self->file.tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
    clua_dataset *header = clua_dataset_add_header(self->stack, CLUA_GROUP, error);
    self->stack->form = CLUA_GROUP;
    return header && clua_dataset_add_string(header, "description", description, error) &&
           clua_dataset_add_integer(header, "size", clua_shape_size(&self->stack->shape), error) &&
           clua_dataset_add_integer(header, "samples", self->first.samples, error) &&
           clua_dataset_add_integer(header, "planes", self->first.planes, error);
}

static bool survey_page(reader *self, const clua_tiff_page *page, int64_t number) {
    (void)number;
    uint64_t offset = clua_tiff_page_plain_offset(&self->file, page);
    if (offset) clua_text_append(&self->offsets, &offset, sizeof offset);
    return true;
}

static void *page_at(const reader *self, int64_t number) {
    return (char *)self->stack->elements + (size_t)number * self->page_size;
}

static bool decode_page(reader *self, const clua_tiff_page *page, int64_t number) {
    return clua_tiff_page_decode(&self->file, page, self->input->limit, page_at(self, number));
}

/* Checks and visits up to `most` pages that are like the first, and counts them as the stack's first axis. */
static bool walk(reader *self, int64_t most, bool (*visit)(reader *, const clua_tiff_page *, int64_t)) {
    clua_tiff *file = &self->file;
    int64_t *count = &self->stack->shape.lengths[0];
    if (!clua_tiff_check(file, libtiff->TIFFSetDirectory(file->tiff, 0))) return false;
    for (*count = 0;;) {
        clua_tiff_page page = clua_tiff_page_current(file);
        if (clua_tiff_page_is_like(&page, &self->first) &&
            !(clua_tiff_page_check(file, &page) && visit(self, &page, (*count)++)))
            return false;
        if (*count == most || libtiff->TIFFLastDirectory(file->tiff)) return true;
        if (!clua_interrupt_check(file->error) ||
            !clua_tiff_check(file, libtiff->TIFFReadDirectory(file->tiff)))
            return false;
    }
}

/* Small pages take less time than reading their directories again would. */
static bool copy_pages(reader *self, clua_error *error) {
    const uint64_t *offsets = (const uint64_t *)self->offsets.data;
    bool big_endian = libtiff->TIFFIsBigEndian(self->file.tiff);
    for (int64_t k = 0; k < self->stack->shape.lengths[0]; k++)
        if (!clua_input_seek(self->input, offsets[k], error) ||
            !clua_input_read_numbers(self->input, page_at(self, k), self->page_size, self->stack->dtype,
                                     big_endian, error))
            return false;
    return true;
}

static bool read_pages(reader *self, int64_t most, clua_error *error) {
    if (!walk(self, most, survey_page) || !clua_dataset_allocate(self->stack, self->input->limit, error))
        return false;
    int64_t count = self->stack->shape.lengths[0];
    bool are_plain = self->offsets.length == (size_t)count * sizeof(uint64_t);
    return are_plain ? copy_pages(self, error) : walk(self, count, decode_page);
}

/* ImageJ and tifffile put the pixels of all pages in one run, before the later directories, which past 4 GiB
 * they leave out. A lone page with nothing behind it has only inherited its description. */
static bool is_one_run(reader *self, uint64_t offset, int64_t count) {
    enum { PADDING = 16 };
    TIFF *tiff = self->file.tiff;
    if (!offset || count < 2 || libtiff->TIFFCurrentDirOffset(tiff) > offset) return false;
    if (libtiff->TIFFLastDirectory(tiff)) return self->input->size > offset + self->page_size + PADDING;
    if (!libtiff->TIFFReadDirectory(tiff)) return false;
    uint64_t second = libtiff->TIFFCurrentDirOffset(tiff);
    return second > offset && (second - offset) / self->page_size >= (uint64_t)count &&
           libtiff->TIFFGetStrileOffset(tiff, 0) == offset + self->page_size &&
           libtiff->TIFFSetDirectory(tiff, (tdir_t)count - 1);
}

static bool read_stack(reader *self, clua_error *error) {
    clua_tiff *file = &self->file;
    self->first = clua_tiff_page_current(file);
    if (!clua_tiff_page_describe(&self->first, 1, self->stack, error) ||
        !clua_tiff_page_check(file, &self->first))
        return false;
    if (clua_dataset_integer(self->input->options, "describe", false)) return describe(self, error);
    self->page_size = clua_dataset_bytes(self->stack);
    int64_t count = clua_dataset_integer(self->input->options, "pages", -1);
    uint64_t offset = clua_tiff_page_plain_offset(file, &self->first);
    if (!is_one_run(self, offset, count)) return read_pages(self, count, error);
    self->stack->shape.lengths[0] = count;
    return clua_tiff_check(file, true) && clua_input_seek(self->input, offset, error) &&
           clua_input_read_elements(self->input, self->stack, libtiff->TIFFIsBigEndian(file->tiff), error);
}

/* The mode turns off mapping the file, and libtiff's splitting of large strips. */
bool clua_tiff_read(clua_input *input, clua_dataset *data, clua_error *error) {
    reader self = {{.file = input->source, .size = input->size, .error = error}, input, .stack = data};
    bool read = clua_tiff_open(&self.file, "rmc", input->limit) && read_stack(&self, error);
    clua_tiff_close(&self.file);
    clua_text_free(&self.offsets);
    return read;
}
