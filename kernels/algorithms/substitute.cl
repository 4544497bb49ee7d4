/* Forward substitution, after scalars.cl. A group takes SIDES right-hand sides of one system, and goes down
 * its matrix by blocks. It is fastest on matrices that lie by columns.
 * Holes: GROUP, its size; BLOCK, a block's side; SIDES. */

#define FOR_SHARE(k, count) for (int k = get_local_id(0); k < (count); k += GROUP)
#define FOR_SIDES(side) _Pragma("unroll") for (int side = 0; side < SIDES; side++)

/* `a` is `height` by `width`, and nothing above its diagonal counts. The first `width` rows of `b` become the
 * unknowns, which are then taken out of the rows below. With `is_unit` the diagonal is ones. */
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
        FOR_SHARE(k, BLOCK * BLOCK) {
            const int row = k % BLOCK, column = k / BLOCK;
            if (row < size && column <= row) corner[column][row] = a[row * a_row + column * a_column];
        }
        FOR_SHARE(k, SIDES * BLOCK) {
            const int row = k % BLOCK, side = k / BLOCK;
            rest[side][row] =
                row < size && side < own_sides ? b[row * b_row + side * b_column] : from_real(0);
        }
        for (int column = 0; column < size; column++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            FOR_SHARE(k, SIDES * BLOCK) {
                const int row = k % BLOCK, side = k / BLOCK;
                if (row < column || row >= size) continue;
                const T unknown =
                    is_unit ? rest[side][column] : over(rest[side][column], corner[column][column]);
                if (row == column)
                    known[row][side] = unknown;
                else
                    rest[side][row] -= times(corner[column][row], unknown);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_SHARE(k, SIDES * BLOCK) {
            const int row = k % BLOCK, side = k / BLOCK;
            if (row < size && side < own_sides) b[row * b_row + side * b_column] = known[row][side];
        }
        for (long row = size + get_local_id(0); row < height - done; row += GROUP) {
            T sums[SIDES];
            FOR_SIDES(side) sums[side] = side < own_sides ? b[row * b_row + side * b_column] : from_real(0);
#pragma unroll 16
            for (int column = 0; column < size; column++) {
                const T factor = a[row * a_row + column * a_column];
                FOR_SIDES(side) sums[side] -= times(factor, known[column][side]);
            }
            FOR_SIDES(side) if (side < own_sides) b[row * b_row + side * b_column] = sums[side];
        }
        a += BLOCK * (a_row + a_column), b += BLOCK * b_row;
    }
}
