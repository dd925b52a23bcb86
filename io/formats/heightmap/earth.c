/* A map's place on Earth in degrees, and named places. */
#include "base/file.h"
#include "formats/heightmap/gdal_module.h"
#include "formats/heightmap/targets.h"

#include <fellmap/internal/rect.h>

#include <string.h>

enum {
    SIDE_POINTS = 9, /* Along each side of a box, whose image is curved. */
    GRID_POINTS = SIDE_POINTS * SIDE_POINTS,
    MAX_PLACES_BYTES = 64 << 20,
};

typedef struct map_place {
    const fell_view *view;
    fell_georeference reference;
    fell_rect tiles;
    bool is_known;
} map_place;

static void release_place(map_place *place)
{
    if (place->view)
        fell_view_release_record(place->view, &place->reference.record);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(map_place, release_place)

static fell_status find_place(const fell_view *view, map_place *place, fell_error *err)
{
    *place = (map_place){.view = view, .tiles = fell_view_bounds(view, FELL_PLANE_TERRAIN)};
    FELL_TRY(fell_view_georeference(view, &place->reference, err));
    place->is_known = place->reference.system && *place->reference.system;
    return FELL_OK;
}

static fell_status need_place(const fell_view *view, map_place *place, fell_error *err)
{
    FELL_TRY(find_place(view, place, err));
    if (place->is_known)
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_INPUT,
                   "the map has no place on Earth, so degrees mean nothing on it");
    fell_error_hint(err, "land gets one from elevation data that names its coordinate system");
    return FELL_ERROR_INPUT;
}

static fell_status to_degrees(const map_place *place, fell_coordinates *points, size_t count,
                              fell_error *err)
{
    for (size_t i = 0; i < count; i++)
        points[i] = fell_affine_apply(&place->reference.transform, points[i].x, points[i].y);
    fell_gdal_request request = {.task = FELL_GDAL_TO_DEGREES,
                                 .system = place->reference.system,
                                 .points = points,
                                 .count = count};
    return fell_gdal_ask(&request, err);
}

/* Where a point of the map's system lies among the tiles. A longitude counts in any turn. */
static fell_coordinates to_tiles(const map_place *place, fell_coordinates point)
{
    const fell_affine *transform = &place->reference.transform;
    const fell_affine back = fell_affine_inverse(transform);
    const double middle =
        fell_affine_apply(transform, place->tiles.width / 2.0, place->tiles.height / 2.0).x;
    if (g_str_has_prefix(place->reference.system, "GEOG"))
        point.x = middle + remainder(point.x - middle, 360);
    return fell_affine_apply(&back, point.x, point.y);
}

static void spread_over(fell_box box, fell_coordinates points[GRID_POINTS])
{
    for (int y = 0; y < SIDE_POINTS; y++)
        for (int x = 0; x < SIDE_POINTS; x++)
            *points++ =
                (fell_coordinates){box.west + (box.east - box.west) * x / (SIDE_POINTS - 1),
                                   box.south + (box.north - box.south) * y / (SIDE_POINTS - 1)};
}

/* It leaves out NaN. */
static fell_box box_around(const fell_coordinates points[GRID_POINTS])
{
    fell_box box = {NAN, NAN, NAN, NAN};
    for (const fell_coordinates *at = points; at < points + GRID_POINTS; at++)
        box = (fell_box){fmin(box.west, at->x), fmin(box.south, at->y), fmax(box.east, at->x),
                         fmax(box.north, at->y)};
    return box;
}

fell_status fell_view_earth_extent(const fell_view *view, fell_earth_extent *extent,
                                   fell_error *err)
{
    g_auto(map_place) place = {0};
    *extent = (fell_earth_extent){0};
    FELL_TRY(find_place(view, &place, err));
    if (!place.is_known)
        return FELL_OK;

    fell_coordinates points[GRID_POINTS];
    spread_over((fell_box){0, 0, place.tiles.width, place.tiles.height}, points);
    FELL_TRY(to_degrees(&place, points, GRID_POINTS, err));
    const double middle = points[GRID_POINTS / 2].x;
    for (size_t i = 0; i < GRID_POINTS; i++)
        points[i].x = middle + remainder(points[i].x - middle, 360);
    const fell_box box = box_around(points);
    if (isnan(box.west))
        return FELL_OK;

    *extent = (fell_earth_extent){
        .is_known = true,
        .box = {remainder(box.west, 360), box.south, remainder(box.east, 360), box.north},
        .z_scale = place.reference.z_scale};
    g_auto(GStrv) parts = g_strsplit(place.reference.system, "\"", 3);
    g_strlcpy(extent->system, parts[1] ? parts[1] : "", sizeof extent->system);
    return FELL_OK;
}

fell_status fell_view_degrees(const fell_view *view, double x, double y, double *longitude,
                              double *latitude, fell_error *err)
{
    g_auto(map_place) place = {0};
    fell_coordinates point = {x, y};
    *longitude = *latitude = NAN;
    FELL_TRY(find_place(view, &place, err));
    if (!place.is_known)
        return FELL_OK;

    FELL_TRY(to_degrees(&place, &point, 1, err));
    *longitude = remainder(point.x, 360);
    *latitude = point.y;
    return FELL_OK;
}

