#include "runtime/advice.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VENDORS_FOLDER "/etc/OpenCL/vendors"

static const struct vendor {
    const char *name, *platform, *library, *file;
} vendors[] = {
    {"NVIDIA", "NVIDIA", "libnvidia-opencl.so.1", "nvidia.icd"},
    {"AMD", "AMD", "libamdocl64.so", "amdocl64.icd"},
    {"Intel", "Intel", "intel-opencl/libigdrcl.so", "intel.icd"},
    {"PoCL", "Portable Computing Language", "libpocl.so.2", "pocl.icd"},
};

/* `folder` is a pattern of `length` bytes. The library is only looked for: loading it would run its code. */
static bool advise_on_folder(clua_text *text, const struct vendor *vendor, const char *folder, int length) {
    char pattern[1024];
    glob_t found = {0};
    snprintf(pattern, sizeof pattern, "%.*s/%s", length, folder, vendor->library);
    bool present = *folder == '/' && glob(pattern, 0, NULL, &found) == 0;
    const char *path = present ? found.gl_pathv[0] : "";
    present = present && !strpbrk(path, "'\n");
    if (present)
        clua_text_format(text,
                         "%s's OpenCL library is installed, but the loader has no device from it. "
                         "If it is not registered, run:\n"
                         "  sudo mkdir -p " VENDORS_FOLDER "\n"
                         "  echo '%s' | sudo tee " VENDORS_FOLDER "/%s\n"
                         "or, without root, write that file in another folder and name the folder in "
                         "OCL_ICD_VENDORS.\n",
                         vendor->name, path, vendor->file);
    globfree(&found);
    return present;
}

/* `folders` are separated by colons. */
static bool advise_on_folders(clua_text *text, const struct vendor *vendor, const char *folders) {
    while (folders && *folders) {
        size_t length = strcspn(folders, ":");
        if (advise_on_folder(text, vendor, folders, (int)length)) return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

static bool has_platform(const clua_inventory *all, const char *part) {
    for (size_t k = 0; k < all->count; k++)
        if (strstr(all->devices[k].platform_name, part)) return true;
    return all->has_idle_pocl && strstr(part, "Portable");
}

static bool is_registered(const struct vendor *vendor) {
    char path[64];
    snprintf(path, sizeof path, VENDORS_FOLDER "/%s", vendor->file);
    return access(path, R_OK) == 0;
}

static bool lacks_registered(const clua_inventory *all) {
    for (const struct vendor *vendor = vendors; vendor < vendors + CLUA_COUNT(vendors); vendor++)
        if (is_registered(vendor) && !has_platform(all, vendor->platform)) return true;
    return false;
}

/* NULL for one that is empty. */
static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* In the order that PoCL tries them. */
static void advise_on_pocl(clua_text *text) {
    const char *name = variable("POCL_CACHE_DIR")   ? "POCL_CACHE_DIR"
                       : variable("XDG_CACHE_HOME") ? "XDG_CACHE_HOME"
                                                    : "HOME";
    const char *folder = variable(name);
    clua_text_format(
        text,
        "PoCL is installed, but gives no device. It must be able to write its cache, which %s puts under "
        "'%.300s'. If it cannot, set POCL_CACHE_DIR to a writable folder.\n",
        name, folder ? folder : "/tmp");
    if (variable("POCL_DEVICES"))
        clua_text_add(text, "POCL_DEVICES is set, and may name no device that it has.\n");
}

void clua_advise(clua_text *text, const clua_inventory *all) {
    static const char usual[] =
        "/usr/lib/*-linux-gnu*:/usr/lib64:/usr/lib:/usr/local/nvidia/lib*:/opt/rocm/lib";
    const char *chosen_vendors = variable("OCL_ICD_VENDORS");
    if (all->count == 0) clua_text_add(text, "no OpenCL device was found.\n");
    if (chosen_vendors && (all->count == 0 || lacks_registered(all)))
        clua_text_format(text,
                         "OCL_ICD_VENDORS is '%.300s', so the loader takes its drivers from there alone. "
                         "Unset it for those of " VENDORS_FOLDER ".\n",
                         chosen_vendors);
    if (all->has_idle_pocl) advise_on_pocl(text);
    if (all->has_idle_rusticl)
        clua_text_add(
            text, "Mesa's Rusticl is installed, but gives no device until RUSTICL_ENABLE names its driver: "
                  "radeonsi, iris, nouveau, or llvmpipe for the CPU.\n");
    if (all->count == 0 && !all->has_idle_pocl && !all->has_idle_rusticl)
        clua_text_add(text, "To install a driver on Debian and Ubuntu:\n"
                            "  any CPU     sudo apt install pocl-opencl-icd\n"
                            "  NVIDIA GPU  NVIDIA's driver (Debian: nvidia-opencl-icd)\n"
                            "  AMD GPU     ROCm's OpenCL runtime, or mesa-opencl-icd\n"
                            "  Intel GPU   sudo apt install intel-opencl-icd\n");
    for (const struct vendor *vendor = vendors; vendor < vendors + CLUA_COUNT(vendors); vendor++) {
        if (has_platform(all, vendor->platform) || (chosen_vendors && is_registered(vendor))) continue;
        if (!advise_on_folders(text, vendor, getenv("LD_LIBRARY_PATH")))
            advise_on_folders(text, vendor, usual);
    }
}
