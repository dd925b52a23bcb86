/*
 * After a resize, the offset is found by vote: each patch of cells that occurs just once in both
 * maps names one. The winner competes with the offsets of the corners and the locations.
 */
#include "compare/align.h"

#include "compare/land.h"
#include "map/palette.h"

enum {
    MAX_LOCATION_GUESSES = 8,
    FEWEST_EXPLAINED = 24,
    MAX_SAMPLES = 1 << 14,
};

#define REPEATED UINT64_MAX

/* Of the cells that have a partner, how many there are and how many differ from it. */
typedef struct fit {
    int64_t paired, differing;
} fit;

typedef struct aligner {
    const fell_terrain_copy *before, *after;
    bool same_size;
    fit unmoved;
    fell_offset best;
    int64_t best_score;
} aligner;

static void compare(fit *f, int32_t value, int32_t partner)
{
    f->paired += partner != FELL_NO_CELL;
    f->differing += partner != FELL_NO_CELL && partner != value;
}

static fit fit_of(const fell_terrain_copy *before, const fell_terrain_copy *after,
                  fell_offset offset)
{
    fit f = {0};
    for (fell_point at = {0, 0}; at.y < before->bounds.height; at.y++)
        for (at.x = 0; at.x < before->bounds.width; at.x++)
            compare(&f, fell_value_at(before, at),
                    fell_value_at(after, fell_offset_apply(offset, at)));
    return f;
}

/* Moving a few things by hand may look like moving all, so only a large and clear case counts. */
static bool explains(fit moved, fit plain)
{
    return plain.differing >= FEWEST_EXPLAINED && 4 * moved.differing <= plain.differing &&
           2 * moved.paired >= plain.paired;
}

static void try_offset(aligner *a, fell_offset offset)
{
    const fit found = fit_of(a->before, a->after, offset);
    if (a->same_size && !explains(found, a->unmoved))
        return;

    int64_t score = found.paired - found.differing - (a->same_size ? 8 * found.differing : 0);
    /* In plain terrain many offsets tie, and the locations decide. */
    score *= 2;

    size_t count;
    int64_t agreement = 0;
    for (const fell_location *at = fell_view_locations(a->before->view, &count); count > 0;
         count--, at++) {
        const fell_point *now = fell_find_location(a->after->view, at->name);
        const fell_point moved = fell_offset_apply(offset, at->cell);
        const bool follows = now && now->x == moved.x && now->y == moved.y;
        score += follows;
        agreement += follows ? 1 : -(now != NULL);
    }

    if (score > a->best_score && (!a->same_size || agreement >= 0)) {
        a->best_score = score;
        a->best = offset;
    }
}

/* The offset that takes one cell to another and keeps all neighbors. */
static fell_offset offset_between(fell_grid grid, fell_point from, fell_point to)
{
    fell_offset offset = {to.x - from.x, {to.y - from.y, to.y - from.y}};
    if (grid == FELL_GRID_HEX && offset.x % 2 != 0)
        offset.y[!(from.x & 1)] += from.x & 1 ? 1 : -1;
    return offset;
}

static uint64_t pack_point(fell_point point)
{
    return (uint64_t)(point.y + 2 * FELL_MAX_SIDE) << 32 | (uint32_t)(point.x + 2 * FELL_MAX_SIDE);
}

static fell_point unpack_point(uint64_t packed)
{
    return (fell_point){(int32_t)(uint32_t)packed - 2 * FELL_MAX_SIDE,
                        (int32_t)(packed >> 32) - 2 * FELL_MAX_SIDE};
}

