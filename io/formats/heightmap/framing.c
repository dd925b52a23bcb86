/* The size of an exported file, and where the land lies in it. */
#include "formats/heightmap/export.h"
#include "formats/heightmap/heightmap.h"
#include "formats/heightmap/import.h"

#include <fellmap/internal/rect.h>

#include <math.h>

/* Sizes and shapes this near each other count as the same. */
#define NEARLY 0.01

enum {
    MAX_TILES = 4096,
    SUMMIT_MARGIN = 16, /* Cropping keeps one in so many samples between the summit and the edge. */
    TOWN_MARGIN = 4,
    CROP_TRIES = 32, /* To either side of the middle. */
};

fell_target fell_target_to_write(const fell_writing *writing)
{
    fell_target target = fell_target_of(writing->path, writing->format->name);
    const bool is_picture =
        target.container == FELL_CONTAINER_PNG || fell_path_ends_in(writing->path, ".png");
    if (writing->options->heights.plane == FELL_EXPORT_TERRAIN && is_picture) {
        target.container = FELL_CONTAINER_PNG;
        target.is_8_bit = true;
        target.starts_south = false;
    }
    return target;
}

const fell_surface *fell_export_part(fell_export *export, fell_plane plane)
{
    const fell_view *view = export->writing->view;
    if (plane != FELL_PLANE_TERRAIN && plane != FELL_PLANE_OBJECTS)
        return fell_surface_keep(&export->pool, fell_surface_of(view, plane, export->vertices));

    /* A vertex takes the tile to its south-east. */
    const fell_surface *tiles =
        fell_surface_keep(&export->pool, fell_surface_of(view, plane, export->cells));
    return fell_surface_keep(&export->pool,
                             fell_surface_window(tiles, (fell_rect){0, 0, export->vertices.width,
                                                                    export->vertices.height}));
}

const fell_surface *fell_export_framed(fell_export *export, const fell_surface *part)
{
    const fell_rect land = export->land;
    const fell_size size = export->setup.size;
    const fell_surface *resampled =
        fell_surface_keep(&export->pool, fell_surface_resampled(part, land.width, land.height));
    return fell_surface_keep(
        &export->pool,
        fell_surface_window(resampled, (fell_rect){-land.x, -land.y, size.width, size.height}));
}

fell_affine fell_export_transform(const fell_export *export)
{
    const fell_rect part = export->vertices;
    const fell_rect land = export->land;
    fell_affine t = fell_resampling_transform((fell_size){part.width, part.height},
                                              (fell_size){land.width, land.height});
    t.origin = (fell_coordinates){part.x - land.x * t.across.x, part.y - land.y * t.down.y};
    return t;
}

static bool is_same_size(fell_size a, fell_size b)
{
    return a.width == b.width && a.height == b.height;
}

static fell_status check_size(const fell_target *target, fell_size size, bool must_fit,
                              fell_error *err)
{
    if (MIN(size.width, size.height) < 2 || MAX(size.width, size.height) > FELL_MAX_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "the size %dx%d is outside the limit of 2 to %d vertices a side",
                         size.width, size.height, FELL_MAX_SIDE);
    const fell_size fit = must_fit && target->fit ? target->fit(size) : size;
    if (is_same_size(fit, size))
        return FELL_OK;

    fell_error_set(err, FELL_ERROR_ARGUMENT, "%s, so %dx%d will not do", target->sizes, size.width,
                   size.height);
    fell_error_advise(err, FELL_HINT_RESAMPLE_NEAREST, "the nearest is %dx%d", fit.width,
                      fit.height);
    fell_error_add_value(err, "size", "%dx%d", fit.width, fit.height);
    return FELL_ERROR_ARGUMENT;
}

/* A game or an engine needs square pixels. An engine gets all the detail, and a game as many tiles
 * as there were samples. */
