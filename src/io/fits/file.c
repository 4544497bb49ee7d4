/* A FITS file as a whole: choosing one of its units, and making one. */
#include "io/fits.h"

#include "base/interrupt.h"
#include "io/fits/library.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* In bytes from the file's start. */
typedef struct {
    int type;
    LONGLONG data_end, end; /* without and with the padding */
} unit;

static bool fail_cut(clua_fits *self, LONGLONG end) {
    return clua_fail(self->error, "the file is cut off: it has %" PRIu64 " bytes, and its units need %lld",
                     self->input->size, end);
}

/* cfitsio has an image as one row of a table. */
static bool go_to(clua_fits *self, int number, unit *current) {
    LONGLONG start, data_start;
    cfitsio->fits_movabs_hdu(self->file, number, &current->type, &self->status);
    cfitsio->fits_get_hduaddrll(self->file, &start, &data_start, &current->end, &self->status);
    if (!clua_fits_check(self) || !clua_interrupt_check(self->error)) return false;
    const FITSfile *facts = self->file->Fptr;
    double data_end = (double)data_start + (double)facts->heapstart + (double)facts->heapsize;
    current->data_end = (LONGLONG)(data_end >= 0 && data_end < 0x1p62 ? data_end : 0x1p62);
    if (facts->heapstart < 0 || facts->heapsize < 0 || current->end < current->data_end)
        return clua_fail(self->error, "unit %d promises more data than any file holds", number);
    LONGLONG size = (LONGLONG)self->input->size;
    return size >= current->end || size == current->data_end || fail_cut(self, current->end);
}

/* Some files end with bytes that are no unit. */
static bool has_next(clua_fits *self, const unit *current) {
    char start[8] = "";
    uint64_t left =
        (uint64_t)current->end < self->input->size ? self->input->size - (uint64_t)current->end : 0;
    size_t size = left < sizeof start ? left : sizeof start;
    clua_error ignored;
    return size && clua_input_seek(self->input, (uint64_t)current->end, &ignored) &&
           clua_input_read(self->input, start, size, "a header", &ignored) &&
           memcmp(start, "XTENSION", size) == 0;
}

static bool has_pixels(clua_fits *self, const unit *current) {
    const FITSfile *facts = self->file->Fptr;
    return current->type == IMAGE_HDU && facts->heapstart > 0 && !clua_fits_number(self, "GROUPS", 0);
}

static bool is_named(clua_fits *self, int number, const char *name) {
    return strcasecmp(clua_fits_string(self, "EXTNAME").text, name) == 0 ||
           (number == 1 && strcasecmp(name, "PRIMARY") == 0);
}

static bool fail_to_find(clua_fits *self, const char *name, int64_t wanted, int count) {
    if (name) return clua_fail(self->error, "none of its %d units has the name '%.100s'", count, name);
    if (wanted) return clua_fail(self->error, "there is no hdu %" PRId64 ": the last is %d", wanted, count);
    return clua_fail(self->error, "it has no image with data, and no table");
}

static bool choose_unit(clua_fits *self, unit *current) {
    const char *name = clua_dataset_string(self->input->options, "hdu", NULL);
    int64_t wanted = clua_dataset_integer(self->input->options, "hdu", 0);
    int number = 0, first_table = 0;
    do {
        if (!go_to(self, ++number, current)) return false;
        if (name ? is_named(self, number, name) : wanted ? number == wanted : has_pixels(self, current))
            return true;
        if (!first_table && current->type != IMAGE_HDU) first_table = number;
    } while (has_next(self, current));
    return first_table && !name && !wanted ? go_to(self, first_table, current)
                                           : fail_to_find(self, name, wanted, number);
}

/* Later units are looked at only if the file's length gives it away. */
static bool read_unit(clua_fits *self, clua_dataset *data) {
    unit current;
    if (!choose_unit(self, &current)) return false;
    int number = self->file->HDUposition + 1;
    if (self->input->size % CLUA_FITS_BLOCK) {
        for (int later = number; has_next(self, &current);)
            if (!go_to(self, ++later, &current)) return false;
        if (!go_to(self, number, &current)) return false;
    }
    if (clua_dataset_integer(self->input->options, "header", false) &&
        !(clua_dataset_add_header(data, CLUA_GROUP, self->error) &&
          clua_fits_read_header(self, data->header)))
        return false;
    return current.type == IMAGE_HDU ? clua_fits_read_image(self, data) : clua_fits_read_table(self, data);
}

static bool close_after(clua_fits *self, bool worked) {
    if (self->file) cfitsio->fits_close_file(self->file, &self->status);
    cfitsio->fits_clear_errmsg();
    return worked && clua_fits_check(self);
}

bool clua_fits_read(clua_input *input, clua_dataset *data, clua_error *error) {
    clua_fits self = {.input = input, .error = error};
    if (!clua_input_expect(input, CLUA_FITS_BLOCK, "the header", error) || !clua_fits_load(error))
        return false;
    cfitsio->fits_open_diskfile(&self.file, clua_input_alias(input).text, READONLY, &self.status);
    return close_after(&self, clua_fits_check(&self) && read_unit(&self, data));
}

/* The memory of a file in the making. It is zeroed, since cfitsio reads rows of tiles before it writes them.
 */
typedef struct {
    size_t size;
    char bytes[];
} image;

static image *image_of(void *bytes) {
    return bytes ? (image *)bytes - 1 : NULL;
}

static void *resize(void *bytes, size_t size) {
    size_t old = bytes ? image_of(bytes)->size : 0;
    image *self = realloc(image_of(bytes), sizeof *self + size);
    if (!self) return NULL;
    if (size > old) memset(self->bytes + old, 0, size - old);
    self->size = size;
    return self->bytes;
}

/* cfitsio makes files only by name, and only new ones, so it makes this one in memory. */
static bool write_unit(FILE *file, clua_dataset *data, bool compressed, clua_error *error) {
    enum { GROWTH = 100 * CLUA_FITS_BLOCK };
    if (!clua_fits_load(error)) return false;
    clua_fits self = {.error = error};
    void *bytes = NULL;
    size_t room = 0;
    LONGLONG start, data_start, end = 0;
    cfitsio->fits_create_memfile(&self.file, &bytes, &room, GROWTH, resize, &self.status);
    bool made =
        clua_fits_check(&self) && (data->form == CLUA_GROUP ? clua_fits_write_table(&self, data)
                                                            : clua_fits_write_image(&self, data, compressed));
    if (made) {
        cfitsio->fits_flush_file(self.file, &self.status);
        cfitsio->fits_get_hduaddrll(self.file, &start, &data_start, &end, &self.status);
    }
    bool written = close_after(&self, made) && clua_output_write(file, bytes, (size_t)end, error);
    free(image_of(bytes));
    return written;
}

bool clua_fits_write(FILE *file, clua_dataset *data, clua_error *error) {
    return write_unit(file, data, false, error);
}

bool clua_fits_write_compressed(FILE *file, clua_dataset *data, clua_error *error) {
    return write_unit(file, data, true, error);
}
