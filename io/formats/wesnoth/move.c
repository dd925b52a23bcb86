/*
 * Every build is read, and each position in a scenario of the map claims the places where its
 * numbers were typed. A place can change only if it is the add-on's own, if all claims on it agree,
 * and if nothing outside those scenarios expands it. A position moves whole or not at all.
 */
#include "formats/wesnoth/move.h"

#include "assets/wesnoth/scenario/scripts.h"

#include <string.h>

enum {
    MAX_OBSTACLES = 10000
};

static const char shared_number[] =
    "this number also serves another position, which does not move the same way";

/* Bits that say where a byte of a file was expanded. */
enum {
    USED_INSIDE = 1,
    USED_OUTSIDE = 2,
};

/* One position in one build, or one thing that is in the way. */
typedef struct claim {
    fell_slice place; /* To show. */
    fell_relocation relocation;
} claim;

typedef struct planner {
    const fell_move_desc *desc;
    const fell_addon *addon;
    GMutex lock; /* For all below. */
    GArray *claims;
    GArray *skipped;  /* Of fell_slice: branches in the scenarios that some build skipped. */
    GArray *faults;   /* Of fell_error: WML that cannot be read. */
    GHashTable *uses; /* From a source to those bits for each of its bytes. */
    const fell_wml_scenario *scenario; /* The one at hand. */
    const char *verdict; /* What stands in the way of all of its positions, or NULL. */
} planner;

static void release_claim(void *data)
{
    g_clear_pointer(&((claim *)data)->relocation.edits, g_array_unref);
}

static uint8_t *uses_of(planner *p, const fell_source *source)
{
    uint8_t *uses = g_hash_table_lookup(p->uses, source);
    if (!uses)
        g_hash_table_insert(p->uses, (void *)source, uses = g_malloc0(source->size + 1));
    return uses;
}

static bool is_used(planner *p, fell_slice slice, uint8_t how)
{
    const uint8_t *uses = uses_of(p, slice.source);
    while (slice.start < slice.end && !(uses[slice.start] & how))
        slice.start++;
    return slice.start < slice.end;
}

static void add_obstacle(planner *p, fell_slice place, const char *reason)
{
    g_array_append_val(p->claims, ((claim){place, {.obstacle = reason}}));
}

/* The place of a number that the author typed, or else that of the call which gave it. */
static fell_slice place_of(const planner *p, size_t offset)
{
    return fell_expansion_origin(&p->scenario->build->tree.expansion, offset);
}

static void claim_position(void *user, const fell_wml_position *position)
{
    planner *p = user;
    claim added = {place_of(p, fell_position_offset(position)),
                   fell_position_relocate(&p->scenario->build->tree, position, &p->desc->reshape,
                                          p->desc->drags)};
    for (guint i = 0; p->verdict && i < added.relocation.edits->len; i++)
        if (g_array_index(added.relocation.edits, fell_text_edit, i).text)
            added.relocation.obstacle = p->verdict;
    g_array_append_val(p->claims, added);
}

/* The game's own macros are written to work on any map. */
static void claim_doubt(void *user, fell_doubt when, size_t offset, const char *reason)
{
    planner *p = user;
    const fell_motion *motion = &p->desc->reshape.motion;
    const fell_slice written =
        fell_expansion_trace(&p->scenario->build->tree.expansion, offset, offset + 1);
    const char *data = fell_addon_game_data(p->addon);
    const bool is_games = written.source && data &&
                          !fell_addon_owns(p->addon, written.source->name) &&
                          fell_path_is_below(written.source->name, data);
    const bool turns = motion->mirrored || motion->turns;
    const bool holds[] = {[FELL_DOUBT_ALWAYS] = !turns && !motion->shift.x && !motion->shift.y,
                          [FELL_DOUBT_STEP] = fell_reshape_is_even_shift(&p->desc->reshape),
                          [FELL_DOUBT_DIRECTION] = !turns};
    if (!holds[when] && !is_games)
        add_obstacle(p, place_of(p, offset), reason);
}

static bool is_the_map(const planner *p, const fell_map_use *use)
{
    if (use->storage == FELL_MAP_IN_WML)
        return use->rows.source == p->desc->rows.source && use->rows.start == p->desc->rows.start;
    return use->path && p->desc->path && fell_path_is_same_file(use->path, p->desc->path);
}

