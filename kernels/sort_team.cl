/* Teams of 32 neighbouring work-items, for sort_gpu.cl. With inline PTX a team is a warp. Otherwise it talks
 * through local memory, so the whole work-group must make each call together.
 *
 * Holes:
 *   PTX   1 on NVIDIA's driver, where Place must be uint
 */

#define TEAM 32
#define LANE ((uint)get_local_id(0) % TEAM)

#if PTX

#define UNROLLED _Pragma("unroll")

void team_barrier(void) {
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

/* The sum over this lane and those before it. */
Place team_sum(Place value, local Place *scratch) {
    UNROLLED
    for (uint step = 1; step < TEAM; step *= 2) {
        uint before;
        __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;"
                         : "=r"(before)
                         : "r"(value), "r"(step));
        if (LANE >= step) value += before;
    }
    return value;
}

#else

#define UNROLLED

void team_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* `scratch` has room for each lane. */
Place team_sum(Place value, local Place *scratch) {
    scratch[LANE] = value;
    team_barrier();
    for (uint lane = 0; lane < LANE; lane++) value += scratch[lane];
    return value;
}

#endif

/* Gives each lane the next of the slots for its digit, lower lanes first. The lanes that share a digit find
 * each other in `masks`, which is zero before and after. */
uint team_take_slot(uint digit, local uint *slots, local uint *masks) {
    atomic_or(masks + digit, 1u << LANE);
    team_barrier();
    uint peers = masks[digit], slot = slots[digit] + popcount(peers & ((1u << LANE) - 1));
    team_barrier();
    if (peers >> LANE == 1) slots[digit] = slot + 1, masks[digit] = 0;
    team_barrier();
    return slot;
}
