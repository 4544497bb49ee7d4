#include "io/output.h"

#include "base/interrupt.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE = 8 << 20 }; /* between two looks for an interrupt */

static bool fail_to_write(clua_error *error) {
    return clua_fail_system(error, "cannot write it");
}

bool clua_output_write(FILE *file, const void *bytes, size_t size, clua_error *error) {
    for (size_t done = 0; done < size; done += PIECE) {
        size_t piece = size - done < PIECE ? size - done : PIECE;
        if (!clua_interrupt_check(error)) return false;
        if (fwrite((const char *)bytes + done, 1, piece, file) != piece) return fail_to_write(error);
    }
    return true;
}

/* Closing writes the last bytes, so it can fail too. */
static bool close_after(bool written, FILE *file, clua_error *error) {
    bool closed = fclose(file) == 0;
    return written && (closed || fail_to_write(error));
}

/* For what has no content to lose: a pipe, a device, or a link to a file that is not there yet. */
static bool write_in_place(const char *path, const char *mode, clua_writer *write, void *value,
                           clua_error *error) {
    FILE *file = fopen(path, mode);
    return file ? close_after(write(file, value, error), file, error) : fail_to_write(error);
}

static FILE *create_beside(const char *path, char name[static PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    int folder = slash ? (int)(slash + 1 - path) : 0;
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(name, PATH_MAX, "%.*s.clua-%ld-%u.tmp", folder, path, (long)getpid(), attempt) >=
            PATH_MAX) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *file = fopen(name, "w+bxe");
        if (file || errno != EEXIST) return file;
    }
}

/* Best effort: some file systems have neither owners nor permissions. */
static void inherit_access(FILE *file, const struct stat *old) {
    bool same_group = fchown(fileno(file), old->st_uid, old->st_gid) == 0 ||
                      fchown(fileno(file), (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & 0777, others_as_group = (mode & 07) << 3;
    fchmod(fileno(file), same_group ? mode : (mode & 0707) | others_as_group);
}

static bool reach_disk(FILE *file, clua_error *error) {
    return (fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL)) || fail_to_write(error);
}

/* Waiting for the disk is only worth its time when there is an `old` file for a power cut to lose. */
static bool write_and_rename(const char *path, const struct stat *old, clua_writer *write, void *value,
                             clua_error *error) {
    char name[PATH_MAX];
    FILE *file = create_beside(path, name);
    if (!file) return fail_to_write(error);
    if (old) inherit_access(file, old);
    bool written = write(file, value, error) && (!old || reach_disk(file, error));
    if (close_after(written, file, error) && (rename(name, path) == 0 || fail_to_write(error))) return true;
    unlink(name);
    return false;
}

bool clua_output_replace(const char *path, clua_writer *write, void *value, clua_error *error) {
    struct stat old;
    if (lstat(path, &old) != 0) return write_and_rename(path, NULL, write, value, error);
    if (stat(path, &old) != 0) return write_in_place(path, "w+be", write, value, error);
    if (!S_ISREG(old.st_mode)) return write_in_place(path, "wbe", write, value, error);
    char target[PATH_MAX];
    if (!realpath(path, target) || access(target, W_OK) != 0) return fail_to_write(error);
    return write_and_rename(target, &old, write, value, error);
}