/* Whether the scenario is played on the map. */
static bool examine_maps(planner *p)
{
    g_autoptr(GArray) uses = fell_wml_scenario_list_maps(p->scenario);
    const bool is_on_map = is_the_map(p, &g_array_index(uses, fell_map_use, 0));
    for (guint i = 1; i < uses->len; i++) {
        const fell_map_use *use = &g_array_index(uses, fell_map_use, i);
        const fell_slice place = fell_wml_scenario_place(p->scenario, use->tag->offset);
        if (fell_tag_is(use->tag, "terrain_mask") && is_the_map(p, use))
            add_obstacle(p, place, "this lays the map over another, as a mask");
        else if (fell_tag_is(use->tag, "replace_map") && is_on_map != is_the_map(p, use))
            add_obstacle(p, place,
                         is_on_map
                             ? "this puts another map in its place, which does not move with it"
                             : "this brings the map into a scenario that starts on another");
    }
    return is_on_map;
}

static void examine_resources(planner *p, const fell_position_visitor *visitor)
{
    const fell_tree *tree = &p->scenario->build->tree;
    p->verdict = "this is in a [resource], which other maps may share";
    for (const fell_tag *load = p->scenario->tag->first_child; load; load = load->next)
        for (const fell_tag *tag = NULL;
             fell_tag_is(load, "load_resource") && (tag = fell_tree_next_top(tree, tag)) != NULL;)
            if (fell_tag_is(tag, "resource") &&
                strcmp(fell_tag_text(tag, "id"), fell_tag_text(load, "id")) == 0)
                fell_wml_scenario_visit(p->scenario, tag, visitor);
    p->verdict = NULL;
}

static void note_pieces(planner *p, const fell_expansion *expansion, size_t start, size_t end,
                        uint8_t how)
{
    const fell_source *source = NULL;
    uint8_t *uses = NULL;
    for (size_t i = fell_expansion_find(expansion, start); i < expansion->pieces->len; i++) {
        const fell_piece *piece = fell_expansion_piece(expansion, i);
        if (piece->offset >= end)
            break;
        if (!uses || piece->source != source)
            uses = uses_of(p, source = piece->source);

        const fell_slice all = {source, piece->start, piece->start + piece->length};
        if (piece->kind <= FELL_PIECE_WORD) {
            const size_t last = MIN(all.end, all.start + end - piece->offset);
            for (size_t at = all.start + start - MIN(start, piece->offset); at < last; at++)
                uses[at] |= how;
        } else if (how == USED_INSIDE && piece->offset >= start &&
                   fell_addon_owns(p->addon, source->name)) {
            if (piece->kind == FELL_PIECE_SKIPPED)
                g_array_append_val(p->skipped, all);
            else if (fell_slice_has_positions(all))
                add_obstacle(p, all, "this macro is unknown, and may take a position");
        }
    }
}

/* Broken WML may hide positions, and may be a scenario of the map. */
static void examine_problems(planner *p, const fell_build *build)
{
    for (guint i = 0; i < build->problems->len && !build->is_unused; i++) {
        fell_error problem = g_array_index(build->problems, fell_error, i);
        if (problem.code != FELL_CODE_WML_SYNTAX ||
            (build->stray && build->stray != p->scenario->file))
            continue;
        g_autofree char *cause = g_strdup(problem.message);
        g_snprintf(problem.message, sizeof problem.message, "this WML cannot be read: %s", cause);
        g_array_append_val(p->faults, problem);
    }
}

static fell_status examine_build(const fell_context *ctx, void *user, fell_build **build,
                                 fell_error *err)
{
    (void)ctx;
    (void)err;
    planner *p = user;
    const fell_expansion *expansion = &(*build)->tree.expansion;
    const fell_position_visitor visitor = {claim_position, claim_doubt, p};
    g_auto(fell_scenario_list) list = fell_build_list_scenarios(*build);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&p->lock);
    (void)locked;

    /* Of a stray, only the scenarios count, since the rest may be a part of one. */
    size_t done = 0;
    for (guint i = 0; i < list.items->len; i++) {
        p->scenario = &g_array_index(list.items, fell_wml_scenario, i);
        const fell_tag *tag = p->scenario->tag;
        const size_t end = tag->end ? tag->end : expansion->text->len;
        if (p->desc->only && p->scenario->file != p->desc->only)
            continue;
        const bool is_on_map = examine_maps(p);
        if (!(*build)->stray && !p->desc->only && done < tag->offset)
            note_pieces(p, expansion, done, tag->offset, USED_OUTSIDE);
        note_pieces(p, expansion, tag->offset, end, is_on_map ? USED_INSIDE : USED_OUTSIDE);
        done = MAX(done, end);
        if (!is_on_map)
            continue;
        fell_wml_scenario_visit(p->scenario, tag, &visitor);
        examine_resources(p, &visitor);
        examine_problems(p, *build);
    }
    if (!(*build)->stray && !p->desc->only)
        note_pieces(p, expansion, done, expansion->text->len, USED_OUTSIDE);
    return FELL_OK;
}

