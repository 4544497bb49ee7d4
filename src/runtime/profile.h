/* Collects the device time of every command, by its name and its place in the script. One thread uses a
 * profile, for any number of contexts. Collecting never makes a command fail: what is missed is counted. */
#ifndef CLUA_RUNTIME_PROFILE_H
#define CLUA_RUNTIME_PROFILE_H

#include "base/text.h"
#include "runtime/status.h"

#include <stdint.h>

enum { CLUA_PROFILE_ROWS = 1 << 14, CLUA_PROFILE_SPANS = 1 << 20, CLUA_PROFILE_TRACKS = 64 };

typedef struct {
    char name[64], file[64];
    int line;
} clua_profile_label;

/* Times are in nanoseconds. */
typedef struct {
    clua_profile_label label;
    uint64_t calls, device_time, compile_time;
    uint64_t bytes, time_with_bytes; /* of the calls whose memory traffic is known */
    uint64_t recordings;
} clua_profile_row;

/* One command or build, by the host's clock since the profile began. Track 0 is the compiler's, and each
 * queue has another. */
typedef struct {
    uint64_t start, duration;
    uint32_t row, track;
} clua_profile_span;

typedef struct {
    const clua_profile_row *rows;
    const clua_profile_span *spans;
    size_t row_count, span_count, track_count;
    uint64_t wall_time, compile_time;
    uint64_t untimed, untraced; /* commands that are missing from the rows, and from the spans */
} clua_profile_result;

typedef struct clua_profile clua_profile;

/* It lasts until the process ends. Only a traced profile keeps spans. */
clua_profile *clua_profile_create(bool traced, clua_error *error);

/* Where the commands and builds that follow come from. */
void clua_profile_locate(clua_profile *profile, const char *file, int line);

typedef struct {
    const char *name;
    uint64_t bytes;   /* or 0 if unknown */
    uint64_t queued;  /* `clua_clock` from before the first event was made */
    cl_kernel kernel; /* or NULL */
    cl_event event;
    cl_event since; /* or NULL. The time then runs from its end, for a call that makes several commands. */
} clua_profile_command;

/* Retains the events. */
void clua_profile_add(clua_profile *profile, cl_command_queue queue, const clua_profile_command *command);

/* A build that began at `start` has just ended. Its time goes to the first kernel launched from `program`, or
 * with NULL to the next command. `profile` may be NULL. */
void clua_profile_add_build(clua_profile *profile, cl_program program, uint64_t start);

/* A compiled function is about to be recorded. `profile` may be NULL. */
void clua_profile_add_recording(clua_profile *profile);

/* Waits for the commands. The result is borrowed from the profile. */
clua_profile_result clua_profile_finish(clua_profile *profile);

/* Append the table for a terminal, and the trace in the JSON format that Perfetto opens. */
void clua_profile_write_table(const clua_profile_result *result, clua_text *text);
void clua_profile_write_trace(const clua_profile_result *result, clua_text *text);

#endif
