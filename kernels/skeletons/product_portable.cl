/* The unit for any device, after product_plain.cl: each item multiplies for the sums that it holds. */

RUN_INLINE void multiply_slabs(PatchSums sums, local const Staged *left, local const Staged *right) {
#pragma OPENCL FP_CONTRACT ON
#pragma unroll 4
    for (int depth = 0; depth < TILE_DEPTH; depth++) {
        Sum2 across[BLOCKS_ACROSS];
        FOR_UNROLLED (j, BLOCKS_ACROSS) {
            const int column = PATCH_LEFT + LANE_COLUMN + 8 * j;
            across[j] = (Sum2)(staged_at(right, RIGHT_SLAB, column, depth),
                               staged_at(right, RIGHT_SLAB, column + 1, depth));
        }
        FOR_UNROLLED (i, BLOCKS_DOWN) {
            const int row = PATCH_TOP + LANE_ROW + 16 * i;
            const Sum2 down =
                (Sum2)(staged_at(left, LEFT_SLAB, row, depth), staged_at(left, LEFT_SLAB, row + 8, depth));
            FOR_UNROLLED (j, BLOCKS_ACROSS) sums[i][j] = down.xxyy * across[j].xyxy + sums[i][j];
        }
    }
}
