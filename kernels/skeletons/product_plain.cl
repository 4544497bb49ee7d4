/* Staging for the units that multiply the elements as they are. A padded line keeps the lanes' reads in
 * different banks. */

#define PADDING 4
#define STAGED_SIZE(side, by_depth) (by_depth ? side * (TILE_DEPTH + PADDING) : TILE_DEPTH * (side + PADDING))

typedef Operand Staged;

RUN_INLINE void stage_chunk(local Staged *to, Slab slab, int line, int along, Chunk chunk, float *peak) {
    *(local uint4 *)(to + line * (slab.line_length + PADDING) + along) = chunk.word;
}

RUN_INLINE Sum staged_at(local const Staged *from, Slab slab, int side, int depth) {
    const int pitch = slab.line_length + PADDING;
    return from[slab.by_depth ? side * pitch + depth : depth * pitch + side];
}

RUN_INLINE int find_doubt(float left_peak, float right_peak) {
    return DOUBT_NONE;
}
