/* Lists what a scenario places on its map, and moves one such thing. */
#include "assets/wesnoth/scenario/sides.h"
#include "formats/wesnoth/project.h"

#include <fellmap/internal/rect.h>

#include <string.h>

typedef struct lister {
    const fell_placing *placing;
    const fell_wml_scenario *scenario;
    fell_motion motion;
    fell_rect bounds; /* Of the map that the WML is for. */
    const GArray *drags;
    GPtrArray *sides;
    uint32_t positions;
} lister;

static void add_cells(const lister *l, const fell_wml_patch *patch, GArray *cells)
{
    const fell_drag *drag = fell_drags_find(l->drags, &l->scenario->build->tree.expansion, patch);
    if (drag) {
        g_array_append_val(cells, drag->to);
        return;
    }

    fell_rect area;
    fell_point single;
    if (!fell_patch_rect(patch, l->bounds, &area))
        return;
    if (!fell_patch_cell(patch, &single))
        area = fell_rect_intersection(area, l->bounds);
    for (int32_t x = area.x; x < area.x + area.width && cells->len < FELL_FAR_OFF; x++) {
        for (int32_t y = area.y; y < area.y + area.height; y++) {
            const fell_point cell = fell_motion_of_cell(&l->motion, (fell_point){x, y});
            g_array_append_val(cells, cell);
        }
    }
}

static fell_placement_role role_of(const fell_wml_position *position)
{
    const fell_attribute *x = position->axes[FELL_AXIS_X];
    const fell_tag *tag = position->tag;
    if (!x || !position->axes[FELL_AXIS_Y] || strcmp(x->key, "x") != 0)
        return FELL_ROLE_OTHER;

    /* Under 1, a unit is on no hex. */
    const fell_coordinate *first = g_array_index(position->patches, fell_wml_patch, 0).axes;
    if (position->kind == FELL_POSITION_UNIT)
        return MIN(first[FELL_AXIS_X].low.value, first[FELL_AXIS_Y].low.value) >= 1
                   ? FELL_ROLE_UNIT
                   : FELL_ROLE_OTHER;
    if (fell_tag_is(tag, "item"))
        return FELL_ROLE_ITEM;
    return fell_tag_is(tag, "label") && *fell_tag_text(tag, "text") ? FELL_ROLE_LABEL
                                                                    : FELL_ROLE_OTHER;
}

static int32_t side_of(const lister *l, const fell_tag *unit)
{
    guint index;
    if (g_ptr_array_find(l->sides, unit, &index) ||
        g_ptr_array_find(l->sides, unit->parent, &index))
        return (int32_t)index + 1;
    return MAX(fell_location_side(fell_tag_text(unit, "side")), 1);
}

static const char *event_of(const fell_tag *tag)
{
    while (tag && !fell_tag_is(tag, "event"))
        tag = tag->parent;
    const char *name = tag ? fell_tag_text(tag, "name") : "start";
    return strcmp(name, "start") != 0 && strcmp(name, "prestart") != 0 ? name : NULL;
}

static void list_position(void *user, const fell_wml_position *position)
{
    lister *l = user;
    const uint32_t index = l->positions++;
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(fell_point));
    for (guint i = 0; i < position->patches->len; i++)
        add_cells(l, &g_array_index(position->patches, fell_wml_patch, i), cells);
    if (cells->len == 0)
        return;

    const fell_slice written = fell_wml_scenario_place(l->scenario, fell_position_offset(position));
    const fell_placement_role role = role_of(position);
    fell_error place = {0};
    fell_slice_locate(written, &place);
    const fell_placement placement = {.kind = position->tag->name,
                                      .cells = &g_array_index(cells, fell_point, 0),
                                      .count = cells->len,
                                      .name = fell_placement_name(position->tag),
                                      .file = place.file,
                                      .line = place.line,
                                      .role = role,
                                      .index = index,
                                      .side =
                                          role == FELL_ROLE_UNIT ? side_of(l, position->tag) : 0,
                                      .event = event_of(position->tag),
                                      .path = written.source ? written.source->name : NULL};
    l->placing->visit(l->placing->user, &placement);
}

