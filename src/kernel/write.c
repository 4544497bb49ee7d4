#include "kernel/writer.h"

void clua_drafts_free(clua_drafts *drafts) {
    clua_text *texts[] = {&drafts->code, &drafts->members, &drafts->numbers, &drafts->patches,
                          &drafts->whole};
    for (size_t k = 0; k < CLUA_COUNT(texts); k++) clua_text_free(texts[k]);
}

/* A GPU finishes one result at a time. */
static clua_run after_run(const clua_step *step) {
    if (step->kind == CLUA_STEP_PRODUCT) return (clua_run){false, step->tiling.runs[2]};
    return step->run.cpu || step->kind == CLUA_STEP_SCAN ? step->run : (clua_run){false, 1};
}

static int count_outputs(const clua_body *body) {
    int count = 0;
    for (const clua_output *output = body->outputs; output; output = output->next) count++;
    return count;
}

static void write_product_functions(clua_writer *self) {
    const clua_step *step = self->step;
    clua_write_computation(self, step->body, (clua_run){false, step->tiling.runs[0]}, "produce_run", 0);
    clua_write_computation(self, step->right, (clua_run){false, step->tiling.runs[1]}, "produce_right", 1);
    clua_write_computation(self, step->after, after_run(step), "finish_run", 2);
    clua_write_stores(self, step->after, after_run(step), "deliver_run", 2);
}

static void write_functions(clua_writer *self) {
    const clua_step *step = self->step;
    for (int k = 0; k < step->fold_count; k++) clua_need_snippet(self, step->folds[k].snippet);
    clua_write_computation(self, step->body, step->run, "produce_run", 0);
    if (step->kind != CLUA_STEP_SCAN && step->kind != CLUA_STEP_KERNEL)
        clua_write_stores(self, step->body, step->run, "consume_run", 0);
    if (!step->after) return;
    clua_write_computation(self, step->after, after_run(step), "finish_run", count_outputs(step->body));
    if (step->kind == CLUA_STEP_LOOP) return;
    clua_write_stores(self, step->after, after_run(step), "deliver_run", count_outputs(step->body));
    if (step->kind != CLUA_STEP_SCAN) return;
    clua_begin_function(self, "consume_run", "");
    clua_say(self,
             "    finish_run(o, position, count, run);\n    deliver_run(o, position, count, run);\n}\n");
}

static void declare_run(const clua_step *step, clua_text *text) {
    clua_text_add(text, "typedef struct {\n");
    size_t empty = text->length;
    for (int k = 0; k < step->fold_count; k++)
        clua_text_format(text, "    Item%s %s[RUN_WIDTH]%s;\n", clua_fold_tag(step->folds[k].snippet).text,
                         clua_items_name(k).text,
                         step->kind == CLUA_STEP_SCAN ? ", previous[RUN_WIDTH]" : "");
    if (step->right) clua_text_add(text, "    Sum items[RUN_WIDTH];\n");
    int next = clua_declare_outputs(text, step->body, step->run, 0);
    if (step->right) next = clua_declare_outputs(text, step->right, step->run, next);
    if (step->after) clua_declare_outputs(text, step->after, after_run(step), next);
    clua_text_format(text, "%s} ElementRun;\n", text->length == empty ? "    char nothing;\n" : "");
}

static void fill_fold_holes(const clua_step *step, clua_text *text) {
    clua_text_format(text, "#define TUNED_FOR_CPU %d\n#define FOLD_COMMUTES %d\n", step->run.cpu,
                     clua_step_commutes(step));
    if (step->kind == CLUA_STEP_SCAN || step->kind == CLUA_STEP_KERNEL) {
        clua_text_format(text, "#define FOLD_EXACT %d\n#define FOLD %s\n", step->folds[0].snippet->exact,
                         clua_fold_tag(step->folds[0].snippet).text);
        return;
    }
    clua_text_add(text, "#define FOLDS(X)");
    for (int k = step->fold_count - 1; k >= 0; k--)
        clua_text_format(text, " X(%s, %s)", clua_items_name(k).text,
                         clua_fold_tag(step->folds[k].snippet).text);
    clua_text_add(text, "\n");
    if (step->kind != CLUA_STEP_ROW) return;
    if (step->team) clua_text_format(text, "#define TEAM_SIZE %d\n", step->team);
    clua_text_add(text, "#define ROW_STEPS");
    for (int k = step->fold_count - 1; k >= 0; k--) {
        const clua_fold *fold = &step->folds[k];
        clua_text_format(text, " %s_ROW(%s, %s%s)", fold->scans ? "SCAN" : "REDUCE", clua_items_name(k).text,
                         clua_fold_tag(fold->snippet).text,
                         !fold->scans      ? ""
                         : fold->exclusive ? ", 1"
                                           : ", 0");
    }
    clua_text_add(text, "\n");
}

