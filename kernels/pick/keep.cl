/* The sink of count.cl that packs the chosen values together.
 * Holes: NAME; STORED and COMPUTED, the dtype's types; HALF, 1 for float16. */
void NAME(Item item, Item previous, global STORED *kept, COMPUTED value) {
    if (item == previous) return;
#if HALF
    vstore_half(value, previous, (global half *)kept);
#else
    kept[previous] = value;
#endif
}
