#include "schedule/cut.h"

#include <math.h>

enum { MOST_RECALLED = 4 * CLUA_MOST_PENDING };

typedef struct {
    uint64_t born;
    clua_node *node;
    int last_use;
    double freed; /* by the nodes whose last use this is */
} moment;

/* A graph's computed nodes in order of making. */
typedef struct {
    moment moments[MOST_RECALLED];
    int count;
    uint64_t walk;
} history;

static bool recall(history *past, clua_node *node) {
    clua_node_shorten(node);
    if (!clua_node_is_computed(node) || node->seen == past->walk) return true;
    for (int k = 0; k < node->arity; k++)
        if (!recall(past, node->arguments[k])) return false;
    if (past->count == MOST_RECALLED) return false;
    node->seen = past->walk;
    past->moments[past->count++] = (moment){.born = node->born, .node = node};
    return true;
}

/* Arguments come first already, so a node seldom has far to go to its place. */
static void sort_by_birth(history *past) {
    for (int k = 1; k < past->count; k++) {
        moment moving = past->moments[k], *place = &past->moments[k];
        for (; place > past->moments && place[-1].born > moving.born; place--) *place = place[-1];
        *place = moving;
    }
}

/* What storing it would move. Items cannot be stored. Sums of these are exact, so that equal ones tie. */
static double burden(const clua_node *node) {
    enum { LEAST_BYTES = 64 };
    return node->dtype >= CLUA_DTYPES ? 0x1p44 : fmin((double)clua_node_bytes(node), 0x1p40) + LEAST_BYTES;
}

static void find_last_uses(history *past) {
    for (int k = 0; k < past->count; k++) {
        clua_node *node = past->moments[k].node;
        node->slot = past->moments[k].last_use = k;
        for (int j = 0; j < node->arity; j++)
            if (clua_node_is_computed(node->arguments[j])) past->moments[node->arguments[j]->slot].last_use = k;
    }
}

/* What was alive at the moment with the fewest bytes, then the least signature. In a loop that is the same
 * point of the body every time, so the same plan comes back. Near the root the count would miss a loop's
 * other variables, which the root does not use yet. */
static int find_frontier(history *past, clua_node **frontier) {
    sort_by_birth(past);
    find_last_uses(past);
    double alive = 0, least = 0;
    int best = 0, count = 0;
    for (int k = 0; k < CLUA_LATEST_CUT; k++) {
        const moment *now = &past->moments[k];
        double bytes = burden(now->node);
        past->moments[now->last_use].freed += bytes;
        alive += bytes - now->freed;
        if (k <= CLUA_EARLIEST_CUT || alive < least ||
            (alive == least && now->node->signature <= past->moments[best].node->signature))
            least = alive, best = k;
    }
    for (const moment *then = past->moments; then <= &past->moments[best]; then++)
        if (then->last_use > best && then->node->dtype < CLUA_DTYPES) frontier[count++] = then->node;
    return count;
}

static clua_node *heaviest_argument(const clua_node *root) {
    clua_node *heaviest = root->arguments[0];
    for (int k = 1; k < root->arity; k++)
        if (root->arguments[k]->bulk > heaviest->bulk) heaviest = root->arguments[k];
    return heaviest->dtype >= CLUA_DTYPES ? heaviest_argument(heaviest) : heaviest;
}

int clua_cut_find(clua_node *root, clua_node *frontier[CLUA_LATEST_CUT]) {
    history past;
    past.count = 0;
    past.walk = ++root->context->walks;
    if (!recall(&past, root)) {
        frontier[0] = heaviest_argument(root);
        return 1;
    }
    if (past.count > CLUA_MOST_PENDING) return find_frontier(&past, frontier);
    for (int k = 0; k < past.count; k++) past.moments[k].node->bulk = (uint32_t)past.count;
    return 0;
}