fell_status fell_view_tiles_in(const fell_view *view, fell_box box, fell_rect *tiles,
                               fell_error *err)
{
    g_auto(map_place) place = {0};
    FELL_TRY(fell_box_check(box, err));
    FELL_TRY(need_place(view, &place, err));

    fell_coordinates points[GRID_POINTS];
    box.east += box.east < box.west ? 360 : 0;
    spread_over(box, points);
    fell_gdal_request request = {.task = FELL_GDAL_FROM_DEGREES,
                                 .system = place.reference.system,
                                 .points = points,
                                 .count = GRID_POINTS};
    FELL_TRY(fell_gdal_ask(&request, err));
    for (size_t i = 0; i < GRID_POINTS; i++)
        points[i] = to_tiles(&place, points[i]);

    const fell_box around = box_around(points);
    const double left = MAX(0, round(around.west));
    const double top = MAX(0, round(around.south));
    const double right = MIN(place.tiles.width, round(around.east));
    const double bottom = MIN(place.tiles.height, round(around.north));
    if (!(left < right && top < bottom))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the box misses the map");
    *tiles =
        (fell_rect){(int32_t)left, (int32_t)top, (int32_t)(right - left), (int32_t)(bottom - top)};
    return FELL_OK;
}

/* GDAL would take another encoding's bytes as they are. */
static fell_status check_text(const fell_context *ctx, const char *path, fell_error *err)
{
    fell_source source;
    FELL_TRY(fell_file_read(ctx, path, MAX_PLACES_BYTES, &source, err));
    const fell_status status = fell_file_refuse_utf16(&source, err);
    fell_file_release(&source);
    return status;
}

static void clear_named_place(void *place)
{
    g_free(((fell_named_place *)place)->name);
}

/* `uses` has all names of the file, each with the last number that it was given. */
static fell_status add_place(fell_edit *edit, const char *name, fell_point tile, GHashTable *uses,
                             fell_error *err)
{
    if (!g_utf8_validate(name, -1, NULL)) {
        g_autofree char *shown = g_utf8_make_valid(name, -1);
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the name '%s' is not in UTF-8; save the file in that encoding", shown);
    }

    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name));
    g_autofree char *numbered = NULL;
    do {
        g_free(numbered);
        numbered = g_strdup_printf("%s%s%u", name, *name ? " " : "", ++number);
    } while ((!*name || number > 1) && g_hash_table_contains(uses, numbered));
    g_hash_table_insert(uses, (void *)name,
                        GUINT_TO_POINTER(number)); // NOLINT(performance-no-int-to-ptr)
    return fell_edit_set_location(edit, *name && number == 1 ? name : numbered, &tile, err);
}

static fell_status add_places(const fell_context *ctx, fell_edit *edit, const map_place *place,
                              const GArray *places, const char *path, fell_error *err)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < places->len; i++)
        g_hash_table_insert(uses, g_array_index(places, fell_named_place, i).name, NULL);

    const char *first_outside = NULL;
    guint outside = 0;
    guint added = 0;
    for (guint i = 0; i < places->len; i++) {
        const fell_named_place *named = &g_array_index(places, fell_named_place, i);
        const fell_coordinates at = to_tiles(place, named->at);
        if (at.x >= 0 && at.y >= 0 && at.x < place->tiles.width && at.y < place->tiles.height) {
            FELL_TRY(add_place(edit, named->name, (fell_point){(int32_t)at.x, (int32_t)at.y}, uses,
                               err));
            added++;
        } else if (*named->name || !isnan(named->at.x)) {
            first_outside = outside++ ? first_outside : named->name;
        }
    }

    if (added == 0) {
        fell_error_set(err, FELL_ERROR_INPUT, "none of its %u places lies on the map", outside);
        fell_error_hint(err, "give decimal degrees, with the west and the south below 0");
        return FELL_ERROR_INPUT;
    }
    if (outside > 0)
        fell_heightmap_warn(ctx, path, FELL_HINT_NONE,
                            "%u of its places, such as '%s', %s no position on the map", outside,
                            first_outside, outside == 1 ? "has" : "have");
    return FELL_OK;
}

fell_status fell_edit_add_places(const fell_context *ctx, fell_edit *edit, const char *path,
                                 fell_error *err)
{
    g_auto(map_place) place = {0};
    FELL_TRY(need_place(fell_edit_view(edit), &place, err));
    FELL_TRY(check_text(ctx, path, err));

    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(fell_named_place));
    g_array_set_clear_func(places, clear_named_place);
    fell_gdal_request request = {.task = FELL_GDAL_READ_PLACES,
                                 .system = place.reference.system,
                                 .path = path,
                                 .places = places};
    fell_status status = fell_gdal_ask(&request, err);
    if (status == FELL_OK)
        status = add_places(ctx, edit, &place, places, path, err);
    if (status != FELL_OK)
        fell_error_set_file(err, path);
    return status;
}
