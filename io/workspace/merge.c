/* Three-way merges of documents: the cells, the text around them and the terrain set. */
#include "workspace/document.h"

#include <fellmap/compare.h>
#include <fellmap/icons.h>
#include <fellmap/internal/blocks.h>
#include <fellmap/internal/stroke.h>
#include <fellmap/world.h>

#include <string.h>

static bool is_same_text(const fell_source *a, fell_span in_a, const fell_source *b, fell_span in_b)
{
    return in_a.end - in_a.start == in_b.end - in_b.start &&
           memcmp(a->text + in_a.start, b->text + in_b.start, in_a.end - in_a.start) == 0;
}

static fell_span head_of(const fell_origin *origin)
{
    return (fell_span){0, origin->rows.start};
}

static fell_span tail_of(const fell_origin *origin)
{
    return (fell_span){origin->rows.end, origin->source.size};
}

static void merge_around_rows(fell_merging *m)
{
    const fell_origin *const *o = m->origins;
    const fell_span rows = o[FELL_OURS]->rows;
    fell_merge_lines(&m->text, (fell_span[]){head_of(o[0]), head_of(o[1]), head_of(o[2])});
    g_string_append_len(m->text.out, o[FELL_OURS]->source.text + rows.start,
                        (gssize)(rows.end - rows.start));
    fell_merge_lines(&m->text, (fell_span[]){tail_of(o[0]), tail_of(o[1]), tail_of(o[2])});
}

static bool have_like_texts(const fell_origin *a, const fell_origin *b)
{
    return a->state && b->state &&
           (fell_format_root(a->format) == fell_format_root(b->format) ||
            (a->format->merge && a->format->merge == b->format->merge));
}

/* Gives our text with their changes around the map. Free `text.out` of the result. */
static fell_merging merge_texts(fell_merging m)
{
    for (int side = 0; side < FELL_SIDES; side++)
        m.text.sources[side] = &m.origins[side]->source;
    m.text.out = g_string_new(NULL);

    const fell_format *format = m.origins[FELL_OURS]->format;
    (format->merge ? format->merge : merge_around_rows)(&m);
    return m;
}

bool fell_document_same_around(const fell_document *a, const fell_document *b)
{
    const fell_origin *x = &a->origin;
    const fell_origin *y = &b->origin;
    if (!x->extras || !y->extras)
        return !x->extras && !y->extras;
    if (!have_like_texts(x, y))
        return false;

    /* They are the same if taking over the differences changes nothing. */
    const fell_merging m = merge_texts((fell_merging){.origins = {x, x, y}, .skips_cells = true});
    g_autoptr(GString) text = m.text.out;
    return m.status == FELL_OK &&
           is_same_text(&x->source, (fell_span){0, x->source.size},
                        &(fell_source){.text = text->str}, (fell_span){0, text->len});
}

typedef struct document_merge {
    const fell_context *ctx;
    const fell_document *sides[FELL_SIDES];
    bool prefers_theirs;
    uint64_t conflicts;
    bool skips_cells;      /* The texts are not those that the maps came from. */
    bool has_merged_cells; /* The format has merged them with the text. */
    GHashTable *placed;    /* What stands on the merged map, while that is being checked. */
} document_merge;

static void report_conflict(document_merge *m, fell_error_code code, const char *what,
                            const char *name)
{
    fell_error conflict;
    fell_error_set(&conflict, FELL_ERROR_INPUT, "conflict: %s%s", what, name);
    fell_error_set_code(&conflict, code);
    fell_context_warn(m->ctx, &conflict);
    m->conflicts++;
}

static bool is_same_sheet(const fell_icon_sheet *a, const fell_icon_sheet *b)
{
    if (!a || !b)
        return a == b;
    return a->width == b->width && a->height == b->height && a->count == b->count &&
           a->matching == b->matching &&
           (!a->labels ||
            memcmp(a->labels, b->labels, sizeof *a->labels * (size_t)a->count) == 0) &&
           memcmp(a->pixels, b->pixels,
                  sizeof *a->pixels * (size_t)a->width * (size_t)a->height * (size_t)a->count) == 0;
}

