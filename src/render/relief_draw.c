/* Draws a relief a patch at a time, reading only the planes that have something to show there. */
#include "base/memory.h"
#include "render/relief.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>

#include <string.h>

enum {
    /* Up to here, samples cost a world file as much as all values do. */
    MAX_GATHERED_SHRINK = 4,
    RIVER_MARKS = FELL_WATER_RIVER | FELL_WATER_SPRING,
};

static fell_rect vertices_around(const fell_patch *patch, int32_t margin)
{
    const fell_rect tiles = patch->tiles;
    return (fell_rect){tiles.x - margin, tiles.y - margin, tiles.width + 2 * margin + 1,
                       tiles.height + 2 * margin + 1};
}

static fell_status load(const fell_patch *patch, fell_plane plane, int32_t margin, uint16_t *values,
                        fell_error *err)
{
    const fell_rect area = vertices_around(patch, margin);
    return fell_view_sample(patch->renderer->view, plane, patch->renderer->shrink, area,
                            values + fell_patch_index(patch, area.x, area.y), FELL_PATCH_STRIDE,
                            err);
}

/* Whether a plane may hold anything but 0 near the patch. */
static bool may_show(const fell_patch *patch, fell_plane plane)
{
    const fell_view *view = patch->renderer->view;
    const int32_t shrink = patch->renderer->shrink;
    if (!fell_view_has_plane(view, plane) || shrink > MAX_GATHERED_SHRINK)
        return fell_view_has_plane(view, plane);
    const fell_rect near = vertices_around(patch, FELL_PATCH_MARGIN + 1);
    const fell_rect area = {near.x * shrink, near.y * shrink, near.width * shrink,
                            near.height * shrink};
    uint16_t value;
    return !fell_view_is_uniform(
               view, plane, fell_rect_intersection(area, fell_view_bounds(view, plane)), &value) ||
           value != 0;
}

static uint16_t river_marks(uint16_t locks)
{
    return locks & RIVER_MARKS ? locks : 0;
}

/* Samples would break a thin river into dots, so each stands for all vertices up to the next. */
static fell_status gather_rivers(const fell_patch *patch, fell_rect line, uint16_t *rivers,
                                 fell_error *err)
{
    const int32_t shrink = patch->renderer->shrink;
    const fell_rect band = {line.x * shrink, line.y * shrink, line.width * shrink, shrink};
    uint16_t locks[MAX_GATHERED_SHRINK][MAX_GATHERED_SHRINK * FELL_PATCH_STRIDE];
    FELL_TRY(fell_view_sample(patch->renderer->view, FELL_PLANE_LOCKS, 1, band, *locks,
                              FELL_COUNT(*locks), err));
    for (int32_t row = 0; row < shrink; row++)
        for (int32_t x = 0; x < band.width; x++)
            if (locks[row][x] & RIVER_MARKS)
                rivers[x / shrink] |= locks[row][x];
    return FELL_OK;
}

static fell_status find_rivers(fell_patch *patch, bool *found, fell_error *err)
{
    const int32_t shrink = patch->renderer->shrink;
    const fell_rect area = vertices_around(patch, FELL_PATCH_MARGIN);
    const fell_rect map =
        fell_rect_shrunk(fell_view_bounds(patch->renderer->view, FELL_PLANE_LOCKS), shrink);
    const fell_rect inside = fell_rect_intersection(area, map);
    uint16_t all = 0;
    memset(patch->rivers, 0, (size_t)area.height * FELL_PATCH_STRIDE * sizeof *patch->rivers);
    for (int32_t y = inside.y; y < inside.y + inside.height; y++) {
        const int32_t start = fell_patch_index(patch, inside.x, y);
        uint16_t *rivers = patch->rivers + start;
        for (int32_t x = 0; x < inside.width; x++)
            rivers[x] = river_marks(patch->locks[start + x]);
        if (shrink > 1 && shrink <= MAX_GATHERED_SHRINK)
            FELL_TRY(gather_rivers(patch, (fell_rect){inside.x, y, inside.width, 1}, rivers, err));
        for (int32_t x = 0; x < inside.width; x++)
            all |= rivers[x];
    }
    *found = all != 0;
    return FELL_OK;
}