static int by_place(fell_slice a, fell_slice b)
{
    if (a.source != b.source)
        return g_strcmp0(a.source ? a.source->name : NULL, b.source ? b.source->name : NULL);
    return (a.start > b.start) - (a.start < b.start);
}

/* An edit with the claim that it belongs to. */
typedef struct stake {
    const fell_text_edit *edit;
    claim *owner;
} stake;

static int by_stake(const void *a, const void *b)
{
    return by_place(((const stake *)a)->edit->slice, ((const stake *)b)->edit->slice);
}

static const char *why_fixed(planner *p, fell_slice slice)
{
    if (p->desc->only && slice.source != p->desc->only)
        return "this position is written in another file, which is not copied";
    if (!fell_addon_owns(p->addon, slice.source->name))
        return "this position is written in a macro of the game or of another add-on";
    return is_used(p, slice, USED_OUTSIDE) ? "this position is in a macro that other maps share"
                                           : NULL;
}

static GArray *list_stakes(planner *p)
{
    GArray *stakes = g_array_new(FALSE, FALSE, sizeof(stake));
    for (guint i = 0; i < p->claims->len; i++) {
        claim *owner = &g_array_index(p->claims, claim, i);
        for (guint j = 0; owner->relocation.edits && j < owner->relocation.edits->len; j++) {
            const stake added = {&g_array_index(owner->relocation.edits, fell_text_edit, j), owner};
            if (added.edit->text && !owner->relocation.obstacle)
                owner->relocation.obstacle = why_fixed(p, added.edit->slice);
            g_array_append_val(stakes, added);
        }
    }
    g_array_sort(stakes, by_stake);
    return stakes;
}

/* What the stake will write, as things stand. */
static const char *text_of(const stake *s)
{
    return s->owner->relocation.obstacle ? NULL : s->edit->text;
}

/* Stops those in each run of overlapping stakes that disagree. Returns whether it stopped any. */
static bool settle(const GArray *stakes)
{
    const stake *all = (const stake *)(void *)stakes->data;
    bool has_stopped = false;
    for (guint first = 0, end; first < stakes->len; first = end) {
        const fell_slice slice = all[first].edit->slice;
        size_t reach = slice.end;
        bool agrees = true;
        for (end = first + 1; end < stakes->len && all[end].edit->slice.source == slice.source &&
                              all[end].edit->slice.start < reach;
             end++) {
            const fell_slice other = all[end].edit->slice;
            agrees &= other.start == slice.start && other.end == slice.end &&
                      g_strcmp0(text_of(&all[end]), text_of(&all[first])) == 0;
            reach = MAX(reach, other.end);
        }

        for (guint i = first; !agrees && i < end; i++) {
            has_stopped |= text_of(&all[i]) != NULL;
            if (text_of(&all[i]))
                all[i].owner->relocation.obstacle = shared_number;
        }
    }
    return has_stopped;
}

static const char *reason_of(const claim *c)
{
    if (c->relocation.obstacle)
        return c->relocation.obstacle;
    return c->relocation.is_cropped ? "this position is cropped away" : NULL;
}

static int by_claim(const void *first, const void *second)
{
    const claim *a = *(const claim *const *)first;
    const claim *b = *(const claim *const *)second;
    const int order = by_place(a->place, b->place);
    /* Of two reasons for one place, this one only follows from the other. */
    const int rank = (reason_of(a) == shared_number) - (reason_of(b) == shared_number);
    if (order || rank)
        return order ? order : rank;
    return strcmp(reason_of(a), reason_of(b));
}

