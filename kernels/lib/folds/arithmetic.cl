/* A fold by one operation. Integers are folded as unsigned, so that they wrap.
 * Holes: VALUE, the operand's type; ITEM; NEUTRAL; COMBINE(a, b). */
#ifdef IS_COMPLEX
#include <clua/complex.h>
#endif

typedef ITEM Item;

Item neutral(void) {
    return NEUTRAL;
}

Item combine(Item a, Item b) {
    return COMBINE(a, b);
}

Item lift(VALUE x) {
    return x;
}

VALUE finish(Item item) {
    return item;
}

#ifdef COMPENSATED
/* A sum, and what rounding has taken from it. */
#define CLUA_OWN_TOTAL
typedef struct {
    Item sum, lost;
} FoldTotal;

FoldTotal empty_total(void) {
    return (FoldTotal){(Item)0, (Item)0};
}

FoldTotal add_to_total(FoldTotal total, Item item) {
    const Item sum = total.sum + item, taken = sum - total.sum;
    return (FoldTotal){sum, total.lost + ((total.sum - (sum - taken)) + (item - taken))};
}

/* Once the sum is infinite, what was lost is NaN. */
Item value_of_total(FoldTotal total) {
    return total.lost == total.lost ? total.sum + total.lost : total.sum;
}
#endif
