/* Goes through a map's layers and steps in their order. */
#include "land/job.h"
#include "recipe/engine/mapgen.h"
#include "recipe/window.h"

#include <fellmap/paint.h>

#include <string.h>

fell_status fell_mapgen_create_map(const fell_mapgen *m, const fell_lattice *cells,
                                   const fell_palette_entry *fill, fell_map **map, fell_error *err)
{
    const int32_t border = cells == &m->target || !m->has_heights
                               ? fell_max(cells->width - m->options.width, 0) / 2
                               : 0;
    fell_map_desc desc = {cells->grid, cells->width, cells->height, border, .fill = *fill};
    if (m->evaluator.window)
        desc = (fell_map_desc){cells->grid, m->stage.width, m->stage.height, .fill = *fill};
    return (m->evaluator.create_map ? m->evaluator.create_map : fell_map_create)(m->ctx, &desc, map,
                                                                                 err);
}

fell_status fell_mapgen_commit(fell_map *map, fell_edit *edit, fell_status status, fell_error *err)
{
    if (status != FELL_OK) {
        fell_edit_abort(edit);
        return status;
    }
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(map, err);
}

/* The map's own `mat` if that covers all, else the set's grass or its first terrain, else sky. */
static fell_status choose_fill(const fell_mapgen *m, fell_entry_text *storage,
                               fell_palette_entry *fill, bool *is_painted, fell_error *err)
{
    const fell_part *map = m->parts;
    const fell_terrain_set *set = m->options.terrain;
    *is_painted = !fell_part_has(map, FELL_ATTR_MATERIAL);
    if (m->options.base) {
        *fill = fell_view_palette_entry(m->options.base, 0);
        return FELL_OK;
    }

    if (!*is_painted && map->algorithm == FELL_ALGO_SOLID && !map->invert && !map->loose &&
        !map->mask) {
        FELL_TRY(fell_mapgen_entry(m, map, FELL_ATTR_MATERIAL, NULL, storage, fill, err));
        *is_painted = *fill->terrain && !strchr(fill->terrain, '*') && !strchr(fill->overlay, '*');
        if (*is_painted)
            return FELL_OK;
    }

    *fill = fell_mapgen_translate(
        m, &(fell_palette_entry){set || m->has_heights ? "Grass" : "Sky", "", "", .background = ""},
        storage);

    size_t count = 0;
    const fell_terrain *first = set ? fell_terrain_set_list(set, &count) : NULL;
    for (; count > 0 && !fell_terrain_set_knows(set, fill); count--, first++)
        if (*first->id != '^' && strcmp(first->id, "Edge") != 0 &&
            (count == 1 || strcmp(first->id, "Unexplored") != 0))
            *fill = fell_entry_split(first->id, storage);
    return FELL_OK;
}

typedef struct translator {
    const fell_mapgen *m;
    fell_entry_text storage;
} translator;

static fell_palette_entry translate(void *user, const fell_palette_entry *entry)
{
    translator *t = user;
    return fell_mapgen_translate(t->m, entry, &t->storage);
}

static fell_status lay_ground(const fell_mapgen *m, fell_edit *edit, fell_error *err)
{
    const fell_view *base = m->options.base;
    if (!base)
        return m->has_heights ? fell_edit_fill(edit, FELL_PLANE_HEIGHT,
                                               (fell_rect){0, 0, m->world.x, m->world.y}, 0, err)
                              : FELL_OK;

    FELL_TRY(fell_edit_copy(m->ctx, edit, base, err));
    bool knows_all = true;
    for (size_t i = 0; m->options.terrain && i < fell_view_palette_size(base); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(base, i);
        knows_all &= fell_terrain_set_knows(m->options.terrain, &entry);
    }

    if (!knows_all)
        FELL_TRY(fell_edit_translate(m->ctx, edit, fell_view_bounds(base, FELL_PLANE_TERRAIN),
                                     translate, &(translator){.m = m}, err));
    return fell_mapgen_mirror(m, edit, FELL_PLANE_TERRAIN, err);
}

