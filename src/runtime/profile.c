#include "runtime/profile.h"

#include "base/cache.h"
#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

/* More commands than a bounded queue holds, so that the oldest has ended by the time it is read. */
enum { PENDING = 1024, RECENT_BUILDS = 64 };

/* A library's call that takes more nanoseconds than this on the host is taken to have compiled. */
enum { LONGEST_ENQUEUE = 20000000 };

typedef struct {
    clua_profile_command command;
    clua_profile_row *row;
    uint32_t track;
} pending;

typedef struct {
    cl_command_queue queue;
    uint64_t shift; /* from the device's clock to ours, modulo 2^64 */
    bool aligned;
} track;

typedef struct {
    cl_program program; /* only compared */
    uint64_t time;
} build;

/* The arrays are as large as they may get, and the system supplies their pages as they fill. */
struct clua_profile {
    clua_profile_result result;
    uint64_t began;
    clua_profile_label place;
    clua_cache *rows_by_label;
    clua_profile_row rows[CLUA_PROFILE_ROWS];
    track tracks[CLUA_PROFILE_TRACKS];
    build builds[RECENT_BUILDS];
    pending waiting[PENDING];
    size_t build_count, added, collected, span_capacity;
    clua_profile_span spans[];
};

static void keep(void *row) {
    (void)row;
}

clua_profile *clua_profile_create(bool traced, clua_error *error) {
    size_t spans = traced ? CLUA_PROFILE_SPANS : 0;
    clua_profile *profile = clua_allocate(sizeof *profile + spans * sizeof(clua_profile_span), error);
    if (!profile || !(profile->rows_by_label = clua_cache_create(CLUA_PROFILE_ROWS, keep, error))) {
        free(profile);
        return NULL;
    }
    profile->result = (clua_profile_result){.rows = profile->rows, .spans = profile->spans, .track_count = 1};
    profile->span_capacity = spans;
    profile->began = clua_clock();
    return profile;
}

/* Fills the rest with zeros, since labels are compared as bytes. */
static void set_text(char *field, size_t capacity, const char *text) {
    size_t length = strnlen(text, capacity - 1);
    memcpy(field, text, length);
    memset(field + length, 0, capacity - length);
}

void clua_profile_locate(clua_profile *profile, const char *file, int line) {
    set_text(profile->place.file, sizeof profile->place.file, file);
    profile->place.line = line;
}

static clua_profile_row *row_for(clua_profile *profile, const char *name) {
    clua_profile_label label = profile->place;
    set_text(label.name, sizeof label.name, name);
    clua_profile_row *row = clua_cache_find(profile->rows_by_label, &label, sizeof label);
    if (row || profile->result.row_count == CLUA_PROFILE_ROWS) return row;
    clua_error ignored;
    row = &profile->rows[profile->result.row_count];
    if (!clua_cache_insert(profile->rows_by_label, &label, sizeof label, row, &ignored)) return NULL;
    row->label = label;
    profile->result.row_count++;
    return row;
}

/* Queues beyond the last track share it. */
static uint32_t track_for(clua_profile *profile, cl_command_queue queue) {
    uint32_t k = 1;
    while (k + 1 < CLUA_PROFILE_TRACKS && k < profile->result.track_count &&
           profile->tracks[k].queue != queue)
        k++;
    profile->tracks[k].queue = queue;
    if (k == profile->result.track_count) profile->result.track_count++;
    return k;
}

static void add_span(clua_profile *profile, clua_profile_span span) {
    if (profile->result.span_count < profile->span_capacity)
        profile->spans[profile->result.span_count++] = span;
    else if (profile->span_capacity > 0)
        profile->result.untraced++;
}

static bool read_time(cl_event event, cl_profiling_info moment, cl_ulong *time) {
    return clGetEventProfilingInfo(event, moment, sizeof *time, time, NULL) == CL_SUCCESS;
}

