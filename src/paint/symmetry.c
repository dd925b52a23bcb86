/* Of the cells that a symmetry maps onto each other, all take the one that lies farthest toward the
 * source. */
#include "paint/cells.h"

#include <fellmap/internal/symmetry.h>

#include <stdio.h>

typedef struct mirror_job {
    const fell_context *ctx;
    fell_edit *edit;
    const fell_symmetry *options;
    fell_terrain_copy map;
    int count;
    fell_motion motions[FELL_MAX_PARTS];   /* The first changes nothing. */
    fell_turning turnings[FELL_MAX_PARTS]; /* Their inverses. */
    fell_translation translations[FELL_MAX_PARTS];
    uint16_t *row;
    FELL_ARRAY(fell_location) starts;
} mirror_job;

static fell_status check_options(const fell_view *view, const fell_symmetry *options,
                                 fell_error *err)
{
    const int sides = fell_grid_sides(fell_view_grid(view));
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if ((options->horizontal || options->vertical) == (options->parts != 0) ||
        (unsigned)options->source > 3)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a symmetry either mirrors or turns");
    if (options->parts && (options->parts < 2 || sides % options->parts != 0))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a %s map turns in %s parts",
                         sides == 6 ? "hex" : "square", sides == 6 ? "2, 3 or 6" : "2 or 4");
    if (options->parts == 4 && all.width != all.height)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a map turns in 4 parts only if it is as wide as high");
    return FELL_OK;
}

/* A hex map is its own mirror image only at an odd width, and its own half turn at an even one. */
static fell_status widen(const mirror_job *job, fell_error *err)
{
    const fell_view *view = fell_edit_view(job->edit);
    const bool odd = fell_view_bounds(view, FELL_PLANE_TERRAIN).width % 2 != 0;
    if (fell_view_grid(view) != FELL_GRID_HEX ||
        !(odd ? job->options->parts == 2 : job->options->horizontal))
        return FELL_OK;
    const fell_reshaping wider = {.margins = {.right = 1}, .terrain = job->options->terrain};
    return fell_edit_reshape(job->ctx, job->edit, &wider, err);
}

int fell_symmetry_motions(const fell_view *view, const fell_symmetry *symmetry,
                          fell_motion motions[FELL_MAX_PARTS])
{
    const fell_grid grid = fell_view_grid(view);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const int sides = fell_grid_sides(grid);
    const int parts =
        symmetry->horizontal || symmetry->vertical ? 0 : fell_min(symmetry->parts, sides);
    fell_point center = fell_lattice_center(grid, all);
    if (grid == FELL_GRID_HEX && parts > 2) {
        const fell_point middle =
            fell_to_lattice(grid, (fell_point){all.width / 2, all.height / 2});
        center = (fell_point){2 * middle.x, 2 * middle.y};
    }

    int count = 0;
    motions[count++] = (fell_motion){.grid = grid};
    for (int part = 1; part < parts; part++)
        motions[count++] = (fell_motion){grid, .turns = part * sides / parts};
    if (symmetry->horizontal)
        motions[count++] = (fell_motion){grid, .mirrored = true};
    if (symmetry->vertical)
        motions[count++] = (fell_motion){grid, .mirrored = true, .turns = sides / 2};
    if (symmetry->horizontal && symmetry->vertical)
        motions[count++] = (fell_motion){grid, .turns = sides / 2};
    for (int i = 0; i < count; i++)
        fell_motion_fix_center(&motions[i], center);
    return count;
}

static bool is_nearer_source(int source, fell_point a, fell_point b)
{
    const int32_t sign = source < 2 ? 1 : -1;
    const int32_t across = sign * (a.x - b.x);
    const int32_t down = sign * (a.y - b.y);
    return (source % 2 ? (down ? down : across) : (across ? across : down)) < 0;
}

/* The motion that takes `cell` to the cell that it copies. */
static int find_original(const mirror_job *job, fell_point cell, fell_point *original)
{
    int best = 0;
    *original = cell;
    for (int i = 1; i < job->count; i++) {
        const fell_point image = fell_motion_of_cell(&job->motions[i], cell);
        if (fell_rect_has_point(job->map.bounds, image) &&
            is_nearer_source(job->options->source, image, *original)) {
            best = i;
            *original = image;
        }
    }
    return best;
}

fell_motion fell_symmetry_original(const fell_view *view, const fell_symmetry *symmetry,
                                   fell_point cell, fell_point *original)
{
    mirror_job job = {.options = symmetry,
                      .map.bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN)};
    job.count = fell_symmetry_motions(view, symmetry, job.motions);
    return fell_motion_inverse(&job.motions[find_original(&job, cell, original)]);
}

