#include "text.h"

#include "module.h"
#include "object.h"

static void release(void *text) {
    clua_text_free(text);
}

static const clua_class text_class = {.name = "text", .size = sizeof(clua_text), .release = release};

clua_text *clua_push_text(lua_State *L) {
    return clua_object_push(L, &text_class);
}

void clua_open_text(lua_State *L) {
    clua_class_register(L, &text_class);
}
