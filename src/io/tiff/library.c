#include "io/tiff/library.h"

#include <string.h>

CLUA_LIBRARY_DEFINE(libtiff, CLUA_TIFF_FILE, CLUA_TIFF_PACKAGE, CLUA_TIFF_FUNCTIONS);

bool clua_tiff_check(clua_tiff *self, bool worked) {
    if (!worked && !self->has_failed)
        clua_error_set(self->error, false, "libtiff reports: %s", *self->report ? self->report : "damage");
    self->has_failed |= !worked;
    return !self->has_failed;
}

static int on_error(TIFF *tiff, void *state, const char *module, const char *format, va_list arguments) {
    (void)tiff, (void)module;
    clua_tiff *self = state;
    vsnprintf(self->report, sizeof self->report, format, arguments);
    return 1;
}

/* A JPEG that is short of pixels is only a warning to libtiff. */
static int on_warning(TIFF *tiff, void *state, const char *module, const char *format, va_list arguments) {
    clua_tiff *self = state;
    on_error(tiff, state, module, format, arguments);
    clua_tiff_check(self, !strstr(self->report, "Improper JPEG") && !strstr(self->report, "remature end"));
    return 1;
}

/* libtiff takes a list of pages that is cut off for one that ends. */
static tmsize_t on_read(thandle_t state, void *bytes, tmsize_t size) {
    clua_tiff *self = state;
    size_t got = fread(bytes, 1, (size_t)size, self->file);
    if (got == (size_t)size || self->has_failed) return (tmsize_t)got;
    self->has_failed = true;
    if (ferror(self->file))
        clua_fail_system(self->error, "cannot read it");
    else
        clua_error_set(self->error, false, "the file is cut off: it points past its end");
    return (tmsize_t)got;
}

static tmsize_t on_write(thandle_t state, void *bytes, tmsize_t size) {
    clua_tiff *self = state;
    self->has_failed = self->has_failed || !clua_output_write(self->file, bytes, (size_t)size, self->error);
    return self->has_failed ? 0 : size;
}

/* A seek writes what the stream has held back. */
static toff_t on_seek(thandle_t state, toff_t offset, int whence) {
    clua_tiff *self = state;
    if (whence == SEEK_END && self->next) offset = self->next, whence = SEEK_SET;
    if (fseeko(self->file, (off_t)offset, whence) == 0)
        return whence == SEEK_SET ? offset : (toff_t)ftello(self->file);
    if (!self->has_failed) clua_fail_system(self->error, "cannot move in it");
    self->has_failed = true;
    return (toff_t)-1;
}

static toff_t on_size(thandle_t state) {
    return ((clua_tiff *)state)->size;
}

static int on_close(thandle_t state) {
    (void)state;
    return 0;
}

bool clua_tiff_open(clua_tiff *self, const char *mode, uint64_t limit) {
    if (!clua_library_load(&libtiff_library, self->error)) return false;
    TIFFOpenOptions *options = libtiff->TIFFOpenOptionsAlloc();
    if (!options) return clua_fail_memory(self->error, "out of host memory for libtiff");
    libtiff->TIFFOpenOptionsSetMaxSingleMemAlloc(options, limit < INT64_MAX ? (tmsize_t)limit : INT64_MAX);
    libtiff->TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, self);
    libtiff->TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, self);
    self->tiff = libtiff->TIFFClientOpenExt("the file", mode, self, on_read, on_write, on_seek, on_close,
                                            on_size, NULL, NULL, options);
    libtiff->TIFFOpenOptionsFree(options);
    return clua_tiff_check(self, self->tiff != NULL);
}

void clua_tiff_close(clua_tiff *self) {
    if (self->tiff) libtiff->TIFFCleanup(self->tiff);
}
