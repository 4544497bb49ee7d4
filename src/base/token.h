/* Splitting C text into tokens, as far as reading declarations and directives needs. Any text is accepted. */
#ifndef CLUA_BASE_TOKEN_H
#define CLUA_BASE_TOKEN_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    CLUA_TOKEN_END,
    CLUA_TOKEN_WORD,      /* a name, a keyword or digits */
    CLUA_TOKEN_QUOTED,    /* with its quotes */
    CLUA_TOKEN_DIRECTIVE, /* from # up to the line break that ends it */
    CLUA_TOKEN_MARK,      /* any other single character */
} clua_token_kind;

/* Points into the text. */
typedef struct {
    clua_token_kind kind;
    const char *start;
    size_t length;
} clua_token;

/* The first token of a text, past blanks and comments. */
clua_token clua_token_first(const char *text);

static inline const char *clua_token_end(clua_token token) {
    return token.start + token.length;
}

static inline clua_token clua_token_next(clua_token token) {
    return clua_token_first(clua_token_end(token));
}

/* Whether it is one of the words, which spaces separate. */
bool clua_token_is(clua_token token, const char *words);

#endif
