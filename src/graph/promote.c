#include "graph/promote.h"

#include "graph/scalar.h"

/* `low` is of an earlier kind than `high`. Gives CLUA_DTYPES for uint64 with a signed dtype. */
static clua_dtype join_kinds(clua_dtype low, clua_dtype high) {
    const clua_dtype_info *a = &clua_dtypes[low], *b = &clua_dtypes[high];
    bool doubles =
        (a->kind == CLUA_KIND_UNSIGNED && b->kind == CLUA_KIND_SIGNED) || a->kind == CLUA_KIND_FLOAT;
    return doubles && 2 * a->size > b->size ? clua_dtype_find(b->kind, 2 * a->size) : high;
}

static clua_dtype join(clua_dtype a, clua_dtype b) {
    if (clua_dtypes[a].kind == clua_dtypes[b].kind) return clua_dtypes[a].size > clua_dtypes[b].size ? a : b;
    return clua_dtypes[a].kind < clua_dtypes[b].kind ? join_kinds(a, b) : join_kinds(b, a);
}

void clua_promotion_add(clua_promotion *promotion, clua_dtype dtype) {
    clua_dtype joined = join(promotion->dtype, dtype);
    promotion->mixes_signs |= joined == CLUA_DTYPES;
    promotion->dtype = joined == CLUA_DTYPES ? CLUA_INT64 : joined;
}

void clua_promotion_add_weak(clua_promotion *promotion, clua_kind kind) {
    if (kind > promotion->weak) promotion->weak = kind;
}

bool clua_promotion_result(clua_promotion promotion, clua_dtype *dtype, clua_error *error) {
    clua_kind kind = clua_dtypes[promotion.dtype].kind;
    bool holds_weak =
        kind >= promotion.weak || (kind == CLUA_KIND_UNSIGNED && promotion.weak == CLUA_KIND_SIGNED);
    clua_dtype weak = clua_scalar_dtype(promotion.weak, promotion.prefers_doubles && kind < CLUA_KIND_FLOAT);
    *dtype = holds_weak ? promotion.dtype : join(promotion.dtype, weak);
    if (promotion.mixes_signs && clua_dtype_is_integer(*dtype))
        return clua_fail(error, "no dtype holds both uint64 and a signed integer: convert one with astype");
    return true;
}
