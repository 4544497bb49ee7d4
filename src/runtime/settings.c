#include "runtime/settings.h"

#include "base/c_locale.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The position of `text` among the words, which end with NULL, or -1. */
static int position_of(const char *text, const char *const *words) {
    for (int k = 0; words[k]; k++)
        if (strcmp(words[k], text) == 0) return k;
    return -1;
}

static bool parse_flag(const char *text, bool *flag) {
    static const char *const words[] = {"0", "1", "false", "true", "off", "on", "no", "yes", NULL};
    int position = position_of(text, words);
    if (position >= 0) *flag = position % 2;
    return position >= 0;
}

static bool copy_text(const char *text, char *target, size_t capacity) {
    if (strlen(text) >= capacity) return false;
    strcpy(target, text);
    return true;
}

static bool set_device(clua_settings *settings, const char *text) {
    return copy_text(text, settings->device, sizeof settings->device);
}

static bool set_cache_dir(clua_settings *settings, const char *text) {
    return copy_text(strcmp(text, "off") == 0 ? "" : text, settings->cache_dir, sizeof settings->cache_dir);
}

static bool set_memory_limit(clua_settings *settings, const char *text) {
    static const char units[] = "KkMmGgTt";
    static const char *const endings[] = {"", "B", "b", "iB", NULL};
    char *end;
    double bytes = clua_strtod(text, &end);
    if (!isdigit((unsigned char)*text) || end != text + strspn(text, "0123456789.")) return false;
    text = end + (*end == ' ');
    const char *unit = *text ? strchr(units, *text) : NULL;
    if (unit) bytes *= (double)((uint64_t)1024 << (unit - units) / 2 * 10);
    if (position_of(unit ? text + 1 : text, endings) < 0 || !(bytes < 0x1p64)) return false;
    settings->memory_limit = (uint64_t)bytes;
    return true;
}

static bool set_eager(clua_settings *settings, const char *text) {
    return parse_flag(text, &settings->eager);
}

static bool set_float(clua_settings *settings, const char *text) {
    int position = position_of(text, (const char *const[]){"float32", "float64", NULL});
    if (position >= 0) settings->prefers_doubles = position;
    return position >= 0;
}

static bool set_fast_math(clua_settings *settings, const char *text) {
    return parse_flag(text, &settings->fast_math);
}

static bool set_tuning(clua_settings *settings, const char *text) {
    int position = position_of(text, (const char *const[]){"auto", "cpu", "gpu", NULL});
    if (position >= 0) settings->tuning = (clua_tuning_choice)position;
    return position >= 0;
}

static bool set_fft(clua_settings *settings, const char *text) {
    int position = position_of(text, (const char *const[]){"auto", "clfft", "vkfft", NULL});
    if (position >= 0) settings->fft = (clua_fft_choice)position;
    return position >= 0;
}

static const struct setting {
    const char *name, *variable;
    bool (*set)(clua_settings *settings, const char *text);
    const char *expected;
} known[] = {
    {"device", "CLUA_DEVICE", set_device, "gpu, cpu, a number or part of a name"},
    {"cache_dir", "CLUA_CACHE_DIR", set_cache_dir, "off, or a path of under 1024 bytes"},
    {"memory_limit", "CLUA_MEMORY_LIMIT", set_memory_limit, "a size such as 1000000, 512M or 2G"},
    {"eager", "CLUA_EAGER", set_eager, "true or false (1 or 0)"},
    {"float", "CLUA_FLOAT", set_float, "float32 or float64"},
    {"fast_math", "CLUA_FAST_MATH", set_fast_math, "true or false (1 or 0)"},
    {"tuning", "CLUA_TUNING", set_tuning, "auto, cpu or gpu"},
    {"fft", "CLUA_FFT", set_fft, "auto, clfft or vkfft"},
};

static bool apply(const struct setting *setting, const char *label, clua_settings *settings, const char *text,
                  clua_error *error) {
    return setting->set(settings, text) ||
           clua_fail(error, "%s must be %s; got '%.80s'", label, setting->expected, text);
}

bool clua_settings_set(clua_settings *settings, const char *name, const char *text, clua_error *error) {
    for (size_t k = 0; k < CLUA_COUNT(known); k++)
        if (strcmp(known[k].name, name) == 0) return apply(&known[k], name, settings, text, error);
    return clua_fail(error, "there is no setting '%s'", name);
}

/* The XDG convention ignores a path that is not absolute. */
static bool place_cache(clua_settings *settings, const char *variable, const char *folder) {
    const char *base = getenv(variable);
    if (!base || *base != '/' || strlen(base) + strlen(folder) >= sizeof settings->cache_dir) return false;
    strcat(strcpy(settings->cache_dir, base), folder);
    return true;
}

bool clua_settings_load(clua_settings *settings, clua_error *error) {
    *settings = (clua_settings){0};
    if (!place_cache(settings, "XDG_CACHE_HOME", "/clua")) place_cache(settings, "HOME", "/.cache/clua");
    for (size_t k = 0; k < CLUA_COUNT(known); k++) {
        const char *text = getenv(known[k].variable);
        if (text && *text && !apply(&known[k], known[k].variable, settings, text, error)) return false;
    }
    return true;
}