static fell_status copy_terrain(mirror_job *job, fell_error *err)
{
    const fell_rect all = job->map.bounds;
    for (int i = 0; i < job->count; i++) {
        job->turnings[i] =
            (fell_turning){fell_motion_inverse(&job->motions[i]), .terrain = job->options->terrain};
        job->translations[i] = (fell_translation){job->edit, job->map.view, fell_turn_entry,
                                                  .user = &job->turnings[i]};
        FELL_TRY(fell_translation_start(&job->translations[i], err));
    }

    job->row = fell_alloc(&job->map.allocator, (size_t)all.width, sizeof *job->row);
    if (!job->row)
        return FELL_FAIL_MEMORY(err);
    for (int32_t y = 0; y < all.height; y++) {
        if (fell_context_canceled(job->ctx))
            return FELL_FAIL_CANCELED(err);
        for (int32_t x = 0; x < all.width; x++) {
            fell_point original;
            const int motion = find_original(job, (fell_point){x, y}, &original);
            job->row[x] = job->map.values[fell_cell_index(&job->map, original)];
            FELL_TRY(fell_translation_apply(&job->translations[motion], &job->row[x], err));
        }
        FELL_TRY(fell_edit_write(job->edit, FELL_PLANE_TERRAIN, (fell_rect){0, y, all.width, 1},
                                 job->row, 0, err));
    }
    return FELL_OK;
}

static fell_status copy_start(const mirror_job *job, fell_point start, int32_t *side,
                              fell_error *err)
{
    fell_point images[FELL_MAX_PARTS] = {start};
    for (int i = 1; i < job->count; i++) {
        images[i] = fell_motion_of_cell(&job->motions[i], start);
        bool is_new = fell_rect_has_point(job->map.bounds, images[i]);
        for (int earlier = 0; earlier < i; earlier++)
            is_new &= images[earlier].x != images[i].x || images[earlier].y != images[i].y;
        if (!is_new)
            continue;
        char name[16];
        do
            snprintf(name, sizeof name, "%d", ++*side);
        while (fell_find_location(job->map.view, name));
        FELL_TRY(fell_edit_set_location(job->edit, name, &images[i], err));
    }
    return FELL_OK;
}

/* If the source holds no start, the starts stay as they are. */
static fell_status copy_starts(mirror_job *job, fell_error *err)
{
    size_t count;
    const fell_location *locations = fell_view_locations(job->map.view, &count);
    if (!FELL_RESERVE(&job->map.allocator, &job->starts, count))
        return FELL_FAIL_MEMORY(err);

    fell_point original;
    bool any_kept = false;
    for (size_t i = 0; i < count; i++) {
        if (fell_location_side(locations[i].name)) {
            job->starts.items[job->starts.count++] = locations[i];
            any_kept |= find_original(job, locations[i].cell, &original) == 0;
        }
    }

    const fell_location *starts = job->starts.items;
    for (size_t i = 0; any_kept && i < job->starts.count; i++)
        if (find_original(job, starts[i].cell, &original) != 0)
            FELL_TRY(fell_edit_set_location(job->edit, starts[i].name, NULL, err));

    int32_t side = 0;
    for (size_t i = 0; i < job->starts.count; i++)
        if (find_original(job, starts[i].cell, &original) == 0)
            FELL_TRY(copy_start(job, starts[i].cell, &side, err));
    return FELL_OK;
}

static fell_status make_symmetric(mirror_job *job, fell_error *err)
{
    FELL_TRY(check_options(fell_edit_view(job->edit), job->options, err));
    FELL_TRY(widen(job, err));
    FELL_TRY(fell_terrain_copy_read(job->ctx, fell_edit_view(job->edit), &job->map, err));
    job->count = fell_symmetry_motions(job->map.view, job->options, job->motions);
    FELL_TRY(copy_terrain(job, err));
    return copy_starts(job, err);
}

fell_status fell_edit_symmetry(const fell_context *ctx, fell_edit *edit,
                               const fell_symmetry *symmetry, fell_error *err)
{
    mirror_job job = {ctx, edit, .options = symmetry};
    const fell_status status = make_symmetric(&job, err);
    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "only the terrain becomes symmetric, and not the heights or what is on them");
    if (status == FELL_OK && fell_view_has_plane(fell_edit_view(edit), FELL_PLANE_HEIGHT))
        fell_context_warn(ctx, &warning);

    for (int i = 0; i < job.count; i++)
        fell_translation_release(&job.translations[i]);
    fell_free(&job.map.allocator, job.row);
    fell_free(&job.map.allocator, job.starts.items);
    fell_terrain_copy_release(&job.map);
    return status;
}
