/* Connected regions of a mask, by union-find. It comes after mask_bits.cl.
 *
 * The nodes are runs of elements along a row, numbered from 1 in row-major order; node 0 is what lies outside
 * the array. A node's parent is never a later one, so a root is its region's first run, and counting the
 * roots numbers the regions in SciPy's order. A node that knows its label holds the complement of that.
 *
 * On a GPU all items work on one forest, with atomics. On a CPU each has a strip of rows to itself, and a
 * single item then joins the strips.
 *
 * Hole: PLAIN_READS, where a read may race with an atomic. It may then be stale, but an old parent is still
 * an ancestor. */

/* Of 32 elements: those in the mask, and those that start a run. */
typedef struct {
    uint bits, starts;
} Word;

/* An earlier row that the structure reaches. */
typedef struct {
    uint back;    /* by how many rows */
    uint faces;   /* the rows on these faces of the array have no such neighbour */
    uint columns; /* three bits: the element on the left, the one in line, the one on the right */
} Link;

/* Bit k of a set of faces is the low end of leading axis k, and bit k + 8 its high end. */
typedef struct {
    uint width, rows, lengths[7];
    uint has_runs;              /* else each element is a node */
    uint open_faces, open_ends; /* through which regions join the outside */
    uint reach, link_count;
    Link links[1093];
} Layout;

typedef struct {
    global int *parents;
    global const Word *words;
    global const int *lasts; /* for each word, the last node that starts in it or before */
} Forest;

#if CPU_SHAPES || PLAIN_READS
#define READ_PARENT(at) (*(at))
#else
#define READ_PARENT(at) atomic_or(at, 0)
#endif

#if CPU_SHAPES
#define LOWER_PARENT(at, node) (*(at) = (node))
#define HOOK_ROOT(at, root, node) (*(at) = (node), (root))
#else
#define LOWER_PARENT(at, node) atomic_min(at, node)
#define HOOK_ROOT(at, root, node) atomic_cmpxchg(at, root, node)
#endif

#define FOR_NODES(node, word, words, lasts) \
    for (int last = lasts[word], node = last - popcount(words[word].starts); node++ < last;)

kernel void find_runs(global Word *words, global int *counts, global const uchar *mask, int wanted,
                      global const Layout *layout, uint word_count) {
    const uint width = layout->width, size = width * layout->rows;
    FOR_SHARE (word, word_count) {
        const uint first = word * 32, bits = pack_word(mask, size, first, wanted);
        uint follows = layout->has_runs ? bits << 1 | (first && bits && (mask[first - 1] != 0) == wanted) : 0;
        for (uint k = (width - first % width) % width; k < 32; k += width) follows &= ~(1u << k);
        words[word] = (Word){bits, bits & ~follows};
        counts[word] = popcount(bits & ~follows);
    }
}

kernel void plant_forest(global int *parents, global const int *lasts, uint word_count) {
    FOR_SHARE (node, lasts[word_count - 1] + 1) parents[node] = node;
}

/* Each node on the way is moved up to its grandparent. */
int root_of(global int *parents, int node) {
    for (int parent = READ_PARENT(parents + node); parent != node;) {
        const int above = READ_PARENT(parents + parent);
        if (above != parent) LOWER_PARENT(parents + node, above);
        node = parent, parent = above;
    }
    return node;
}

void unite(global int *parents, int a, int b) {
    while (true) {
        a = root_of(parents, a), b = root_of(parents, b);
        if (a == b) return;
        const int later = max(a, b), earlier = min(a, b), found = HOOK_ROOT(parents + later, later, earlier);
        if (found == later) return;
        a = found, b = earlier;
    }
}

int node_at(Forest forest, uint position) {
    return forest.lasts[position / 32] - popcount(forest.words[position / 32].starts >> position % 32 >> 1);
}

/* The bits of columns x - 1 to x + 32 of a row, where `position` is that of column x. */
ulong bits_around(global const Word *words, uint position, uint x, uint width) {
    const ulong ahead = upsample(words[position / 32 + 1].bits, words[position / 32].bits) >> position % 32;
    const uint behind = x ? words[(position - 1) / 32].bits >> (position - 1) % 32 & 1 : 0;
    return (ahead & ((1ul << min(width - x, 33u)) - 1)) << 1 | behind;
}

uint faces_of(global const Layout *layout, uint row) {
    uint faces = 0;
    for (int axis = 0; axis < 7 && layout->lengths[axis]; axis++) {
        const uint length = layout->lengths[axis], place = row % length;
        faces |= (place == 0) << axis | (place == length - 1) << (axis + 8);
        row /= length;
    }
    return faces;
}

/* Of the columns that `bits_around` gives, those of the 32 where a stretch of set bits begins. */
uint beginnings(ulong bits, bool has_runs) {
    return (has_runs ? bits & ~(bits << 1) : bits) >> 1;
}

/* Where a row first touches each run of another that lies `step` columns to the side. */
uint contacts(ulong own, ulong other, int step, uint columns, bool has_runs) {
    ulong touching = own & other << 1 >> (step + 1);
    /* A corner adds nothing if a side joins the same runs. */
    if (step && has_runs && columns & 2) touching &= ~other & ~(own << 1 >> (step + 1));
    return beginnings(touching, has_runs);
}

/* Joins 32 elements of a row, from column x on, with their neighbours in the rows from `low` to before
 * `high`.
 */
