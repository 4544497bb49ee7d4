/* A profile as text. */
#include "base/c_locale.h"
#include "runtime/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 40, MICROSECOND = 1000, MILLISECOND = 1000000 };

typedef struct {
    char text[96];
} cell;

/* The length of the well-formed UTF-8 character at `text`, or 0. */
static size_t character_length(const unsigned char *text) {
    unsigned char lead = text[0];
    if (lead < 0x80) return 1;
    if (lead < 0xc2 || lead > 0xf4) return 0;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (text[1] < (lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80)) return 0;
    if (text[1] > (lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf)) return 0;
    for (size_t k = 2; k < length; k++)
        if ((text[k] & 0xc0) != 0x80) return 0;
    return length;
}

/* Names come from the script, so control characters and malformed UTF-8 become question marks. */
static cell printable(const char *text) {
    cell result;
    snprintf(result.text, sizeof result.text, "%s", text);
    for (unsigned char *at = (unsigned char *)result.text; *at;) {
        size_t length = character_length(at);
        bool control = *at < ' ' || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0);
        if (length == 0 || control)
            *at++ = '?';
        else
            at += length;
    }
    return result;
}

static cell place_of(const clua_profile_label *label) {
    cell place = {"-"};
    if (label->line > 0) snprintf(place.text, sizeof place.text, "%s:%d", label->file, label->line);
    return printable(place.text);
}

static int slower_first(const void *left, const void *right) {
    const clua_profile_row *a = *(const clua_profile_row *const *)left,
                           *b = *(const clua_profile_row *const *)right;
    if (a->device_time != b->device_time) return a->device_time < b->device_time ? 1 : -1;
    return (a > b) - (a < b);
}

static int wider(int width, const char *text) {
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

/* A column with one decimal, or a dash if there is nothing to divide. */
static void add_ratio(clua_text *text, int width, uint64_t amount, uint64_t unit) {
    if (amount && unit)
        clua_text_format(text, " %*.1f", width, (double)amount / (double)unit);
    else
        clua_text_format(text, " %*s", width, "-");
}

static void add_rows(clua_text *text, const clua_profile_row *const *rows, size_t count, uint64_t total) {
    int place_width = wider(0, "line"), name_width = wider(0, "kernel");
    for (size_t k = 0; k < count; k++) {
        place_width = wider(place_width, place_of(&rows[k]->label).text);
        name_width = wider(name_width, rows[k]->label.name);
    }
    clua_text_format(text, "%-*s  %-*s %8s %11s %6s %8s %11s\n", place_width, "line", name_width, "kernel",
                     "calls", "device ms", "%", "GB/s", "compile ms");
    for (size_t k = 0; k < count; k++) {
        const clua_profile_row *row = rows[k];
        clua_text_format(text, "%-*s  %-*s %8" PRIu64 " %11.3f", place_width, place_of(&row->label).text,
                         name_width, printable(row->label.name).text, row->calls,
                         (double)row->device_time / MILLISECOND);
        add_ratio(text, 6, row->device_time * 100, total);
        add_ratio(text, 8, row->bytes, row->time_with_bytes);
        add_ratio(text, 11, row->compile_time, MILLISECOND);
        clua_text_add(text, "\n");
    }
}

static void add_totals(clua_text *text, const clua_profile_result *result, uint64_t calls,
                       uint64_t device_time) {
    clua_text_format(text, "%" PRIu64 " %s: %.3f ms on the device, %.3f ms compiling, %.3f ms in all\n",
                     calls, calls == 1 ? "command" : "commands", (double)device_time / MILLISECOND,
                     (double)result->compile_time / MILLISECOND, (double)result->wall_time / MILLISECOND);
    if (result->untimed) clua_text_format(text, "%" PRIu64 " more could not be timed\n", result->untimed);
    if (result->untraced) clua_text_format(text, "the trace lacks the last %" PRIu64 "\n", result->untraced);
    for (const clua_profile_row *row = result->rows; row < result->rows + result->row_count; row++)
        if (row->recordings > 1)
            clua_text_format(text, "%s: a compiled function was recorded %" PRIu64 " times\n",
                             place_of(&row->label).text, row->recordings);
}

void clua_profile_write_table(const clua_profile_result *result, clua_text *text) {
    const clua_profile_row **rows = calloc(result->row_count + 1, sizeof(const clua_profile_row *));
    text->failed |= !rows;
    if (!rows) return;
    size_t count = 0;
    uint64_t calls = 0, device_time = 0;
    for (const clua_profile_row *row = result->rows; row < result->rows + result->row_count; row++) {
        if (row->calls > 0) rows[count++] = row;
        calls += row->calls;
        device_time += row->device_time;
    }
    qsort(rows, count, sizeof(const clua_profile_row *), slower_first);
    locale_t before = clua_c_locale_begin();
    if (count > 0) add_rows(text, rows, count < MOST_SHOWN ? count : MOST_SHOWN, device_time);
    if (count > MOST_SHOWN) clua_text_format(text, "and %zu rows with less time\n", count - MOST_SHOWN);
    add_totals(text, result, calls, device_time);
    clua_c_locale_end(before);
    free(rows);
}

static void add_json_string(clua_text *text, cell value) {
    clua_text_add(text, "\"");
    for (const char *at = value.text; *at; at++) {
        if (*at == '"' || *at == '\\') clua_text_add(text, "\\");
        clua_text_append(text, at, 1);
    }
    clua_text_add(text, "\"");
}

static void add_span(clua_text *text, const clua_profile_span *span, const clua_profile_label *label) {
    clua_text_format(
        text, ",\n{\"ph\": \"X\", \"pid\": 1, \"tid\": %" PRIu32 ", \"ts\": %.3f, \"dur\": %.3f, \"name\": ",
        span->track + 1, (double)span->start / MICROSECOND, (double)span->duration / MICROSECOND);
    add_json_string(text, printable(label->name));
    clua_text_add(text, ", \"args\": {\"line\": ");
    add_json_string(text, place_of(label));
    clua_text_add(text, "}}");
}

static void add_track(clua_text *text, size_t track) {
    cell name = {"compiler"};
    if (track > 0) snprintf(name.text, sizeof name.text, "queue %zu", track);
    clua_text_format(text,
                     ",\n{\"ph\": \"M\", \"pid\": 1, \"tid\": %zu, \"name\": \"thread_name\", \"args\": "
                     "{\"name\": \"%s\"}}",
                     track + 1, name.text);
}

void clua_profile_write_trace(const clua_profile_result *result, clua_text *text) {
    clua_text_add(text,
                  "{\"traceEvents\": [\n"
                  "{\"ph\": \"M\", \"pid\": 1, \"name\": \"process_name\", \"args\": {\"name\": \"clua\"}}");
    for (size_t track = 0; track < result->track_count; track++) add_track(text, track);
    locale_t before = clua_c_locale_begin();
    for (const clua_profile_span *span = result->spans; span < result->spans + result->span_count; span++)
        add_span(text, span, &result->rows[span->row].label);
    clua_c_locale_end(before);
    clua_text_add(text, "\n]}\n");
}
