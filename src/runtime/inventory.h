/* The machine's devices as a user meets them: choosing one, and listing them. */
#ifndef CLUA_RUNTIME_INVENTORY_H
#define CLUA_RUNTIME_INVENTORY_H

#include "base/text.h"
#include "runtime/device.h"

/* `selector` is "gpu", "cpu", a number from 1 or part of a name; empty means the first GPU, else the first
 * device. Processes that share the machine each give another `turn`, from 0, and so spread over the devices
 * of that one's platform which the selector fits as well. */
bool clua_device_select(const char *selector, size_t turn, cl_device_id *id, clua_error *error);

/* Appends whole lines: the devices, with a star at the one that `selector` picks, and advice if none
 * is picked or none is a GPU. `*count` receives the number of devices. */
bool clua_device_report(const char *selector, clua_text *report, size_t *count, clua_error *error);

#endif
