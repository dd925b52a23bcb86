/* Puts tiles on one grid, and cuts a window from it. */
#include "gdal/mosaic.h"

#include <fellmap/internal/rect.h>

#include <string.h>

/* Of a pixel. Files round their coordinates. */
#define TOLERANCE 0.02
#define MAX_WINDOW_SIDE 0x1p21
#define MAX_WINDOW_SAMPLES 0x1p34

enum {
    EDGE_POINTS = 21,  /* Along each side of a box that goes into another system. */
    MAX_EMPTINESS = 8, /* The window may be so many times what its tiles cover. */
};

typedef struct tile_layout {
    fell_mosaic *mosaic;
    fell_mosaic_tile *tiles;
    guint count;
    OGRSpatialReferenceH system; /* The grid's, or NULL. */
    bool wraps;                  /* Its x is a longitude. */
    fell_box *bounds;            /* For each tile, in that system. */
} tile_layout;

static fell_box box_around(fell_box a, fell_box b)
{
    return (fell_box){MIN(a.west, b.west), MIN(a.south, b.south), MAX(a.east, b.east),
                      MAX(a.north, b.north)};
}

static fell_box bounds_of(const fell_affine *transform, int32_t width, int32_t height)
{
    fell_box bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        const fell_coordinates at =
            fell_affine_apply(transform, i & 1 ? width : 0, i & 2 ? height : 0);
        bounds = box_around(bounds, (fell_box){at.x, at.y, at.x, at.y});
    }
    return bounds;
}

static bool transform_box(OGRSpatialReferenceH from, OGRSpatialReferenceH to, fell_box *box)
{
    g_auto(OGRCoordinateTransformationH) way = OCTNewCoordinateTransformation(from, to);
    if (!way || !OCTTransformBounds(way, box->west, box->south, box->east, box->north, &box->west,
                                    &box->south, &box->east, &box->north, EDGE_POINTS))
        return false;
    box->east += box->east < box->west ? 360 : 0;
    return isfinite(box->west + box->south + box->east + box->north);
}

static bool is_upright(const fell_affine *transform)
{
    return transform->across.x > 0 && transform->across.y == 0 && transform->down.x == 0;
}

static double pixel_area(const fell_affine *t)
{
    return fabs(t->across.x * t->down.y - t->down.x * t->across.y);
}

static void choose_grid(fell_mosaic *mosaic, const fell_mosaic_tile *tiles, guint count)
{
    const fell_mosaic_tile *finest = tiles;
    for (const fell_mosaic_tile *at = tiles; at < tiles + count; at++)
        if (at->system == finest->system &&
            pixel_area(&at->transform) < (1 - TOLERANCE) * pixel_area(&finest->transform))
            finest = at;

    const fell_affine *own = &finest->transform;
    const fell_box bounds = bounds_of(own, finest->width, finest->height);
    const bool follows_axes =
        (own->across.y == 0 && own->down.x == 0) || (own->across.x == 0 && own->down.y == 0);
    const double side = sqrt(pixel_area(own));
    mosaic->system = finest->system;
    mosaic->grid = fell_affine_of_grid(bounds.west, bounds.north,
                                       follows_axes ? fabs(own->across.x + own->down.x) : side,
                                       follows_axes ? -fabs(own->across.y + own->down.y) : -side);
}

/* Finds a tile's bounds, and whether its coordinates are the grid's. */
static bool locate_tile(const tile_layout *l, fell_mosaic_tile *tile, fell_box *bounds)
{
    *bounds = bounds_of(&tile->transform, tile->width, tile->height);
    tile->is_warped = !is_upright(&tile->transform);
    if (!l->system || tile->system == l->mosaic->system)
        return true;

    g_auto(OGRSpatialReferenceH) own = fell_crs_of(tile->system);
    if (!own || OSRIsSame(own, l->system))
        return true;
    tile->is_warped = true;
    return transform_box(own, l->system, bounds) ||
           FELL_GDAL_BLAME(tile->file,
                           "its coordinates cannot be turned into those of the first file");
}

/* The degrees to add to a tile, so that it lies on the same side of the date line as `other`. */
static double turn_toward(const tile_layout *l, fell_box tile, fell_box other)
{
    return l->wraps ? 360 * round((other.west + other.east - tile.west - tile.east) / 720) : 0;
}

