/* What `cl.configure` and the CLUA_ environment variables set. */
#ifndef CLUA_RUNTIME_SETTINGS_H
#define CLUA_RUNTIME_SETTINGS_H

#include "base/error.h"

#include <stdint.h>

typedef enum { CLUA_TUNING_AUTO, CLUA_TUNING_CPU, CLUA_TUNING_GPU } clua_tuning_choice;
typedef enum { CLUA_FFT_AUTO, CLUA_FFT_CLFFT, CLUA_FFT_VKFFT } clua_fft_choice;

typedef struct {
    char device[256];      /* a selector; empty for the default */
    char cache_dir[1024];  /* empty for no disk cache */
    uint64_t memory_limit; /* 0 for what the device has */
    bool eager, fast_math;
    bool prefers_doubles; /* the setting `float` is float64 */
    clua_tuning_choice tuning;
    clua_fft_choice fft;
    struct clua_profile *profile; /* borrowed from the program that reports it; usually NULL */
    /* Called on the thread that builds, before a build and after it. The pairs may nest. It may be NULL. */
    void (*on_build)(bool begins);
} clua_settings;

/* The defaults, overridden by the environment. */
bool clua_settings_load(clua_settings *settings, clua_error *error);

/* Sets one by its name in `cl.configure`, from text as the environment would give it. */
bool clua_settings_set(clua_settings *settings, const char *name, const char *text, clua_error *error);

#endif
