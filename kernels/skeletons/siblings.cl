/* A reduction's folds taken together, as if they were one. */
#define DECLARE_ITEM(f, fold) Item##fold f;
#define DECLARE_TOTAL(f, fold) FoldTotal##fold f;
#define GET(f, fold) all.f = run->f[k];
#define PUT(f, fold) run->f[k] = all.f;
#define COMBINE_EACH(f, fold) a.f = combine##fold(a.f, b.f);
#define EMPTY(f, fold) totals.f = empty_total##fold();
#define ADD(f, fold) totals.f = add_to_total##fold(totals.f, all.f);
#define READ(f, fold) all.f = value_of_total##fold(totals.f);

/* clang-format off */
typedef struct { FOLDS(DECLARE_ITEM) } Items;
typedef struct { FOLDS(DECLARE_TOTAL) } Totals;

RUN_INLINE Items items_at(const ElementRun *run, int k) { Items all; FOLDS(GET) return all; }
RUN_INLINE void put_items(ElementRun *run, int k, Items all) { FOLDS(PUT) }
RUN_INLINE Items combine_items(Items a, Items b) { FOLDS(COMBINE_EACH) return a; }
RUN_INLINE Totals empty_totals(void) { Totals totals; FOLDS(EMPTY) return totals; }
RUN_INLINE Totals add_to_totals(Totals totals, Items all) { FOLDS(ADD) return totals; }
RUN_INLINE Items value_of_totals(Totals totals) { Items all; FOLDS(READ) return all; }
/* clang-format on */

/* A run's items, with whatever else the kernel stores on the way. */
RUN_INLINE void take_run(const KernelOperands *o, FlatIndex position, int count, ElementRun *run) {
    produce_run(o, position, count, run);
    consume_run(o, position, count, run);
}

RUN_INLINE void deliver_results(const KernelOperands *o, FlatIndex place, int count, ElementRun *run) {
    finish_run(o, place, count, run);
    deliver_run(o, place, count, run);
}
