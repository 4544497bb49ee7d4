#include "base/token.h"

#include <string.h>

static bool in_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/* Each `past_` function returns its argument if there is no such thing there. */
static const char *past_continuation(const char *at) {
    if (at[0] != '\\') return at;
    return at[1] == '\n' ? at + 2 : at[1] == '\r' && at[2] == '\n' ? at + 3 : at;
}

static const char *step(const char *at) {
    const char *past = past_continuation(at);
    return past == at ? at + 1 : past;
}

static const char *past_comment(const char *at) {
    if (at[0] == '/' && at[1] == '*') {
        for (at += 2; *at; at++)
            if (at[0] == '*' && at[1] == '/') return at + 2;
    } else if (at[0] == '/' && at[1] == '/') {
        while (*at && *at != '\n') at = step(at);
    }
    return at;
}

/* A quote that is never closed ends with its line. */
static const char *past_quoted(const char *at) {
    char quote = *at;
    if (quote != '"' && quote != '\'') return at;
    for (at++; *at && *at != '\n'; at = step(at)) {
        if (*at == quote) return at + 1;
        if (at[0] == '\\' && (at[1] == quote || at[1] == '\\')) at++;
    }
    return at;
}

static const char *past_directive(const char *at) {
    while (*at && *at != '\n') {
        const char *past = *at == '/' ? past_comment(at) : past_quoted(at);
        at = past == at ? step(at) : past;
    }
    return at;
}

static const char *past_blanks(const char *at) {
    for (const char *before = NULL; at != before;) {
        before = at;
        at = past_comment(past_continuation(at + strspn(at, " \t\r\n\f\v")));
    }
    return at;
}

clua_token clua_token_first(const char *text) {
    const char *start = past_blanks(text), *end = start;
    clua_token_kind kind = CLUA_TOKEN_END;
    if (in_word(*start)) {
        kind = CLUA_TOKEN_WORD;
        while (in_word(*end)) end++;
    } else if (*start == '"' || *start == '\'') {
        kind = CLUA_TOKEN_QUOTED, end = past_quoted(start);
    } else if (*start == '#') {
        kind = CLUA_TOKEN_DIRECTIVE, end = past_directive(start);
    } else if (*start) {
        kind = CLUA_TOKEN_MARK, end = start + 1;
    }
    return (clua_token){kind, start, (size_t)(end - start)};
}

bool clua_token_is(clua_token token, const char *words) {
    while (*words) {
        size_t length = strcspn(words, " ");
        if (length == token.length && memcmp(words, token.start, length) == 0) return true;
        words += length + (words[length] == ' ');
    }
    return false;
}