/* A river's surface slopes and may lie on its bed, so it is drawn from its marks alone. */
static void drain_rivers(fell_patch *patch)
{
    const fell_rect area = vertices_around(patch, FELL_PATCH_MARGIN);
    for (int32_t y = 0; y < area.height; y++)
        for (int32_t i = y * FELL_PATCH_STRIDE; i < y * FELL_PATCH_STRIDE + area.width; i++)
            if (patch->locks[i] & RIVER_MARKS && !(patch->locks[i] & FELL_WATER_LAKE))
                patch->water[i] = 0;
}

static fell_status draw_waters(fell_patch *patch, bool has_locks, fell_error *err)
{
    bool has_rivers = false;
    if (has_locks)
        FELL_TRY(find_rivers(patch, &has_rivers, err));
    if (!has_rivers && !may_show(patch, FELL_PLANE_WATER))
        return FELL_OK;
    FELL_TRY(load(patch, FELL_PLANE_WATER, has_rivers ? FELL_PATCH_MARGIN : 0, patch->water, err));
    if (has_rivers) {
        drain_rivers(patch);
        fell_relief_draw_rivers(patch);
    }
    fell_relief_draw_water(patch);
    return FELL_OK;
}

static fell_status draw_patch(fell_patch *patch, fell_error *err)
{
    const fell_relief_options *options = &patch->renderer->relief->options;
    FELL_TRY(load(patch, FELL_PLANE_HEIGHT, patch->renderer->cell > 1, patch->heights, err));
    if (options->tint == FELL_TINT_TERRAIN) {
        FELL_TRY(load(patch, FELL_PLANE_TERRAIN, 3, patch->cells, err));
        FELL_TRY(load(patch, FELL_PLANE_WATER, 3, patch->water, err));
    }
    fell_relief_draw_ground(patch);
    if (options->contours)
        fell_relief_draw_contours(patch);

    const bool has_locks = may_show(patch, FELL_PLANE_LOCKS);
    if (has_locks)
        FELL_TRY(load(patch, FELL_PLANE_LOCKS, FELL_PATCH_MARGIN, patch->locks, err));
    FELL_TRY(draw_waters(patch, has_locks, err));
    if (options->locks && has_locks)
        fell_relief_draw_locks(patch);
    if (options->mesh)
        fell_relief_draw_mesh(patch);
    if (may_show(patch, FELL_PLANE_OBJECTS)) {
        FELL_TRY(load(patch, FELL_PLANE_OBJECTS, 0, patch->cells, err));
        fell_relief_draw_objects(patch);
    }
    return FELL_OK;
}

/* An area being drawn, in pieces that are as high as a patch at most. */
typedef struct relief_job {
    fell_patch *patch;
    fell_rect area;
    fell_render_target surface;
    bool has_routes;
    int32_t piece_width; /* That of a patch, unless there are routes. */
    uint32_t *spare;     /* For a surface of indices, each piece goes through this. */
} relief_job;

/* Where the `turn`th of the parts of `band` lies, which are up to `width` wide. */
static fell_rect part_in_turn(fell_rect band, int32_t width, int32_t turn)
{
    /* Neighboring bands lie on the same chunks. Going opposite ways, their threads share the work
     * of unpacking those, where one would wait for the other at each. */
    const bool goes_west = band.y / band.height % 2 != 0;
    const int32_t x = (goes_west ? (band.width - 1) / width - turn : turn) * width;
    return (fell_rect){band.x + x, band.y, fell_min(band.width - x, width), band.height};
}

/* Puts the patch on `part` of a piece, which `canvas` holds. */
static void place_patch(fell_patch *patch, fell_rect piece, const fell_canvas *canvas,
                        fell_rect part)
{
    const fell_renderer *renderer = patch->renderer;
    const int32_t x = part.x - piece.x;
    patch->canvas = (fell_canvas){canvas->pixels + x, canvas->stride,     part.width,
                                  part.height,        .x = canvas->x + x, .y = canvas->y};
    patch->tiles =
        fell_rect_moved(fell_cells_under(renderer, part), renderer->region.x, renderer->region.y);
}

