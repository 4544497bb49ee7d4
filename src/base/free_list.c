#include "base/free_list.h"

#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
enum { LONGEST_LIST = 0 }; /* so that it sees every use after a release */
#else
enum { LONGEST_LIST = 8192 };
#endif

void clua_free_list_give(clua_free_list *list, void *object) {
    if (list->count == LONGEST_LIST) {
        free(object);
        return;
    }
    *(void **)object = list->first;
    list->first = object;
    list->count++;
}

void clua_free_list_free(clua_free_list *list) {
    while (list->first) free(clua_free_list_pop(list));
}
