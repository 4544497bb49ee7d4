/* The teams of scan_rows_gpu.cl, where a team is one item. It defines TEAM_SIZE, TEAM_COUNT, and
 *
 *     team_scan(item)                     the running fold over the team
 *     team_before(item), team_last(item)  what the item before, or the last, holds
 *     scan_teams(totals, total, whole)    from each team's total, the fold of the teams before, and of all */

#define TEAM_COUNT GROUP_SIZE
#define TEAM_SIZE 1
#define team_scan(item) (item)
#define team_before(item) (item)
#define team_last(item) (item)

RUN_INLINE Item scan_teams(local Item *totals, Item total, Item *whole) {
    const int team = get_local_id(0);
    totals[team] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = 1; reach < TEAM_COUNT; reach *= 2) {
        if (team >= reach) total = combine(totals[team - reach], total);
        barrier(CLK_LOCAL_MEM_FENCE);
        totals[team] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    *whole = totals[TEAM_COUNT - 1];
    return totals[max(team - 1, 0)];
}