/* In pixels of the grid, with west as the least x and north as the least y. */
static fell_box pixels_of(const fell_affine *grid, fell_box box)
{
    return (fell_box){
        (box.west - grid->origin.x) / grid->across.x, (box.south - grid->origin.y) / grid->down.y,
        (box.east - grid->origin.x) / grid->across.x, (box.north - grid->origin.y) / grid->down.y};
}

static fell_box shifted(fell_box box, double east)
{
    return (fell_box){box.west + east, box.south, box.east + east, box.north};
}

static bool find_box(const tile_layout *l, fell_box *box)
{
    g_auto(OGRSpatialReferenceH) degrees = fell_crs_in_degrees(l->system);
    if (!degrees)
        return FELL_GDAL_FAIL(
            FELL_ERROR_INPUT, l->tiles->file,
            "it names no coordinate system, so no box in degrees can be cut from it");

    box->east += box->east < box->west ? 360 : 0;
    return OSRIsSame(degrees, l->system) || transform_box(degrees, l->system, box) ||
           FELL_GDAL_FAIL(FELL_ERROR_INPUT, l->tiles->file,
                          "the box lies outside its map projection");
}

static bool refuse_box(const tile_layout *l, fell_box all)
{
    g_auto(OGRSpatialReferenceH) degrees = fell_crs_in_degrees(l->system);
    transform_box(l->system, degrees, &all);
    return FELL_GDAL_FAIL(
        FELL_ERROR_INPUT, l->tiles->file,
        "the box misses the data, whose west, south, east and north are %.3f,%.3f,%.3f,%.3f",
        all.west, all.south, all.east, all.north);
}

/* What the tiles cover of the box, or without one all that they cover. */
static bool find_extent(const tile_layout *l, fell_box box, fell_box *extent, bool *is_clipped)
{
    const bool has_box = fell_box_is_set(box);
    if (has_box && !find_box(l, &box))
        return false;

    fell_box all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (guint i = 0; i < l->count; i++)
        all = box_around(
            all, shifted(l->bounds[i], turn_toward(l, l->bounds[i], has_box ? box : l->bounds[0])));
    *extent = all;
    if (!has_box)
        return true;

    /* Data of the whole globe goes on past its own edge. */
    if (l->wraps && all.east - all.west > 359)
        all = box_around(shifted(all, -360), shifted(all, 360));
    *extent = (fell_box){MAX(all.west, box.west), MAX(all.south, box.south),
                         MIN(all.east, box.east), MIN(all.north, box.north)};
    *is_clipped = (extent->east - extent->west) * (extent->north - extent->south) <
                  0.99 * (box.east - box.west) * (box.north - box.south);
    return (extent->west < extent->east && extent->south < extent->north) || refuse_box(l, all);
}

/* The window gets the samples whose centers lie in the extent. */
static bool cut_window(const tile_layout *l, fell_box extent)
{
    fell_mosaic *mosaic = l->mosaic;
    const fell_box pixels = pixels_of(&mosaic->grid, extent);
    const double left = ceil(pixels.west - 0.5 - TOLERANCE);
    const double top = ceil(pixels.north - 0.5 - TOLERANCE);
    const double width = MAX(floor(pixels.east + 0.5 + TOLERANCE) - left, 1);
    const double height = MAX(floor(pixels.south + 0.5 + TOLERANCE) - top, 1);
    if (!(MAX(width, height) <= MAX_WINDOW_SIDE && width * height <= MAX_WINDOW_SAMPLES))
        return FELL_GDAL_FAIL(FELL_ERROR_LIMIT, l->tiles->file,
                              "%.0fx%.0f samples are past the limit of %.0f a side and %.0f in "
                              "all; cut a box from them",
                              width, height, MAX_WINDOW_SIDE, MAX_WINDOW_SAMPLES);

    mosaic->grid.origin = fell_affine_apply(&mosaic->grid, left, top);
    mosaic->width = (int32_t)width;
    mosaic->height = (int32_t)height;
    return true;
}

static bool is_whole(double pixels)
{
    return fabs(pixels - round(pixels)) < TOLERANCE;
}

