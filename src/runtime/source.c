#include "runtime/source.h"

#include "base/digest.h"
#include "base/embedded.h"
#include "base/token.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_NESTING = 64, MOST_PATH = 4096, MOST_QUOTED = 200 };

/* One of the files that are being expanded. */
typedef struct file {
    const struct file *parent;
    const char *name, *text;
    bool on_disk;
    int depth;
} file;

typedef struct {
    const char *const *folders;
    clua_text *out;
    bool complete;
    clua_error *error;
} expansion;

static size_t count_lines(const char *from, const char *to) {
    size_t count = 0;
    for (; from < to; from++) count += *from == '\n';
    return count;
}

/* The word after the #. */
static clua_token directive_name(clua_token token) {
    if (token.kind != CLUA_TOKEN_DIRECTIVE) return (clua_token){CLUA_TOKEN_END, token.start, 0};
    clua_token name = clua_token_first(token.start + 1);
    return name.start < clua_token_end(token) ? name : (clua_token){CLUA_TOKEN_END, clua_token_end(token), 0};
}

/* Reading files */

static bool is_file(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

static bool read_file(const char *path, clua_text *text, clua_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return clua_fail(error, "cannot read '%s': %s", path, strerror(errno));
    char chunk[4096];
    ssize_t count = 0;
    clua_text_add(text, "");
    while (!text->failed && text->length <= CLUA_SOURCE_LIMIT &&
           (count = read(descriptor, chunk, sizeof chunk)) > 0)
        clua_text_append(text, chunk, (size_t)count);
    int reason = errno;
    close(descriptor);
    if (count < 0) return clua_fail(error, "cannot read '%s': %s", path, strerror(reason));
    if (!clua_text_check(text, error)) return false;
    return strlen(text->data) == text->length ||
           clua_fail(error, "'%s' is not text: it holds a zero byte", path);
}

static bool find_in(const char *folder, size_t length, const char *header, char *path) {
    const char *slash = length && folder[length - 1] != '/' ? "/" : "";
    return snprintf(path, MOST_PATH, "%.*s%s%s", (int)length, folder, slash, header) < MOST_PATH &&
           is_file(path);
}

/* Looks beside the including file, in the folders, and in the working folder. */
static bool find_header(const expansion *work, const file *from, const char *header, bool quoted,
                        char *path) {
    if (!work->folders) return false;
    if (*header == '/') return find_in("", 0, header, path);
    if (quoted && from->on_disk) {
        const char *slash = strrchr(from->name, '/');
        if (find_in(from->name, slash ? (size_t)(slash + 1 - from->name) : 0, header, path)) return true;
    }
    for (const char *const *folder = work->folders; *folder; folder++)
        if (find_in(*folder, strlen(*folder), header, path)) return true;
    return find_in("", 0, header, path);
}

/* Expanding */

/* Where the next line of a file claims to be, which the file's own #line directives can change. */
typedef struct {
    clua_token name; /* with its quotes, or empty for the file's own */
    size_t line;
} place;

static bool read_line_directive(clua_token directive, place *next) {
    clua_token word = directive_name(directive);
    if (!clua_token_is(word, "line")) return false;
    clua_token number = clua_token_next(word), name = clua_token_next(number);
    next->line = strtoul(number.start, NULL, 10);
    if (name.kind == CLUA_TOKEN_QUOTED && name.start < clua_token_end(directive)) next->name = name;
    return true;
}

static void mark_line(clua_text *out, const file *in, place next) {
    clua_text_format(out, "#line %zu ", next.line);
    clua_text_append(out, next.name.start, next.name.length);
    if (next.name.length) return;
    clua_text_add(out, "\"");
    for (const char *c = in->name; *c; c++)
        clua_text_append(out, *c == '"' || *c == '\\' || *c == '?' || (unsigned char)*c < ' ' ? "_" : c, 1);
    clua_text_add(out, "\"");
}

static bool is_pragma_once(clua_token token) {
    clua_token word = directive_name(token);
    return clua_token_is(word, "pragma") && clua_token_is(clua_token_next(word), "once");
}

static bool has_pragma_once(const char *text) {
    for (clua_token token = clua_token_first(text); token.kind; token = clua_token_next(token))
        if (is_pragma_once(token)) return true;
    return false;
}

static bool is_open(const file *header) {
    for (const file *outer = header->parent; outer; outer = outer->parent)
        if (strcmp(outer->text, header->text) == 0) return true;
    return false;
}

static bool expand_file(expansion *work, const file *in);

/* `#pragma once` becomes an ordinary guard. A guarded header adds nothing inside itself. */
static bool expand_header(expansion *work, const file *header) {
    bool once = has_pragma_once(header->text);
    if (is_open(header)) {
        bool guarded = once || clua_token_is(directive_name(clua_token_first(header->text)), "ifndef if");
        if (!guarded) clua_text_add(work->out, "#error a header without a guard includes itself");
        return true;
    }
    if (header->depth > MOST_NESTING)
        return clua_fail(work->error, "headers are nested more than %d deep at '%s'", MOST_NESTING,
                         header->name);
    if (once) {
        clua_digest digest = clua_digest_of(header->text, strlen(header->text));
        clua_digest_text guard = clua_digest_format(&digest);
        clua_text_format(work->out, "#ifndef clua_once_%s\n#define clua_once_%s\n", guard.text, guard.text);
    }
    if (!expand_file(work, header)) return false;
    if (once) clua_text_add(work->out, "#endif");
    return true;
}

/* Copies the name between quotes or angle brackets. */
static bool read_header_name(clua_token first, char *header) {
    if (*first.start != '"' && *first.start != '<') return false;
    size_t length = strcspn(first.start + 1, *first.start == '<' ? ">\n" : "\"\n");
    return snprintf(header, MOST_PATH, "%.*s", (int)length, first.start + 1) < MOST_PATH;
}

static bool expand_include(expansion *work, const file *from, clua_token directive) {
    clua_token first = clua_token_next(directive_name(directive));
    char name[MOST_PATH], path[MOST_PATH + sizeof "kernels/lib/"];
    file header = {.parent = from, .name = name, .depth = from->depth + 1};
    bool named = read_header_name(first, name);
    if (named && strncmp(name, "clua/", strlen("clua/")) == 0) {
        snprintf(path, sizeof path, "kernels/lib/%s", name);
        header.text = clua_embedded_find(path);
        if (header.text) return expand_header(work, &header);
    }
    if (!named || !find_header(work, from, name, *first.start == '"', path)) {
        work->complete &= named;
        clua_text_append(work->out, directive.start, directive.length);
        return true;
    }
    clua_text text = {0};
    bool done = read_file(path, &text, work->error);
    header.name = path, header.text = text.data, header.on_disk = true;
    done = done && expand_header(work, &header);
    clua_text_free(&text);
    return done;
}

/* The compiler skips the #line after a header that is switched off, so it is repeated after each branch. */
static bool expand_file(expansion *work, const file *in) {
    const char *copied = in->text + (strncmp(in->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    place here = {.line = 1};
    bool included = false;
    mark_line(work->out, in, here);
    clua_text_add(work->out, "\n");
    for (clua_token token = clua_token_first(copied); token.kind; token = clua_token_next(token)) {
        if (token.kind != CLUA_TOKEN_DIRECTIVE) continue;
        clua_token word = directive_name(token);
        bool includes = clua_token_is(word, "include"), dropped = is_pragma_once(token);
        clua_text_append(work->out, copied, (size_t)(token.start - copied));
        if (includes && !expand_include(work, in, token)) return false;
        if (!includes && !dropped) clua_text_append(work->out, token.start, token.length);
        here.line += count_lines(copied, clua_token_end(token));
        copied = clua_token_end(token);
        if (read_line_directive(token, &here)) here.line--;
        included |= includes;
        if (includes || (included && clua_token_is(word, "else elif endif"))) {
            clua_text_add(work->out, "\n");
            mark_line(work->out, in, (place){here.name, here.line + 1});
        }
    }
    clua_text_add(work->out, copied);
    clua_text_add(work->out, "\n\n"); /* two, in case the file ends with a backslash */
    if (work->out->length > CLUA_SOURCE_LIMIT)
        return clua_fail(work->error, "the source is longer than %d MB with its headers",
                         CLUA_SOURCE_LIMIT >> 20);
    return clua_text_check(work->out, work->error);
}

bool clua_source_expand(const clua_source *source, clua_text *expanded, bool *complete, clua_error *error) {
    expansion work = {source->folders, expanded, true, error};
    clua_text read = {0};
    bool done = source->text || read_file(source->name, &read, error);
    file top = {
        .name = source->name, .text = source->text ? source->text : read.data, .on_disk = !source->text};
    done = done && expand_file(&work, &top);
    clua_text_free(&read);
    *complete = work.complete;
    return done;
}

/* Quoting lines in a log */

/* The line number in a message that holds `name:number:`, or 0. */
static size_t line_named(const char *message, const char *end, clua_token quoted) {
    if (quoted.length <= 2) return 0;
    size_t length = quoted.length - 2;
    for (const char *at = message; (size_t)(end - at) > length; at++)
        if ((at == message || at[-1] == ' ') && at[length] == ':' &&
            memcmp(at, quoted.start + 1, length) == 0)
            return at[length + 1] >= '1' && at[length + 1] <= '9' ? strtoul(at + length + 1, NULL, 10) : 0;
    return 0;
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return *at ? at + 1 : at;
}

/* The same for a compiler that ignores #line, and counts the whole text's lines under a name of its own. */
static size_t line_counted(const char *message) {
    static const char *const names[] = {"input.cl:", "<kernel>:", "<source>:"};
    for (size_t k = 0; k < CLUA_COUNT(names); k++)
        if (strncmp(message, names[k], strlen(names[k])) == 0)
            return strtoul(message + strlen(names[k]), NULL, 10);
    return 0;
}

/* The first line that a message points at, or NULL. With `counted`, it is found by that number alone. */
static const char *find_line(const char *expanded, const char *message, size_t counted, place *here) {
    const char *end = message + strcspn(message, "\n");
    size_t wanted = 0, count = 1;
    *here = (place){.line = 1};
    for (const char *at = expanded; *at; at = next_line(at), count++) {
        if (*at == '#' && read_line_directive(clua_token_first(at), here)) {
            wanted = line_named(message, end, here->name);
            continue;
        }
        if (counted ? count == counted : wanted && here->line == wanted && *at != '\n') return at;
        here->line++;
    }
    return NULL;
}

/* Appends one message with the user's own file and line, and returns that line's text, or NULL. */
static const char *add_message(const char *expanded, const char *message, clua_text *report) {
    place here;
    size_t start = report->length,
           counted = find_line(expanded, message, 0, &here) ? 0 : line_counted(message);
    if (counted && find_line(expanded, message, counted, &here) && here.name.length > 2) {
        clua_text_format(report, "%.*s:%zu", (int)here.name.length - 2, here.name.start + 1, here.line);
        message = strchr(message, ':') + 1;
        message += strspn(message, "0123456789");
    }
    clua_text_append(report, message, strcspn(message, "\n"));
    return report->failed ? NULL : find_line(expanded, report->data + start, 0, &here);
}

void clua_source_annotate(const char *expanded, const char *log, size_t limit, clua_text *report) {
    for (; *log && report->length < limit && !report->failed; log = next_line(log)) {
        if (*log == '\n') continue;
        clua_text_add(report, report->length ? "\n" : "");
        const char *line = add_message(expanded, log, report);
        if (!line) continue;
        size_t shown = strcspn(line, "\r\n");
        bool compiler_quotes = strncmp(next_line(log), line, shown) == 0;
        if (!compiler_quotes)
            clua_text_format(report, "\n    %.*s", shown < MOST_QUOTED ? (int)shown : MOST_QUOTED, line);
    }
}
