/* Reading a table's rows, once its form is known. */
#ifndef CLUA_IO_TABLE_READER_H
#define CLUA_IO_TABLE_READER_H

#include "io/table/dialect.h"

/* A column that is wanted, and where its values go. */
typedef struct {
    size_t cell; /* from 0 */
    clua_dataset *data;
    size_t offset, stride; /* in its elements */
    unsigned seen;         /* by columns: what its cells have held so far, */
    clua_dtype dtype;      /* and what holds that, or CLUA_DTYPES for text */
} clua_column;

typedef struct {
    size_t line, cell; /* from 1; line 0 is nowhere */
    clua_span text;
} clua_place;

typedef struct {
    clua_dialect dialect;
    clua_column *columns;
    size_t count;
    clua_cell *cells; /* room for the dialect's width */
    clua_error *error;

    size_t rows, line;       /* those read so far, and where the one at hand begins */
    const char *stop;        /* where the last one ended */
    clua_place point, comma; /* the first number with each mark */
    bool mark_is_decimal;    /* some number shows that its mark does not separate thousands */
} clua_reader;

/* Goes through the first rows, and notes what each column holds. */
bool clua_reader_classify(clua_reader *self, size_t rows);

/* Gives each column the dtype for all that has been noted, and returns whether that changed any. */
bool clua_reader_settle(clua_reader *self);

/* Goes through the first rows, and stores them. By columns, it notes them too. */
bool clua_reader_store(clua_reader *self, size_t rows);

/* Afterwards, refuses numbers whose one mark could as well separate thousands. */
bool clua_reader_check_mark(const clua_reader *self);

#endif