static void list_with_drags(const fell_placing *placing, const fell_wml_scenario *scenario,
                            const GArray *drags)
{
    const fell_wesnoth_file *file = placing->origin->state;
    g_autoptr(GPtrArray) sides = fell_wml_scenario_sides(scenario);
    lister l = {placing, scenario, fell_placing_motion(placing), file->saved_bounds, drags,
                sides,   0};
    fell_wml_scenario_visit(scenario, scenario->tag,
                            &(fell_position_visitor){.position = list_position, .user = &l});
}

fell_status fell_wesnoth_list_placements(const fell_placing *placing, fell_error *err)
{
    const fell_wesnoth_file *file = placing->origin->state;
    g_auto(fell_project) project = {0};
    if (!file || !file->scenario_path)
        return FELL_OK;
    FELL_TRY(fell_project_reopen(placing->ctx, placing->origin, &project, err));
    const fell_wml_scenario *scenario = &project.opened.scenario;
    if (!scenario->tag)
        return FELL_OK;

    size_t lost;
    g_autoptr(GArray) drags = g_array_new(FALSE, FALSE, sizeof(fell_drag));
    FELL_TRY(fell_drags_list(placing, scenario, drags, &lost, err));
    list_with_drags(placing, scenario, drags);
    return FELL_OK;
}

/* Plans the drags alone, so that the user hears now what would stop the save. */
static fell_status try_drags(const fell_placing *placing, const fell_project *project,
                             const GArray *drags, fell_error *err)
{
    const fell_wesnoth_file *file = placing->origin->state;
    const fell_move_desc desc = {.reshape = {fell_placing_motion(placing), file->saved_bounds,
                                             fell_view_bounds(placing->view, FELL_PLANE_TERRAIN)},
                                 .drags = drags,
                                 .lists_only_drags = true,
                                 .path = project->map.path,
                                 .rows = project->map.rows};
    g_auto(fell_move) move = {0};
    FELL_TRY(fell_move_plan(placing->ctx, project->addon, &desc, &move, err));
    if (move.obstacles->len == 0)
        return FELL_OK;
    if (err)
        *err = g_array_index(move.obstacles, fell_error, 0);
    return FELL_ERROR_INPUT;
}

/* Such as the filter of the event that opens a chest, if it has numbers of its own. */
static void warn_if_left_behind(void *user, const fell_placement *placement)
{
    const fell_placement_move *move = user;
    if (placement->role == FELL_ROLE_UNIT || placement->count != 1 ||
        !fell_point_equal(*placement->cells, move->from))
        return;

    fell_error warning;
    fell_error_set(&warning, FELL_OK, "this [%s] still names %d,%d", placement->kind, move->from.x,
                   move->from.y);
    fell_error_set_file(&warning, placement->file);
    warning.line = placement->line;
    fell_context_warn(move->placing.ctx, &warning);
}

fell_status fell_wesnoth_move_placement(const fell_placement_move *move, fell_error *err)
{
    const fell_placing *placing = &move->placing;
    const bool is_unit = move->placement->role == FELL_ROLE_UNIT;
    if (!fell_rect_has_point(is_unit ? fell_view_playable(placing->view)
                                     : fell_view_bounds(placing->view, FELL_PLANE_TERRAIN),
                             move->to))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "%d,%d is %s", move->to.x, move->to.y,
                         is_unit ? "no hex that a unit can stand on" : "off the map");

    g_auto(fell_project) project = {0};
    g_autoptr(GArray) drags = g_array_new(FALSE, FALSE, sizeof(fell_drag));
    size_t lost_before;
    size_t lost;
    FELL_TRY(fell_project_reopen(placing->ctx, placing->origin, &project, err));
    FELL_TRY(fell_drags_list(placing, &project.opened.scenario, drags, &lost_before, err));
    FELL_TRY(fell_drags_log(move, err));
    g_array_set_size(drags, 0);
    FELL_TRY(fell_drags_list(placing, &project.opened.scenario, drags, &lost, err));
    if (lost > lost_before)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "%d,%d has no two numbers of its own in the WML, as in a range",
                         move->from.x, move->from.y);
    FELL_TRY(try_drags(placing, &project, drags, err));

    fell_placing search = *placing;
    search.visit = warn_if_left_behind;
    search.user = (void *)move;
    list_with_drags(&search, &project.opened.scenario, drags);
    return FELL_OK;
}
