/* The teams of row_gpu.cl, talking through local memory. For fold f it defines
 *
 *     TEAM_MEMORY(f, fold)                      what the kernel declares for it
 *     TEAM_FOLD(f, fold, item)                  which leaves the fold of the team's items in each
 *     TEAM_SCAN(f, fold, item, before, whole)   which gives the fold of the lanes before, and of all */

#define TEAM_MEMORY(f, fold) local Item##fold shared_##f[GROUP_SIZE];

#define TEAM_FOLD(f, fold, item)                                                                        \
    shared_##f[self] = item;                                                                            \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                       \
    _Pragma("unroll 1") for (int reach = TEAM_SIZE / 2; reach > 0; reach /= 2) {                        \
        if (lane < reach) shared_##f[self] = combine##fold(shared_##f[self], shared_##f[self + reach]); \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                   \
    }                                                                                                   \
    item = shared_##f[self - lane];

#define TEAM_SCAN(f, fold, item, before, whole)                                  \
    barrier(CLK_LOCAL_MEM_FENCE);                                                \
    shared_##f[self] = item;                                                     \
    barrier(CLK_LOCAL_MEM_FENCE);                                                \
    _Pragma("unroll 1") for (int reach = 1; reach < TEAM_SIZE; reach *= 2) {     \
        if (lane >= reach) item = combine##fold(shared_##f[self - reach], item); \
        barrier(CLK_LOCAL_MEM_FENCE);                                            \
        shared_##f[self] = item;                                                 \
        barrier(CLK_LOCAL_MEM_FENCE);                                            \
    }                                                                            \
    before = shared_##f[self - (lane > 0)];                                      \
    whole = shared_##f[self - lane + TEAM_SIZE - 1];
