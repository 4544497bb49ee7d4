/* Shares out work that goes down columns. There are `slabs` of `size` elements, each in rows of `span`, of
 * which the last may be short. The rows are cut into `parts` of `part`, and an item takes one run's columns
 * of one. */

typedef struct {
    FlatIndex slot;     /* which part of which slab */
    FlatIndex part;     /* within the slab */
    FlatIndex column;   /* the first */
    int count;          /* of columns */
    FlatIndex position; /* in its first row */
    FlatIndex rows;     /* that have all `count` columns */
    int rest;           /* the columns in one more row */
} ColumnShare;

/* False for an item that has none. */
RUN_INLINE bool find_column_share(long slabs, long size, long span, long part, long parts,
                                  ColumnShare *share) {
    const FlatIndex self = get_global_id(0), width = span, runs = (width + RUN_WIDTH - 1) / RUN_WIDTH;
    share->slot = self / runs;
    share->column = self % runs * RUN_WIDTH;
    share->count = TUNED_FOR_CPU ? min((FlatIndex)RUN_WIDTH, width - share->column) : RUN_WIDTH;
    share->part = share->slot % (FlatIndex)parts;

    const long slab = share->slot / (FlatIndex)parts, skipped = share->part * part * span + share->column;
    const FlatIndex left = clamp(size - skipped, 0L, part * span);
    share->position = slab * size + skipped;
    share->rows = left / width + (left % width >= share->count);
    share->rest = left % width < share->count ? left % width : 0;
    return slab < slabs;
}