static fell_size natural_size(const fell_export *export)
{
    const fell_rect part = export->vertices;
    const double east = export->passage.east_spacing;
    const double south = export->passage.south_spacing;
    if (!export->target.is_game && !export->target.advise)
        return (fell_size){part.width, part.height};

    const double across = (part.width - 1) * east;
    const double down = (part.height - 1) * south;
    const double side = MAX(export->target.is_game ? sqrt(east * south) : MIN(east, south),
                            MAX(across, down) / (FELL_MAX_SIDE - 1));
    return (fell_size){(int32_t)MAX(lround(across / side), 1) + 1,
                       (int32_t)MAX(lround(down / side), 1) + 1};
}

/* Whether padding may go before and after the land, along x and along y. */
typedef struct open_edges {
    bool before[2], after[2];
} open_edges;

/* In a game, only the sea can go on past the edge without a cliff or a wall of stripes. */
static fell_status find_open_edges(fell_export *export, open_edges *edges, fell_error *err)
{
    *edges = (open_edges){{true, true}, {true, true}};
    if (!export->target.is_game)
        return FELL_OK;

    const fell_surface *mask = fell_export_land_mask(export);
    const fell_rect sides[] = {{0, 0, 1, mask->height},
                               {0, 0, mask->width, 1},
                               {mask->width - 1, 0, 1, mask->height},
                               {0, mask->height - 1, mask->width, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        g_autofree uint16_t *values = NULL;
        fell_extremes found = {0};
        FELL_TRY(fell_surface_fetch(mask, sides[i], &values, err));
        fell_extremes_add(&found, values, (size_t)sides[i].width * (size_t)sides[i].height);
        (i < 2 ? edges->before : edges->after)[i % 2] = found.highest == 0;
    }
    return FELL_OK;
}

typedef struct frame_choice {
    fell_size size;
    fell_rect land;
    double cost;
} frame_choice;

static int32_t padding_before(int32_t spare, const open_edges *edges, int axis)
{
    if (spare < 0 || edges->before[axis] == edges->after[axis])
        return spare / 2;
    return edges->before[axis] ? spare : 0;
}

/* Padding loses nothing, so even much of it costs less than any cropping. */
static frame_choice frame_in(fell_size size, fell_size natural, const open_edges *edges)
{
    const double across = (size.width - 1.0) / (natural.width - 1);
    const double down = (size.height - 1.0) / (natural.height - 1);
    const double mismatch = fabs(log(across / down));
    const int spare_axis = across < down;
    const bool crops = mismatch > NEARLY && !edges->before[spare_axis] && !edges->after[spare_axis];
    double scale = crops || mismatch <= NEARLY ? MAX(across, down) : MIN(across, down);
    scale = fabs(scale - 1) <= NEARLY ? 1 : scale;

    const int32_t width = (int32_t)MAX(lround((natural.width - 1) * scale), 1) + 1;
    const int32_t height = (int32_t)MAX(lround((natural.height - 1) * scale), 1) + 1;
    return (frame_choice){size,
                          {padding_before(size.width - width, edges, 0),
                           padding_before(size.height - height, edges, 1), width, height},
                          mismatch + crops * (1 + mismatch) + fabs(log(scale)) / 4};
}

/* Cropping along one axis. Places count samples of the resampled land. */
typedef struct crop_axis {
    int32_t length, room;
    int32_t summit;
    const int32_t *places;
    size_t place_count;
} crop_axis;

/* Where the land starts, so that the summit stays, and as many places as can. */
static int32_t choose_start(const crop_axis *axis)
{
    const int32_t margin = axis->room / SUMMIT_MARGIN;
    const int32_t last = axis->room - axis->length;
    int32_t best = 0;
    size_t most = 0;
    for (int32_t i = 0; i <= 2 * CROP_TRIES; i++) {
        /* From the middle outward, to either side in turn. */
        const int32_t turn = CROP_TRIES + (i % 2 ? (i + 1) / 2 : -i / 2);
        const int32_t tried = last * turn / (2 * CROP_TRIES);
        const int32_t start =
            CLAMP(CLAMP(tried, margin - axis->summit, axis->room - margin - axis->summit), last, 0);

        size_t kept = 1;
        for (const int32_t *at = axis->places; at < axis->places + axis->place_count; at++)
            kept += *at + start >= TOWN_MARGIN && *at + start < axis->room - TOWN_MARGIN;
        best = kept > most ? start : best;
        most = MAX(most, kept);
    }
    return best;
}

static fell_status place_crop(fell_export *export, fell_error *err)
{
    const fell_surface *heights = fell_export_part(export, FELL_PLANE_HEIGHT);
    const fell_size size = export->setup.size;
    fell_rect *land = &export->land;
    fell_point summit;
    FELL_TRY(fell_surface_summit(export->ctx, heights, &summit, err));

    size_t count;
    const fell_location *locations = fell_view_locations(export->writing->view, &count);
    const double across = (double)land->width / heights->width;
    const double down = (double)land->height / heights->height;
    g_autofree int32_t *xs = g_new(int32_t, count + 1);
    g_autofree int32_t *ys = g_new(int32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        xs[i] = (int32_t)((locations[i].cell.x - export->cells.x) * across);
        ys[i] = (int32_t)((locations[i].cell.y - export->cells.y) * down);
    }

    if (land->width > size.width)
        land->x = choose_start(
            &(crop_axis){land->width, size.width, (int32_t)(summit.x * across), xs, count});
    if (land->height > size.height)
        land->y = choose_start(
            &(crop_axis){land->height, size.height, (int32_t)(summit.y * down), ys, count});
    return FELL_OK;
}

static void tell_frame(const fell_export *export, fell_size natural)
{
    const fell_rect land = export->land;
    const fell_size size = export->setup.size;
    const bool is_cropped = land.width > size.width || land.height > size.height;
    g_autoptr(GString) steps = g_string_new(NULL);
    if (land.width != natural.width || land.height != natural.height)
        g_string_printf(steps, "resampled to %dx%d", land.width, land.height);
    if (land.width != size.width || land.height != size.height)
        g_string_append_printf(steps, "%s%s to %dx%d, with its north-west corner at %d,%d",
                               steps->len ? " and " : "", is_cropped ? "cropped" : "padded",
                               size.width, size.height, land.x, land.y);

    const bool is_too_large = export->target.max_side && !export->target.is_game &&
                              MAX(natural.width, natural.height) > export->target.max_side;
    const fell_hint_code hint = is_too_large ? FELL_HINT_WRITE_TILES : FELL_HINT_CHOOSE_SIZE;
    fell_heightmap_warn(export->ctx, fell_writing_name(export->writing), hint,
                        "%s, so the land of %dx%d is %s", export->target.sizes, natural.width,
                        natural.height, steps->str);
}

static fell_status fit_to_target(fell_export *export, fell_size natural, fell_error *err)
{
    open_edges edges;
    FELL_TRY(find_open_edges(export, &edges, err));

    const fell_size near = export->target.fit(natural);
    const fell_size others[] = {{2 * near.width, near.height},
                                {near.width / 2, near.height},
                                {near.width, 2 * near.height},
                                {near.width, near.height / 2}};
    frame_choice best = frame_in(near, natural, &edges);
    for (const fell_size *size = others; size < others + G_N_ELEMENTS(others); size++) {
        const frame_choice choice = frame_in(*size, natural, &edges);
        if (is_same_size(export->target.fit(*size), *size) && choice.cost < best.cost)
            best = choice;
    }

    export->setup.size = best.size;
    export->land = best.land;
    if (best.land.width > best.size.width || best.land.height > best.size.height)
        FELL_TRY(place_crop(export, err));
    tell_frame(export, natural);
    return FELL_OK;
}

static fell_status take_tile(fell_export *export, fell_error *err)
{
    const int32_t side = export->options->tile_side;
    const fell_target *target = &export->target;
    const bool is_mask = export->options->plane == FELL_EXPORT_TERRAIN;
    if (target->is_game || (target->is_8_bit && !is_mask) ||
        target->container == FELL_CONTAINER_MESH || export->options->plane == FELL_EXPORT_FLOW)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "only heightmaps of 16 bits and their masks are written as tiles");

    export->setup.size = (fell_size){side, side};
    const fell_status status = check_size(target, export->setup.size, true, err);
    if (status == FELL_ERROR_ARGUMENT)
        fell_error_hint(err, "the nearest side is %d", target->fit(export->setup.size).width);
    FELL_TRY(status);

    export->land.x = -export->writing->tile.x * (side - 1);
    export->land.y = -export->writing->tile.y * (side - 1);
    return FELL_OK;
}

