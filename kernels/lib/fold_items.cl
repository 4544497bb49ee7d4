/* On a CPU: folds at least one item, and overwrites them. Halving vectorises, and keeps sums accurate. */
static inline Item fold_items(Item *items, int count) {
    while (FOLD_COMMUTES && count >= 16) {
        const int pairs = count / 2;
        count -= pairs;
        for (int k = 0; k < pairs; k++) items[k] = combine(items[k], (items + count)[k]);
    }
    Item item = items[0];
#pragma unroll 1
    for (int k = 1; k < count; k++) item = combine(item, items[k]);
    return item;
}
