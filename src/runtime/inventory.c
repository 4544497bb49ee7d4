#define _GNU_SOURCE /* for strcasestr */
#include "runtime/inventory.h"

#include "base/c_locale.h"
#include "runtime/advice.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* These two ignore the case of letters. */
static bool contains(const char *text, const char *part) {
    locale_t before = clua_c_locale_begin();
    bool found = strcasestr(text, part) != NULL;
    clua_c_locale_end(before);
    return found;
}

static bool is_word(const char *text, const char *word) {
    return strlen(text) == strlen(word) && contains(text, word);
}

/* The earlier, unless clua can use only the later. */
static const clua_device *better(const clua_device *earlier, const clua_device *later) {
    return !earlier || (earlier->unfit && !later->unfit) ? later : earlier;
}

static const clua_device *first_of_type(const clua_inventory *all, cl_device_type type) {
    const clua_device *found = NULL;
    for (const clua_device *device = all->devices; device < all->devices + all->count; device++)
        if (device->type & type) found = better(found, device);
    return found;
}

static const clua_device *first_on_platform(const clua_inventory *all, const char *part) {
    const clua_device *found = NULL;
    for (const clua_device *device = all->devices; device < all->devices + all->count; device++)
        if (contains(device->platform_name, part) || contains(device->platform_vendor, part))
            found = better(found, device);
    return found;
}

/* Longer numbers are parts of names, such as "4090". */
static bool is_position(const char *selector) {
    return strlen(selector) <= 2 && strspn(selector, "0123456789") == strlen(selector);
}

static const clua_device *pick(const clua_inventory *all, const char *selector) {
    if (all->count == 0) return NULL;
    const clua_device *gpu = first_of_type(all, CL_DEVICE_TYPE_GPU);
    if (!*selector) return gpu && !gpu->unfit ? gpu : first_of_type(all, CL_DEVICE_TYPE_ALL);
    if (is_word(selector, "gpu")) return gpu;
    if (is_word(selector, "cpu")) return first_of_type(all, CL_DEVICE_TYPE_CPU);
    if (is_position(selector)) {
        size_t position = strtoul(selector, NULL, 10);
        return position >= 1 && position <= all->count ? &all->devices[position - 1] : NULL;
    }
    for (size_t k = 0; k < all->count; k++)
        if (contains(all->devices[k].name, selector)) return &all->devices[k];
    return first_on_platform(all, selector);
}

static bool is_alternative(const clua_device *device, const clua_device *first, const char *selector) {
    if (device->platform != first->platform || device->is_cpu != first->is_cpu) return false;
    if (*selector && is_position(selector)) return device == first;
    return !contains(first->name, selector) || is_word(selector, "gpu") || is_word(selector, "cpu") ||
           contains(device->name, selector);
}

static const clua_device *take_turn(const clua_inventory *all, const clua_device *first, const char *selector,
                                    size_t turn) {
    for (size_t k = (size_t)(first - all->devices);; k = (k + 1) % all->count)
        if (is_alternative(&all->devices[k], first, selector) && turn-- == 0) return &all->devices[k];
}

static void add_device(clua_text *text, const clua_device *device, size_t position, bool chosen) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list with a count has its devices. */
    bool large = device->memory >= (cl_ulong)10 << 30;
    clua_text_format(text, "%c %zu  %s  %s (%s), %u compute units, %" PRIu64 " %s", chosen ? '*' : ' ',
                     position, clua_device_kind(device->type), device->name, device->platform_name,
                     device->compute_units, (uint64_t)device->memory >> (large ? 30 : 20),
                     large ? "GiB" : "MiB");
    if (device->unfit) clua_text_format(text, "; it cannot be used: %s", device->unfit);
    clua_text_add(text, "\n");
}

static bool write_report(const clua_inventory *all, const char *selector, clua_text *text,
                         clua_error *error) {
    const clua_device *chosen = pick(all, selector);
    if (all->count > 0 && !chosen) clua_text_format(text, "no device matches '%s'. There are:\n", selector);
    if (chosen && chosen->unfit) chosen = NULL;
    for (size_t k = 0; k < all->count; k++)
        add_device(text, &all->devices[k], k + 1, &all->devices[k] == chosen);
    const clua_device *gpu = first_of_type(all, CL_DEVICE_TYPE_GPU);
    if (!chosen || !gpu || gpu->unfit) clua_advise(text, all);
    return clua_text_check(text, error);
}

bool clua_device_report(const char *selector, clua_text *report, size_t *count, clua_error *error) {
    clua_inventory all = {0};
    bool written = clua_inventory_take(&all, error) && write_report(&all, selector, report, error);
    *count = all.count;
    free(all.devices);
    return written;
}

static bool choose(const clua_inventory *all, const char *selector, size_t turn, cl_device_id *id,
                   clua_error *error) {
    const clua_device *chosen = pick(all, selector);
    if (chosen) {
        *id = take_turn(all, chosen, selector, turn)->id;
        return true;
    }
    clua_text report = {0};
    if (write_report(all, selector, &report, error))
        clua_error_set(error, false, "%.*s", (int)report.length - 1, report.data);
    clua_text_free(&report);
    return false;
}

bool clua_device_select(const char *selector, size_t turn, cl_device_id *id, clua_error *error) {
    clua_inventory all = {0};
    bool chosen = clua_inventory_take(&all, error) && choose(&all, selector, turn, id, error);
    free(all.devices);
    return chosen;
}
