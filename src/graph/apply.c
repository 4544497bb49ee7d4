#include "graph/apply.h"

#include "graph/promote.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    clua_context *context;
    clua_op op;
    clua_term terms[CLUA_MAX_ARITY];
    int64_t size;
    clua_dtype operand; /* what the terms are cast to */
} application;

static clua_term integer_term(int64_t value) {
    return (clua_term){.value = {.kind = CLUA_KIND_SIGNED, .integer = value}};
}

static clua_op mirrored(clua_op op) {
    switch (op) {
    case CLUA_OP_LESS: return CLUA_OP_GREATER;
    case CLUA_OP_LESS_EQUAL: return CLUA_OP_GREATER_EQUAL;
    case CLUA_OP_GREATER: return CLUA_OP_LESS;
    case CLUA_OP_GREATER_EQUAL: return CLUA_OP_LESS_EQUAL;
    default: return op;
    }
}

static void swap_sides(application *self) {
    clua_term first = self->terms[0];
    self->terms[0] = self->terms[1];
    self->terms[1] = first;
    self->op = mirrored(self->op);
}

/* What a comparison gives when its left side is the smaller. */
static bool holds_below(clua_op op) {
    return op == CLUA_OP_LESS || op == CLUA_OP_LESS_EQUAL || op == CLUA_OP_NOT_EQUAL;
}

/* Rewrites the comparison of an integer array with any real Lua number as one with a number that fits. One
 * whose answer is the same everywhere becomes a comparison with the dtype's least value. */
static void fit_comparison(application *self) {
    clua_dtype dtype = self->terms[0].node->dtype == CLUA_BOOL ? CLUA_UINT8 : self->terms[0].node->dtype;
    clua_scalar *value = &self->terms[1].value;
    bool is_float = value->kind == CLUA_KIND_FLOAT, is_equality = mirrored(self->op) == self->op;
    bool has_fraction = is_float && value->re != floor(value->re);
    if (has_fraction && !is_equality) self->op = holds_below(self->op) ? CLUA_OP_LESS_EQUAL : CLUA_OP_GREATER;
    value->re = floor(value->re);
    self->operand = dtype;

    clua_error ignored;
    if (!(has_fraction && is_equality) && clua_scalar_check(*value, dtype, &ignored)) return;
    bool is_above = is_float ? value->re > 0 : value->integer > 0;
    bool answer = isnan(value->re) ? self->op == CLUA_OP_NOT_EQUAL
                                   : holds_below(is_above ? self->op : mirrored(self->op));
    bool is_signed = clua_dtypes[dtype].kind == CLUA_KIND_SIGNED;
    self->op = answer ? CLUA_OP_GREATER_EQUAL : CLUA_OP_LESS;
    self->terms[1] = integer_term(is_signed ? (int64_t)(UINT64_MAX << (8 * clua_dtypes[dtype].size - 1)) : 0);
}

/* A signed array on the left and a uint64 one on the right: where the left is negative it is the smaller. */
static clua_node *compare_mixed_signs(const application *self, clua_error *error) {
    clua_node *left = self->terms[0].node, *right = self->terms[1].node;
    clua_scalar below = {.kind = CLUA_KIND_BOOL, .integer = holds_below(self->op)};
    clua_node *sides[] = {clua_node_cast(clua_node_retain(left), CLUA_UINT64, error),
                          clua_node_retain(right)};
    clua_node *choice[] = {
        clua_node_op(CLUA_OP_SIGNBIT, CLUA_BOOL, self->size, (clua_node *[]){clua_node_retain(left)}, error),
        clua_node_constant(self->context, below, CLUA_BOOL, 1, error),
        clua_node_op(self->op, CLUA_BOOL, self->size, sides, error)};
    return clua_node_op(CLUA_OP_WHERE, CLUA_BOOL, self->size, choice, error);
}

static bool choose_operand_dtype(application *self, clua_error *error) {
    clua_rule rule = clua_ops[self->op].rule;
    clua_promotion promotion = {.prefers_doubles = self->context->settings.prefers_doubles};
    for (int k = rule == CLUA_RULE_CHOOSE; k < clua_ops[self->op].arity && rule != CLUA_RULE_LOGIC; k++) {
        if (self->terms[k].node)
            clua_promotion_add(&promotion, self->terms[k].node->dtype);
        else
            clua_promotion_add_weak(&promotion, self->terms[k].value.kind);
    }
    if (rule == CLUA_RULE_FLOAT || rule == CLUA_RULE_FLOAT_REAL || rule == CLUA_RULE_PAIR)
        clua_promotion_add_weak(&promotion, CLUA_KIND_FLOAT);
    if (!clua_promotion_result(promotion, &self->operand, error)) return false;
    if (rule == CLUA_RULE_NUMBER && self->operand == CLUA_BOOL) self->operand = CLUA_INT8;
    if (rule == CLUA_RULE_PAIR && self->operand == CLUA_FLOAT16) self->operand = CLUA_FLOAT32;
    return true;
}

static clua_dtype result_dtype(clua_rule rule, clua_dtype operand) {
    switch (rule) {
    case CLUA_RULE_REAL:
    case CLUA_RULE_FLOAT_REAL: return clua_dtype_real(operand);
    case CLUA_RULE_TEST:
    case CLUA_RULE_COMPARE: return CLUA_BOOL;
    case CLUA_RULE_PAIR: return operand == CLUA_FLOAT64 ? CLUA_COMPLEX128 : CLUA_COMPLEX64;
    default: return operand;
    }
}

