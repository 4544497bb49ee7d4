#include "graph/snippet.h"

#include <stdlib.h>
#include <string.h>

static clua_digest digest_of(const clua_snippet *snippet) {
    const size_t traits[] = {snippet->faults, snippet->item_size, snippet->commutes, snippet->exact};
    const clua_digest parts[] = {clua_digest_of(snippet->name, strlen(snippet->name)),
                                 clua_digest_of(snippet->source, strlen(snippet->source)),
                                 clua_digest_of(traits, sizeof traits),
                                 snippet->needs ? snippet->needs->digest : (clua_digest){{0}}};
    return clua_digest_of(parts, sizeof parts);
}

clua_snippet *clua_snippet_create(const clua_snippet *model, clua_error *error) {
    if (model->item_size > CLUA_MAX_ITEM_SIZE) {
        clua_error_set(error, false, "an item of %zu bytes is too large: the limit is %d", model->item_size,
                       CLUA_MAX_ITEM_SIZE);
        return NULL;
    }
    size_t name_size = strlen(model->name) + 1, source_size = strlen(model->source) + 1;
    clua_snippet *snippet = clua_allocate(sizeof *snippet + name_size + source_size, error);
    if (!snippet) return NULL;
    char *strings = (char *)(snippet + 1);
    *snippet = *model;
    snippet->references = 1;
    snippet->name = memcpy(strings, model->name, name_size);
    snippet->source = memcpy(strings + name_size, model->source, source_size);
    if (snippet->needs) clua_snippet_retain(snippet->needs);
    snippet->digest = digest_of(snippet);
    return snippet;
}

clua_snippet *clua_snippet_retain(clua_snippet *snippet) {
    snippet->references++;
    return snippet;
}

void clua_snippet_release(clua_snippet *snippet) {
    while (snippet && --snippet->references == 0) {
        clua_snippet *needs = snippet->needs;
        free(snippet);
        snippet = needs;
    }
}