static fell_status start_map(fell_mapgen *m, bool *is_painted, fell_error *err)
{
    fell_entry_text storage;
    fell_palette_entry fill;
    fell_edit *edit;
    FELL_TRY(choose_fill(m, &storage, &fill, is_painted, err));
    m->cells = m->has_heights
                   ? fell_mapgen_lattice(m, FELL_GRID_SQUARE, m->world.x - 1, m->world.y - 1, false)
                   : m->target;
    m->vertices = fell_mapgen_lattice(m, FELL_GRID_SQUARE, fell_max(m->world.x, 2),
                                      fell_max(m->world.y, 2), true);
    FELL_TRY(fell_trace_start(m->evaluator.trace, m->recipe, m->cells.width, m->cells.height, err));
    FELL_TRY(fell_mapgen_create_map(m, &m->cells, &fill, &m->map, err));
    FELL_TRY(fell_edit_begin(m->map, NULL, &edit, err));
    return fell_mapgen_commit(m->map, edit, lay_ground(m, edit, err), err);
}

static fell_status pour_sea(fell_mapgen *m, const fell_part *step, fell_error *err)
{
    fell_error warning;
    if (!m->awaits_sea)
        return FELL_PART_FAIL(m, step, FELL_ATTR_X, FELL_OK, NULL, &warning,
                              "the land has its water already, so this step does nothing");
    m->awaits_sea = false;

    const char *kind = step ? fell_part_text(m, step, FELL_ATTR_OF, "all") : "all";
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(m->map, NULL, &edit, err));
    return fell_mapgen_commit(m->map, edit,
                              fell_land_flood(m->ctx, edit,
                                              *kind == 'a'   ? FELL_SEA_ALL
                                              : *kind == 'c' ? FELL_SEA_CONNECTED
                                                             : FELL_SEA_NONE,
                                              err),
                              err);
}

static fell_object_kind kind_of(fell_part *chain)
{
    return fell_chain_end(chain)->object->kind;
}

static bool is_height(fell_object_kind kind)
{
    return kind == FELL_OBJECT_HEIGHT;
}

static bool is_sea(fell_object_kind kind)
{
    return kind == FELL_OBJECT_SEA;
}

static bool needs_land(fell_object_kind kind)
{
    return is_height(kind) || fell_is_land_step(kind);
}

/* The first chain after the last one of such a kind, or the very first if there is none. */
static fell_part *after_last(const fell_mapgen *m, bool (*is_such)(fell_object_kind kind))
{
    fell_part *after = m->parts->first_child;
    for (fell_part *chain = after; chain; chain = fell_chain_end(chain)->next)
        if (is_such(kind_of(chain)))
            after = fell_chain_end(chain)->next;
    return after;
}

static fell_status run_step(fell_mapgen *m, fell_part *first, const fell_part *end, fell_error *err)
{
    const fell_object_kind kind = kind_of(first);
    if (fell_is_play_step(kind) && m->is_sampled && !m->samples)
        return FELL_PART_FAIL(m, first, FELL_ATTR_X, FELL_ERROR_INPUT,
                              "move it below the last layer or step that shapes the land", err,
                              "'%s' needs the cells that the land is sampled down to",
                              fell_object_names[kind]);
    if (fell_is_land_step(kind) && kind >= FELL_OBJECT_RIVERS && m->awaits_sea)
        return FELL_PART_FAIL(m, first, FELL_ATTR_X, FELL_ERROR_INPUT,
                              "move the 'sea' step above it", err, "%s the sea to be there first",
                              kind == FELL_OBJECT_RIVERS ? "rivers need" : "this step needs");

    switch (kind) {
    case FELL_OBJECT_HEIGHT:
        return fell_mapgen_raise(m, first, end, err);
    case FELL_OBJECT_SEA:
        return pour_sea(m, first, err);
    case FELL_OBJECT_ERODE:
    case FELL_OBJECT_RIVERS:
        return fell_mapgen_weather(m, first, err);
    case FELL_OBJECT_CLIMATE:
        return fell_mapgen_find_climate(m, first, err);
    case FELL_OBJECT_PLAINS:
        return fell_mapgen_lay_plains(m, first, err);
    case FELL_OBJECT_STARTS:
        return fell_mapgen_place_starts(m, first, err);
    case FELL_OBJECT_KEEPS:
        return fell_mapgen_place_keeps(m, first, err);
    case FELL_OBJECT_ROADS:
        return fell_mapgen_lay_roads(m, first, err);
    case FELL_OBJECT_STREAMS:
        return fell_mapgen_lay_streams(m, first, err);
    case FELL_OBJECT_VILLAGES:
        return fell_mapgen_share_villages(m, first, err);
    case FELL_OBJECT_VARY:
        return fell_mapgen_end_symmetry(m, first, err);
    default:
        return fell_mapgen_paint(m, first, end, err);
    }
}

