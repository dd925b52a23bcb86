/* A .png is written as a picture of the map, and read as a heightmap. */
#include "formats/heightmap/heightmap.h"
#include "formats/picture/textures.h"
#include "image/png.h"

#include <fellmap/icons.h>

static void warn_without_sheets(const fell_writing *writing)
{
    const fell_terrain_set *set = writing->options->picture.terrain;
    const fell_grid grid = fell_view_grid(writing->view);
    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(set, &count); count > 0; count--, at++)
        if (fell_terrain_set_sheet(set, at, grid))
            return;
    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "the terrain set has no sheets for %s, so colors stand in for icons",
                   grid == FELL_GRID_HEX ? "hexes" : "squares");
    fell_context_warn(writing->ctx, &warning);
}

/* The largest worlds would take gigabytes, so a picture whose scale is left open is kept handy. */
static void fit_scale(const fell_context *ctx, fell_rect cells, fell_render_options *options)
{
    enum {
        LARGEST = 8192,
        HANDY = 4096,
        DEFAULT_ICON = 32,
    };
    const int32_t side = MAX(cells.width, cells.height);
    if (options->cell || options->shrink || options->coordinates ||
        side <= LARGEST / (options->style == FELL_STYLE_ICONS ? DEFAULT_ICON : 1))
        return;
    options->cell = MAX(HANDY / side, 1);
    options->shrink = 1;
    while (MAX(cells.x % options->shrink + cells.width, cells.y % options->shrink + cells.height) >
           HANDY * options->shrink)
        options->shrink *= 2;

    const bool is_shrunk = options->shrink > 1;
    const int32_t scale = MAX(options->shrink, options->cell);
    fell_error note;
    fell_error_set(&note, FELL_OK,
                   "the picture would be over %d pixels a side, so it is drawn with %d %s", LARGEST,
                   scale, is_shrunk ? "cells across a pixel" : "pixels across a cell");
    fell_error_set_code(&note, is_shrunk ? FELL_CODE_PICTURE_SHRUNK : FELL_CODE_PICTURE_SCALED);
    fell_error_add_value(&note, "limit", "%d", LARGEST);
    fell_error_add_value(&note, is_shrunk ? "shrink" : "cell", "%d", scale);
    fell_error_advise(&note, FELL_HINT_FULL_SIZE, "ask for the full size, or for a region");
    fell_context_warn(ctx, &note);
}

static void fit_art(const fell_context *ctx, fell_rect cells, fell_render_options *options)
{
    enum {
        MAX_HEXES = 256,
        HANDY = 8192
    };
    const int32_t side = MAX(cells.width, cells.height);
    if (options->cell || options->shrink || options->coordinates || side <= MAX_HEXES)
        return;
    options->cell = MAX(HANDY / side / 4 * 4, 1);

    fell_error note;
    fell_error_set(&note, FELL_OK,
                   "the map is over %d hexes a side, so it is drawn with %d pixels across a hex",
                   MAX_HEXES, options->cell);
    fell_error_set_code(&note, FELL_CODE_HEXES_SCALED);
    fell_error_add_value(&note, "limit", "%d", MAX_HEXES);
    fell_error_add_value(&note, "cell", "%d", options->cell);
    fell_error_advise(&note, FELL_HINT_GAME_SIZE, "ask for the game's 72 pixels, or for a region");
    fell_context_warn(ctx, &note);
}

static fell_rect drawn_cells(const fell_writing *writing)
{
    const fell_rect region = writing->options->picture.region;
    return region.width ? region : fell_view_bounds(writing->view, FELL_PLANE_TERRAIN);
}

static fell_render_options fit_picture(const fell_writing *writing)
{
    enum {
        /* Past this, a relief in full color takes tens of megabytes and twice the time. */
        MAX_FULL_COLOR_PIXELS = 1 << 23
    };

    fell_render_options options = writing->options->picture;
    const fell_rect map = fell_view_bounds(writing->view, FELL_PLANE_TERRAIN);
    const fell_rect cells = drawn_cells(writing);
    if (options.art.draw && cells.width <= map.width && cells.height <= map.height)
        fit_art(writing->ctx, cells, &options);
    if (!fell_view_has_plane(writing->view, FELL_PLANE_HEIGHT) || MIN(cells.x, cells.y) < 0 ||
        cells.width > map.width || cells.height > map.height)
        return options;

    fit_scale(writing->ctx, cells, &options);
    const int32_t shrink = MAX(options.shrink, 1);
    options.relief.few_colors |=
        (int64_t)(cells.width / shrink) * (cells.height / shrink) > MAX_FULL_COLOR_PIXELS;
    return options;
}

/* Legible coordinates take some 56 pixels a cell, so a whole world would take hours to draw. */
static fell_status check_coordinates(const fell_writing *writing, fell_error *err)
{
    enum {
        MAX_CELLS = 1024
    };
    const fell_render_options *options = &writing->options->picture;
    const fell_rect cells = drawn_cells(writing);
    return options->coordinates && !options->cell && MAX(cells.width, cells.height) > MAX_CELLS
               ? FELL_FAIL(err, FELL_ERROR_LIMIT,
                           "coordinates are written on at most %d cells a side; choose a region",
                           MAX_CELLS)
               : FELL_OK;
}

static fell_status write_picture(const fell_writing *writing, fell_error *err)
{
    if (writing->picture)
        return fell_png_write(writing->ctx, writing->picture, writing->output, err);

    FELL_TRY(check_coordinates(writing, err));
    const fell_render_options options = fit_picture(writing);
    if (options.style == FELL_STYLE_GAME && !options.art.draw)
        return fell_view_has_plane(writing->view, FELL_PLANE_HEIGHT)
                   ? FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                               "the game style draws only Wesnoth's and Clonk's maps")
                   : fell_landscape_draw(writing, err);
    if (options.style == FELL_STYLE_ICONS)
        warn_without_sheets(writing);

    fell_renderer *renderer;
    FELL_TRY(fell_renderer_create(writing->ctx, writing->view, &options, &renderer, err));
    const fell_picture picture = fell_renderer_picture(renderer);
    const fell_status status = fell_png_write(writing->ctx, &picture, writing->output, err);
    fell_renderer_destroy(renderer);
    return status;
}

const fell_format fell_format_picture = {
    .name = "png",
    .title = "Picture",
    .suffixes = {".png"},
    .capabilities = FELL_WRITES_PICTURE | FELL_READS_HEIGHTMAP,
    .streams = true,
    .has_common_suffix = true,
    .read = fell_heightmap_read,
    .release = g_free,
    .write = write_picture,
    .guard = fell_picture_guard,
};
