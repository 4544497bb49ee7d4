#include "objects/sampler.h"

#include "argument.h"
#include "module.h"
#include "object.h"

static const char *const addresses[] = {"none", "clamp", "clamp_to_edge", "repeat", "mirrored_repeat", NULL};
static const char *const filters[] = {"nearest", "linear", NULL};

static const clua_class sampler_class = {.name = "sampler", .size = sizeof(clua_sampler)};

const clua_sampler *clua_test_sampler(lua_State *L, int index) {
    return clua_object_test(L, index, &sampler_class);
}

/* cl.sampler{address =, filter =, normalized =} */
static int new_sampler(lua_State *L) {
    clua_check_options(L, 1, "address filter normalized");
    clua_sampler sampler = {
        .address =
            (clua_address_mode)clua_option_choice(L, 1, "address", addresses, CLUA_ADDRESS_CLAMP_TO_EDGE),
        .linear = clua_option_choice(L, 1, "filter", filters, 0),
        .normalized = clua_option_boolean(L, 1, "normalized", false),
    };
    if (sampler.address >= CLUA_ADDRESS_REPEAT && !sampler.normalized)
        clua_raise(L, "OpenCL defines the address mode '%s' only with normalized = true",
                   addresses[sampler.address]);
    *(clua_sampler *)clua_object_push(L, &sampler_class) = sampler;
    return 1;
}

void clua_open_sampler(lua_State *L) {
    static const clua_function public[] = {{"sampler", new_sampler, 1, 0}, {0}};
    clua_class_register(L, &sampler_class);
    clua_function_set_all(L, CLUA_PUBLIC, public);
}