static bool is_same_terrain(const fell_terrain_set *one, const fell_terrain_set *other,
                            const char *id, fell_grid grid)
{
    const fell_terrain *a = fell_terrain_set_find(one, id);
    const fell_terrain *b = fell_terrain_set_find(other, id);
    if (!a || !b)
        return a == b;

    const char *const texts[][2] = {
        {a->name, b->name},     {a->description, b->description},   {a->sisters, b->sisters},
        {a->themes, b->themes}, {a->move_aliases, b->move_aliases}, {a->buildings, b->buildings},
        {a->base, b->base},     {a->hex_sisters, b->hex_sisters},   {a->costs, b->costs}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (strcmp(texts[i][0], texts[i][1]) != 0)
            return false;
    return a->letter == b->letter && a->traits == b->traits && a->color == b->color &&
           a->graphic == b->graphic && a->rank == b->rank && a->no_spread == b->no_spread &&
           a->cut_rate == b->cut_rate && a->fill_rate == b->fill_rate &&
           a->clearing_rate == b->clearing_rate &&
           is_same_sheet(fell_terrain_set_sheet(one, a, grid),
                         fell_terrain_set_sheet(other, b, grid));
}

static fell_status put_terrain(fell_terrain_set *set, const fell_terrain_set *from,
                               const fell_terrain *terrain, fell_grid grid, fell_error *err)
{
    const fell_icon_sheet *sheet = fell_terrain_set_sheet(from, terrain, grid);
    FELL_TRY(fell_terrain_set_put(set, terrain, err));
    return sheet ? fell_terrain_set_put_sheet(set, terrain->id, grid, sheet, err) : FELL_OK;
}

/* `merged` stays NULL if they have changed nothing. A terrain that they removed stays. */
static fell_status merge_sets(document_merge *m, const fell_terrain_set *const *sets,
                              fell_grid grid, fell_terrain_set **merged, fell_error *err)
{
    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(sets[FELL_THEIRS], &count); count > 0;
         count--, at++) {
        if (is_same_terrain(sets[FELL_THEIRS], sets[FELL_BASE], at->id, grid) ||
            is_same_terrain(sets[FELL_THEIRS], sets[FELL_OURS], at->id, grid))
            continue;
        const bool is_conflict = !is_same_terrain(sets[FELL_OURS], sets[FELL_BASE], at->id, grid);
        if (is_conflict)
            report_conflict(m, FELL_CODE_NONE, "both sides changed the terrain ", at->id);
        if (is_conflict && !m->prefers_theirs)
            continue;

        if (!*merged)
            FELL_TRY(fell_terrain_set_copy(m->ctx, sets[FELL_OURS], grid, merged, err));
        FELL_TRY(put_terrain(*merged, sets[FELL_THEIRS], at, grid, err));
    }
    return FELL_OK;
}

/* Worlds leave the built-in art out, and so does the result of merging them. */
static bool has_own_sheets(const document_merge *m)
{
    for (int side = 0; side < FELL_SIDES; side++) {
        const fell_document *document = m->sides[side];
        const fell_view *view = fell_map_view(document->map);
        if (!fell_document_records_set(document, view, document->terrain) ||
            fell_view_has_record(view, FELL_RECORD_SHEETS))
            return true;
    }
    return false;
}

/* For files that carry their own terrain set. */
static fell_status merge_terrain(document_merge *m, fell_document *merged, fell_error *err)
{
    const fell_terrain_set *sets[FELL_SIDES] = {0};
    fell_terrain_set *owned[FELL_SIDES] = {0};
    fell_status status = FELL_OK;
    for (int side = 0; side < FELL_SIDES && status == FELL_OK; side++) {
        const fell_document *document = m->sides[side];
        sets[side] = document->terrain == document->origin.terrain ? document->terrain : NULL;
        if (sets[side] && has_own_sheets(m))
            status = fell_document_add_sheets(m->ctx, document, fell_map_view(document->map),
                                              &sets[side], &owned[side], err);
    }

    fell_terrain_set *set = NULL;
    if (status == FELL_OK && sets[FELL_BASE] && sets[FELL_OURS] && sets[FELL_THEIRS])
        status = merge_sets(m, sets, fell_view_grid(fell_map_view(merged->map)), &set, err);
    /* The merged map has no records, so it needs the sheets from those of a world. */
    if (!set)
        set = g_steal_pointer(&owned[FELL_OURS]);
    for (int side = 0; side < FELL_SIDES; side++)
        fell_terrain_set_destroy(owned[side]);

    fell_terrain_set_destroy(merged->origin.terrain);
    merged->origin.terrain = set;
    merged->terrain = set ? set : m->sides[FELL_OURS]->terrain;
    merged->is_resolved = true;
    return status;
}

