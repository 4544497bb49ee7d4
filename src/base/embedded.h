/* The files of kernels/, lua/ and cli/, compiled into the binary. */
#ifndef CLUA_BASE_EMBEDDED_H
#define CLUA_BASE_EMBEDDED_H

typedef struct {
    const char *path; /* from the project's root: "kernels/skeletons/map_cpu.cl" */
    const char *text;
} clua_embedded;

/* Ends with a NULL path. */
extern const clua_embedded clua_embedded_files[];

/* The text of a file, or NULL. */
const char *clua_embedded_find(const char *path);

#endif
