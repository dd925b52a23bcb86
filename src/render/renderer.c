#include "base/integer.h"
#include "base/memory.h"
#include "render/decor.h"
#include "render/relief.h"
#include "render/tiles.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/picture.h>
#include <fellmap/internal/rect.h>

enum {
    DEFAULT_HEX_PIXELS = 36,
    DEFAULT_ART_PIXELS = 72,
    DEFAULT_ICON_PIXELS = 32,
    LEGIBLE_PIXELS = 56,
    MIN_ICON = 6,
};

/* The size of the first icons that the set has for the view's grid. */
static fell_point icon_size(const fell_view *view, const fell_terrain_set *set)
{
    size_t count = 0;
    const fell_terrain *terrains = set ? fell_terrain_set_list(set, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const fell_icon_sheet *sheet =
            fell_terrain_set_sheet(set, &terrains[i], fell_view_grid(view));
        if (sheet)
            return (fell_point){sheet->width, sheet->height};
    }
    return (fell_point){DEFAULT_ICON_PIXELS, DEFAULT_ICON_PIXELS};
}

static fell_status settle_style(const fell_view *view, fell_render_options *options,
                                fell_error *err)
{
    const bool has_heights = fell_view_has_plane(view, FELL_PLANE_HEIGHT);
    if (options->style == FELL_STYLE_GAME && !options->art.draw)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the game style has no art for this picture");
    if ((unsigned)options->style > FELL_STYLE_GAME)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no style %d", (int)options->style);
    if (options->style == FELL_STYLE_AUTO)
        options->style = has_heights ? FELL_STYLE_RELIEF : FELL_STYLE_COLOR;
    if (options->style == FELL_STYLE_RELIEF && !has_heights) {
        fell_error_set(err, FELL_ERROR_ARGUMENT, "the map has no heights to draw in relief");
        fell_error_hint(err, "use the color or the icons style");
        return FELL_ERROR_ARGUMENT;
    }
    return FELL_OK;
}

static fell_status settle_scale(fell_render_options *options, fell_error *err)
{
    const int32_t shrink = options->shrink = options->shrink ? options->shrink : 1;
    if (options->cell < 0)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a cell cannot be %d pixels wide",
                         options->cell);
    if (shrink < 0 || shrink > FELL_MAX_SIDE || shrink & (shrink - 1))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a picture shrinks by a power of two up to %d, not by %d", FELL_MAX_SIDE,
                         shrink);
    if (shrink > 1 && options->cell > 1)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a shrunk picture cannot have cells of %d pixels", options->cell);
    options->cell = shrink > 1 ? 1 : options->cell;
    return FELL_OK;
}

static bool is_given(fell_rect region)
{
    return region.x || region.y || region.width || region.height;
}

static fell_status choose_region(fell_renderer *renderer, fell_rect asked, fell_error *err)
{
    const fell_rect map = fell_view_bounds(renderer->view, FELL_PLANE_TERRAIN);
    const fell_rect region = is_given(asked) ? asked : map;
    if (fell_rect_is_empty(region) || !fell_rect_contains(map, region))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the region %d,%d,%dx%d is not inside the %dx%d map", region.x, region.y,
                         region.width, region.height, map.width, map.height);
    renderer->region = fell_rect_shrunk(region, renderer->shrink);
    return FELL_OK;
}

static fell_status lay_out(fell_renderer *renderer, const fell_render_options *options,
                           fell_error *err)
{
    FELL_TRY(choose_region(renderer, options->region, err));
    const fell_rect region = renderer->region;
    const bool hex = fell_view_grid(renderer->view) == FELL_GRID_HEX;
    const bool has_art = options->style == FELL_STYLE_GAME;
    const int32_t plain = has_art ? DEFAULT_ART_PIXELS : hex ? DEFAULT_HEX_PIXELS : 1;
    const fell_point default_size = options->style == FELL_STYLE_ICONS
                                        ? icon_size(renderer->view, options->terrain)
                                        : (fell_point){plain, plain};
    const int32_t cell = options->cell          ? options->cell
                         : options->coordinates ? fell_max(default_size.x, LEGIBLE_PIXELS)
                                                : default_size.x;
    renderer->cell = cell;
    renderer->cell_height =
        cell == 1 ? 1 : fell_clamp((int64_t)cell * default_size.y / default_size.x, 2, INT32_MAX);
    renderer->slant = hex ? cell / 4 : 0;
    renderer->drop = hex ? renderer->cell_height / 2 : 0;
    if (has_art && hex && !is_given(options->region))
        renderer->margin = (fell_point){(cell - renderer->slant) / 2, renderer->drop};

    const int32_t step = cell - renderer->slant;
    /* The game counts in floating point, so some of its pictures are a pixel short. */
    const int64_t width =
        renderer->margin.x && cell == DEFAULT_ART_PIXELS
            ? (int64_t)((region.width - 1 + 1.0 / 3) * step)
            : (int64_t)region.width * step + renderer->slant - 2 * renderer->margin.x;
    const int64_t height =
        (int64_t)region.height * renderer->cell_height + renderer->drop - 2 * renderer->margin.y;
    if (fell_max64(width, height) > FELL_MAX_PICTURE_SIDE) {
        fell_error_set(err, FELL_ERROR_LIMIT,
                       "a picture of %lldx%lld pixels is past the limit of %d a side",
                       (long long)width, (long long)height, FELL_MAX_PICTURE_SIDE);
        fell_error_hint(err, "use smaller cells, or draw a region");
        return FELL_ERROR_LIMIT;
    }
    renderer->bounds = (fell_rect){0, 0, (int32_t)width, (int32_t)height};
    return FELL_OK;
}