/* The text of the scenario that a document was opened by, or NULL if that was a bare map. */
static const fell_source *container_of(const fell_document *document)
{
    const fell_origin *origin = &document->origin;
    if (origin->container_source.text)
        return &origin->container_source;
    return origin->cells_end > 0 ? &origin->source : NULL;
}

static fell_span whole_of(const fell_source *source)
{
    return (fell_span){0, source->size};
}

/* Whether their scenario differs from the base's, other than in rows inside it. */
static bool has_changed_container(const fell_document *base, const fell_document *theirs)
{
    const fell_source *old = container_of(base);
    const fell_source *now = container_of(theirs);
    if (old == &base->origin.source && now == &theirs->origin.source)
        return !fell_document_same_around(base, theirs);
    return !old || !is_same_text(old, whole_of(old), now, whole_of(now));
}

static fell_status open_text(const fell_document *ours, const fell_file *file,
                             fell_document **merged, fell_error *err)
{
    const fell_open_options options = {.load = {.letters = (const char *const *)ours->letters},
                                       .assets = ours->assets};
    return fell_document_open_as(NULL, file->name, file, ours->origin.format, &options, merged,
                                 err);
}

/* For scenarios of which some only name their map. Their whole texts are merged by lines. */
static fell_status open_merged_container(document_merge *m, fell_document **merged, fell_error *err)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    fell_text_merge text = {.ctx = m->ctx, .prefers_theirs = m->prefers_theirs, .out = bytes};
    fell_span parts[FELL_SIDES];
    for (int side = 0; side < FELL_SIDES; side++) {
        text.sources[side] = container_of(m->sides[side]);
        parts[side] = whole_of(text.sources[side]);
    }
    fell_merge_lines(&text, parts);
    m->conflicts += text.conflicts;

    const fell_document *ours = m->sides[FELL_OURS];
    const char *name = ours->origin.container ? ours->origin.container : "-";
    return open_text(ours, &(fell_file){name, bytes->str, bytes->len}, merged, err);
}

static fell_status open_merged_text(document_merge *m, fell_document **merged, fell_error *err)
{
    /* If only they have changed the dialect, the rows are spelled as they spell them. */
    const fell_origin *base = &m->sides[FELL_BASE]->origin;
    const fell_document *ours = m->sides[FELL_OURS];
    const fell_document *theirs = m->sides[FELL_THEIRS];
    const bool swaps = ours->origin.format == base->format &&
                       theirs->origin.format != base->format &&
                       fell_format_root(theirs->origin.format) == fell_format_root(base->format);
    const fell_merging result = merge_texts((fell_merging){
        .text = {.ctx = m->ctx, .prefers_theirs = m->prefers_theirs != swaps},
        .origins = {base, &(swaps ? theirs : ours)->origin, &(swaps ? ours : theirs)->origin},
        .skips_cells = m->skips_cells,
        .err = err});
    g_autoptr(GString) bytes = result.text.out;
    FELL_TRY(result.status);
    m->conflicts += result.text.conflicts;
    m->has_merged_cells = result.has_merged_cells && !m->skips_cells;

    return open_text(ours, &(fell_file){ours->origin.path, bytes->str, bytes->len}, merged, err);
}

