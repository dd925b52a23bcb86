/* Lists what a scenario places on its map. */
#include "formats/wesnoth/project.h"

#include <fellmap/internal/rect.h>

typedef struct lister {
    const fell_placing *placing;
    const fell_wml_scenario *scenario;
    fell_motion motion;
    fell_rect bounds; /* Of the map that the WML is for. */
} lister;

static const char *name_of(const fell_tag *tag)
{
    static const char *const keys[] = {"id", "text", "type", "image", "name", "terrain"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (*fell_tag_text(tag, keys[i]))
            return fell_tag_text(tag, keys[i]);
    return "";
}

static void add_cells(const lister *l, const fell_wml_patch *patch, GArray *cells)
{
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

static void list_position(void *user, const fell_wml_position *position)
{
    const lister *l = user;
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(fell_point));
    for (guint i = 0; i < position->patches->len; i++)
        add_cells(l, &g_array_index(position->patches, fell_wml_patch, i), cells);
    if (cells->len == 0)
        return;

    fell_error place = {0};
    fell_slice_locate(fell_wml_scenario_place(l->scenario, fell_position_offset(position)), &place);
    const fell_placement placement = {.kind = position->tag->name,
                                      .cells = &g_array_index(cells, fell_point, 0),
                                      .count = cells->len,
                                      .name = name_of(position->tag),
                                      .file = place.file,
                                      .line = place.line};
    l->placing->visit(l->placing->user, &placement);
}

fell_status fell_wesnoth_list_placements(const fell_placing *placing, fell_error *err)
{
    const fell_wesnoth_file *file = placing->origin->state;
    g_auto(fell_project) project = {0};
    if (!file || !file->scenario_path)
        return FELL_OK;
    FELL_TRY(fell_project_reopen(placing->ctx, placing->origin, &project, err));

    const fell_motion back = fell_motion_inverse(&file->saved_motion);
    lister l = {placing, &project.opened.scenario, fell_motion_then(&back, &placing->motion),
                file->saved_bounds};
    if (l.scenario->tag)
        fell_wml_scenario_visit(l.scenario, l.scenario->tag,
                                &(fell_position_visitor){.position = list_position, .user = &l});
    return FELL_OK;
}
