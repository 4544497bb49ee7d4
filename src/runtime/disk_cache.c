/* An entry is a file named by its key. It is written under another name and renamed, so that no reader sees
 * part of one, and it starts with a digest of the rest, so that it needs no fsync to be trusted. */
#include "runtime/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SUFFIX ".clua"
#define DRAFT_SUFFIX ".XXXXXX"

enum {
    MOST_PATH = 4096,
    MOST_VALUE = CLUA_DISK_CACHE_BYTES / 4,
    KEY_DIGITS = 2 * sizeof(clua_digest),
    NAME_LENGTH = KEY_DIGITS + sizeof SUFFIX - 1,
    DRAFT_LENGTH = NAME_LENGTH + sizeof DRAFT_SUFFIX - 1,
    ABANDONED_AFTER = 3600, /* seconds */
};

typedef struct {
    clua_digest key, value;
} header;

static bool entry_path(const char *folder, const clua_digest *key, const char *suffix, char *path) {
    return *folder &&
           snprintf(path, MOST_PATH, "%s/%s%s", folder, clua_digest_format(key).text, suffix) < MOST_PATH;
}

/* Loading */

/* Entries hold machine code, so one that anybody else could have written is never read. */
static bool is_trusted(int descriptor) {
    struct stat about;
    return fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode) && about.st_uid == geteuid() &&
           !(about.st_mode & (S_IWGRP | S_IWOTH)) && about.st_size <= MOST_VALUE + (off_t)sizeof(header);
}

static bool read_entry(int descriptor, const clua_digest *key, clua_text *value) {
    header stored;
    if (read(descriptor, &stored, sizeof stored) != sizeof stored) return false;
    char chunk[16384];
    clua_text_add(value, "");
    for (ssize_t count; (count = read(descriptor, chunk, sizeof chunk)) > 0;)
        clua_text_append(value, chunk, (size_t)count);
    header wanted = {*key, clua_digest_of(value->data, value->length)};
    return !value->failed && memcmp(&stored, &wanted, sizeof stored) == 0;
}

bool clua_disk_cache_load(const char *folder, const clua_digest *key, clua_text *value) {
    char path[MOST_PATH];
    if (!entry_path(folder, key, SUFFIX, path)) return false;
    int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return false;
    bool found = is_trusted(descriptor) && read_entry(descriptor, key, value);
    if (found) futimens(descriptor, NULL); /* marks it as used */
    close(descriptor);
    if (!found) clua_text_free(value);
    return found;
}

/* Keeping it small */

typedef struct {
    time_t used;
    off_t size;
    char name[NAME_LENGTH + 1];
} listed_entry;

/* The folder may hold the user's other files, which are never touched. */
static bool is_ours(const char *name) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX)) == 0;
}

/* Appends a listed_entry for each entry, and removes the drafts that killed processes left. */
static void list_entries(DIR *folder, clua_text *list) {
    time_t now = time(NULL);
    for (struct dirent *file; (file = readdir(folder));) {
        struct stat about;
        if (!is_ours(file->d_name) || fstatat(dirfd(folder), file->d_name, &about, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        size_t length = strlen(file->d_name);
        if (length == DRAFT_LENGTH && about.st_mtime < now - ABANDONED_AFTER)
            unlinkat(dirfd(folder), file->d_name, 0);
        if (length != NAME_LENGTH || about.st_uid != geteuid()) continue;
        listed_entry entry = {.used = about.st_mtime, .size = about.st_size};
        memcpy(entry.name, file->d_name, NAME_LENGTH);
        clua_text_append(list, &entry, sizeof entry);
    }
}

static int newest_first(const void *left, const void *right) {
    time_t a = ((const listed_entry *)left)->used, b = ((const listed_entry *)right)->used;
    return (a < b) - (a > b);
}

/* Makes room for one more entry of that size. */
static void evict(const char *path, size_t incoming) {
    DIR *folder = opendir(path);
    if (!folder) return;
    clua_text list = {0};
    list_entries(folder, &list);
    listed_entry *entries = (listed_entry *)(void *)list.data;
    size_t count = list.length / sizeof *entries, kept = 1, bytes = incoming;
    if (count) qsort(entries, count, sizeof *entries, newest_first);
    for (size_t k = 0; k < count; k++) {
        if (kept < CLUA_DISK_CACHE_ENTRIES && (size_t)entries[k].size <= CLUA_DISK_CACHE_BYTES - bytes)
            kept++, bytes += (size_t)entries[k].size;
        else
            unlinkat(dirfd(folder), entries[k].name, 0);
    }
    clua_text_free(&list);
    closedir(folder);
}

/* Storing */

bool clua_disk_cache_prepare(const char *folder) {
    char path[MOST_PATH];
    if (!*folder || snprintf(path, sizeof path, "%s/", folder) >= MOST_PATH) return false;
    if (access(path, W_OK | X_OK) == 0) return true;
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    return access(path, W_OK | X_OK) == 0;
}

static bool write_all(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count <= 0) return false;
        done += (size_t)count;
    }
    return true;
}

void clua_disk_cache_store(const char *folder, const clua_digest *key, const void *value, size_t size) {
    char path[MOST_PATH], draft[MOST_PATH];
    if (size > MOST_VALUE || !entry_path(folder, key, SUFFIX DRAFT_SUFFIX, draft) ||
        !entry_path(folder, key, SUFFIX, path) || !clua_disk_cache_prepare(folder))
        return;
    evict(folder, sizeof(header) + size);
    int descriptor = mkstemp(draft);
    if (descriptor < 0) return;
    header start = {*key, clua_digest_of(value, size)};
    bool written = write_all(descriptor, &start, sizeof start) && write_all(descriptor, value, size);
    if (close(descriptor) != 0 || !written || rename(draft, path) != 0) unlink(draft);
}