/* A library may compile between its first marker and its first kernel, while the device is idle. */
static bool read_start(const clua_profile_command *command, cl_ulong *start) {
    if (!command->since) return read_time(command->event, CL_PROFILING_COMMAND_START, start);
    cl_ulong returned;
    if (!read_time(command->since, CL_PROFILING_COMMAND_END, start) ||
        !read_time(command->event, CL_PROFILING_COMMAND_QUEUED, &returned))
        return false;
    if (returned > *start + LONGEST_ENQUEUE) *start = returned;
    return true;
}

static bool account(clua_profile *profile, const pending *entry) {
    const clua_profile_command *command = &entry->command;
    cl_event first = command->since ? command->since : command->event;
    cl_ulong queued, start, end;
    if (clWaitForEvents(1, &command->event) != CL_SUCCESS ||
        !read_time(first, CL_PROFILING_COMMAND_QUEUED, &queued) || !read_start(command, &start) ||
        !read_time(command->event, CL_PROFILING_COMMAND_END, &end))
        return false;
    uint64_t duration = end > start ? end - start : 0;
    entry->row->calls++;
    entry->row->device_time += duration;
    entry->row->bytes += command->bytes;
    entry->row->time_with_bytes += command->bytes ? duration : 0;

    track *lane = &profile->tracks[entry->track];
    if (!lane->aligned) lane->shift = command->queued - profile->began - queued;
    lane->aligned = true;
    add_span(profile, (clua_profile_span){start + lane->shift, duration,
                                          (uint32_t)(entry->row - profile->rows), entry->track});
    return true;
}

static void collect_oldest(clua_profile *profile) {
    const pending *oldest = &profile->waiting[profile->collected++ % PENDING];
    if (!account(profile, oldest)) profile->result.untimed++;
    if (oldest->command.since) clReleaseEvent(oldest->command.since);
    clReleaseEvent(oldest->command.event);
}

static void claim_builds(clua_profile *profile, cl_kernel kernel, clua_profile_row *row) {
    cl_program program = NULL;
    if (kernel) clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    for (build *recent = profile->builds; recent < profile->builds + RECENT_BUILDS; recent++) {
        if (recent->program && recent->program != program) continue;
        row->compile_time += recent->time;
        *recent = (build){0};
    }
}

void clua_profile_add(clua_profile *profile, cl_command_queue queue, const clua_profile_command *command) {
    clua_profile_row *row = row_for(profile, command->name);
    if (!row || clRetainEvent(command->event) != CL_SUCCESS) {
        profile->result.untimed++;
        return;
    }
    if (command->since && clua_clock() - command->queued > LONGEST_ENQUEUE)
        clua_profile_add_build(profile, NULL, command->queued);
    claim_builds(profile, command->kernel, row);
    if (profile->added - profile->collected == PENDING) collect_oldest(profile);
    pending *entry = &profile->waiting[profile->added++ % PENDING];
    *entry = (pending){*command, row, track_for(profile, queue)};
    if (command->since && clRetainEvent(command->since) != CL_SUCCESS) entry->command.since = NULL;
}

void clua_profile_add_build(clua_profile *profile, cl_program program, uint64_t start) {
    if (!profile) return;
    uint64_t time = clua_clock() - start;
    profile->result.compile_time += time;
    profile->builds[profile->build_count++ % RECENT_BUILDS] = (build){program, time};
    const clua_profile_row *row = row_for(profile, "(build)");
    if (row)
        add_span(profile,
                 (clua_profile_span){start - profile->began, time, (uint32_t)(row - profile->rows), 0});
}

void clua_profile_add_recording(clua_profile *profile) {
    clua_profile_row *row = profile ? row_for(profile, "(record)") : NULL;
    if (row) row->recordings++;
}

clua_profile_result clua_profile_finish(clua_profile *profile) {
    while (profile->collected < profile->added) collect_oldest(profile);
    profile->result.wall_time = clua_clock() - profile->began;
    return profile->result;
}