void join_piece(Forest forest, global const Layout *layout, uint row, uint x, uint low, uint high) {
    const uint width = layout->width, position = row * width + x;
    const ulong own = bits_around(forest.words, position, x, width);
    if (!own) return;
    const uint faces = faces_of(layout, row);

    uint exposed = faces & layout->open_faces ? beginnings(own, layout->has_runs) : 0;
    if (layout->open_ends) exposed |= own >> 1 & ((x == 0) | (width - x <= 32 ? 1u << (width - x - 1) : 0));
    for (; exposed; exposed &= exposed - 1)
        unite(forest.parents, 0, node_at(forest, position + lowest_bit(exposed)));

    for (uint k = 0; k < layout->link_count; k++) {
        const Link link = layout->links[k];
        if (link.faces & faces || row - link.back < low || row - link.back >= high) continue;
        const uint across = position - link.back * width;
        const ulong other = bits_around(forest.words, across, x, width);
        for (int step = -1; step <= 1; step++) {
            if (!(link.columns >> (step + 1) & 1)) continue;
            for (uint rest = contacts(own, other, step, link.columns, layout->has_runs); rest;
                 rest &= rest - 1) {
                const int at = lowest_bit(rest);
                unite(forest.parents, node_at(forest, position + at), node_at(forest, across + at + step));
            }
        }
    }
}

#if CPU_SHAPES

void join_rows(Forest forest, global const Layout *layout, uint first, uint end, uint low, uint high) {
    for (uint row = first; row < end; row++)
        for (uint x = 0; x < layout->width; x += 32) join_piece(forest, layout, row, x, low, high);
}

kernel void join_strips(global int *parents, global const Word *words, global const int *lasts,
                        global const Layout *layout, uint strip_rows) {
    const uint first = get_global_id(0) * strip_rows, end = min(first + strip_rows, layout->rows);
    join_rows((Forest){parents, words, lasts}, layout, first, end, first, end);
}

/* For one item. */
kernel void number_in_turn(global int *parents, global const Word *words, global const int *lasts,
                           global const Layout *layout, uint strip_rows, uint word_count, global int *count) {
    for (uint first = strip_rows; first < layout->rows; first += strip_rows) {
        const uint end = min(first + min(layout->reach, strip_rows), layout->rows);
        join_rows((Forest){parents, words, lasts}, layout, first, end, 0, first);
    }
    int label = -1;
    for (uint node = 0, last = lasts[word_count - 1]; node <= last; node++) {
        const int parent = parents[node], inherited = parents[parent];
        label += parent == node;
        parents[node] = parent == node ? ~label : inherited;
    }
    *count = label;
}

#else

kernel void join_pieces(global int *parents, global const Word *words, global const int *lasts,
                        global const Layout *layout) {
    const uint pieces = (layout->width + 31) / 32;
    FOR_SHARE (piece, pieces * layout->rows)
        join_piece((Forest){parents, words, lasts}, layout, piece / pieces, piece % pieces * 32, 0, UINT_MAX);
}

/* Makes each node's root its parent. */
kernel void flatten_forest(global int *parents, global const int *lasts, uint word_count) {
    FOR_SHARE (node, lasts[word_count - 1] + 1) {
        const int parent = READ_PARENT(parents + node), root = root_of(parents, parent);
        if (root != parent) LOWER_PARENT(parents + node, root);
    }
}

kernel void count_roots(global const int *parents, global const Word *words, global const int *lasts,
                        uint word_count, global int *counts) {
    FOR_SHARE (word, word_count) {
        int count = 0;
        FOR_NODES (node, word, words, lasts) count += parents[node] == node;
        counts[word] = count;
    }
}

/* `totals` has for each word how many roots there are up to its end. */
kernel void number_roots(global int *parents, global const Word *words, global const int *lasts,
                         uint word_count, global const int *totals) {
    if (get_global_id(0) == 0) parents[0] = ~0;
    FOR_SHARE (word, word_count) {
        int label = word ? totals[word - 1] : 0;
        if (label == totals[word]) continue;
        FOR_NODES (node, word, words, lasts)
            if (parents[node] == node) parents[node] = ~++label;
    }
}

#endif

int label_of(global const int *parents, int node) {
    const int parent = parents[node];
    return ~(parent < 0 ? parent : parents[parent]);
}

/* The labels of four elements; `blank` for those that are not in the mask. */
static inline __attribute__((always_inline)) int4 labels_of(global const int *parents,
                                                            global const Word *words, global const int *lasts,
                                                            uint quad, int blank) {
    const Word word = words[quad / 8];
    const uint shift = quad % 8 * 4;
    if (!(word.bits >> shift & 15)) return blank;
    const int4 marks = (int4)(1, 2, 4, 8) << shift;
    const int first = lasts[quad / 8] - popcount(word.starts >> shift >> 1);
    int4 labels = label_of(parents, first);
    if (word.starts >> shift & 14) {
        const int4 starts = ((int)word.starts & marks) != 0; /* -1 where true */
        const int second = first - starts.y, third = second - starts.z;
        labels.yzw =
            (int3)(label_of(parents, second), label_of(parents, third), label_of(parents, third - starts.w));
    }
    return ((int)word.bits & marks) != 0 ? labels : blank;
}

kernel void paint_labels(global int4 *result, global const int *parents, global const Word *words,
                         global const int *lasts, uint quads) {
    FOR_SHARE (quad, quads) result[quad] = labels_of(parents, words, lasts, quad, 0);
}

/* True but for the regions that joined the outside. */
kernel void paint_enclosed(global char4 *result, global const int *parents, global const Word *words,
                           global const int *lasts, uint quads) {
    FOR_SHARE (quad, quads) result[quad] = -convert_char4(labels_of(parents, words, lasts, quad, 1) != 0);
}
