#define RUN_INLINE static inline __attribute__((always_inline))
#define SKELETON kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define FOR_UNROLLED(u, count) _Pragma("unroll") for (int u = 0; u < (count); u++)
/* clang-format off */
#define RUN_PACK(Element, Word) union { Element at[RUN_WIDTH]; Word words[sizeof(Element) * RUN_WIDTH / sizeof(Word)]; }