/* Adds the tile to `placed`, moved east by `turn`, if it then reaches into the window. */
static void place_tile(const fell_mosaic *mosaic, fell_mosaic_tile tile, fell_box bounds,
                       double turn, GArray *placed)
{
    const fell_box p = pixels_of(&mosaic->grid, shifted(bounds, turn));
    if (!(p.west < mosaic->width && p.east > 0 && p.north < mosaic->height && p.south > 0))
        return;

    tile.is_warped |= !is_whole(p.west) || !is_whole(p.north) ||
                      fabs(p.east - p.west - tile.width) > TOLERANCE ||
                      fabs(p.south - p.north - tile.height) > TOLERANCE;
    tile.starts_south = !tile.is_warped && tile.transform.down.y > 0;
    tile.turn = turn;
    if (tile.is_warped)
        tile.area =
            fell_rect_between((fell_point){(int32_t)MAX(p.west, 0), (int32_t)MAX(p.north, 0)},
                              (fell_point){(int32_t)MIN(p.east, mosaic->width - 1),
                                           (int32_t)MIN(p.south, mosaic->height - 1)});
    else
        tile.area =
            (fell_rect){(int32_t)lround(p.west), (int32_t)lround(p.north), tile.width, tile.height};
    g_array_append_val(placed, tile);
}

static void place_tiles(const tile_layout *l)
{
    fell_mosaic *mosaic = l->mosaic;
    const fell_box window = bounds_of(&mosaic->grid, mosaic->width, mosaic->height);
    GArray *placed = g_array_new(FALSE, FALSE, sizeof(fell_mosaic_tile));
    for (guint i = 0; i < l->count; i++) {
        const double turn = turn_toward(l, l->bounds[i], window);
        for (int side = -1; l->wraps && side <= 1; side += 2)
            place_tile(mosaic, l->tiles[i], l->bounds[i], turn + side * 360, placed);
        place_tile(mosaic, l->tiles[i], l->bounds[i], turn, placed);
    }
    g_array_unref(mosaic->tiles);
    mosaic->tiles = placed;
}

static bool check_coverage(const fell_mosaic *mosaic)
{
    const fell_mosaic_tile *tiles = (const fell_mosaic_tile *)(void *)mosaic->tiles->data;
    double covered = 0;
    for (guint i = 0; i < mosaic->tiles->len; i++)
        covered += (double)tiles[i].area.width * tiles[i].area.height;
    return covered * MAX_EMPTINESS >= (double)mosaic->width * mosaic->height ||
           FELL_GDAL_FAIL(FELL_ERROR_INPUT, NULL,
                          "the tiles lie far apart, and cover %.2g%% of the land around them; if "
                          "that is meant, give its box",
                          100 * covered / mosaic->width / mosaic->height);
}

static void take_grid(fell_mosaic *mosaic, const fell_mosaic_desc *desc)
{
    const fell_affine to_corner = fell_affine_of_grid(-0.5, -0.5, 1, 1);
    mosaic->system = g_string_chunk_insert_const(mosaic->texts, desc->grid->system);
    mosaic->grid = fell_affine_then(&to_corner, &desc->grid->transform);
    mosaic->width = desc->width;
    mosaic->height = desc->height;
}

bool fell_mosaic_lay_out(fell_mosaic *mosaic, const fell_mosaic_desc *desc, bool *is_clipped)
{
    fell_mosaic_tile *tiles = (fell_mosaic_tile *)(void *)mosaic->tiles->data;
    const guint count = mosaic->tiles->len;
    for (guint i = 0; count > 1 && i < count; i++)
        if (!tiles[i].system)
            return FELL_GDAL_FAIL(
                FELL_ERROR_INPUT, tiles[i].file,
                "it does not say where it lies, so it cannot be joined with other files");

    const bool has_grid = desc->grid && tiles->system;
    if (has_grid)
        take_grid(mosaic, desc);
    else
        choose_grid(mosaic, tiles, count);

    g_auto(OGRSpatialReferenceH) system = mosaic->system ? fell_crs_of(mosaic->system) : NULL;
    g_autofree fell_box *bounds = g_new0(fell_box, count);
    const tile_layout l = {mosaic, tiles, count, system, system && OSRIsGeographic(system), bounds};
    for (guint i = 0; i < count; i++)
        if (!locate_tile(&l, &tiles[i], &bounds[i]))
            return false;

    fell_box extent;
    if (!has_grid && (!find_extent(&l, desc->box, &extent, is_clipped) || !cut_window(&l, extent)))
        return false;
    place_tiles(&l);
    return has_grid || fell_box_is_set(desc->box) || check_coverage(mosaic);
}
