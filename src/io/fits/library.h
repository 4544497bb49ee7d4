/* cfitsio, and what the parts of the FITS codec share. */
#ifndef CLUA_IO_FITS_LIBRARY_H
#define CLUA_IO_FITS_LIBRARY_H

#include "base/library.h"
#include "io/output.h"

#include <fitsio.h>

/* clang-format off */
#define CLUA_FITS_FUNCTIONS(X)                                                                               \
    X(fits_open_diskfile) X(fits_create_memfile) X(fits_close_file) X(fits_get_errstatus)                    \
    X(fits_clear_errmsg) X(fits_movabs_hdu) X(fits_get_hduaddrll) X(fits_get_hdrspace) X(fits_movabs_key)    \
    X(fits_read_keyn) X(fits_get_keytype) X(fits_read_key) X(fits_read_key_longstr) X(fits_free_memory)      \
    X(fits_update_key) X(fits_update_key_dbl) X(fits_update_key_dblcmp) X(fits_update_key_longstr)           \
    X(fits_write_comment) X(fits_write_history) X(fits_delete_key) X(fits_get_img_paramll)                   \
    X(fits_is_compressed_image) X(fits_set_bscale) X(fits_read_subset) X(fits_set_compression_type)          \
    X(fits_set_quantize_level) X(fits_set_huge_hdu) X(fits_create_imgll) X(fits_write_img)                   \
    X(fits_write_subset) X(fits_get_rowsize) X(fits_read_tdimll) X(fits_read_descriptll) X(fits_read_col)    \
    X(fits_create_tbl) X(fits_write_tdimll) X(fits_write_col) X(fits_flush_file)                             \
    X(fits_read_tblbytes) X(fits_get_coltypell) X(fits_write_record)
/* clang-format on */
CLUA_LIBRARY_DECLARE(cfitsio, CLUA_FITS_FUNCTIONS);

enum { CLUA_FITS_BLOCK = 2880 };

/* Once `status` is set, cfitsio's calls do nothing. */
typedef struct {
    fitsfile *file;
    int status;
    clua_input *input; /* of a file that is read */
    clua_error *error;
} clua_fits;

bool clua_fits_load(clua_error *error);

/* Fails with cfitsio's account of the status, if that is set. */
bool clua_fits_check(clua_fits *self);

/* A keyword of the current unit. The first gives "" if it is not there. */
typedef struct {
    char text[FLEN_VALUE];
} clua_fits_value;
clua_fits_value clua_fits_string(const clua_fits *self, const char *keyword);
double clua_fits_number(const clua_fits *self, const char *keyword, double otherwise);

/* cfitsio's names for a dtype: in memory, in an image and in a column. They are 0 where it has none. */
typedef struct {
    int memory, bitpix;
    char letter;
} clua_fits_type;
extern const clua_fits_type clua_fits_types[CLUA_DTYPES];

/* The dtype with the other sign if the scaling only moves the range there, else CLUA_DTYPES. */
clua_dtype clua_fits_shifted_dtype(clua_dtype stored, double scale, double zero);

/* Refuses the current unit, a compressed image of that shape, unless cfitsio can safely expand it. */
bool clua_fits_check_tiles(clua_fits *self, const clua_shape *shape);

/* Each of these reads the current unit, or writes a new one. */
bool clua_fits_read_image(clua_fits *self, clua_dataset *data);
bool clua_fits_read_table(clua_fits *self, clua_dataset *data);
bool clua_fits_read_header(clua_fits *self, clua_dataset *header);
bool clua_fits_write_image(clua_fits *self, clua_dataset *data, bool compressed);
bool clua_fits_write_table(clua_fits *self, clua_dataset *data);

/* Adds to the current unit's, before its data are written. NULL adds nothing. */
void clua_fits_write_header(clua_fits *self, const clua_dataset *header);

#endif
