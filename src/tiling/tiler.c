/* Numbers the tiles that a map can show, and sorts its terrains into layers. */
#include "tiling/tiler.h"

#include "terrain/set.h"
#include "tiling/choice.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/error.h>

#include <stdio.h>
#include <stdlib.h>

static fell_palette_entry entry_of(const fell_terrain *terrain)
{
    const bool is_overlay = terrain->id[0] == '^';
    return (fell_palette_entry){.terrain = is_overlay ? "" : terrain->id,
                                .overlay = is_overlay ? terrain->id + 1 : "",
                                .texture = "",
                                .background = ""};
}

static fell_tile_run describe_run(const fell_tiler *tiler, fell_palette_entry entry)
{
    const fell_terrain_facts facts = fell_terrain_set_describe(tiler->set, &entry);
    const fell_terrain *terrain = *entry.overlay ? facts.overlay : facts.base;
    const fell_tile_run *last =
        tiler->runs.count ? &tiler->runs.items[tiler->runs.count - 1] : NULL;
    fell_tile_run run = {.entry = entry,
                         .terrain = terrain,
                         .color = terrain ? terrain->color : 0,
                         .first = last ? last->first + last->count : 1,
                         .count = 1,
                         .base = FELL_NO_RUN,
                         .layer = FELL_NO_LAYER,
                         .spreads = !*entry.overlay && fell_terrain_spreads(terrain)};

    const bool is_clear = run.color != 0 && run.color >> 24 == 0;
    if (!*entry.overlay)
        run.color = is_clear ? 0 : facts.color;
    run.sheet = terrain ? fell_terrain_set_sheet(tiler->set, terrain, tiler->grid) : NULL;
    if (run.sheet)
        run.count = (uint32_t)run.sheet->count *
                    (run.sheet->matching == FELL_MATCH_CORNERS && *terrain->sisters ? 16 : 1);
    return run;
}

static bool find_run(fell_tiler *tiler, fell_palette_entry entry, uint32_t *run)
{
    char key[3 * (FELL_MAX_NAME + 1) + 2];
    const int size = snprintf(key, sizeof key, "%s%c%s%c%s%d", entry.terrain, 0, entry.overlay, 0,
                              entry.texture, entry.underground);
    size_t index;
    if (!FELL_RESERVE(&tiler->allocator, &tiler->runs, 1) ||
        !fell_names_intern(&tiler->keys, &tiler->allocator, key, (size_t)size, &index))
        return false;

    *run = (uint32_t)index;
    if (index == tiler->runs.count) {
        tiler->runs.items[index] = describe_run(tiler, entry);
        tiler->runs.count++;
    }
    return true;
}

/* Finds the run and those beneath it, and marks them as needing a layer. */
static bool use_run(fell_tiler *tiler, fell_palette_entry entry, uint32_t *run)
{
    if (!find_run(tiler, entry, run))
        return false;
    for (uint32_t at = *run; tiler->runs.items[at].layer == FELL_NO_LAYER;) {
        tiler->runs.items[at].layer = 0;
        const fell_terrain *base =
            fell_terrain_base(tiler->set, tiler->runs.items[at].terrain, tiler->grid);
        uint32_t beneath;
        if (!base)
            break;
        if (!find_run(tiler, entry_of(base), &beneath))
            return false;
        at = tiler->runs.items[at].base = beneath;
    }
    return true;
}

static bool list_runs(fell_tiler *tiler)
{
    size_t count = 0;
    const fell_terrain *terrain = tiler->set ? fell_terrain_set_list(tiler->set, &count) : NULL;
    for (uint32_t run; count > 0; count--, terrain++)
        if (fell_terrain_set_sheet(tiler->set, terrain, tiler->grid) &&
            !find_run(tiler, entry_of(terrain), &run))
            return false;

    for (size_t i = 0; i < tiler->palette_size; i++) {
        fell_palette_entry ground = fell_view_palette_entry(tiler->view, i);
        const fell_palette_entry overlay = {
            .terrain = "", .overlay = ground.overlay, .texture = "", .background = ""};
        ground.overlay = "";
        tiler->used[i][0] = tiler->used[i][1] = FELL_NO_RUN;
        if ((*ground.terrain && !use_run(tiler, ground, &tiler->used[i][0])) ||
            (*overlay.overlay && !use_run(tiler, overlay, &tiler->used[i][1])))
            return false;
    }
    return true;
}

typedef struct ranked_run {
    bool is_overlay;
    int64_t level;
    fell_tile_run *run;
} ranked_run;

static int compare_ranked(const void *a, const void *b)
{
    const ranked_run *first = a;
    const ranked_run *second = b;
    if (first->is_overlay != second->is_overlay)
        return first->is_overlay - second->is_overlay;
    return (first->level > second->level) - (first->level < second->level);
}

/* A cell has one overlay, so only those that reach past their cells need layers of their own. */
static ranked_run rank_run(const fell_tiler *tiler, fell_tile_run *run)
{
    const bool is_overlay = *run->entry.overlay;
    const bool on_corners = run->sheet && run->sheet->matching == FELL_MATCH_CORNERS;
    const int64_t level = is_overlay && !on_corners
                              ? INT64_MAX
                              : fell_terrain_level(tiler->set, run->terrain, tiler->grid);
    return (ranked_run){is_overlay, level, run};
}

