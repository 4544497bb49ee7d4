/* libtiff, at work on a stream of ours. */
#ifndef CLUA_IO_TIFF_LIBRARY_H
#define CLUA_IO_TIFF_LIBRARY_H

#include "base/library.h"
#include "io/output.h"

#include <tiffio.h>

/* clang-format off */
#define CLUA_TIFF_FUNCTIONS(X)                                                                               \
    X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree) X(TIFFOpenOptionsSetMaxSingleMemAlloc)                    \
    X(TIFFOpenOptionsSetErrorHandlerExtR) X(TIFFOpenOptionsSetWarningHandlerExtR) X(TIFFClientOpenExt)       \
    X(TIFFCleanup) X(TIFFGetField) X(TIFFGetFieldDefaulted) X(TIFFSetField) X(TIFFIsTiled)                   \
    X(TIFFIsBigEndian) X(TIFFLastDirectory) X(TIFFReadDirectory) X(TIFFSetDirectory) X(TIFFCurrentDirOffset) \
    X(TIFFGetStrileOffset) X(TIFFGetStrileByteCount) X(TIFFReadEncodedStrip) X(TIFFReadEncodedTile)          \
    X(TIFFWriteRawStrip) X(TIFFWriteDirectory)
/* clang-format on */
CLUA_LIBRARY_DECLARE(libtiff, CLUA_TIFF_FUNCTIONS);

typedef struct {
    TIFF *tiff;
    FILE *file;
    uint64_t size; /* of a file that is read */
    uint64_t next; /* unless it is 0, where libtiff puts what it would append */
    clua_error *error;
    bool has_failed;  /* `error` says how, even if libtiff went on */
    char report[256]; /* libtiff's latest */
} clua_tiff;

/* Fills in `tiff`. The mode is TIFFOpen's, and no allocation of libtiff's may pass the limit. */
bool clua_tiff_open(clua_tiff *self, const char *mode, uint64_t limit);

void clua_tiff_close(clua_tiff *self);

/* Whether a call of libtiff `worked`, and nothing has failed unnoticed. If not, the error is set. */
bool clua_tiff_check(clua_tiff *self, bool worked);

#endif
