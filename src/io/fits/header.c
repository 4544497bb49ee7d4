/* A unit's keywords. */
#include "io/fits/library.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int number; /* from 1 */
    char keyword[FLEN_CARD], value[FLEN_CARD], comment[FLEN_CARD];
} card;

static bool read_card(clua_fits *self, int number, card *current) {
    current->number = number;
    return cfitsio->fits_read_keyn(self->file, number, current->keyword, current->value, current->comment,
                                   &(int){0}) == 0;
}

/* A search by keyword begins at the current card, and so finds this one. */
static bool read_as(clua_fits *self, const card *current, int type, void *value) {
    int status = 0;
    cfitsio->fits_movabs_key(self->file, current->number, &status);
    if (type == TSTRING)
        return !cfitsio->fits_read_key_longstr(self->file, current->keyword, value, NULL, &status);
    return !cfitsio->fits_read_key(self->file, type, current->keyword, value, NULL, &status);
}

/* An integer that is too long is a float. */
static bool read_number(clua_fits *self, const card *current, char type, clua_scalar *value) {
    LONGLONG integer;
    double parts[2] = {0};
    if (type == 'L')
        *value = (clua_scalar){CLUA_KIND_BOOL, .integer = *current->value == 'T'};
    else if (type == 'I' && read_as(self, current, TLONGLONG, &integer))
        *value = (clua_scalar){CLUA_KIND_SIGNED, .integer = integer};
    else if (read_as(self, current, type == 'X' ? TDBLCOMPLEX : TDOUBLE, parts))
        *value =
            (clua_scalar){type == 'X' ? CLUA_KIND_COMPLEX : CLUA_KIND_FLOAT, .re = parts[0], .im = parts[1]};
    else
        return false;
    return true;
}

/* A value that breaks the standard is kept as its text. */
static bool add_value(clua_fits *self, const card *current, clua_dataset *header) {
    char type = 0, *string = NULL;
    clua_scalar number;
    cfitsio->fits_get_keytype(current->value, &type, &(int){0});
    if (type && type != 'C' && read_number(self, current, type, &number))
        return clua_dataset_add_number(header, current->keyword, number, self->error);
    bool is_string = type == 'C' && read_as(self, current, TSTRING, &string) && string;
    bool added =
        clua_dataset_add_string(header, current->keyword, is_string ? string : current->value, self->error);
    cfitsio->fits_free_memory(string, &(int){0});
    return added;
}

static bool add_commentary(clua_fits *self, int count, const char *keyword, clua_dataset *header) {
    clua_dataset *lines = NULL;
    card current;
    for (int number = 1; number <= count; number++) {
        if (!read_card(self, number, &current) || strcmp(current.keyword, keyword) != 0) continue;
        if (!lines && !(lines = clua_dataset_add(header, keyword, CLUA_STRINGS, self->error))) return false;
        if (!clua_dataset_append(lines, current.comment, sizeof current.comment, self->error)) return false;
    }
    return true;
}

/* From the last card back, so that of two with one keyword the first prevails. */
bool clua_fits_read_header(clua_fits *self, clua_dataset *header) {
    int count = 0;
    card current;
    cfitsio->fits_get_hdrspace(self->file, &count, NULL, &self->status);
    if (!clua_fits_check(self) ||
        !clua_input_reserve(self->input, (uint64_t)count, sizeof(clua_dataset) + FLEN_CARD, self->error))
        return false;
    for (int number = count; number > 0; number--)
        if (read_card(self, number, &current) && *current.keyword && *current.value &&
            !add_value(self, &current, header))
            return false;
    return add_commentary(self, count, "COMMENT", header) && add_commentary(self, count, "HISTORY", header);
}

static void write_commentary(clua_fits *self, const clua_dataset *lines) {
    bool is_history = strcmp(lines->name, "HISTORY") == 0;
    const char *line = lines->text.data;
    for (size_t left = clua_dataset_count(lines); left--; line += strlen(line) + 1)
        (is_history ? cfitsio->fits_write_history
                    : cfitsio->fits_write_comment)(self->file, *line ? line : " ", &self->status);
}

/* As few digits as give the number back, in cfitsio's terms: negative for significant ones. */
static int decimals_for(double number) {
    char text[32];
    snprintf(text, sizeof text, "%.15g", number);
    return strtod(text, NULL) == number ? -15 : -17;
}

static void write_number(clua_fits *self, const char *keyword, clua_scalar value) {
    if (value.kind == CLUA_KIND_BOOL)
        cfitsio->fits_update_key(self->file, TLOGICAL, keyword, &(int){(int)value.integer}, "",
                                 &self->status);
    else if (value.kind < CLUA_KIND_FLOAT)
        cfitsio->fits_update_key(self->file, TLONGLONG, keyword, &(LONGLONG){value.integer}, "",
                                 &self->status);
    else if (value.kind == CLUA_KIND_FLOAT)
        cfitsio->fits_update_key_dbl(self->file, keyword, value.re, decimals_for(value.re), "",
                                     &self->status);
    else
        cfitsio->fits_update_key_dblcmp(self->file, keyword, (double[]){value.re, value.im}, -17, "",
                                        &self->status);
}

/* Under a keyword of the HIERARCH convention, cfitsio loses part of a string that needs a second card. */
static void write_hierarch_string(clua_fits *self, const char *keyword, const char *rest) {
    enum { ROOM = FLEN_CARD - sizeof "&'" };
    char line[FLEN_CARD];
    int length = snprintf(line, sizeof line, "HIERARCH %s = '", keyword);
    do {
        for (; *rest && length + (*rest == '\'') < ROOM; line[length++] = *rest++)
            if (*rest == '\'') line[length++] = '\'';
        snprintf(line + length, sizeof line - (size_t)length, *rest ? "&'" : "'");
        cfitsio->fits_write_record(self->file, line, &self->status);
        length = snprintf(line, sizeof line, "CONTINUE  '");
    } while (*rest);
}

static bool is_standard(const char *keyword) {
    return strlen(keyword) <= 8 && !strpbrk(keyword, " .+/()");
}

/* cfitsio begins a file with two comments on the standard, which would pile up in a header that is saved
 * again. */
void clua_fits_write_header(clua_fits *self, const clua_dataset *header) {
    while (!self->status && cfitsio->fits_delete_key(self->file, "COMMENT", &(int){0}) == 0) continue;
    for (size_t k = 0; header && k < header->count; k++) {
        const clua_dataset *entry = header->members[k];
        if (entry->form == CLUA_NUMBERS)
            write_number(self, entry->name, clua_dataset_value(entry, 0));
        else if (entry->shape.ndim > 0)
            write_commentary(self, entry);
        else if (!is_standard(entry->name))
            write_hierarch_string(self, entry->name, entry->text.data);
        else
            cfitsio->fits_update_key_longstr(self->file, entry->name, entry->text.data, "", &self->status);
    }
}
