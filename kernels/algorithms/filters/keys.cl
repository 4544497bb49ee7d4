/* Elements as signed integers that are in the same order, so that one kernel ranks every dtype of a width.
 * Each element has a key of its own, and all NaNs come after infinity. It comes after window.cl.
 *
 * Holes:
 *   KEY, BITS   the signed and the unsigned type of an element's size
 *   STAGED      the address space that `stage` fills */
typedef KEY Key;
typedef BITS Bits;

#define LAST_KEY ((Key)((Bits) ~(Bits)0 >> 1))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))

/* lua/clua/ndimage/keys.lua makes it. */
typedef struct {
    long magnitude; /* the bits of a negative float that count the other way */
    long shift;     /* takes the least value to the least key */
    long flip;      /* all bits for descending order */
} Order;

static inline Bits untangle(Bits bits, Order order) {
    return bits ^ ((Bits)((Key)bits >> (8 * sizeof(Key) - 1)) & (Bits)order.magnitude);
}

static inline Key key_of(Bits bits, Order order) {
    return (Bits)(untangle(bits, order) - (Bits)order.shift) ^ (Bits)order.flip;
}

static inline Bits bits_of(Key key, Order order) {
    return untangle(((Bits)key ^ (Bits)order.flip) + (Bits)order.shift, order);
}

typedef struct {
    global const Bits *elements;
    Row row;
    Order order;
    Bits outside;
} Source;

/* A team copies the keys of `count` places of a row, which may reach beyond its ends. A row whose number is
 * negative holds the constant. */
static inline void stage(STAGED Key *restrict to, Source source, INDEX number, INDEX first, int count) {
    const int lane = TEAM > 1 ? get_local_id(0) % TEAM : 0;
    const int begin = number < 0 ? count : clamp(-first, (INDEX)0, (INDEX)count);
    const int end = clamp(source.row.length - first, (INDEX)begin, (INDEX)count);
    global const Bits *restrict from = source.elements + max(number, (INDEX)0) * source.row.length;
    for (int k = begin + lane; k < end; k += TEAM) to[k] = key_of(from[first + k], source.order);
    for (int k = lane; k < count - (end - begin); k += TEAM) {
        const int place = k < begin ? k : k + end - begin;
        const INDEX at = number < 0 ? -1 : source_in_row(source.row, first + place);
        to[place] = key_of(at < 0 ? source.outside : from[at], source.order);
    }
}