static bool make_layers(fell_tiler *tiler)
{
    ranked_run *ranked = fell_alloc(&tiler->allocator, tiler->runs.count, sizeof *ranked);
    tiler->layers = fell_alloc(&tiler->allocator, tiler->runs.count, sizeof *tiler->layers);
    size_t count = 0;
    for (size_t i = 0; ranked && tiler->layers && i < tiler->runs.count; i++)
        if (tiler->runs.items[i].layer != FELL_NO_LAYER)
            ranked[count++] = rank_run(tiler, &tiler->runs.items[i]);
    if (count > 0)
        qsort(ranked, count, sizeof *ranked, compare_ranked);

    for (size_t i = 0; i < count; i++) {
        fell_tile_run *run = ranked[i].run;
        const fell_matching matching = run->sheet ? run->sheet->matching : FELL_MATCH_NONE;
        const bool is_alone =
            ranked[i].is_overlay ? matching == FELL_MATCH_CORNERS : matching >= FELL_MATCH_SIDES;
        if (i == 0 || compare_ranked(&ranked[i - 1], &ranked[i]) != 0)
            tiler->layers[tiler->layer_count++] = (fell_tile_layer){
                is_alone ? run->terrain : NULL,
                ranked[i].is_overlay
                    ? 0
                    : (int32_t)fell_floor_div(ranked[i].level, FELL_LEVELS_PER_RANK),
                ranked[i].is_overlay, matching == FELL_MATCH_CORNERS};
        run->layer = (uint32_t)tiler->layer_count - 1;
    }
    fell_free(&tiler->allocator, ranked);
    return ranked && tiler->layers;
}

static bool prepare(fell_tiler *tiler)
{
    tiler->used = fell_alloc(&tiler->allocator, tiler->palette_size, sizeof *tiler->used);
    if (!tiler->used || !list_runs(tiler) || !make_layers(tiler))
        return false;

    tiler->run_of = fell_alloc(&tiler->allocator, (size_t)fell_tiler_tile_count(tiler) + 1,
                               sizeof *tiler->run_of);
    for (uint32_t i = 0; tiler->run_of && i < tiler->runs.count; i++) {
        const fell_tile_run *run = &tiler->runs.items[i];
        for (uint32_t tile = run->first; tile < run->first + run->count; tile++)
            tiler->run_of[tile] = i;
    }
    return tiler->run_of != NULL;
}

fell_status fell_tiler_create(const fell_context *ctx, const fell_view *view,
                              const fell_terrain_set *set, uint32_t seed, fell_tiler **tiler,
                              fell_error *err)
{
    fell_tiler made = {.allocator = fell_context_allocator(ctx),
                       .view = view,
                       .set = set,
                       .grid = fell_view_grid(view),
                       .seed = seed,
                       .palette_size = fell_view_palette_size(view)};
    *tiler = NULL;
    FELL_TRY(fell_view_origin(view, &made.origin, err));
    *tiler = fell_alloc(&made.allocator, 1, sizeof made);
    if (!*tiler)
        return FELL_FAIL_MEMORY(err);

    **tiler = made;
    if (prepare(*tiler))
        return FELL_OK;
    fell_tiler_destroy(*tiler);
    *tiler = NULL;
    return FELL_FAIL_MEMORY(err);
}

void fell_tiler_destroy(fell_tiler *tiler)
{
    if (!tiler)
        return;
    const fell_allocator allocator = tiler->allocator;
    fell_names_release(&tiler->keys, &allocator);
    FELL_FREE_ALL(&allocator, tiler->runs.items, tiler->run_of, tiler->used, tiler->layers, tiler);
}

const fell_tile_layer *fell_tiler_layers(const fell_tiler *tiler, size_t *count)
{
    *count = tiler->layer_count;
    return tiler->layers;
}

const fell_terrain_set *fell_tiler_terrain(const fell_tiler *tiler)
{
    return tiler->set;
}

const fell_tile_run *fell_tiler_runs(const fell_tiler *tiler, size_t *count)
{
    *count = tiler->runs.count;
    return tiler->runs.items;
}

const fell_tile_run *fell_tiler_run_of_entry(const fell_tiler *tiler, uint16_t value,
                                             bool is_overlay)
{
    const uint32_t run = tiler->used[value][is_overlay];
    return run == FELL_NO_RUN ? NULL : &tiler->runs.items[run];
}

const fell_tile_run *fell_tiler_run_of_tile(const fell_tiler *tiler, uint32_t tile)
{
    return &tiler->runs.items[tiler->run_of[tile]];
}

uint32_t fell_tiler_tile_count(const fell_tiler *tiler)
{
    const size_t count = tiler->runs.count;
    return count ? tiler->runs.items[count - 1].first + tiler->runs.items[count - 1].count - 1 : 0;
}

fell_tile_look fell_tiler_describe(const fell_tiler *tiler, uint32_t tile)
{
    if (tile < 1 || tile > fell_tiler_tile_count(tiler))
        return (fell_tile_look){0};
    const fell_tile_run *run = fell_tiler_run_of_tile(tiler, tile);
    const uint32_t icons = run->sheet ? (uint32_t)run->sheet->count : 1;
    return (fell_tile_look){run->terrain, run->sheet, (int32_t)((tile - run->first) % icons),
                            run->color, (tile - run->first) / icons};
}
