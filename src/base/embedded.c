#include "base/embedded.h"

#include <string.h>

const char *clua_embedded_find(const char *path) {
    for (const clua_embedded *file = clua_embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0) return file->text;
    return NULL;
}
