/* What jacobi.cl and householder.cl share. A team of work-items factorises one matrix of a stack in local
 * memory, where it lies by columns. A team past the end repeats the last matrix, and stores nothing.
 * Holes: REAL, float or double; EPSILON, its precision; IS_COMPLEX; ROWS and COLUMNS of each matrix; TEAM, the
 * items of a team; TEAMS, how many a group has. */
#pragma OPENCL FP_CONTRACT ON

#define PASTED(a, b) a##b
#define PAIR_OF(type) PASTED(type, 2)

/* clang-format off */
#if IS_COMPLEX
typedef PAIR_OF(REAL) T;
static inline T from_real(REAL x) { return (T)(x, 0); }
static inline REAL real_part(T z) { return z.x; }
static inline T conjugate(T z) { return (T)(z.x, -z.y); }
static inline T times(T z, T w) { return (T)(z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x); }
static inline REAL squared(T z) { return z.x * z.x + z.y * z.y; }
static inline REAL magnitude(T z) { return hypot(z.x, z.y); }
static inline REAL larger_part(T z) { return fmax(fabs(z.x), fabs(z.y)); }
static inline bool is_finite(T z) { return isfinite(z.x) && isfinite(z.y); }
static inline bool is_real(T z) { return z.y == 0; }
#else
typedef REAL T;
static inline T from_real(REAL x) { return x; }
static inline REAL real_part(T z) { return z; }
static inline T conjugate(T z) { return z; }
static inline T times(T z, T w) { return z * w; }
static inline REAL squared(T z) { return z * z; }
static inline REAL magnitude(T z) { return fabs(z); }
static inline REAL larger_part(T z) { return fabs(z); }
static inline bool is_finite(T z) { return isfinite(z); }
static inline bool is_real(T z) { return true; }
#endif
/* clang-format on */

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
