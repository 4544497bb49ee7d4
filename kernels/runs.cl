/* A generated kernel numbers its elements by flat position, and handles them in runs of `count` neighbours.
 * The generator defines
 *
 *     KERNEL_PARAMETERS                     the first parameters of the kernel
 *     KERNEL_OPERANDS                       which initialises a KernelOperands from them
 *     ElementRun                            a run's values: for a fold `items`, and for a scan `previous` too
 *     produce_run(o, position, count, run)  reads the inputs and computes the run
 *     consume_run(o, position, count, run)  passes it to a scan's sink, and writes the results
 *
 * and a skeleton decides who calls them, and when. On a CPU `count` is up to RUN_WIDTH. On a GPU it is the
 * literal 1, or the literal RUN_WIDTH at an aligned position.
 *
 * Holes: FlatIndex, AXIS_COUNT, RUN_WIDTH, RUN_UNROLL, GROUP_SIZE, TUNED_FOR_CPU, FOLD_COMMUTES, FOLD_EXACT.
 */

#define RUN_INLINE static inline __attribute__((always_inline))
#define SKELETON kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define FOR_UNROLLED(u, count) _Pragma("unroll") for (int u = 0; u < (count); u++)

#define RUN_PACK(Element, Word)                                 \
    union {                                                     \
        Element at[RUN_WIDTH];                                  \
        Word words[sizeof(Element) * RUN_WIDTH / sizeof(Word)]; \
    }

typedef struct {
    FlatIndex length;
    uint multiplier, shift; /* divide a 32-bit position by the length */
} FlatAxis;

RUN_INLINE FlatIndex quotient_of(FlatIndex position, FlatAxis axis) {
    if (sizeof position == 8) return position / axis.length;
    return (ulong)(uint)position * axis.multiplier >> axis.shift;
}

/* Where the element at a flat position lies, from an operand's first. */
RUN_INLINE FlatIndex place_of(const FlatAxis *axes, const FlatIndex *strides, FlatIndex position) {
    FlatIndex place = 0;
    FOR_UNROLLED (k, AXIS_COUNT - 1) {
        const int axis = AXIS_COUNT - 1 - k;
        const FlatIndex outer = quotient_of(position, axes[axis]);
        place += (position - outer * axes[axis].length) * strides[axis];
        position = outer;
    }
    return place + position * strides[0];
}

/* A kernel or a view may have left any byte in a bool array. */
RUN_INLINE uchar truth_of(uchar byte) {
    return byte != 0;
}