/* For files that are written afresh. What any side holds beyond its map is then at stake. */
static fell_status start_bare(document_merge *m, fell_document **merged, fell_error *err)
{
    const fell_document *ours = m->sides[FELL_OURS];
    const fell_document *theirs = m->sides[FELL_THEIRS];
    FELL_TRY(fell_document_start(m->ctx, ours->assets, NULL, merged, err));
    fell_origin *origin = &(*merged)->origin;
    (*merged)->has_file = ours->has_file;
    origin->format = ours->origin.format;
    origin->path = g_strdup(ours->origin.path);
    origin->source.name = origin->path;
    origin->is_mask = ours->origin.is_mask;

    if (ours->origin.extras)
        origin->extras = g_strdup(ours->origin.extras);
    else if (theirs->origin.extras)
        origin->extras = g_strdup_printf("what their side has: %s", theirs->origin.extras);
    origin->is_partial = origin->extras != NULL;
    return FELL_OK;
}

/* Makes a document of all that lies around the map. */
static fell_status merge_around(document_merge *m, fell_document **merged, fell_error *err)
{
    const fell_document *base = m->sides[FELL_BASE];
    const fell_document *ours = m->sides[FELL_OURS];
    const fell_document *theirs = m->sides[FELL_THEIRS];
    int containers = 0;
    bool has_named_map = false;
    for (int side = 0; side < FELL_SIDES; side++) {
        containers += container_of(m->sides[side]) != NULL;
        has_named_map |= m->sides[side]->origin.container_source.text != NULL;
    }

    const bool are_alike = have_like_texts(&ours->origin, &base->origin) &&
                           have_like_texts(&ours->origin, &theirs->origin) &&
                           (!has_named_map || containers == FELL_SIDES);
    if (!are_alike) {
        const bool has_changes = container_of(theirs) ? has_changed_container(base, theirs)
                                                      : !fell_document_same_around(base, theirs);
        if (has_changes && (ours->origin.state || theirs->origin.container_source.text))
            report_conflict(m, m->prefers_theirs ? FELL_CODE_CANNOT_HOLD : FELL_CODE_NONE,
                            "their changes around the map have no place in the format of ours", "");
        if (ours->origin.state)
            m->sides[FELL_BASE] = m->sides[FELL_THEIRS] = ours;
        m->skips_cells = true;
    }

    if (!ours->origin.state)
        return start_bare(m, merged, err);
    return has_named_map && container_of(ours) ? open_merged_container(m, merged, err)
                                               : open_merged_text(m, merged, err);
}

/* Free it with g_free. */
static char *key_of(const fell_placement *placement)
{
    return g_strdup_printf("%d,%d %s %s", placement->cells->x, placement->cells->y, placement->kind,
                           placement->name ? placement->name : "");
}

static void note_placed(void *user, const fell_placement *placement)
{
    if (placement->count > 0)
        g_hash_table_add(user, key_of(placement));
}

/* A change that has lost a conflict over its line is not in the merged text. */
static void report_left_behind(void *user, const fell_placement *before,
                               const fell_placement *after)
{
    (void)before;
    document_merge *m = user;
    g_autofree char *key = after ? key_of(after) : NULL;
    if (!key || !g_hash_table_contains(m->placed, key))
        return;

    fell_error conflict;
    fell_error_set(
        &conflict, FELL_ERROR_INPUT,
        "conflict: one side put this %s at %d,%d, but that cell lies elsewhere in the merged map",
        after->kind, after->cells->x, after->cells->y);
    fell_error_set_code(&conflict, FELL_CODE_CANNOT_MOVE);
    fell_error_hint(&conflict, "neither side has its new place, so move it in the merged file");
    fell_error_set_file(&conflict, after->file);
    conflict.line = after->line;
    conflict.column = 1;
    fell_context_warn(m->ctx, &conflict);
    m->conflicts++;
}