static fell_status prepare_style(const fell_context *ctx, fell_renderer *renderer,
                                 const fell_render_options *options, fell_error *err)
{
    if (options->style == FELL_STYLE_RELIEF)
        FELL_TRY(fell_relief_create(ctx, renderer, options, err));
    if (options->style == FELL_STYLE_GAME)
        renderer->art = options->art;
    if (options->style == FELL_STYLE_ICONS && renderer->cell >= MIN_ICON)
        FELL_TRY(fell_tiles_create(ctx, renderer, options, err));
    return fell_decor_create(renderer, options) ? FELL_OK : FELL_FAIL_MEMORY(err);
}

fell_status fell_renderer_create(const fell_context *ctx, const fell_view *view,
                                 const fell_render_options *options, fell_renderer **renderer,
                                 fell_error *err)
{
    *renderer = NULL;
    fell_render_options full = options ? *options : (fell_render_options){0};
    FELL_TRY(settle_style(view, &full, err));
    FELL_TRY(settle_scale(&full, err));

    fell_renderer made = {
        .allocator = fell_context_allocator(ctx),
        .view = view,
        .shrink = full.shrink,
        .palette_size = fell_view_palette_size(view),
    };
    FELL_TRY(lay_out(&made, &full, err));
    made.color_count = made.palette_size + (made.drop > 0);
    made.colors = fell_alloc_zeroed(&made.allocator, made.color_count, sizeof *made.colors);
    *renderer = made.colors ? fell_alloc(&made.allocator, 1, sizeof made) : NULL;
    if (!*renderer) {
        fell_free(&made.allocator, made.colors);
        return FELL_FAIL_MEMORY(err);
    }

    for (size_t i = 0; i < made.palette_size; i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        made.colors[i] = fell_terrain_set_describe(full.terrain, &entry).color;
    }

    **renderer = made;
    const fell_status status = prepare_style(ctx, *renderer, &full, err);
    if (status != FELL_OK) {
        fell_renderer_destroy(*renderer);
        *renderer = NULL;
    }
    return status;
}

void fell_renderer_destroy(fell_renderer *renderer)
{
    if (!renderer)
        return;
    const fell_allocator allocator = renderer->allocator;
    fell_decor_destroy(renderer->decor, &allocator);
    fell_relief_destroy(renderer->relief, &allocator);
    fell_tiles_destroy(renderer->tiles, &allocator);
    fell_free(&allocator, renderer->colors);
    fell_free(&allocator, renderer);
}

fell_rect fell_renderer_bounds(const fell_renderer *renderer)
{
    return renderer->bounds;
}

fell_point fell_renderer_cell_size(const fell_renderer *renderer)
{
    return (fell_point){renderer->cell, renderer->cell_height};
}

static fell_status draw(const fell_renderer *renderer, fell_rect area, fell_render_target surface,
                        fell_error *err)
{
    if (!fell_rect_contains(renderer->bounds, area))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the area %d,%d,%dx%d is not inside the %dx%d picture", area.x, area.y,
                         area.width, area.height, renderer->bounds.width, renderer->bounds.height);
    if (fell_view_palette_size(renderer->view) != renderer->palette_size)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the palette has grown; make a new renderer");
    if (fell_rect_is_empty(area))
        return FELL_OK;

    area = fell_rect_moved(area, renderer->margin.x, renderer->margin.y);
    FELL_TRY((renderer->relief     ? fell_relief_draw
              : renderer->art.draw ? fell_draw_art
              : renderer->tiles    ? fell_tiles_draw
                                   : fell_draw_flat)(renderer, area, surface, err));
    return renderer->decor ? fell_decor_draw(renderer, area, surface, err) : FELL_OK;
}

fell_status fell_renderer_draw(const fell_renderer *renderer, fell_rect area, uint32_t *pixels,
                               size_t stride, fell_error *err)
{
    return draw(renderer, area, (fell_render_target){pixels, stride, false}, err);
}

/* The picture's palette, or NULL if it has too many colors for one. */
static const uint32_t *palette_of(const fell_renderer *renderer, size_t *count)
{
    const fell_relief_palette *own = renderer->relief ? renderer->relief->palette : NULL;
    const bool is_flat = !renderer->decor && !renderer->art.draw && !renderer->tiles &&
                         !renderer->relief && renderer->color_count <= FELL_MAX_PICTURE_COLORS;
    *count = own ? own->count : is_flat ? renderer->color_count : 0;
    return own ? own->colors : is_flat ? renderer->colors : NULL;
}

static bool is_opaque(const fell_renderer *renderer)
{
    return (!renderer->tiles || renderer->tiles->covers_all) &&
           renderer->drop == renderer->margin.y;
}

static fell_status draw_picture(const void *source, fell_rect area, void *pixels, size_t stride,
                                fell_error *err)
{
    size_t count;
    return draw(source, area,
                (fell_render_target){pixels, stride, palette_of(source, &count) != NULL}, err);
}

fell_picture fell_renderer_picture(const fell_renderer *renderer)
{
    size_t count;
    const uint32_t *colors = palette_of(renderer, &count);
    return (fell_picture){
        .width = renderer->bounds.width,
        .height = renderer->bounds.height,
        .colors = colors,
        .color_count = count,
        .is_opaque = is_opaque(renderer),
        .repeats = renderer->tiles || (renderer->relief && colors),
        .is_dithered = renderer->relief && colors,
        .band_rows = renderer->art.draw ? fell_min(renderer->cell, DEFAULT_ART_PIXELS) / 2 : 0,
        .draw = draw_picture,
        .source = renderer,
    };
}
