/* Reading users' OpenCL C, as far as putting it into a generated kernel needs. These functions are pure and
 * accept any text: what they let pass, the compiler judges. */
#ifndef CLUA_BASE_DECLARATION_H
#define CLUA_BASE_DECLARATION_H

#include "base/text.h"
#include "base/token.h"

enum { CLUA_MAX_DECLARED = 60 };

typedef struct {
    clua_token name;
    char type[128]; /* without qualifiers; for a pointer, what it points at */
    bool is_pointer, is_const;
} clua_declaration;

typedef struct {
    int count;
    clua_declaration items[CLUA_MAX_DECLARED];
} clua_declarations;

/* A list such as "float *out, const float *x, int k". */
bool clua_parse_parameters(const char *text, clua_declarations *parameters, clua_error *error);

/* The last function that the text defines. Its result is declared under the function's name. */
bool clua_parse_function(const char *text, clua_declaration *result, clua_declarations *parameters,
                         clua_error *error);

/* Appends the names that the text declares at file scope and the macros that it defines or undefines, each
 * followed by a space. */
void clua_list_names(const char *text, clua_text *declared, clua_text *macros);

/* Appends the text with a macro after each `typedef ... name;`, which gives the name that spelling from there
 * on. False if there is no such typedef. */
bool clua_respell_typedef(const char *text, const char *name, const char *spelling, clua_text *result);

typedef enum { CLUA_UNUSED, CLUA_USED_AT_I, CLUA_USED_FREELY } clua_usage;

/* CLUA_USED_AT_I: the name only occurs as the value `name[i]`, and the text declares no `i`. */
clua_usage clua_find_usage(const char *text, const char *name);

/* Overwrites with blanks the subscript of each `name[i]`. */
void clua_blank_subscripts(char *text, const char *name);

#endif
