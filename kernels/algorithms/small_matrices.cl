/* What jacobi.cl and householder.cl share, after scalars.cl. A team of work-items factorises one matrix of a
 * stack in local memory, where it lies by columns. A team past the end repeats the last matrix, and stores
 * nothing.
 * Holes: EPSILON, REAL's precision; ROWS and COLUMNS of each matrix; TEAM, the items of a team; TEAMS, how
 * many a group has. */

/* Odd distances spread the columns, and the teams, over the banks. */
#define STRIDE(rows) ((rows) | 1)
#define ROOM(rows, columns) (STRIDE(rows) * (columns) | 1)

typedef struct {
    int team, lane;
    long matrix;
    bool stores;
} Member;

static inline Member member_of(long count) {
    int team = get_local_id(0) / TEAM;
    long matrix = (long)get_group_id(0) * TEAMS + team;
    Member self;
    self.team = team, self.lane = get_local_id(0) % TEAM;
    self.matrix = min(matrix, count - 1), self.stores = matrix < count;
    return self;
}

/* Dividing by 2 to this power brings the size near 1, exactly, so that squares stay in range. */
static inline int exponent_of(REAL size) {
    return size > 0 && isfinite(size) ? ilogb(size) : 0;
}
