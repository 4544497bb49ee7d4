/* A fold to the sum of squared distances from the mean, in one pass, by the pairwise update of Chan, Golub
 * and LeVeque. The mean is kept as its distance from one of the elements, so that data far from zero loses no
 * digits. Holes: VALUE, the operand's type; GROWTH, a name of its own. */
typedef struct {
    VALUE count, origin, mean, squares;
} Item;

Item neutral(void) {
    return (Item){0, 0, 0, 0};
}

Item lift(VALUE x) {
    return (Item){1, x, 0, x - x};
}

/* What taking in `b` adds to each member of `a`. */
Item GROWTH(Item a, Item b) {
    const VALUE count = a.count + b.count, moved = a.count > 0 ? 0 : b.origin;
    const VALUE distance = (b.origin - (a.origin + moved)) + (b.mean - a.mean);
    const VALUE step = distance * (b.count / (count > 0 ? count : 1));
    return (Item){b.count, moved, step, b.squares + step * a.count * distance};
}

Item combine(Item a, Item b) {
    const Item more = GROWTH(a, b);
    return (Item){a.count + more.count, a.origin + more.origin, a.mean + more.mean, a.squares + more.squares};
}

VALUE finish(Item item) {
    return item.squares;
}

/* An item, and what rounding has taken from each of its sums. */
#define CLUA_OWN_TOTAL
typedef struct {
    Item sums, lost;
} FoldTotal;

FoldTotal empty_total(void) {
    return (FoldTotal){neutral(), neutral()};
}

/* Once a sum is infinite, what was lost is NaN. */
#define RESTORED(member) total.sums.member + (total.lost.member == total.lost.member ? total.lost.member : 0)

Item value_of_total(FoldTotal total) {
    return (Item){RESTORED(count), total.sums.origin, RESTORED(mean), RESTORED(squares)};
}

#define ACCUMULATE(member)                                                                  \
    {                                                                                       \
        const VALUE sum = total.sums.member + more.member, taken = sum - total.sums.member; \
        total.lost.member += (total.sums.member - (sum - taken)) + (more.member - taken);   \
        total.sums.member = sum;                                                            \
    }

FoldTotal add_to_total(FoldTotal total, Item item) {
    const Item more = GROWTH(value_of_total(total), item);
    total.sums.origin += more.origin;
    ACCUMULATE(count) ACCUMULATE(mean) ACCUMULATE(squares) return total;
}
