/* Forward substitution, after scalars.cl. A group takes SIDES right-hand sides of one system, and goes down
 * its matrix by blocks. It is fastest on matrices that lie by columns.
 * Holes: GROUP, its size; BLOCK, a block's side, which divides that; SIDES. */

#define FOR_SIDES(side) FOR_UNROLLED (side, SIDES)

/* Over an item's share of so many lines of a block. Each turn has one element, at ROW of LINE. */
#define FOR_LINES(lines)                                       \
    FOR_UNROLLED (turn, (BLOCK * (lines) + GROUP - 1) / GROUP) \
        if (BLOCK * (lines) % GROUP == 0 || LINE < (lines))
#define ROW ((int)get_local_id(0) % BLOCK)
#define LINE (turn * (GROUP / BLOCK) + (int)get_local_id(0) / BLOCK)

/* `a` is `height` by `width`, and nothing above its diagonal counts. The first `width` rows of `b` become the
 * unknowns, which are then taken out of the rows below. With `is_unit` the diagonal is ones. If there are
 * such rows, BLOCK divides the width. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
substitute(global const T *a, long a_offset, long a_matrix, long a_row, long a_column, global T *b,
           long b_offset, long b_matrix, long b_row, long b_column, long height, long width, long sides,
           long is_unit) {
    local T corner[BLOCK][BLOCK], rest[SIDES][BLOCK], known[BLOCK][SIDES];
    const uint shares = (sides + SIDES - 1) / SIDES;
    const long system = (uint)get_group_id(0) / shares,
               first_side = (long)((uint)get_group_id(0) % shares) * SIDES;
    const int own_sides = min((long)SIDES, sides - first_side);
    a += a_offset + system * a_matrix;
    b += b_offset + system * b_matrix + first_side * b_column;

    for (long done = 0; done < width; done += BLOCK) {
        const int size = min((long)BLOCK, width - done);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        FOR_LINES (BLOCK) corner[LINE][ROW] = a[min(ROW, size - 1) * a_row + min(LINE, size - 1) * a_column];
        FOR_LINES (SIDES)
            rest[LINE][ROW] = b[min(ROW, size - 1) * b_row + min(LINE, own_sides - 1) * b_column];
        for (int column = 0; column < size; column++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            FOR_LINES (SIDES) {
                if (ROW < column) continue;
                const T unknown =
                    is_unit ? rest[LINE][column] : over(rest[LINE][column], corner[column][column]);
                if (ROW == column)
                    known[ROW][LINE] = unknown;
                else
                    rest[LINE][ROW] -= times(corner[column][ROW], unknown);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        FOR_LINES (SIDES) {
            if (ROW < size && LINE < own_sides) b[ROW * b_row + LINE * b_column] = known[ROW][LINE];
        }

        /* Only whole blocks have rows below them. An item issues all its loads before it needs the first. */
        for (long row = BLOCK + get_local_id(0); row < height - done; row += GROUP) {
            T sums[SIDES], factors[BLOCK];
            FOR_SIDES (side) sums[side] = side < own_sides ? b[row * b_row + side * b_column] : from_real(0);
            FOR_UNROLLED (column, BLOCK) factors[column] = a[row * a_row + column * a_column];
            FOR_UNROLLED (column, BLOCK)
                FOR_SIDES (side) sums[side] -= times(factors[column], known[column][side]);
            FOR_SIDES (side)
                if (side < own_sides) b[row * b_row + side * b_column] = sums[side];
        }
        a += BLOCK * (a_row + a_column), b += BLOCK * b_row;
    }
}
