/* Tables as text. A dataset's `header`, if it has one, is the list of column names. */
#ifndef CLUA_IO_TABLE_H
#define CLUA_IO_TABLE_H

#include "io/output.h"

/* Whether a file's first bytes could be text. */
bool clua_table_recognize(const unsigned char *start, size_t size);

/* Two axes, of the input's dtype or else float64; with the option `columns`, a list of columns. The options
 * are those of lua/clua/io/formats/table.lua. */
bool clua_table_read(clua_input *input, clua_dataset *data, clua_error *error);

/* With commas, tabs and spaces. The data has one or two axes, or is a group of equally long columns. */
bool clua_table_write_csv(FILE *file, clua_dataset *data, clua_error *error);
bool clua_table_write_tsv(FILE *file, clua_dataset *data, clua_error *error);
bool clua_table_write_txt(FILE *file, clua_dataset *data, clua_error *error);

#endif
