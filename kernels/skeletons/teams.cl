/* Sums across a work-group of 256, in teams of 32 neighbours. With inline PTX a team is a warp. Otherwise it
 * talks through local memory, so the whole work-group must make each call together.
 *
 * Holes:
 *   Place   the unsigned type that is summed
 *   PTX     1 on NVIDIA's driver, where Place must be uint
 */

#define GROUP 256
#define TEAM 32
#define TEAMS (GROUP / TEAM)
#define ITEM ((uint)get_local_id(0))
#define LANE (ITEM % TEAM)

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

typedef struct {
    Place lanes[GROUP], teams[TEAMS];
} GroupSums;

/* The sum over the work-items before this one. A barrier must come between two calls. */
Place sum_before(Place value, local GroupSums *sums) {
    Place sum = team_sum(value, sums->lanes + ITEM - LANE);
    if (LANE == TEAM - 1) sums->teams[ITEM / TEAM] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint team = 0; team < TEAMS - 1; team++) sum += team < ITEM / TEAM ? sums->teams[team] : 0;
    return sum - value;
}

/* After `sum_before`, and before that barrier: the sum over all work-items. */
Place sum_of_all(local const GroupSums *sums) {
    Place sum = 0;
    UNROLLED
    for (uint team = 0; team < TEAMS; team++) sum += sums->teams[team];
    return sum;
}
