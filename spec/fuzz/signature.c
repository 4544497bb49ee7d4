/* Everything that reads C text: declarations, names, usage, type names, headers and compiler logs. A zero
 * byte divides the input into a source and a log. */
#include "base/declaration.h"
#include "program/ctype.h"
#include "runtime/source.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition) {
    if (!condition) abort();
}

static void check_declaration(const clua_declaration *declaration, const char *text) {
    require(declaration->name.start >= text && clua_token_end(declaration->name) <= text + strlen(text));
    require(declaration->name.length > 0 && *declaration->type);
    require(memchr(declaration->type, '\0', sizeof declaration->type));
    clua_ctype type;
    if (clua_ctype_find(declaration->type, &type)) require(strlen(type.name) < sizeof type.name);
}

static void read_declarations(const char *text) {
    clua_declaration result;
    clua_declarations list;
    clua_error error;
    if (clua_parse_parameters(text, &list, &error))
        for (int k = 0; k < list.count; k++) check_declaration(&list.items[k], text);
    if (!clua_parse_function(text, &result, &list, &error)) return;
    check_declaration(&result, text);
    for (int k = 0; k < list.count; k++) check_declaration(&list.items[k], text);
}

static void read_names(char *text) {
    clua_text declared = {0}, macros = {0};
    clua_list_names(text, &declared, &macros);
    clua_respell_typedef(text, "real", "float", &declared);
    clua_text_free(&declared);
    clua_text_free(&macros);
    size_t length = strlen(text);
    clua_usage usage = clua_find_usage(text, "x");
    clua_blank_subscripts(text, "x");
    require(strlen(text) == length && (usage != CLUA_USED_AT_I || clua_find_usage(text, "x") != CLUA_UNUSED));
}

static void read_headers(const char *text, const char *log) {
    clua_text expanded = {0}, report = {0};
    clua_error error;
    bool complete;
    if (clua_source_expand(&(clua_source){text, "source", NULL}, &expanded, &complete, &error))
        clua_source_annotate(expanded.data, log, 256, &report);
    clua_text_free(&expanded);
    clua_text_free(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = calloc(1, size + 1);
    require(text);
    if (size) memcpy(text, bytes, size);
    size_t length = strlen(text);
    read_declarations(text);
    read_headers(text, text + length + (length < size));
    read_names(text);
    free(text);
    return 0;
}
