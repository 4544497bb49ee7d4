#include "io/fits/library.h"

#include <math.h>

CLUA_LIBRARY_DEFINE(cfitsio, CLUA_FITS_FILE, CLUA_FITS_PACKAGE, CLUA_FITS_FUNCTIONS);

const clua_fits_type clua_fits_types[CLUA_DTYPES] = {
    [CLUA_BOOL] = {TLOGICAL, 0, 'L'},
    [CLUA_INT8] = {TSBYTE, SBYTE_IMG, 'S'},
    [CLUA_INT16] = {TSHORT, SHORT_IMG, 'I'},
    [CLUA_INT32] = {TINT, LONG_IMG, 'J'},
    [CLUA_INT64] = {TLONGLONG, LONGLONG_IMG, 'K'},
    [CLUA_UINT8] = {TBYTE, BYTE_IMG, 'B'},
    [CLUA_UINT16] = {TUSHORT, USHORT_IMG, 'U'},
    [CLUA_UINT32] = {TUINT, ULONG_IMG, 'V'},
    [CLUA_UINT64] = {TULONGLONG, ULONGLONG_IMG, 'W'},
    [CLUA_FLOAT32] = {TFLOAT, FLOAT_IMG, 'E'},
    [CLUA_FLOAT64] = {TDOUBLE, DOUBLE_IMG, 'D'},
    [CLUA_COMPLEX64] = {TCOMPLEX, 0, 'C'},
    [CLUA_COMPLEX128] = {TDBLCOMPLEX, 0, 'M'},
};

bool clua_fits_load(clua_error *error) {
    return clua_library_load(&cfitsio_library, error);
}

bool clua_fits_check(clua_fits *self) {
    if (self->status <= 0) return true;
    bool is_ragged = self->input && self->input->size % CLUA_FITS_BLOCK;
    if (self->status == END_OF_FILE || self->status == NO_END || (self->status == READ_ERROR && is_ragged))
        return clua_fail(self->error, "the file is cut off: a header or its data pass the end");
    char account[FLEN_STATUS];
    cfitsio->fits_get_errstatus(self->status, account);
    return clua_fail(self->error, "cfitsio reports: %s", account);
}

clua_fits_value clua_fits_string(const clua_fits *self, const char *keyword) {
    clua_fits_value value;
    if (cfitsio->fits_read_key(self->file, TSTRING, keyword, value.text, NULL, &(int){0})) *value.text = '\0';
    return value;
}

double clua_fits_number(const clua_fits *self, const char *keyword, double otherwise) {
    double value;
    return cfitsio->fits_read_key(self->file, TDOUBLE, keyword, &value, NULL, &(int){0}) ? otherwise : value;
}

clua_dtype clua_fits_shifted_dtype(clua_dtype stored, double scale, double zero) {
    const clua_dtype_info *type = &clua_dtypes[stored];
    if (scale != 1) return CLUA_DTYPES;
    if (stored == CLUA_UINT8 && zero == INT8_MIN) return CLUA_INT8;
    bool is_shifted = type->kind == CLUA_KIND_SIGNED && zero == ldexp(1, 8 * (int)type->size - 1);
    return is_shifted ? clua_dtype_find(CLUA_KIND_UNSIGNED, type->size) : CLUA_DTYPES;
}
