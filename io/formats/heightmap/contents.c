/* What a map holds, as far as exporting and resampling it care. */
#include "formats/heightmap/export.h"

fell_status fell_view_need_heights(const fell_view *view, fell_error *err)
{
    if (fell_view_has_plane(view, FELL_PLANE_HEIGHT))
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_INPUT, "the map has no heights");
    fell_error_advise(err, FELL_HINT_ADD_HEIGHTS,
                      "a map gets them from a heightmap, as new land, or from a recipe on squares "
                      "of at least 128x128");
    return FELL_ERROR_INPUT;
}

fell_status fell_choose_tiles(fell_size tiles, fell_rect *region, fell_error *err)
{
    const fell_rect all = {0, 0, tiles.width, tiles.height};
    const fell_rect cells = *region = region->width || region->height ? *region : all;
    if (MIN(cells.x, cells.y) < 0 || MIN(cells.width, cells.height) < 1 ||
        cells.width > all.width - cells.x || cells.height > all.height - cells.y)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the region %d,%d,%dx%d is not inside the map's %dx%d tiles", cells.x,
                         cells.y, cells.width, cells.height, all.width, all.height);
    return FELL_OK;
}

static bool is_all(const fell_view *view, fell_plane plane, uint16_t *value)
{
    return fell_view_is_uniform(view, plane, fell_view_bounds(view, plane), value);
}

bool fell_view_has_one_terrain(const fell_view *view)
{
    uint16_t value;
    return fell_view_palette_size(view) == 1 || is_all(view, FELL_PLANE_TERRAIN, &value);
}

void fell_view_warn_of_drops(const fell_context *ctx, const fell_view *view, const char *file,
                             unsigned kept)
{
    const char *dropped[5] = {0};
    size_t count = 0;
    size_t locations;
    uint16_t object;
    fell_view_locations(view, &locations);
    if (!(kept & FELL_KEEPS_TERRAIN) && !fell_view_has_one_terrain(view))
        dropped[count++] = "terrain";
    if (fell_view_has_plane(view, FELL_PLANE_OBJECTS) &&
        (!is_all(view, FELL_PLANE_OBJECTS, &object) || object))
        dropped[count++] = "objects";
    if (fell_view_has_record(view, FELL_RECORD_ROUTES))
        dropped[count++] = "routes";
    if (!(kept & FELL_KEEPS_LOCATIONS) && locations > 0)
        dropped[count++] = "locations";

    g_autofree char *list = g_strjoinv(", ", (char **)dropped);
    if (count > 0)
        fell_heightmap_warn(ctx, file, FELL_HINT_NONE, "this drops the map's %s", list);
}

static fell_status note_waters(void *user, uint16_t *marks, fell_rect band, fell_error *err)
{
    (void)err;
    uint16_t *found = user;
    uint16_t all[2] = {0};
    for (size_t i = 0; i < (size_t)band.width * (size_t)band.height; i++) {
        all[0] |= marks[i] & FELL_LOCK_LAKE ? 0 : marks[i];
        all[1] |= marks[i] & FELL_LOCK_LAKE ? marks[i] : 0;
    }
    found[0] |= all[0];
    found[1] |= all[1];
    return FELL_OK;
}

fell_status fell_view_waters(const fell_context *ctx, const fell_view *view, fell_rect vertices,
                             fell_waters *waters, fell_error *err)
{
    const fell_surface marks = fell_surface_of(view, FELL_PLANE_LOCKS, vertices);
    uint16_t found[2] = {0}; /* The marks outside imported lakes, and in them. */
    if (fell_view_has_plane(view, FELL_PLANE_LOCKS))
        FELL_TRY(fell_surface_scan(ctx, &marks, "measuring", note_waters, found, err));
    *waters = (fell_waters){.has_rivers = found[0] & (FELL_WATER_RIVER | FELL_WATER_LAKE),
                            .has_lakes = found[1] & FELL_WATER_LAKE};
    return FELL_OK;
}