static void list_obstacles(const planner *p, GArray *obstacles)
{
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    for (guint i = 0; i < p->claims->len; i++) {
        claim *c = &g_array_index(p->claims, claim, i);
        if (reason_of(c) && (c->relocation.is_dragged || !p->desc->lists_only_drags))
            g_ptr_array_add(listed, c);
    }
    g_ptr_array_sort(listed, by_claim);

    for (guint i = 0; i < listed->len && obstacles->len < MAX_OBSTACLES; i++) {
        const claim *c = listed->pdata[i];
        if (i > 0 && by_place(((const claim *)listed->pdata[i - 1])->place, c->place) == 0)
            continue;
        fell_error obstacle;
        fell_error_set(&obstacle, FELL_ERROR_INPUT, "%s", reason_of(c));
        fell_slice_locate(c->place, &obstacle);
        g_array_append_val(obstacles, obstacle);
    }
}

static void conclude(planner *p, fell_move *move)
{
    for (guint i = 0; i < p->skipped->len; i++) {
        const fell_slice branch = g_array_index(p->skipped, fell_slice, i);
        if (!is_used(p, branch, USED_INSIDE | USED_OUTSIDE) && fell_slice_has_positions(branch))
            add_obstacle(p, branch,
                         "this branch is never taken with this game, and may hold positions");
    }

    g_autoptr(GArray) stakes = list_stakes(p);
    while (settle(stakes))
        ;
    const fell_text_edit *last = NULL;
    for (guint i = 0; i < stakes->len; i++) {
        const stake *s = &g_array_index(stakes, stake, i);
        if (!text_of(s) || (last && by_place(last->slice, s->edit->slice) == 0))
            continue;
        last = s->edit;
        g_array_append_val(move->edits, ((fell_text_edit){last->slice, g_strdup(last->text)}));
    }

    if (!p->desc->lists_only_drags)
        g_array_append_vals(move->obstacles, p->faults->data, MIN(p->faults->len, 1));
    list_obstacles(p, move->obstacles);
    for (guint i = 0; i < move->obstacles->len; i++)
        g_array_index(move->obstacles, fell_error, i).code = FELL_CODE_CANNOT_MOVE;
}

fell_status fell_move_plan(const fell_context *ctx, fell_addon *addon, const fell_move_desc *desc,
                           fell_move *move, fell_error *err)
{
    *move = (fell_move){fell_text_edits_create(), g_array_new(FALSE, FALSE, sizeof(fell_error))};
    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(claim));
    g_autoptr(GArray) skipped = g_array_new(FALSE, FALSE, sizeof(fell_slice));
    g_autoptr(GArray) faults = g_array_new(FALSE, FALSE, sizeof(fell_error));
    g_autoptr(GHashTable) uses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_array_set_clear_func(claims, release_claim);
    planner p = {.desc = desc,
                 .addon = addon,
                 .claims = claims,
                 .skipped = skipped,
                 .faults = faults,
                 .uses = uses};
    g_mutex_init(&p.lock);

    const fell_addon_query query = {.with_difficulties = true,
                                    .with_debug = true,
                                    .strays = {.wanted = fell_scenario_signs,
                                               .file = desc->only ? desc->only : desc->rows.source},
                                    .in_parallel = true,
                                    .visit = examine_build,
                                    .user = &p};
    const fell_status status = fell_addon_read(ctx, addon, &query, err);
    g_mutex_clear(&p.lock);
    if (status == FELL_OK)
        conclude(&p, move);
    return status;
}

void fell_move_release(fell_move *move)
{
    g_clear_pointer(&move->edits, g_array_unref);
    g_clear_pointer(&move->obstacles, g_array_unref);
}

static int by_edit(const void *a, const void *b)
{
    return by_place(((const fell_text_edit *)a)->slice, ((const fell_text_edit *)b)->slice);
}

void fell_text_edits_apply(GArray *edits, const fell_source *file, GString *out)
{
    size_t copied = 0;
    g_array_sort(edits, by_edit);
    for (guint i = 0; i < edits->len; i++) {
        const fell_text_edit *edit = &g_array_index(edits, fell_text_edit, i);
        if (edit->slice.source != file || edit->slice.start < copied)
            continue;
        g_string_append_len(out, file->text + copied, (gssize)(edit->slice.start - copied));
        g_string_append(out, edit->text);
        copied = edit->slice.end;
    }
    g_string_append_len(out, file->text + copied, (gssize)(file->size - copied));
}
