#include "schedule/cut.h"

#include <stdlib.h>

enum { MOST_RECALLED = 4 * CLUA_MOST_PENDING };

/* A graph's computed nodes in order of making. */
typedef struct {
    clua_node *nodes[MOST_RECALLED];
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
    past->nodes[past->count++] = node;
    return true;
}

static int by_birth(const void *a, const void *b) {
    uint64_t first = (*(clua_node *const *)a)->born, second = (*(clua_node *const *)b)->born;
    return (first > second) - (first < second);
}

/* What storing it would move. Items cannot be stored. */
static double burden(const clua_node *node) {
    enum { LEAST_BYTES = 64 };
    return node->dtype >= CLUA_DTYPES ? 0x1p70 : (double)(clua_node_bytes(node) + LEAST_BYTES);
}

static void find_last_uses(const history *past, int *last_uses) {
    for (int k = 0; k < past->count; k++) {
        clua_node *node = past->nodes[k];
        node->slot = last_uses[k] = k;
        for (int j = 0; j < node->arity; j++)
            if (clua_node_is_computed(node->arguments[j])) last_uses[node->arguments[j]->slot] = k;
    }
}

/* Replaces what was alive before `moment` by what is alive after it, and returns how many nodes that is. */
static int advance(const history *past, const int *last_uses, int moment, clua_node **alive, int count) {
    int kept = 0;
    for (int k = 0; k < count; k++)
        if (last_uses[alive[k]->slot] > moment) alive[kept++] = alive[k];
    alive[kept] = past->nodes[moment];
    return kept + 1;
}

/* What was alive at the moment with the fewest bytes, then the least signature. In a loop that is the same
 * point of the body every time, so the same plan comes back. Near the root the count would miss a loop's
 * other variables, which the root does not use yet. */
static int find_frontier(history *past, clua_node **frontier) {
    int last_uses[MOST_RECALLED], count = 0, best = 0;
    qsort(past->nodes, (size_t)past->count, sizeof(clua_node *), by_birth);
    find_last_uses(past, last_uses);
    double least = 0;
    for (int moment = 0; moment < CLUA_LATEST_CUT; moment++) {
        count = advance(past, last_uses, moment, frontier, count);
        double bytes = 0;
        for (int k = 0; k < count; k++) bytes += burden(frontier[k]);
        if (moment <= CLUA_EARLIEST_CUT || bytes < least ||
            (bytes == least && past->nodes[moment]->signature <= past->nodes[best]->signature))
            least = bytes, best = moment;
    }
    count = 0;
    for (int k = 0; k <= best; k++)
        if (last_uses[k] > best && past->nodes[k]->dtype < CLUA_DTYPES) frontier[count++] = past->nodes[k];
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
    for (int k = 0; k < past.count; k++) past.nodes[k]->bulk = (uint32_t)past.count;
    return 0;
}