static bool is_bare(const fell_patch *patch)
{
    return !may_show(patch, FELL_PLANE_WATER) && !may_show(patch, FELL_PLANE_LOCKS) &&
           !may_show(patch, FELL_PLANE_OBJECTS);
}

/* Ground that nothing is blended over needs no colors on its way to indices. */
static fell_status draw_bare_patch(fell_patch *patch, uint8_t *indices, size_t stride,
                                   fell_error *err)
{
    FELL_TRY(load(patch, FELL_PLANE_HEIGHT, 0, patch->heights, err));
    for (int32_t y = 0; y < patch->canvas.height; y++)
        fell_relief_dither_row(patch, y, indices + (size_t)y * stride);
    return FELL_OK;
}

static fell_status draw_piece(const relief_job *job, fell_rect piece, fell_error *err)
{
    const fell_renderer *renderer = job->patch->renderer;
    const fell_render_target surface = job->surface;
    const size_t start =
        (size_t)(piece.y - job->area.y) * surface.stride + (size_t)(piece.x - job->area.x);
    const fell_canvas canvas = {job->spare ? job->spare : (uint32_t *)surface.pixels + start,
                                job->spare ? (size_t)piece.width : surface.stride,
                                piece.width,
                                piece.height,
                                .x = (int64_t)renderer->region.x * renderer->cell + piece.x,
                                .y = (int64_t)renderer->region.y * renderer->cell + piece.y};
    for (int32_t turn = 0; turn <= (piece.width - 1) / FELL_PATCH_WIDTH; turn++) {
        place_patch(job->patch, piece, &canvas, part_in_turn(piece, FELL_PATCH_WIDTH, turn));
        if (job->spare && !job->has_routes && is_bare(job->patch))
            return draw_bare_patch(job->patch, (uint8_t *)surface.pixels + start, surface.stride,
                                   err);
        FELL_TRY(draw_patch(job->patch, err));
    }

    fell_relief_draw_routes(renderer, &canvas);
    if (job->spare)
        fell_relief_pick_colors(renderer->relief->palette, &canvas,
                                (uint8_t *)surface.pixels + start, surface.stride);
    else if (renderer->relief->palette)
        fell_relief_settle_colors(renderer->relief->palette, &canvas);
    return FELL_OK;
}

static fell_status draw_pieces(const relief_job *job, fell_error *err)
{
    const fell_rect area = job->area;
    for (int32_t y = 0; y < area.height; y += FELL_PATCH_HEIGHT) {
        const fell_rect band = {area.x, area.y + y, area.width,
                                fell_min(area.height - y, FELL_PATCH_HEIGHT)};
        for (int32_t turn = 0; turn <= (band.width - 1) / job->piece_width; turn++)
            FELL_TRY(draw_piece(job, part_in_turn(band, job->piece_width, turn), err));
    }
    return FELL_OK;
}

fell_status fell_relief_draw(const fell_renderer *renderer, fell_rect area,
                             fell_render_target surface, fell_error *err)
{
    /* A narrow piece stays in the processor's cache, but each has to go through all routes. */
    size_t routes;
    fell_inventory_routes(renderer->relief->inventory, &routes);
    const int32_t width = routes > 0 ? area.width : fell_min(area.width, FELL_PATCH_WIDTH);
    const size_t spare =
        surface.indexed ? (size_t)width * (size_t)fell_min(area.height, FELL_PATCH_HEIGHT) : 0;
    fell_patch *patch =
        fell_alloc(&renderer->allocator, 1, sizeof *patch + spare * sizeof(uint32_t));
    if (!patch)
        return FELL_FAIL_MEMORY(err);
    patch->renderer = renderer;
    const relief_job job = {patch,      area,  surface,
                            routes > 0, width, spare ? (uint32_t *)(patch + 1) : NULL};
    const fell_status status = draw_pieces(&job, err);
    fell_free(&renderer->allocator, patch);
    return status;
}
