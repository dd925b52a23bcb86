#include "base/table.h"
#include "paint/cells.h"

#include <string.h>

typedef struct mask_job {
    fell_edit *edit;
    const fell_masking *options;
    fell_terrain_copy map, mask;
    fell_point corner;   /* Where the mask's cell 0,0 lands. */
    int32_t odd_drop;    /* How much lower its odd columns land. */
    fell_table outcomes; /* From a pair of values to 1 + their result. */
} mask_job;

bool fell_mask_is_transparent(const fell_palette_entry *entry)
{
    return !*entry->overlay &&
           (strcmp(entry->terrain, "_f") == 0 || strcmp(entry->terrain, "_s") == 0);
}

static fell_point target_of(const fell_masking *masking)
{
    return (fell_point){fell_clamp(masking->at.x, -2 * FELL_MAX_SIDE, 2 * FELL_MAX_SIDE),
                        fell_clamp(masking->at.y, -2 * FELL_MAX_SIDE, 2 * FELL_MAX_SIDE)};
}

fell_point fell_mask_corner(const fell_view *mask, const fell_masking *masking)
{
    const int32_t border = masking->alignment == FELL_ALIGN_BORDER ? fell_view_border(mask) : 0;
    return (fell_point){target_of(masking).x - border, target_of(masking).y - border};
}

static void place(mask_job *job)
{
    const fell_masking *options = job->options;
    if (job->map.grid != FELL_GRID_HEX) {
        job->corner = fell_mask_corner(job->mask.view, options);
        return;
    }

    job->corner = target_of(options);
    if (options->alignment == FELL_ALIGN_BORDER)
        job->corner = fell_grid_neighbor(FELL_GRID_HEX, job->corner, 5);
    if (options->alignment != FELL_ALIGN_RAW)
        job->odd_drop = (options->alignment == FELL_ALIGN_ODD) - (job->corner.x & 1);
}

static fell_point landing(const mask_job *job, fell_point cell)
{
    return (fell_point){job->corner.x + cell.x,
                        job->corner.y + cell.y + (cell.x & 1) * job->odd_drop};
}

static const fell_mask_rule *rule_for(const fell_masking *options, const fell_palette_entry *old,
                                      const fell_palette_entry *laid)
{
    static const fell_mask_rule replace_whole = {0};
    for (size_t i = 0; i < options->rule_count; i++) {
        const fell_mask_rule *rule = &options->rules[i];
        if ((!rule->on_map || fell_pattern_matches(rule->on_map, old)) &&
            (!rule->on_mask || fell_pattern_matches(rule->on_mask, laid)))
            return rule;
    }
    return &replace_whole;
}

/*
 * Wesnoth refuses a pair that it does not know. Where we do not know the layers either, they may
 * be an add-on's, so they pass.
 */
static bool is_placeable(const fell_terrain_set *set, const fell_palette_entry *result,
                         const fell_palette_entry *old, const fell_palette_entry *laid)
{
    return fell_terrain_set_knows(set, result) || !fell_terrain_set_knows(set, old) ||
           !fell_terrain_set_knows(set, laid);
}

static fell_palette_entry combine(const fell_masking *options, const fell_palette_entry *old,
                                  const fell_palette_entry *laid)
{
    const fell_mask_rule *rule = rule_for(options, old, laid);
    if (fell_mask_is_transparent(laid) || rule->use_old)
        return *old;

    const fell_brush brush = {rule->terrain ? *rule->terrain : *laid, rule->layers};
    fell_palette_entry result = fell_brush_apply(&brush, old);
    const bool has_layers =
        *result.terrain || (*result.overlay && rule->layers != FELL_LAYERS_BOTH);
    if (has_layers && is_placeable(options->terrain, &result, old, &brush.entry))
        return result;

    result = brush.entry;
    const fell_terrain *overlay = fell_terrain_set_describe(options->terrain, &result).overlay;
    if (!*result.terrain && overlay)
        result.terrain = overlay->default_base;
    return rule->replace_if_failed && *result.terrain ? result : *old;
}

static fell_status lay_cell(mask_job *job, uint16_t laid, uint16_t *value, fell_error *err)
{
    const uint64_t pair = UINT64_C(1) << 32 | (uint64_t)laid << 16 | *value;
    const uint64_t known = fell_table_get(&job->outcomes, pair);
    if (known) {
        *value = (uint16_t)(known - 1);
        return FELL_OK;
    }

    const fell_palette_entry old = fell_view_palette_entry(job->map.view, *value);
    const fell_palette_entry over = fell_view_palette_entry(job->mask.view, laid);
    const fell_palette_entry result = combine(job->options, &old, &over);
    FELL_TRY(fell_edit_intern(job->edit, &result, value, err));
    if (!fell_table_reserve(&job->outcomes, &job->map.allocator, 1))
        return FELL_FAIL_MEMORY(err);
    fell_table_set(&job->outcomes, pair, *value + 1U);
    return FELL_OK;
}