static bool index_patches(const fell_terrain_copy *map, fell_table *patches)
{
    for (fell_point at = {1, 1}; at.y < map->bounds.height - 1; at.y++) {
        for (at.x = 1; at.x < map->bounds.width - 1; at.x++) {
            uint64_t hash = (uint64_t)fell_value_at(map, at);
            for (int side = 0; side < fell_grid_sides(map->grid); side++)
                hash = hash * 0x9E3779B97F4A7C15U +
                       (uint64_t)fell_value_at(map, fell_grid_neighbor(map->grid, at, side));
            hash = fell_mix(hash) | 1;
            if (!fell_table_reserve(patches, &map->allocator, 1))
                return false;
            fell_table_set(patches, hash,
                           fell_table_get(patches, hash) ? REPEATED : pack_point(at));
        }
    }
    return true;
}

static bool try_vote(aligner *a, fell_table tables[3])
{
    fell_table *votes = &tables[2];
    if (!index_patches(a->before, &tables[0]) || !index_patches(a->after, &tables[1]))
        return false;

    uint64_t max = 0;
    fell_offset winner = {0};
    for (size_t i = 0; i < tables[0].capacity; i++) {
        const fell_table_slot patch = tables[0].slots[i];
        const uint64_t match = patch.key ? fell_table_get(&tables[1], patch.key) : 0;
        if (match == 0 || match == REPEATED || patch.value == REPEATED)
            continue;
        const fell_offset offset =
            offset_between(a->before->grid, unpack_point(patch.value), unpack_point(match));
        const uint64_t key = pack_point((fell_point){offset.x, offset.y[0]});
        if (!fell_table_reserve(votes, &a->before->allocator, 1))
            return false;
        const uint64_t count = fell_table_get(votes, key) + 1;
        fell_table_set(votes, key, count);
        if (count > max) {
            max = count;
            winner = offset;
        }
    }
    try_offset(a, winner);
    return true;
}

static void try_corners_and_locations(aligner *a)
{
    const fell_grid grid = a->before->grid;
    const fell_point growth = {a->after->bounds.width - a->before->bounds.width,
                               a->after->bounds.height - a->before->bounds.height};
    for (int corner = 0; corner < 4; corner++) {
        const fell_point to = {corner & 1 ? growth.x : 0, corner & 2 ? growth.y : 0};
        if (grid == FELL_GRID_HEX && to.x % 2 != 0) {
            try_offset(a, offset_between(grid, (fell_point){0, 0}, to));
            try_offset(a, offset_between(grid, (fell_point){0, -1}, to));
        }
        /* For an odd amount this is how Wesnoth's editor slides the columns. */
        try_offset(a, (fell_offset){to.x, {to.y, to.y}});
    }

    size_t count;
    const fell_location *locations = fell_view_locations(a->before->view, &count);
    for (size_t i = 0; i < count && i < MAX_LOCATION_GUESSES; i++) {
        const fell_point *now = fell_find_location(a->after->view, locations[i].name);
        if (now)
            try_offset(a, offset_between(grid, locations[i].cell, *now));
    }
}

static fell_status align(const fell_terrain_copy *before, const fell_terrain_copy *after,
                         fell_offset *offset, fell_error *err)
{
    aligner a = {before, after, .best_score = INT64_MIN};
    a.same_size = before->bounds.width == after->bounds.width &&
                  before->bounds.height == after->bounds.height;
    a.unmoved = fit_of(before, after, (fell_offset){0});
    if (a.same_size && a.unmoved.differing < FEWEST_EXPLAINED)
        return FELL_OK;
    try_corners_and_locations(&a);
    fell_table tables[3] = {0};
    const bool voted = try_vote(&a, tables);
    for (size_t i = 0; i < FELL_COUNT(tables); i++)
        fell_table_release(&tables[i], &before->allocator);
    *offset = a.best;
    return voted ? FELL_OK : FELL_FAIL_MEMORY(err);
}

static fit fit_when_turned(const fell_terrain_copy *before, const fell_terrain_copy *after,
                           const fell_motion *motion, int64_t max_samples)
{
    const int64_t cells = (int64_t)before->bounds.width * before->bounds.height;
    const int64_t stride = cells / max_samples | 1;
    fit f = {0};
    for (int64_t i = 0; i < cells; i += stride) {
        const fell_point at = {(int32_t)(i % before->bounds.width),
                               (int32_t)(i / before->bounds.width)};
        compare(&f, fell_value_at(before, at),
                fell_value_at(after, fell_motion_of_cell(motion, at)));
    }
    return (fit){f.paired * stride, f.differing * stride};
}

