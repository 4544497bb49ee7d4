/* The plain facts that kernels are shaped by. Nothing that plans or writes one asks who made the device. */
#ifndef CLUA_RUNTIME_DEVICE_PROFILE_H
#define CLUA_RUNTIME_DEVICE_PROFILE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool is_cpu;
    bool inline_ptx;
    bool ptx_adds_doubles, ptx_orders_memory; /* red.add.f64; ld.relaxed and st.relaxed */
    bool groups_start_in_order;
    bool has_long_atomics;
    int matrix_units; /* the compute capability that `mma` assembles for, from 80; else 0 */
    int lanes;        /* how many neighbouring work-items can exchange registers, or 1 */
    int64_t compute_units, max_group_size, local_memory, max_parameter_size;

    /* These follow the settings. */
    bool cpu_shapes; /* the tuning */
    bool fast_math;
    int64_t memory;
} clua_device_profile;

#endif