static fell_status lay_mask(const fell_context *ctx, mask_job *job, const fell_view *mask,
                            fell_error *err)
{
    FELL_TRY(fell_terrain_copy_read(ctx, fell_edit_view(job->edit), &job->map, err));
    FELL_TRY(fell_terrain_copy_read(ctx, mask, &job->mask, err));
    place(job);

    fell_rect touched = {0};
    for (fell_point at = {0, 0}; at.y < job->mask.bounds.height; at.y++) {
        for (at.x = 0; at.x < job->mask.bounds.width; at.x++) {
            const fell_point to = landing(job, at);
            if (!fell_rect_has_point(job->map.bounds, to))
                continue;
            FELL_TRY(lay_cell(job, job->mask.values[fell_cell_index(&job->mask, at)],
                              &job->map.values[fell_cell_index(&job->map, to)], err));
            touched = fell_rect_union(touched, (fell_rect){to.x, to.y, 1, 1});
        }
    }
    if (fell_rect_is_empty(touched))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "at %d,%d the mask misses the map",
                         job->options->at.x, job->options->at.y);

    size_t count;
    const fell_location *locations = fell_view_locations(mask, &count);
    for (size_t i = 0; i < count && !job->options->ignore_locations; i++) {
        const fell_point to = landing(job, locations[i].cell);
        if (fell_rect_has_point(job->map.bounds, to))
            FELL_TRY(fell_edit_set_location(job->edit, locations[i].name, &to, err));
    }

    return fell_edit_write(job->edit, FELL_PLANE_TERRAIN, touched,
                           job->map.values +
                               fell_cell_index(&job->map, (fell_point){touched.x, touched.y}),
                           (size_t)job->map.bounds.width, err);
}

fell_status fell_edit_mask(const fell_context *ctx, fell_edit *edit, const fell_view *mask,
                           const fell_masking *masking, fell_error *err)
{
    if (fell_view_grid(mask) != fell_view_grid(fell_edit_view(edit)))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the mask has another grid than the map");
    mask_job job = {edit, .options = masking};
    const fell_status status = lay_mask(ctx, &job, mask, err);
    fell_table_release(&job.outcomes, &job.map.allocator);
    fell_terrain_copy_release(&job.map);
    fell_terrain_copy_release(&job.mask);
    return status;
}

/* Turns `after` into the mask's cells. */
static fell_status subtract(const fell_context *ctx, const fell_terrain_copy *before,
                            fell_terrain_copy *after, fell_translation *translation,
                            fell_error *err)
{
    size_t unsayable = 0;
    for (size_t i = 0; i < (size_t)after->bounds.width * (size_t)after->bounds.height; i++) {
        const fell_palette_entry old = fell_view_palette_entry(before->view, before->values[i]);
        const fell_palette_entry now = fell_view_palette_entry(after->view, after->values[i]);
        const bool same = fell_entry_equal(&old, &now);
        unsayable += !same && fell_mask_is_transparent(&now);
        if (same)
            after->values[i] = 0;
        else
            FELL_TRY(fell_translation_apply(translation, &after->values[i], err));
    }

    if (unsayable) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK,
                       "a mask cannot paint _f or _s, so %zu such changes are left out", unsayable);
        fell_context_warn(ctx, &warning);
    }

    size_t count;
    for (const fell_location *at = fell_view_locations(before->view, &count); count > 0;
         count--, at++) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "a mask cannot remove a location, so '%s' will stay",
                       at->name);
        if (!fell_find_location(after->view, at->name))
            fell_context_warn(ctx, &warning);
    }

    for (const fell_location *at = fell_view_locations(after->view, &count); count > 0;
         count--, at++) {
        const fell_point *was = fell_find_location(before->view, at->name);
        if (!was || was->x != at->cell.x || was->y != at->cell.y)
            FELL_TRY(fell_edit_set_location(translation->edit, at->name, &at->cell, err));
    }
    return fell_edit_write(translation->edit, FELL_PLANE_TERRAIN, after->bounds, after->values,
                           (size_t)after->bounds.width, err);
}

static fell_status make_mask(const fell_context *ctx, fell_terrain_copy maps[2],
                             fell_translation *translation, fell_map **mask, fell_error *err)
{
    for (int i = 0; i < 2; i++)
        FELL_TRY(fell_terrain_copy_read(ctx, maps[i].view, &maps[i], err));
    const fell_rect all = maps[0].bounds;
    if (maps[0].grid != maps[1].grid || memcmp(&all, &maps[1].bounds, sizeof all) != 0)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a mask is made from two maps of one size and grid");
    const fell_map_desc desc = {maps[0].grid, all.width, all.height, fell_view_border(maps[0].view),
                                .fill = {.terrain = "_f"}};
    FELL_TRY(fell_map_create(ctx, &desc, mask, err));
    FELL_TRY(fell_edit_begin(*mask, NULL, &translation->edit, err));
    FELL_TRY(fell_translation_start(translation, err));
    FELL_TRY(subtract(ctx, &maps[0], &maps[1], translation, err));
    return fell_edit_commit(translation->edit, err);
}

fell_status fell_mask_create(const fell_context *ctx, const fell_view *before,
                             const fell_view *after, fell_map **mask, fell_error *err)
{
    *mask = NULL;
    fell_terrain_copy maps[2] = {{.view = before}, {.view = after}};
    fell_translation translation = {.from = after};
    const fell_status status = make_mask(ctx, maps, &translation, mask, err);
    fell_translation_release(&translation);
    fell_terrain_copy_release(&maps[0]);
    fell_terrain_copy_release(&maps[1]);
    if (status != FELL_OK) {
        fell_map_destroy(*mask);
        *mask = NULL;
    }
    return status;
}
