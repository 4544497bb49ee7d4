/* On a CPU the math library is called on whole vectors, in tails too: its scalar forms differ in the last
 * bit.
 */
#define FOR_VECTORS(k, count, lanes) for (int k = 0; k < (count); k += lanes)
#define PAD_VECTORS(values, count) \
    if ((count) % 8)               \
        FOR_UNROLLED (k, 7) values[(count) + k] = 0.5f

/* Some libraries spoil the small angles in a vector that also holds a huge one, so the two go apart. */
#define PERIODIC(Type, function, x)                                                            \
    select(function(select((Type)0, x, fabs(x) < 0x1p22f)),                                    \
           all(fabs(x) < 0x1p22f) ? x : function(select(x, (Type)0x1p24f, fabs(x) < 0x1p22f)), \
           !(fabs(x) < 0x1p22f))