/* Lines merge cleanly even if a position in them is for a map that the merged one is not. */
static fell_status check_placements(document_merge *m, const fell_document *base,
                                    const fell_document *side, const fell_document *merged,
                                    fell_error *err)
{
    bool has_moved = false;
    if (base->origin.container && side->origin.container)
        FELL_TRY(fell_view_has_moved(m->ctx, fell_map_view(side->map), fell_map_view(merged->map),
                                     &has_moved, err));
    if (!has_moved)
        return FELL_OK;

    g_autoptr(GHashTable) placed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    fell_placement_listener listener = {.changed = report_left_behind, .user = m};
    FELL_TRY(fell_document_list_placements(NULL, merged, note_placed, placed, err));
    m->placed = placed;
    const fell_status status =
        fell_document_diff_placements(m->ctx, base, side, (fell_offset){0}, &listener, err);
    m->placed = NULL;
    return status;
}

/* Moving them would be wrong wherever their side's scenarios are merged too, as under git. */
static fell_status warn_of_unmoved_scenarios(const fell_context *ctx, const fell_document *ours,
                                             const fell_document *theirs,
                                             const fell_document *merged, fell_error *err)
{
    const fell_origin *origin = &ours->origin;
    const bool is_one_merged = container_of(ours) && container_of(theirs);
    if (!origin->has_placements || !origin->format->game || origin->is_mask ||
        (is_one_merged && !origin->container_source.text))
        return FELL_OK;
    bool has_moved;
    FELL_TRY(fell_view_has_moved(ctx, fell_map_view(ours->map), fell_map_view(merged->map),
                                 &has_moved, err));
    if (!has_moved)
        return FELL_OK;

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "their side has shifted or turned the map, and any %sscenarios on it were not "
                   "moved with it",
                   is_one_merged ? "other " : "");
    fell_error_set_code(&warning, FELL_CODE_CANNOT_MOVE);
    fell_error_set_file(&warning, origin->path);
    fell_error_hint(&warning,
                    "merge their scenarios too, and move the positions that only ours have");
    fell_context_warn(ctx, &warning);
    return FELL_OK;
}

static fell_status merge_maps(document_merge *m, const fell_document *const sides[FELL_SIDES],
                              fell_document *merged, fell_error *err)
{
    const fell_document *base = sides[FELL_BASE];
    const fell_document *ours = sides[FELL_OURS];
    const fell_document *theirs = sides[FELL_THEIRS];
    fell_map *map;
    uint64_t conflicts;
    FELL_TRY(fell_view_merge(m->ctx, fell_map_view(base->map), fell_map_view(ours->map),
                             fell_map_view(theirs->map), m->prefers_theirs, &map, &conflicts, err));
    m->conflicts += conflicts;
    fell_document_replace_map(merged, map);

    FELL_TRY(check_placements(m, base, ours, merged, err));
    FELL_TRY(check_placements(m, base, theirs, merged, err));
    FELL_TRY(warn_of_unmoved_scenarios(m->ctx, ours, theirs, merged, err));
    return merge_terrain(m, merged, err);
}

fell_status fell_document_merge(const fell_context *ctx, const fell_document *base,
                                const fell_document *ours, const fell_document *theirs,
                                bool prefer_theirs, fell_document **merged, uint64_t *conflicts,
                                fell_error *err)
{
    document_merge m = {.ctx = ctx, .sides = {base, ours, theirs}, .prefers_theirs = prefer_theirs};
    g_autoptr(fell_document) made = NULL;
    *merged = NULL;
    FELL_TRY(merge_around(&m, &made, err));
    made->ours = ours;
    if (m.has_merged_cells)
        FELL_TRY(fell_document_resolve(ctx, made, NULL, err));
    else
        FELL_TRY(merge_maps(&m, (const fell_document *[]){base, ours, theirs}, made, err));

    *conflicts = m.conflicts;
    *merged = g_steal_pointer(&made);
    return FELL_OK;
}

fell_status fell_document_commit_merge(const fell_context *ctx, fell_document *ours,
                                       const fell_document *merged, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(ours->map, "merge", &edit, err));
    fell_status status = fell_edit_assign(ctx, edit, fell_map_view(merged->map), err);
    if (status == FELL_OK && merged->origin.terrain)
        status = fell_world_set_terrain(edit, merged->origin.terrain, err);
    if (status == FELL_OK)
        return fell_edit_commit_in(ctx, edit, err);
    fell_edit_abort(edit);
    return status;
}
