#define RUN_INLINE static inline __attribute__((always_inline))
#define SKELETON kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#ifdef KEEP_LOOPS
/* The compiler ignores the pragma, but cannot know that the launch has one dimension. */
#define FOR_UNROLLED(u, count) for (int u = 0; u < (count); u += get_work_dim())
#else
#define FOR_UNROLLED(u, count) _Pragma("unroll") for (int u = 0; u < (count); u++)
#endif
/* clang-format off */
#define RUN_PACK(Element, Word) union { Element at[RUN_WIDTH]; Word words[sizeof(Element) * RUN_WIDTH / sizeof(Word)]; }