static void fill_loop_holes(const clua_step *step, clua_text *text) {
    int states = count_outputs(step->body);
    clua_text_format(text, "#define ACTIVE out%d\n#define STATES(X)", states);
    for (int k = 0; k < states; k++) clua_text_format(text, " X(out%d, out%d)", k, states + 1 + k);
    clua_text_add(text, "\n");
}

static void fill_product_holes(const clua_writer *self, clua_text *text) {
    const clua_step *step = self->step;
    const clua_tiling *tiling = &step->tiling;
    const clua_dtype_info *type = &clua_dtypes[step->body->outputs->value->dtype];
    clua_text_format(text, "typedef %s Operand;\ntypedef %s Sum;\ntypedef %s2 Sum2;\ntypedef %s4 Sum4;\n",
                     type->stored, type->computed, type->computed, type->computed);
    const struct {
        const char *name;
        int value;
    } holes[] = {{"TILE_ROWS", tiling->rows},
                 {"TILE_COLUMNS", tiling->columns},
                 {"TILE_DEPTH", tiling->depth},
                 {"PATCH_ROWS", tiling->patch_rows},
                 {"PATCH_COLUMNS", tiling->patch_columns},
                 {"RIGHT_STAGES", tiling->right_stages},
                 {"PLANES", tiling->planes},
                 {"MATRIX_UNITS", self->profile->matrix_units},
                 {"LEFT_BY_DEPTH", step->product.left_by_depth},
                 {"RIGHT_BY_DEPTH", step->product.right_by_depth},
                 {"LEFT_RUN", tiling->runs[0]},
                 {"RIGHT_RUN", tiling->runs[1]},
                 {"RESULT_RUN", tiling->runs[2]}};
    for (size_t k = 0; k < CLUA_COUNT(holes); k++)
        clua_text_format(text, "#define %s %d\n", holes[k].name, holes[k].value);
}

static void fill_holes(const clua_writer *self, clua_text *text) {
    const clua_step *step = self->step;
    const clua_skeleton *skeleton = &step->skeleton;
    clua_text_format(text, "typedef %s FlatIndex;\n#define RUN_WIDTH %d\n#define GROUP_SIZE %d\n",
                     self->wide ? "long" : "int", step->run.width, skeleton->group_size);
    if (skeleton->unroll) clua_text_format(text, "#define RUN_UNROLL %d\n", skeleton->unroll);
    if (step->fold_count) fill_fold_holes(step, text);
    if (step->kind == CLUA_STEP_LOOP) fill_loop_holes(step, text);
    if (step->kind == CLUA_STEP_PRODUCT) fill_product_holes(self, text);
    if (skeleton->defines) clua_text_add(text, skeleton->defines);
}

static void complete_key(const clua_writer *self, clua_text *key) {
    const clua_kernel_text *result = self->result;
    const clua_skeleton *skeleton = &self->step->skeleton;
    clua_text_format(key, "%s%s %s %d", result->holes, skeleton->file,
                     skeleton->helper ? skeleton->helper : "", self->profile->fast_math);
    for (int k = 0; k < result->snippet_count; k++)
        clua_text_append(key, &result->snippets[k]->digest, sizeof(clua_digest));
}

const clua_kernel_text *clua_kernel_write(clua_arena *arena, clua_drafts *drafts, const clua_plan *plan,
                                          const clua_step *step, const clua_device_profile *profile) {
    clua_text *texts[] = {&drafts->code, &drafts->members, &drafts->numbers, &drafts->patches,
                          &drafts->whole};
    for (size_t k = 0; k < CLUA_COUNT(texts); k++) clua_text_clear(texts[k]);
    clua_kernel_text *result = CLUA_NEW(arena, clua_kernel_text, 1);
    clua_writer self = {.arena = arena,
                        .drafts = drafts,
                        .plan = plan,
                        .step = result->step = step,
                        .profile = profile,
                        .result = result,
                        .wide = step->body->wide || (step->after && step->after->wide) ||
                                (step->right && step->right->wide),
                        .buffers = CLUA_NEW(arena, int, 2 * plan->buffer_count + CLUA_MAX_EXTRAS),
                        .written = CLUA_NEW(arena, bool, 2 * plan->buffer_count + CLUA_MAX_EXTRAS)};
    (step->right ? write_product_functions : write_functions)(&self);

    clua_text *whole = &drafts->whole;
    fill_holes(&self, whole);
    result->holes = clua_arena_keep(arena, whole);
    clua_text_clear(whole);
    clua_declare_parameters(&self, whole);
    declare_run(step, whole);
    clua_text_add(whole, clua_arena_keep(arena, &drafts->code));
    result->code = clua_arena_keep(arena, whole);
    complete_key(&self, whole);
    result->key = clua_arena_keep(arena, whole);
    result->key_size = whole->length;
    return result;
}