/* Without a step of its own, the sea comes after the last height layer, or before the first
 * weather. */
static fell_status run_steps(fell_mapgen *m, fell_error *err)
{
    const fell_part *raised = after_last(m, is_height);
    const fell_part *shaped = after_last(m, needs_land);
    const bool names_sea = after_last(m, is_sea) != m->parts->first_child;
    const fell_view *base = m->options.base;
    m->awaits_sea =
        m->has_heights && !(base && (!names_sea || fell_view_has_record(base, FELL_RECORD_WATERS) ||
                                     fell_view_has_plane(base, FELL_PLANE_WATER)));
    for (fell_part *chain = m->parts->first_child;;) {
        const fell_object_kind kind = chain ? kind_of(chain) : FELL_OBJECT_MAP;
        if (m->awaits_sea && !names_sea && (chain == raised || fell_is_land_step(kind)))
            FELL_TRY(pour_sea(m, NULL, err));
        if (chain == shaped && m->is_sampled && !m->samples)
            FELL_TRY(fell_mapgen_sample(m, fell_mapgen_view(m), err));
        if (!chain)
            return FELL_OK;
        fell_part *end = fell_chain_end(chain)->next;
        while (end && kind <= FELL_OBJECT_HEIGHT && kind_of(end) == kind)
            end = fell_chain_end(end)->next;
        FELL_TRY(run_step(m, chain, end, err));
        chain = end;
    }
}

static fell_status make(fell_mapgen *m, fell_error *err)
{
    FELL_TRY(fell_mapgen_set_stage(m, err));
    const fell_view *base = m->options.base;
    bool is_painted = !fell_part_has(m->parts, FELL_ATTR_MATERIAL);
    /* A base that is only sampled needs no copy. */
    if (base && m->is_sampled && after_last(m, needs_land) == m->parts->first_child)
        FELL_TRY(fell_mapgen_sample(m, base, err));
    else
        FELL_TRY(start_map(m, &is_painted, err));
    if (!is_painted)
        FELL_TRY(fell_mapgen_paint(m, NULL, NULL, err));
    FELL_TRY(run_steps(m, err));
    FELL_TRY(fell_mapgen_trace_water(m, err));
    FELL_TRY(fell_mapgen_end_symmetry(m, NULL, err));
    return fell_window_cut(m->evaluator.window, m->map, err);
}

static fell_status start(const fell_context *ctx, const fell_recipe *recipe,
                         const fell_generate_options *options, bool is_check, fell_mapgen *m,
                         fell_error *err)
{
    *m = (fell_mapgen){ctx, fell_context_allocator(ctx), recipe,
                       .options = options ? *options : (fell_generate_options){0}};
    fell_recipe_lint(ctx, recipe, is_check, m->options.script != NULL);
    FELL_TRY(fell_mapgen_lay_out(m, err));
    /* A recipe without heights of its own may be meant for a base. */
    m->has_heights |= is_check && !recipe->facts.width;
    FELL_TRY(fell_mapgen_resolve(m, err));
    return fell_mapgen_validate(m, err);
}

fell_status fell_engine_check(const fell_context *ctx, const fell_recipe *recipe,
                              const fell_generate_options *options, fell_error *err)
{
    fell_mapgen m;
    const fell_status status = start(ctx, recipe, options, true, &m, err);
    FELL_FREE_ALL(&m.allocator, m.values, m.parts);
    return status;
}

fell_status fell_engine_generate(const fell_context *ctx, const fell_recipe *recipe,
                                 const fell_generate_options *options, fell_evaluator evaluator,
                                 fell_map **map, fell_error *err)
{
    fell_context *alone = NULL;
    if (options && options->script && !options->script_is_pure) {
        fell_context_desc desc = fell_context_describe(ctx);
        desc.runner = (fell_runner){0};
        FELL_TRY(fell_context_create(&desc, &alone, err));
    }

    fell_mapgen m;
    fell_status status = start(alone ? alone : ctx, recipe, options, false, &m, err);
    m.evaluator = evaluator;
    if (status == FELL_OK)
        status = make(&m, err);
    *map = status == FELL_OK ? m.map : NULL;
    fell_map_destroy(status == FELL_OK ? NULL : m.map);
    FELL_FREE_ALL(&m.allocator, m.values, m.parts, m.samples, m.climate.temperatures,
                  m.climate.rains, m.climate.runoff);
    fell_context_destroy(alone);
    return status;
}
