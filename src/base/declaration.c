#include "base/declaration.h"

#include <string.h>

#define CONST_WORDS "const constant __constant"
#define IGNORED_WORDS                                                                                     \
    "global __global private __private volatile restrict __restrict __restrict__ static inline __inline " \
    "__inline__ extern"
#define TYPE_WORDS "void bool char short int long signed unsigned float double half struct union enum"

enum { MOST_SHOWN = 80 };

static bool is_mark(clua_token token, const char *marks) {
    return token.kind == CLUA_TOKEN_MARK && strchr(marks, *token.start);
}

static bool is_name(clua_token token) {
    return token.kind == CLUA_TOKEN_WORD && (*token.start < '0' || *token.start > '9') &&
           !clua_token_is(token, TYPE_WORDS " " CONST_WORDS " " IGNORED_WORDS);
}

/* The token after this one, or after the brackets that it opens. */
static clua_token skip(clua_token token) {
    size_t depth = 0;
    do {
        if (is_mark(token, "([{")) depth++;
        if (is_mark(token, ")]}") && depth) depth--;
        token = clua_token_next(token);
    } while (depth && token.kind);
    return token;
}

static clua_token skip_attributes(clua_token token) {
    while (clua_token_is(token, "__attribute__")) token = skip(clua_token_next(token));
    return token;
}

/* Declarations */

static bool add_to_type(clua_declaration *declaration, clua_token word) {
    size_t used = strlen(declaration->type);
    if (word.length == 0) return true;
    if (used + word.length + 2 > sizeof declaration->type) return false;
    if (used) declaration->type[used++] = ' ';
    memcpy(declaration->type + used, word.start, word.length);
    return true;
}

/* Reads qualifiers, type and name, and stops at the first token that is none of them. Returns what is wrong,
 * or NULL. */
static const char *read_declaration(clua_token *at, clua_declaration *declaration) {
    *declaration = (clua_declaration){0};
    for (;; *at = clua_token_next(*at)) {
        *at = skip_attributes(*at);
        if (is_mark(*at, "*[")) {
            if (declaration->is_pointer) return "only one level of pointer is possible";
            declaration->is_pointer = true;
            if (*at->start == '[')
                *at = clua_token_next(*at);
            else if (!add_to_type(declaration, declaration->name))
                return "the type is too long";
            else
                declaration->name = (clua_token){0};
        } else if (at->kind != CLUA_TOKEN_WORD) {
            break;
        } else if (clua_token_is(*at, "local __local")) {
            return "local memory needs a kernel of its own, from cl.program";
        } else if (clua_token_is(*at, CONST_WORDS)) {
            declaration->is_const |= !declaration->is_pointer;
        } else if (!clua_token_is(*at, IGNORED_WORDS)) {
            if (!add_to_type(declaration, declaration->name)) return "the type is too long";
            declaration->name = *at;
        }
    }
    return is_name(declaration->name) && *declaration->type ? NULL : "expected a type and a name";
}

static bool refuse(clua_token from, const char *ends, const char *problem, clua_error *error) {
    size_t length = strcspn(from.start, ends);
    return clua_fail(error, "cannot read '%.*s': %s", length < MOST_SHOWN ? (int)length : MOST_SHOWN,
                     from.start, problem);
}

