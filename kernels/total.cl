/* A Total is what a long chain of items is added to. A fold that rounds can define CLUA_OWN_TOTAL and supply
 * a more accurate one. */

#ifndef CLUA_OWN_TOTAL
typedef Item FoldTotal;
#define empty_total neutral
#define add_to_total combine
#define value_of_total(total) (total)
#endif
