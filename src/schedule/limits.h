/* The limits of fusion. Costs are in additions. docs/fusion.md states those that a script can notice. */
#ifndef CLUA_SCHEDULE_LIMITS_H
#define CLUA_SCHEDULE_LIMITS_H

enum {
    /* A graph that outgrows the first is cut after between the next two numbers of its nodes. They are far
     * enough apart to hold a Runge-Kutta step, and a longer kernel takes longer to build than it saves. */
    CLUA_MOST_PENDING = 224,
    CLUA_EARLIEST_CUT = 48,
    CLUA_LATEST_CUT = 144,

    /* A running total keeps its terms' blocks alive, so it is stored after so many. Left to the garbage
     * collector, that would come after a different number in each run, and need new kernels each time. */
    CLUA_MOST_ARRIVALS = 4,

    /* A plan stores all its folds at once, so several may fill only 1 / this of memory. */
    CLUA_FOLDED_PART = 8,
    CLUA_LONGEST_TURN = 2048, /* of a loop inside a kernel, in nodes */

    /* Of one kernel. OpenCL promises 1024 bytes of arguments, and a call can add 66 pointers to these. */
    CLUA_MOST_VALUES = 1024,
    CLUA_MOST_BUFFERS = 48,
    CLUA_MOST_FOLDS = 8,
    CLUA_HEAVIEST_INDEX = 200, /* each rearrangement that does not simplify about doubles an index's weight */

    /* A reduction of no more elements is written out inside whatever uses it, up to that many nodes. */
    CLUA_SHORT_AXIS = 16,
    CLUA_MOST_UNROLLED = 512,
    CLUA_FEW_ITEMS =
        1 << 16, /* are not worth a kernel for each length, where a loop takes no more launches */

    /* An H100 issues about 76 instructions in the time that it writes and reads back 4 bytes, and a launch
     * takes as long as 10^8 of them. */
    CLUA_TRIP_COST = 12,
    CLUA_TRIP_COST_PER_BYTE = 16,
    CLUA_LAUNCH_COST = 1 << 19,
    CLUA_LOAD_COST = 2,
    CLUA_CPU_RUN = 16, /* what is uniform along a run is computed once for about so many positions */
    CLUA_GPU_RUN = 4,
    CLUA_COSTLY_BODY = 20, /* beyond which its arithmetic hides the wait for its loads */

    /* A product computes an operand again for each tile that it meets, and its matrix units wait meanwhile.
     */
    CLUA_MOST_REREADS = 2,
    CLUA_COSTLIEST_OPERAND = 20,
    CLUA_DEEP_PRODUCT = 512, /* storing its sums beside what follows from them adds little to its time */

    /* An array of more than the first, and so many times its largest input, is seldom worth its memory. */
    CLUA_SMALL_BYTES = 1 << 20,
    CLUA_GROWTH = 16,

    /* Of a row that stays on chip: each item of a GPU's group holds so many of its elements in registers. */
    CLUA_ROW_SHARE = 32,
    CLUA_CPU_ROW = 32768,
    CLUA_CPU_SHORT_ROW = 4096,
};

#endif