static bool same_text(clua_token a, clua_token b) {
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

/* The list ends with a bracket, or else with the text. */
static bool read_parameters(clua_token at, bool bracketed, clua_declarations *list, clua_error *error) {
    list->count = 0;
    clua_token first = clua_token_is(at, "void") ? clua_token_next(at) : at;
    if (bracketed ? is_mark(first, ")") : !first.kind) return true;
    for (;; at = clua_token_next(at)) {
        if (list->count == CLUA_MAX_DECLARED)
            return clua_fail(error, "there are more than %d parameters", CLUA_MAX_DECLARED);
        clua_declaration *parameter = &list->items[list->count++];
        first = at;
        const char *problem = read_declaration(&at, parameter);
        bool last = bracketed ? is_mark(at, ")") : !at.kind;
        if (!problem && !last && !is_mark(at, ",")) problem = "expected a comma after the name";
        for (const clua_declaration *earlier = list->items; !problem && earlier < parameter; earlier++)
            if (same_text(earlier->name, parameter->name)) problem = "that name is used twice";
        if (problem) return refuse(first, bracketed ? ",)" : ",", problem, error);
        if (last) return true;
    }
}

bool clua_parse_parameters(const char *text, clua_declarations *parameters, clua_error *error) {
    return read_parameters(clua_token_first(text), false, parameters, error);
}

/* Where the last function definition starts; an END token if there is none. */
static clua_token find_last_function(const char *text) {
    clua_token found = {0}, start = clua_token_first(text);
    bool has_parameters = false, has_value = false;
    for (clua_token at = start; (at = skip_attributes(at)).kind;) {
        bool body = is_mark(at, "{") && has_parameters && !has_value;
        bool ends = body || is_mark(at, ";") || (at.kind == CLUA_TOKEN_DIRECTIVE && !has_parameters);
        if (body) found = start;
        has_parameters = is_mark(at, "(");
        has_value = !ends && (has_value || is_mark(at, "="));
        at = skip(at);
        if (ends) start = at;
    }
    return found;
}

bool clua_parse_function(const char *text, clua_declaration *result, clua_declarations *parameters,
                         clua_error *error) {
    clua_token start = find_last_function(text), at = start;
    if (!start.kind)
        return clua_fail(error, "the source defines no function, such as 'float f(float x) { ... }'");
    const char *problem = read_declaration(&at, result);
    if (!problem && !is_mark(at, "(")) problem = "expected a parameter list after the name";
    if (problem) return refuse(start, "{\n", problem, error);
    return read_parameters(clua_token_next(at), true, parameters, error);
}

/* Names at file scope */

static void add_name(clua_text *list, clua_token name) {
    if (!is_name(name)) return;
    clua_text_append(list, name.start, name.length);
    clua_text_add(list, " ");
}

static void list_enumerators(clua_token brace, clua_text *declared) {
    bool expected = true;
    for (clua_token at = clua_token_next(brace); at.kind && !is_mark(at, "}"); at = skip(at)) {
        if (expected) add_name(declared, at);
        expected = is_mark(at, ",");
    }
}

static void list_macros(const char *text, clua_text *macros) {
    for (clua_token at = clua_token_first(text); at.kind; at = clua_token_next(at)) {
        if (at.kind != CLUA_TOKEN_DIRECTIVE) continue;
        clua_token word = clua_token_first(at.start + 1);
        if (clua_token_is(word, "define undef")) add_name(macros, clua_token_next(word));
    }
}

void clua_list_names(const char *text, clua_text *declared, clua_text *macros) {
    bool in_value = false, in_enum = false;
    clua_token before = {0};
    for (clua_token at = clua_token_first(text); (at = skip_attributes(at)).kind;
         before = at, at = skip(at)) {
        if (!in_value && is_mark(at, "([{=,;")) add_name(declared, before);
        if (in_enum && is_mark(at, "{")) list_enumerators(at, declared);
        in_enum = clua_token_is(at, "enum") || (in_enum && at.kind == CLUA_TOKEN_WORD);
        in_value = is_mark(at, "=") || (in_value && !is_mark(at, ",;"));
    }
    list_macros(text, macros);
}

bool clua_respell_typedef(const char *text, const char *name, const char *spelling, clua_text *result) {
    const char *copied = text;
    bool in_typedef = false, named = false;
    for (clua_token at = clua_token_first(text); at.kind; at = skip(at)) {
        in_typedef |= clua_token_is(at, "typedef");
        named |= in_typedef && clua_token_is(at, name) && is_mark(clua_token_next(at), ",;");
        if (!is_mark(at, ";")) continue;
        if (named) {
            clua_text_append(result, copied, (size_t)(clua_token_end(at) - copied));
            clua_text_format(result, "\n#define %s %s\n", name, spelling);
            copied = clua_token_end(at);
        }
        in_typedef = named = false;
    }
    clua_text_add(result, copied);
    return copied != text;
}

/* How a pointer is used */

static bool is_member(const char *text, clua_token before) {
    return is_mark(before, ".") || (is_mark(before, ">") && before.start > text && before.start[-1] == '-');
}

/* The end of the `[i]` that follows, or NULL. */
static const char *past_subscript(clua_token name) {
    clua_token open = clua_token_next(name), index = clua_token_next(open), close = clua_token_next(index);
    return is_mark(open, "[") && clua_token_is(index, "i") && is_mark(close, "]") ? clua_token_end(close)
                                                                                  : NULL;
}

static bool may_declare_i(clua_token before, clua_token at) {
    if (!clua_token_is(at, "i")) return false;
    clua_token after = clua_token_next(at);
    return (before.kind == CLUA_TOKEN_WORD && !clua_token_is(before, "return else")) ||
           (is_mark(after, "=") && after.start[1] != '=') || (is_mark(before, ",") && is_mark(after, ";"));
}

/* Any single & counts as taking an address, and any macro as using every name. */
clua_usage clua_find_usage(const char *text, const char *name) {
    bool used = false, free_use = false, shadowed = false, addressed = false;
    clua_token before = {0};
    for (clua_token at = clua_token_first(text); at.kind; before = at, at = clua_token_next(at)) {
        if (at.kind == CLUA_TOKEN_DIRECTIVE) return CLUA_USED_FREELY;
        if (clua_token_is(at, name) && !is_member(text, before)) {
            used = true;
            free_use |= addressed || !past_subscript(at);
        }
        shadowed |= may_declare_i(before, at);
        if (!is_mark(at, "(")) addressed = is_mark(at, "&") && !is_mark(before, "&");
    }
    return !used ? CLUA_UNUSED : free_use || shadowed ? CLUA_USED_FREELY : CLUA_USED_AT_I;
}

void clua_blank_subscripts(char *text, const char *name) {
    clua_token before = {0};
    for (clua_token at = clua_token_first(text); at.kind; before = at, at = clua_token_next(at)) {
        const char *end = clua_token_is(at, name) && !is_member(text, before) ? past_subscript(at) : NULL;
        if (end) memset(text + (clua_token_end(at) - text), ' ', (size_t)(end - clua_token_end(at)));
    }
}
