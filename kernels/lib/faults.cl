/* The first bad index that a kernel met. src/exec/fault.c reads it. */
typedef struct {
    long index, length;
    int raised;
} Fault;

static inline void report_index(global Fault *fault, long index, long length) {
    if (atomic_xchg(&fault->raised, 1)) return;
    fault->index = index;
    fault->length = length;
}
