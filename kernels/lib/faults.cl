/* The first bad value that a kernel met. src/exec/fault.c reads it. */
typedef struct {
    long value, bound;
    int kind;
} Fault;

enum {
    FAULT_INDEX = 1,
    FAULT_BIN,
    FAULT_ROW_STARTS,
    FAULT_SINGULAR,
    FAULT_INDEFINITE,
    FAULT_UNCONVERGED,
    FAULT_NOT_FINITE,
    FAULT_PARAMETER
};

static inline void report_fault(global Fault *fault, int kind, long value, long bound) {
    if (atomic_cmpxchg(&fault->kind, 0, kind)) return;
    fault->value = value;
    fault->bound = bound;
}
