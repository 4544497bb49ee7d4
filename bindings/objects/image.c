#include "objects/image.h"

#include "argument.h"
#include "collector.h"
#include "core/nested.h"
#include "module.h"
#include "objects/buffer.h"
#include "objects/context.h"
#include "state.h"

static const clua_class image_class;

clua_pixels *clua_test_image(lua_State *L, int index) {
    return clua_object_test(L, index, &image_class);
}

static clua_pixels *check_self(lua_State *L) {
    return clua_object_check(L, 1, &image_class);
}

static void read_options(lua_State *L, int options, clua_pixels_request *request) {
    request->normalized = clua_option_boolean(L, options, "normalized", false);
    request->access = clua_option_access(L, options);
    if (!clua_option_push(L, options, "channels")) return;
    int64_t channels = clua_check_integer(L, -1, "channels");
    if (channels < 1 || channels > 4) clua_raise(L, "channels must be 1 to 4, got %s", clua_describe(L, -1));
    request->channels = (int)channels;
    lua_pop(L, 1);
}

static int push_image(lua_State *L, clua_context *context, const clua_pixels_request *request,
                      const clua_array *source) {
    clua_pace_collector(L, context);
    clua_pixels *pixels = clua_object_push(L, &image_class);
    clua_error error = {0};
    while (!clua_pixels_create(context, request, source, pixels, &error)) clua_recover(L, &error);
    return 1;
}

/* cl.image{shape =, dtype =, channels =, normalized =, access =, context =} */
static int new_blank_image(lua_State *L) {
    if (!lua_istable(L, 1) || !clua_option_push(L, 1, "shape"))
        clua_raise(L, "expected an array, or a table with the image's shape; got %s", clua_describe(L, 1));
    clua_pixels_request request = {.shape = clua_check_shape(L, -1)};
    if (!lua_isnil(L, 2)) clua_raise(L, "with no array, every option goes in the first table");
    clua_check_options(L, 1, "shape dtype channels normalized access context");
    request.dtype = clua_option_dtype(L, 1, CLUA_FLOAT32);
    read_options(L, 1, &request);
    return push_image(L, clua_option_context(L, 1), &request, NULL);
}

/* cl.image(array[, {channels =, normalized =, access =}]) */
static int new_image(lua_State *L) {
    lua_settop(L, 2);
    bool nested = lua_istable(L, 1) && lua_rawlen(L, 1) > 0;
    const clua_array *source = nested ? clua_coerce_array(L, 1, NULL, CLUA_DTYPES) : clua_test_array(L, 1);
    if (!source) return new_blank_image(L);
    clua_check_options(L, 2, "channels normalized access");
    clua_pixels_request request = {.dtype = source->dtype, .shape = source->layout.shape};
    read_options(L, 2, &request);
    return push_image(L, clua_array_context(source), &request, source);
}

static int to_array(lua_State *L) {
    clua_pixels *self = check_self(L);
    clua_array *result = clua_push_array(L, self->image.context);
    clua_error error = {0};
    while (!clua_pixels_to_array(self, result, &error)) clua_recover(L, &error);
    return 1;
}

static int assign(lua_State *L) {
    clua_pixels *self = check_self(L);
    lua_settop(L, 2);
    const clua_array *source = clua_coerce_array(L, 2, self->image.context, self->dtype);
    clua_error error = {0};
    while (!clua_pixels_assign(self, source, &error)) clua_recover(L, &error);
    lua_settop(L, 1);
    return 1;
}

static int get_extent(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)check_self(L)->image.form.extent[clua_function_tag(L)]);
    return 1;
}

static int get_channels(lua_State *L) {
    lua_pushinteger(L, check_self(L)->image.form.channels);
    return 1;
}

static int to_string(lua_State *L) {
    const clua_pixels *self = check_self(L);
    lua_pushfstring(L, "image: %d-D, %s %s", self->image.form.dimensions,
                    clua_shape_format(&self->shape).text, clua_dtypes[self->dtype].name);
    return 1;
}

static void release_image(void *object) {
    clua_image_release(&((clua_pixels *)object)->image);
}

static const clua_class image_class = {
    .name = "image",
    .size = sizeof(clua_pixels),
    .release = release_image,
    .methods = (const clua_function[]){{"toarray", to_array, 1, 0}, {"assign", assign, 2, 0}, {0}},
    .fields = (const clua_function[]){{"width", get_extent, 1, 0},
                                      {"height", get_extent, 1, 1},
                                      {"depth", get_extent, 1, 2},
                                      {"channels", get_channels, 1, 0},
                                      {0}},
    .metamethods = (const clua_function[]){{"__tostring", to_string, 1, 0}, {0}},
};

void clua_open_image(lua_State *L) {
    static const clua_function public[] = {{"image", new_image, 2, 0}, {0}};
    clua_class_register(L, &image_class);
    clua_function_set_all(L, CLUA_PUBLIC, public);
}