bool fell_version_is_turned(const fell_versions *versions, int version)
{
    if (versions->has_turned[version])
        return true;

    const fell_terrain_copy *before = &versions->maps[0];
    const fell_terrain_copy *after = &versions->maps[version];
    const fit plain = fit_of(before, after, (fell_offset){0});
    const fit moved = fit_of(before, after, versions->offsets[version]);
    const int sides = fell_grid_sides(before->grid);
    const fell_point from = fell_lattice_center(before->grid, before->bounds);
    const fell_point to = fell_lattice_center(before->grid, after->bounds);
    for (int i = 1; i < 2 * sides && plain.differing >= FEWEST_EXPLAINED && moved.differing > 0;
         i++) {
        fell_motion motion = {before->grid, i >= sides, .turns = i % sides};
        fell_motion_fix_center(&motion, from);
        const fell_point shift = {motion.shift.x + (to.x - from.x) / 2,
                                  motion.shift.y + (to.y - from.y) / 2};
        for (int near = 0; near < 35; near++) {
            motion.shift = (fell_point){shift.x + near % 5 - 2, shift.y + near / 5 - 3};
            if (!fell_is_on_lattice(motion.grid, motion.shift) ||
                !explains(fit_when_turned(before, after, &motion, MAX_SAMPLES), plain))
                continue;
            const fit turned = fit_when_turned(before, after, &motion, INT64_MAX);
            if (explains(turned, plain) && 4 * turned.differing <= moved.differing)
                return true;
        }
    }
    return false;
}

static fell_status share_palette(fell_terrain_copy *map, fell_names *palette, fell_error *err)
{
    const size_t entries = fell_view_palette_size(map->view);
    uint16_t *shared = fell_alloc(&map->allocator, entries, sizeof *shared);
    fell_status status = shared ? FELL_OK : FELL_FAIL_MEMORY(err);
    for (size_t i = 0; i < entries && status == FELL_OK; i++) {
        const fell_palette_entry entry = fell_view_palette_entry(map->view, i);
        status = fell_palette_intern(palette, &map->allocator, &entry, &shared[i], err);
    }
    for (size_t i = 0;
         status == FELL_OK && i < (size_t)map->bounds.width * (size_t)map->bounds.height; i++)
        map->values[i] = shared[map->values[i]];
    fell_free(&map->allocator, shared);
    return status;
}

fell_status fell_versions_read(const fell_context *ctx, const fell_view *const *views, int count,
                               fell_versions *versions, fell_error *err)
{
    *versions = (fell_versions){0};
    for (int i = 0; i < count; i++) {
        if (fell_view_grid(views[i]) != fell_view_grid(views[0]))
            return FELL_FAIL(err, FELL_ERROR_INPUT,
                             "a hex map and a square map cannot be compared");
        FELL_TRY(fell_terrain_copy_read(ctx, views[i], &versions->maps[i], err));
        FELL_TRY(share_palette(&versions->maps[i], &versions->palette, err));
        FELL_TRY(align(&versions->maps[0], &versions->maps[i], &versions->offsets[i], err));
        if (i > 0 && fell_view_has_plane(views[0], FELL_PLANE_HEIGHT) &&
            fell_view_has_plane(views[i], FELL_PLANE_HEIGHT))
            FELL_TRY(fell_land_align(views[0], views[i], &versions->offsets[i],
                                     &versions->has_turned[i], err));
    }
    return FELL_OK;
}

void fell_versions_release(fell_versions *versions)
{
    fell_names_release(&versions->palette, &versions->maps[0].allocator);
    for (int i = 0; i < FELL_MAX_VERSIONS; i++)
        fell_terrain_copy_release(&versions->maps[i]);
}