static fell_status choose_frame(fell_export *export, fell_error *err)
{
    const fell_export_options *options = export->options;
    const bool is_asked = options->width || options->height;
    const fell_size natural =
        is_asked ? (fell_size){options->width, options->height} : natural_size(export);
    FELL_TRY(check_size(&export->target, natural, is_asked && !options->tile_side, err));

    export->setup.size = natural;
    export->land = (fell_rect){0, 0, natural.width, natural.height};
    if (options->tile_side)
        FELL_TRY(take_tile(export, err));
    else if (export->target.fit && !is_same_size(export->target.fit(natural), natural))
        FELL_TRY(fit_to_target(export, natural, err));

    /* A size that is asked for makes a larger or smaller world, but real land stays as wide as it
     * is. */
    const fell_affine step = fell_export_transform(export);
    const bool keeps_extent = !is_asked || export->passage.is_to_scale;
    export->setup.east_meters = (export->setup.size.width - 1) * export->passage.east_spacing *
                                (keeps_extent ? step.across.x : 1);
    export->setup.south_meters = (export->setup.size.height - 1) * export->passage.south_spacing *
                                 (keeps_extent ? step.down.y : 1);
    return FELL_OK;
}

static fell_passage passage_of(const fell_writing *writing)
{
    const fell_origin *origin = writing->origin;
    if (origin->state && origin->format->read == fell_heightmap_read)
        return *(const fell_passage *)origin->state;

    const fell_rect all = fell_view_bounds(writing->view, FELL_PLANE_HEIGHT);
    return (fell_passage){.size = {all.width, all.height},
                          .east_spacing = FELL_TILE_METERS,
                          .south_spacing = FELL_TILE_METERS,
                          .gauge = FELL_WORLD_GAUGE,
                          .z_scale = 1};
}

