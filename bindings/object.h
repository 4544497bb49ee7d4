/* What every userdata type shares: read-only fields, methods, and one release behind `__gc`, `__close` and
 * `:free()`. */
#ifndef CLUA_OBJECT_H
#define CLUA_OBJECT_H

#include "function.h"

typedef struct {
    const char *name;
    size_t size;
    int user_values;
    void (*release)(void *object); /* runs at most once, perhaps on an object that is still zeroed */
    const clua_function *methods;
    const clua_function *fields; /* each is called with the object, and pushes the value */
    const clua_function *metamethods;
    lua_CFunction index;    /* (object, key) for any other key; without it they read as nil */
    lua_CFunction newindex; /* (object, key, value); without it assignment is refused */
} clua_class;

/* Makes the metatable, while the module opens. Lua code can add to `core.methods[name]`. */
void clua_class_register(lua_State *L, const clua_class *class);

/* Gives a registered class the methods, fields, metamethods and indexing of `more`, while the module opens.
 * So a class need not know the files that are built on it. */
void clua_class_extend(lua_State *L, const clua_class *class, const clua_class *more);

/* Pushes a zeroed object. Make it before the resource that it will own. */
void *clua_object_push(lua_State *L, const clua_class *class);

/* The object, or NULL if the value is of another type. A freed object is an error. */
void *clua_object_test(lua_State *L, int index, const clua_class *class);

/* The same, but another type is an error too. */
void *clua_object_check(lua_State *L, int index, const clua_class *class);

/* Whether the value is an object, of any class, that has been freed. */
bool clua_object_is_freed(lua_State *L, int index);

/* Releases any object now, as `:free()` does: for temporaries that should not wait for the collector. */
void clua_object_free(lua_State *L, int index);

/* `mode` is "k" or "v". */
void clua_push_weak_table(lua_State *L, const char *mode);

#endif
