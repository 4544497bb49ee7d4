/* Making complex values, and their operators. An array among the operands makes it an array's operation. */
#include "core/elementwise.h"
#include "graph/op.h"
#include "module.h"
#include "objects/array.h"
#include "objects/complex.h"

#include <complex.h>
#include <math.h>
static int push_complex(lua_State *L, double complex z) {
    clua_push_scalar(L, (clua_scalar){.kind = CLUA_KIND_COMPLEX, .re = creal(z), .im = cimag(z)});
    return 1;
}

static bool test_complex(lua_State *L, int index, double complex *z) {
    clua_scalar value;
    if (lua_isboolean(L, index) || !clua_test_scalar(L, index, &value)) return false;
    clua_scalar_store(value, CLUA_COMPLEX128, z);
    return true;
}

/* Small whole powers multiply, which keeps i^2 at exactly -1. */
static double complex power(double complex base, double complex exponent) {
    double whole = creal(exponent);
    if (cimag(exponent) != 0 || whole != floor(whole) || fabs(whole) > 100) return cpow(base, exponent);
    double complex result = 1;
    for (int k = (int)fabs(whole); k > 0; k--) result *= base;
    return whole < 0 ? 1 / result : result;
}

static int arithmetic(lua_State *L) {
    double complex a = 0, b = 0;
    if (!test_complex(L, 1, &a) || !test_complex(L, 2, &b)) return clua_array_operator(L);
    switch (clua_function_tag(L)) {
    case CLUA_OP_ADD: return push_complex(L, a + b);
    case CLUA_OP_SUBTRACT: return push_complex(L, a - b);
    case CLUA_OP_MULTIPLY: return push_complex(L, a * b);
    case CLUA_OP_DIVIDE: return push_complex(L, a / b);
    case CLUA_OP_POW: return push_complex(L, power(a, b));
    default: return push_complex(L, -a);
    }
}

static int equal(lua_State *L) {
    double complex a = 0, b = 0;
    lua_pushboolean(L, test_complex(L, 1, &a) && test_complex(L, 2, &b) && a == b);
    return 1;
}

static int make(lua_State *L) {
    lua_settop(L, 2);
    if (lua_isnil(L, 2)) lua_pushinteger(L, 0), lua_replace(L, 2);
    if (lua_type(L, 1) != LUA_TNUMBER || lua_type(L, 2) != LUA_TNUMBER) return clua_array_operator(L);
    clua_push_scalar(
        L, (clua_scalar){.kind = CLUA_KIND_COMPLEX, .re = lua_tonumber(L, 1), .im = lua_tonumber(L, 2)});
    return 1;
}

static const clua_function metamethods[] = {{"__add", arithmetic, 2, CLUA_OP_ADD},
                                            {"__sub", arithmetic, 2, CLUA_OP_SUBTRACT},
                                            {"__mul", arithmetic, 2, CLUA_OP_MULTIPLY},
                                            {"__div", arithmetic, 2, CLUA_OP_DIVIDE},
                                            {"__pow", arithmetic, 2, CLUA_OP_POW},
                                            {"__unm", arithmetic, 2, CLUA_OP_NEGATIVE},
                                            {"__eq", equal, 2, 0},
                                            {0}};

void clua_open_complex_arithmetic(lua_State *L) {
    static const clua_function functions[] = {{"complex", make, 2, CLUA_OP_COMPLEX}, {0}};
    clua_class_extend(L, &clua_complex_class, &(clua_class){.metamethods = metamethods});
    clua_array_publish(L, functions);
}