fell_status fell_export_start(const fell_writing *writing, fell_export *export, fell_error *err)
{
    *export = (fell_export){.ctx = writing->ctx,
                            .writing = writing,
                            .options = &writing->options->heights,
                            .output = writing->output,
                            .target = fell_target_to_write(writing),
                            .cells = writing->options->picture.region};
    FELL_TRY(fell_view_need_heights(writing->view, err));
    export->passage = passage_of(writing);
    const fell_size size = export->passage.size;
    FELL_TRY(fell_choose_tiles((fell_size){size.width - 1, size.height - 1}, &export->cells, err));

    const fell_rect cells = export->cells;
    export->vertices = (fell_rect){cells.x, cells.y, cells.width + 1, cells.height + 1};
    return choose_frame(export, err);
}

void fell_export_release(fell_export *export)
{
    g_free(export->values);
}

fell_status fell_heightmap_count_tiles(const fell_writing *writing, fell_point *count,
                                       fell_error *err)
{
    g_auto(fell_export) export = {0};
    FELL_TRY(fell_export_start(writing, &export, err));

    const int32_t step = export.options->tile_side - 1;
    *count = (fell_point){(export.land.width - 2) / step + 1, (export.land.height - 2) / step + 1};
    if ((int64_t)count->x * count->y <= MAX_TILES)
        return FELL_OK;
    return FELL_FAIL(err, FELL_ERROR_LIMIT, "%dx%d tiles are past the limit of %d files", count->x,
                     count->y, MAX_TILES);
}
