/* What product.cl shares with the code that multiplies for it, which is called its unit.
 *
 * A group computes a tile of the result, and each 32 of its items a patch of that. A patch is made of blocks
 * of 16 x 8. Of each block an item holds two neighbours in row LANE_ROW, and the two 8 rows below them.
 *
 * A unit defines:
 *     Staged, STAGED_SIZE(side, by_depth)   how local memory holds an operand's slab
 *     stage_chunk(to, slab, line, along, chunk, peak)   puts a chunk there, and may raise its largest
 * magnitude multiply_slabs(sums, left, right)     adds a patch's share of their product to its sums
 *     find_doubt(left_peak, right_peak)     which of the group's sums must be computed again */

#define PATCHES_ACROSS (TILE_COLUMNS / PATCH_COLUMNS)
#define PATCH ((uint)get_local_id(0) / 32)
#define PATCH_TOP (PATCH / PATCHES_ACROSS * PATCH_ROWS)
#define PATCH_LEFT (PATCH % PATCHES_ACROSS * PATCH_COLUMNS)
#define LANE ((uint)get_local_id(0) % 32)
#define LANE_ROW (LANE / 4)
#define LANE_COLUMN (LANE % 4 * 2)
#define BLOCKS_DOWN (PATCH_ROWS / 16)
#define BLOCKS_ACROSS (PATCH_COLUMNS / 8)

#define DOUBT_NONE 0
#define DOUBT_INFINITE 1 /* those that are not finite */
#define DOUBT_ALL 2

typedef Sum4 PatchSums[BLOCKS_DOWN][BLOCKS_ACROSS];

/* 16 bytes of neighbours in an operand. */
typedef union {
    Operand at[RUN_WIDTH];
    uint4 word;
} Chunk;

/* The TILE_DEPTH columns of the left operand, or rows of the right, that one step takes. It keeps the order
 * of the operand's memory: its lines run along the depth, or along the tile's side. All this is constant. */
typedef struct {
    bool is_right, by_depth, is_wide;
    int side, line_length;
} Slab;

#define SLAB(is_right, side, by_depth, run) \
    ((Slab){is_right, by_depth, run > 1, side, by_depth ? TILE_DEPTH : side})
#define LEFT_SLAB SLAB(false, TILE_ROWS, LEFT_BY_DEPTH, LEFT_RUN)
#define RIGHT_SLAB SLAB(true, TILE_COLUMNS, RIGHT_BY_DEPTH, RIGHT_RUN)
