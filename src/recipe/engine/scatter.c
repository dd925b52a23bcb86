/* Places an exact number of spots. They are drawn in the recipe's space, so any size gets nearly
 * the same. */
#include "recipe/engine/tile.h"

#include <stdlib.h>
#include <string.h>

enum {
    MISSES = 2000, /* In a row, after which what room is left is searched. */
    ATTEMPTS = 8,
    FREE = 1,
    TOO_NEAR = 2,
};

typedef struct scatterer {
    const fell_mapgen *m;
    const fell_lattice *lattice;
    fell_part *part;
    fell_coarse grid;
    uint8_t *mask;
    size_t wanted;
    float spacing; /* In rows of the grid. */
    bool has_images;
} scatterer;

static bool are_too_near(const scatterer *s, fell_point a, fell_point b)
{
    const bool is_hex = s->lattice->grid == FELL_GRID_HEX;
    if (is_hex && s->grid.step == 1)
        return (float)fell_grid_distance(FELL_GRID_HEX, a, b) < s->spacing;
    const float x = (float)(a.x - b.x) * (is_hex ? FELL_HEX_COLUMN : 1);
    const float y = (float)(a.y - b.y);
    return x * x + y * y < s->spacing * s->spacing;
}

static uint8_t *mask_at(const scatterer *s, fell_point at)
{
    return &s->mask[(size_t)at.y * (size_t)s->grid.width + (size_t)at.x];
}

static void scatter(const scatterer *s, fell_point at)
{
    const int32_t reach = (int32_t)fell_minf(s->spacing / FELL_HEX_COLUMN + 1, FELL_MAX_SIDE);
    const fell_rect near = fell_rect_intersection(
        (fell_rect){at.x - reach, at.y - reach, 2 * reach + 1, 2 * reach + 1},
        (fell_rect){0, 0, s->grid.width, s->grid.height});
    for (fell_point other = {0, near.y}; other.y < near.y + near.height; other.y++)
        for (other.x = near.x; other.x < near.x + near.width; other.x++)
            *mask_at(s, other) |= are_too_near(s, at, other) ? TOO_NEAR : 0;
    s->part->points[s->part->point_count++] =
        fell_lattice_position(s->lattice, (fell_point){at.x * s->grid.step, at.y * s->grid.step});
}

/* Only the westernmost image must suit the layer, since the others will be copies of it. */
static bool have_room(const scatterer *s, const fell_point *images, size_t count)
{
    fell_point west = images[0];
    for (size_t i = 1; i < count; i++) {
        if (*mask_at(s, images[i]) & TOO_NEAR || are_too_near(s, images[0], images[i]))
            return false;
        west = fell_is_west_of(images[i], west) ? images[i] : west;
    }
    return *mask_at(s, west) == FREE;
}

/* A spot comes with all its images. One on an axis has fewer, and so is taken only for a remainder.
 */
static bool try_at(const scatterer *s, fell_point at)
{
    const fell_mapgen *m = s->m;
    fell_point images[FELL_MAX_IMAGES] = {at};
    if (!fell_rect_has_point((fell_rect){0, 0, s->grid.width, s->grid.height}, at) ||
        *mask_at(s, at) != FREE)
        return false;

    const size_t count = s->has_images ? (size_t)fell_mapgen_orbit(m, at, images) : 1;
    const size_t left = s->wanted - s->part->point_count;
    const size_t full = s->has_images ? (size_t)m->images.count : 1;
    if (count == 0 || (count < full ? count > left % full : count > left) ||
        !have_room(s, images, count))
        return false;

    for (size_t i = 0; i < count; i++)
        scatter(s, images[i]);
    return true;
}

static void attempt(const scatterer *s, uint64_t seed)
{
    fell_part *part = s->part;
    const size_t count = fell_coarse_count(s->grid);
    part->point_count = 0;
    for (size_t i = 0; i < count; i++)
        s->mask[i] &= FREE;
    for (uint64_t draw = 0, misses = 0; part->point_count < s->wanted && misses < MISSES;
         draw += 2) {
        const fell_point at =
            fell_lattice_point(s->lattice, (fell_vec2){s->m->extent.x * fell_draw(seed, draw),
                                                       s->m->extent.y * fell_draw(seed, draw + 1)});
        misses = try_at(s, (fell_point){at.x / s->grid.step, at.y / s->grid.step}) ? 0 : misses + 1;
    }

    /* An odd stride passes each number below a power of two once. */
    size_t circle = 1;
    while (circle < count)
        circle *= 2;

    const size_t stride = (size_t)((double)circle * 0.618034) | 1;
    for (size_t i = 0, at = (size_t)(fell_mix(seed) % circle);
         i < circle && part->point_count < s->wanted; i++, at = (at + stride) & (circle - 1))
        if (at < count && s->mask[at] == FREE)
            try_at(s, (fell_point){(int32_t)(at % (size_t)s->grid.width),
                                   (int32_t)(at / (size_t)s->grid.width)});
}

static int compare_spots(const void *left, const void *right)
{
    const fell_vec2 *a = left;
    const fell_vec2 *b = right;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static fell_status place(fell_mapgen *m, scatterer *s, fell_error *err)
{
    fell_part *part = s->part;
    FELL_TRY(fell_part_surroundings(m, s->lattice, part, &s->grid, &s->mask, err));
    FELL_TRY(fell_part_keep(m, part, s->wanted * sizeof *part->points, &part->points, err));

    const float pitch = s->lattice->pitch.y * (float)s->grid.step;
    /* Spots that touch would look like one. */
    const float apart = 2 * fell_part_size(m, part, FELL_ATTR_A, 0) + 1.9F * pitch;
    s->spacing = fell_maxf(fell_part_size(m, part, FELL_ATTR_SPACING, apart) / pitch - 1e-3F, 0.5F);
    s->has_images = !s->lattice->is_vertices && s->grid.step == 1 &&
                    s->grid.width == m->target.width && s->grid.height == m->target.height;
    for (uint64_t i = 0; i < ATTEMPTS && (i == 0 || part->point_count < s->wanted); i++) {
        if (fell_context_canceled(m->ctx))
            return FELL_FAIL_CANCELED(err);
        attempt(s, part->seed + i);
    }

    qsort(part->points, part->point_count, sizeof *part->points, compare_spots);
    if (part->point_count == s->wanted)
        return FELL_OK;

    fell_error warning;
    return FELL_PART_FAIL(
        m, part, FELL_ATTR_NUMBER, FELL_OK,
        s->has_images && s->wanted - part->point_count < (size_t)m->images.count &&
                s->wanted % (size_t)m->images.count
            ? "a symmetry places all images of a spot at once"
            : "lower the count or the spacing, or give it more room",
        &warning, "there is room for only %zu of these %zu", part->point_count, s->wanted);
}

fell_status fell_part_scatter(fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                              fell_error *err)
{
    scatterer s = {m, lattice, part,
                   .wanted =
                       (size_t)fell_part_number(m, part, FELL_ATTR_NUMBER, (float)m->images.count)};
    const fell_status status = place(m, &s, err);
    fell_free(&m->allocator, s.mask);
    return status;
}
