#include "recipe/window.h"

#include <fellmap/edit.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/tracking.h>

fell_status fell_window_stage(const fell_rect *window, fell_grid grid, fell_point whole,
                              fell_point tile, fell_rect *stage, fell_error *err)
{
    *stage = (fell_rect){0, 0, whole.x, whole.y};
    if (!window)
        return FELL_OK;

    const fell_rect w = *window;
    if (w.x < 0 || w.y < 0 || w.width < 1 || w.height < 1 || w.width > whole.x - w.x ||
        w.height > whole.y - w.y)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a window of %dx%d at %d,%d is not inside the map's %dx%d cells", w.width,
                         w.height, w.x, w.y, whole.x, whole.y);
    if (grid == FELL_GRID_HEX && w.x % 2)
        return FELL_FAIL(
            err, FELL_ERROR_ARGUMENT,
            "a window of hexes starts in an even column, so that the same hexes touch");

    const fell_point margin = {w.x % tile.x, w.y % tile.y};
    *stage = (fell_rect){w.x - margin.x, w.y - margin.y, w.width + margin.x, w.height + margin.y};
    return FELL_OK;
}

fell_status fell_window_cut(const fell_rect *window, fell_map *map, fell_error *err)
{
    if (!window)
        return FELL_OK;

    const fell_rect stage = fell_view_bounds(fell_map_view(map), FELL_PLANE_TERRAIN);
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, NULL, &edit, err));
    FELL_TRY(fell_edit_resize(
        edit,
        (fell_margins){.left = window->width - stage.width, .top = window->height - stage.height},
        0, err));
    /* The variants of icons count from the origin, so they are then those of the whole map. */
    FELL_TRY(fell_edit_set_origin(edit, (fell_point){-window->x, -window->y}, err));
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(map, err);
}

fell_status fell_window_refuse(const fell_recipe *recipe, const fell_object *object,
                               fell_attr attribute, const char *need, fell_error *err)
{
    const char *name = object->name ? object->name : "";
    fell_error_set(err, FELL_ERROR_INPUT, "'%s%s%s' %s, so it cannot be generated in a window",
                   fell_object_names[object->kind], *name ? " " : "", name, need);
    fell_recipe_locate(recipe, fell_blame(recipe, object, attribute), err);
    fell_error_hint(err, "take it out of the recipe, or generate the whole map");
    return FELL_ERROR_INPUT;
}
