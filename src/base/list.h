/* A circular list whose links lie inside its members. The head is a link that belongs to no member. */
#ifndef CLUA_BASE_LIST_H
#define CLUA_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

/* {0} is an empty list, or a member that is in none. */
typedef struct clua_link {
    struct clua_link *previous, *next;
} clua_link;

#define CLUA_MEMBER_OF(link, type, field) ((type *)((char *)(link)-offsetof(type, field)))

/* NULL if the list is empty. */
static inline clua_link *clua_list_first(const clua_link *head) {
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot tell that a member leaves before it is freed. */
    return head->next == head ? NULL : head->next;
}

/* NULL after the last. */
static inline clua_link *clua_list_next(const clua_link *head, const clua_link *link) {
    return link->next == head ? NULL : link->next;
}

static inline clua_link *clua_list_last(const clua_link *head) {
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): as for the first. */
    return head->previous == head ? NULL : head->previous;
}

static inline void clua_list_append(clua_link *head, clua_link *link) {
    *link = (clua_link){head->previous ? head->previous : head, head};
    link->previous->next = head->previous = link;
}

/* Does nothing to a link that is in no list. */
static inline void clua_list_remove(clua_link *link) {
    if (!link->next) return;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    *link = (clua_link){0};
}

#endif