/* Keeps bools at 0 or 1. */
static bool adapt_to_bool(application *self, clua_error *error) {
    if (self->op == CLUA_OP_ADD) self->op = CLUA_OP_LOGICAL_OR;
    if (self->op == CLUA_OP_BITWISE_INVERT) self->op = CLUA_OP_LOGICAL_NOT;
    if (self->op != CLUA_OP_SUBTRACT && self->op != CLUA_OP_NEGATIVE) return true;
    return clua_fail(error, "it is not defined for bool: use the operator ~, or convert with astype");
}

/* Replaces the powers that one correctly rounded operation gives, as NumPy does. */
static bool simplify_power(application *self, clua_error *error) {
    clua_scalar exponent = self->terms[1].value;
    double power = exponent.kind < CLUA_KIND_FLOAT ? (double)exponent.integer : exponent.re;
    bool is_integer = clua_dtype_is_integer(self->operand);
    if (is_integer && self->operand != CLUA_UINT64 && power < 0)
        return clua_fail(
            error, "an integer array cannot take the negative power %" PRId64 ": convert it with astype",
            exponent.integer);
    if (exponent.im != 0) return true;
    if (power == 1) self->op = CLUA_OP_POSITIVE;
    if (power == 2) self->op = CLUA_OP_SQUARE;
    if (power == 0.5) self->op = CLUA_OP_SQRT;
    if (power == -1 && !is_integer) self->op = CLUA_OP_RECIPROCAL;
    return true;
}

/* NVIDIA's assembler can drop the sign from min(-a, b, c) on integers, so a negation subtracts from an
 * argument. */
static void negate_by_subtraction(application *self) {
    self->op = CLUA_OP_SUBTRACT;
    self->terms[1] = self->terms[0];
    self->terms[0] = integer_term(0);
}

static clua_node *convert(const application *self, int position, clua_error *error) {
    clua_rule rule = clua_ops[self->op].rule;
    clua_dtype dtype = rule == CLUA_RULE_CHOOSE && position == 0 ? CLUA_BOOL : self->operand;
    const clua_term *term = &self->terms[position];
    if (term->node) return clua_node_cast(clua_node_retain(term->node), dtype, error);
    if (rule != CLUA_RULE_BITS && !clua_scalar_check(term->value, dtype, error)) return NULL;
    return clua_node_constant(self->context, term->value, dtype, 1, error);
}

static clua_node *build(application *self, clua_error *error) {
    if (!clua_op_form(self->op, self->operand)) {
        clua_error_set(error, false, "it is not defined for %s", clua_dtypes[self->operand].name);
        return NULL;
    }
    if (self->operand == CLUA_BOOL && !adapt_to_bool(self, error)) return NULL;
    if (self->op == CLUA_OP_NEGATIVE && clua_dtype_is_integer(self->operand)) negate_by_subtraction(self);
    if (self->op == CLUA_OP_POW && !self->terms[1].node && !simplify_power(self, error)) return NULL;
    clua_node *arguments[CLUA_MAX_ARITY] = {0};
    for (int k = 0; k < clua_ops[self->op].arity; k++) arguments[k] = convert(self, k, error);
    return clua_node_op(self->op, result_dtype(clua_ops[self->op].rule, self->operand), self->size, arguments,
                        error);
}

static bool is_signed_node(const clua_term *term) {
    return term->node && clua_dtypes[term->node->dtype].kind == CLUA_KIND_SIGNED;
}

/* Most of a program: arithmetic on real numbers and arrays of one float dtype, which no rule has more to say
 * about. Gives that dtype, or CLUA_DTYPES. */
static clua_dtype plain_dtype(clua_op op, const clua_term *terms) {
    if (op != CLUA_OP_ADD && op != CLUA_OP_SUBTRACT && op != CLUA_OP_MULTIPLY && op != CLUA_OP_DIVIDE)
        return CLUA_DTYPES;
    const clua_node *array = terms[0].node ? terms[0].node : terms[1].node;
    bool is_plain = array && clua_dtypes[array->dtype].kind == CLUA_KIND_FLOAT;
    for (int k = 0; k < 2 && is_plain; k++)
        is_plain =
            terms[k].node ? terms[k].node->dtype == array->dtype : terms[k].value.kind != CLUA_KIND_COMPLEX;
    return is_plain ? array->dtype : CLUA_DTYPES;
}

static clua_node *plain_argument(clua_context *context, const clua_term *term, clua_dtype dtype,
                                 clua_error *error) {
    return term->node ? clua_node_retain(term->node)
                      : clua_node_constant(context, term->value, dtype, 1, error);
}

clua_node *clua_op_apply(clua_context *context, clua_op op, const clua_term *terms, int64_t size,
                         clua_error *error) {
    clua_dtype plain = plain_dtype(op, terms);
    if (plain != CLUA_DTYPES) {
        clua_node *arguments[] = {plain_argument(context, &terms[0], plain, error),
                                  plain_argument(context, &terms[1], plain, error)};
        return clua_node_op(op, plain, size, arguments, error);
    }
    application self = {.context = context, .op = op, .size = size};
    for (int k = 0; k < clua_ops[op].arity; k++) self.terms[k] = terms[k];
    if (clua_ops[op].rule == CLUA_RULE_COMPARE) {
        const clua_term *left = &self.terms[0], *right = &self.terms[1];
        if (!left->node || (left->node->dtype == CLUA_UINT64 && is_signed_node(right))) swap_sides(&self);
        if (is_signed_node(left) && right->node && right->node->dtype == CLUA_UINT64)
            return compare_mixed_signs(&self, error);
        if (left->node && clua_dtype_is_integer(left->node->dtype) && !right->node &&
            right->value.kind != CLUA_KIND_COMPLEX) {
            fit_comparison(&self);
            return build(&self, error);
        }
    }
    return choose_operand_dtype(&self, error) ? build(&self, error) : NULL;
}
