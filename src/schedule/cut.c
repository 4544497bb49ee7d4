#include "schedule/cut.h"

enum { MOST_RECALLED = 4 * CLUA_MOST_PENDING };

typedef struct {
    uint64_t born;
    clua_node *node;
} birth;

/* A graph's computed nodes. */
typedef struct {
    birth births[MOST_RECALLED];
    int count;
    uint64_t walk;
} history;

static bool recall(history *past, clua_node *node) {
    node->seen = past->walk;
    for (int k = 0; k < node->arity; k++) {
        clua_node *argument = node->arguments[k];
        clua_node_shorten(argument);
        if (clua_node_is_computed(argument) && argument->seen != past->walk && !recall(past, argument))
            return false;
    }
    if (past->count == MOST_RECALLED) return false;
    past->births[past->count++] = (birth){node->born, node};
    return true;
}

/* Arguments come first already, so a node seldom has far to go to its place. */
static void sort_by_birth(history *past) {
    for (int k = 1; k < past->count; k++) {
        birth moving = past->births[k], *place = &past->births[k];
        for (; place > past->births && place[-1].born > moving.born; place--) *place = place[-1];
        *place = moving;
    }
}

/* What storing it would move. Items cannot be stored. Sums of these are exact, so that equal ones tie. */
static double burden(const clua_node *node) {
    const size_t least = 64, most = (size_t)1 << 40, bytes = clua_node_bytes(node);
    return node->dtype >= CLUA_DTYPES ? 0x1p44 : (double)((bytes < most ? bytes : most) + least);
}

/* Leaves in each node's slot the moment of its last use. */
static void find_last_uses(const history *past) {
    for (int moment = 0; moment < past->count; moment++) {
        clua_node *node = past->births[moment].node;
        node->slot = moment;
        for (int k = 0; k < node->arity; k++) node->arguments[k]->slot = moment;
    }
}

/* The moment with the fewest bytes alive, then the least signature. In a loop that is the same point of the
 * body every time, so the same plan comes back. Near the root the count would miss a loop's other variables,
 * which the root does not use yet. */
static int find_narrowest(const history *past) {
    double freed[CLUA_LATEST_CUT] = {0}, alive = 0, least = 0;
    int best = 0;
    for (int moment = 0; moment < CLUA_LATEST_CUT; moment++) {
        const clua_node *node = past->births[moment].node;
        if (node->slot < CLUA_LATEST_CUT) freed[node->slot] += burden(node);
        alive += burden(node) - freed[moment];
        if (moment <= CLUA_EARLIEST_CUT || alive < least ||
            (alive == least && node->signature <= past->births[best].node->signature))
            least = alive, best = moment;
    }
    return best;
}

static int find_frontier(history *past, clua_node **frontier) {
    sort_by_birth(past);
    find_last_uses(past);
    int cut = find_narrowest(past), count = 0;
    for (int moment = 0; moment <= cut; moment++) {
        clua_node *node = past->births[moment].node;
        if (node->slot > cut && node->dtype < CLUA_DTYPES) frontier[count++] = node;
    }
    return count;
}

static int64_t bulk_of(const clua_node *node) {
    return node->bulk;
}

static int64_t arrivals_of(const clua_node *node) {
    return node->arrivals.count;
}

/* The argument with the most of a measure, or if that cannot be stored, its own such argument. */
static clua_node *greatest_argument(const clua_node *root, int64_t (*measure)(const clua_node *)) {
    clua_node *greatest = root->arguments[0];
    for (int k = 1; k < root->arity; k++)
        if (measure(root->arguments[k]) > measure(greatest)) greatest = root->arguments[k];
    return greatest->dtype >= CLUA_DTYPES ? greatest_argument(greatest, measure) : greatest;
}

static void correct_bulks(const history *past, clua_census *census) {
    *census = (clua_census){past->walk, census->count + past->count};
    for (int k = 0; k < past->count; k++) past->births[k].node->bulk = (uint32_t)census->count;
}

/* Estimates run high, so a growing graph is due many times before it is too large. The nodes of the last
 * count still bear its mark, and only the others need a visit to show that all of them together are few. */
static bool is_surely_small(history *past, clua_node *root) {
    clua_census *census = &root->context->census;
    past->count = 0, past->walk = census->walk;
    bool is_small = census->count > 0 && root->folded * CLUA_FOLDED_PART <= 1 && recall(past, root) &&
                    census->count + past->count <= CLUA_MOST_PENDING;
    if (is_small) correct_bulks(past, census);
    return is_small;
}

int clua_cut_find(clua_node *root, clua_node *frontier[CLUA_LATEST_CUT]) {
    if (root->arrivals.count > CLUA_MOST_ARRIVALS) {
        root->arrivals.count = 0;
        /* The total before its latest term, which a loop's other variables may be about to use too. */
        frontier[0] = greatest_argument(root, arrivals_of);
        return 1;
    }
    history past;
    if (is_surely_small(&past, root)) return 0;
    root->context->census.count = past.count = 0;
    past.walk = ++root->context->walks;
    if (!recall(&past, root)) {
        frontier[0] = greatest_argument(root, bulk_of);
        return 1;
    }
    if (past.count > CLUA_MOST_PENDING) return find_frontier(&past, frontier);
    float folded = 0, largest = 0;
    for (int k = 0; k < past.count; k++) {
        float share = clua_node_folded_share(past.births[k].node);
        folded += share, largest = share > largest ? share : largest;
    }
    correct_bulks(&past, &root->context->census);
    root->folded = folded;
    frontier[0] = root;
    return folded * CLUA_FOLDED_PART > 1 && folded > 1.5F * largest && clua_node_folded_share(root) == 0 &&
           clua_node_bytes(root) <= (size_t)(folded * (float)clua_context_memory_limit(root->context));
}
