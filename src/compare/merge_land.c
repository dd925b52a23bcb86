/*
 * Merges land. Each vertex and tile takes the side that has changed it. Where the two sides do not
 * fit together, the one that is not preferred yields all of its changes that are connected with
 * that place. What is left of its changes shares no tile with those, so the slope rule holds.
 */
#include "compare/claims.h"
#include "land/routes/course.h"
#include "land/routes/structures.h"
#include "land/water/water.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 128,
    ROOM = (SIDE + 2) * (SIDE + 2),
    PLANES = FELL_PLANE_LOCKS + 1,
    /* Locks that forbid what the other side did. Those of water and structures are found by their
     * causes. */
    BINDING_LOCKS = FELL_LOCK_AUTHOR | FELL_LOCK_BEDROCK,
};

/* For each vertex. A tile marks all four of its corners. */
enum {
    CHANGED = 1, /* By the side that yields. */
    DROPPED = 2,
    CLAIMED = 4,     /* The tile that starts there is in a side's claims. */
    CAUSE_SHIFT = 3, /* The rest is the cause of a conflict. */
};

typedef enum conflict_cause {
    CAUSE_NONE,
    CAUSE_HEIGHTS,
    CAUSE_SLOPE,
    CAUSE_WATER,
    CAUSE_OBJECTS,
    CAUSE_FOUNDATION,
    CAUSE_LOCK,
    CAUSE_STRUCTURE,
} conflict_cause;

static const char *const causes[] = {
    [CAUSE_HEIGHTS] = "both sides moved the land",
    [CAUSE_SLOPE] = "together, the two sides break the slope rule",
    [CAUSE_WATER] = "one side changed the water, and the other the land or what is on it",
    [CAUSE_OBJECTS] = "both sides changed what stands there",
    [CAUSE_FOUNDATION] = "one side built there, and the other moved the land",
    [CAUSE_STRUCTURE] = "one side built a bridge or a tunnel, and the other took its room",
    [CAUSE_LOCK] = "one side locked the land, and the other moved it",
};

/* A block with a ring. All planes have the rows of its vertices. */
typedef struct merge_window {
    fell_rect own, area;
    uint16_t values[FELL_MAX_VERSIONS][PLANES][ROOM];
    uint16_t merged[PLANES][ROOM];
} merge_window;

typedef struct land_merger {
    const fell_land_merging *merging;
    fell_land_versions land;
    fell_edit *edit;
    int winner, loser;
    fell_rect tiles, vertices;
    uint8_t *flags;
    fell_route_claims claims[FELL_MAX_VERSIONS];
    merge_window *window;
    FELL_ARRAY(fell_point) pending;
} land_merger;

static void report(const land_merger *m, fell_error *conflict, const fell_point *place)
{
    conflict->has_cell = place != NULL;
    conflict->cell_x = place ? place->x : 0;
    conflict->cell_y = place ? place->y : 0;
    ++*m->merging->conflicts;
    fell_context_warn(m->land.ctx, conflict);
}

static uint8_t *flags_at(const land_merger *m, fell_point vertex)
{
    return &m->flags[fell_rect_index(m->vertices, vertex.x, vertex.y)];
}

/* A version as it would be if it had grown like the frame. */
static fell_status read_grown(const fell_land_version *version, fell_plane plane, fell_rect area,
                              uint16_t *values, fell_error *err)
{
    const fell_rect own = fell_rect_moved(area, -version->shift.x, -version->shift.y);
    FELL_TRY(fell_view_sample(version->view, plane, 1, own, values, (size_t)area.width, err));
    for (size_t i = 0; plane == FELL_PLANE_LOCKS && i < fell_rect_size(area); i++)
        values[i] &= FELL_MARKS_CONTINUED;
    return fell_land_version_read(version, plane, area, values, err);
}

/* What a version lacks counts as unchanged: the base gets it from the frame's side, and the other
 * side from the base. */
static fell_status read_plane(const land_merger *m, fell_plane plane, fell_error *err)
{
    merge_window *w = m->window;
    const int frame = m->merging->frame;
    const int other = FELL_OURS + FELL_THEIRS - frame;
    const size_t size = fell_rect_size(w->area) * sizeof(uint16_t);
    memset(w->values[frame][plane], 0, size);
    FELL_TRY(
        fell_land_version_read(&m->land.all[frame], plane, w->area, w->values[frame][plane], err));

    /* New land that continues an edge follows what the other side did to that edge. */
    const fell_rect base = fell_land_version_bounds(&m->land.all[FELL_BASE], plane);
    const fell_rect others = fell_land_version_bounds(&m->land.all[other], plane);
    if (plane >= FELL_PLANE_HEIGHT && !m->merging->takes_one_side &&
        !fell_rect_contains(base, w->area) && memcmp(&base, &others, sizeof base) == 0) {
        FELL_TRY(
            read_grown(&m->land.all[FELL_BASE], plane, w->area, w->values[FELL_BASE][plane], err));
        return read_grown(&m->land.all[other], plane, w->area, w->values[other][plane], err);
    }

    memcpy(w->values[FELL_BASE][plane], w->values[frame][plane], size);
    if (!m->merging->takes_one_side)
        FELL_TRY(fell_land_version_read(&m->land.all[FELL_BASE], plane, w->area,
                                        w->values[FELL_BASE][plane], err));
    memcpy(w->values[other][plane], w->values[FELL_BASE][plane], size);
    return m->merging->takes_one_side ? FELL_OK
                                      : fell_land_version_read(&m->land.all[other], plane, w->area,
                                                               w->values[other][plane], err);
}

static void merge_plane(const land_merger *m, fell_plane plane)
{
    merge_window *w = m->window;
    const uint16_t *base = w->values[FELL_BASE][plane];
    const uint16_t *winner = w->values[m->winner][plane];
    const uint16_t *loser = w->values[m->loser][plane];
    for (int32_t y = 0, i = 0; y < w->area.height; y++) {
        const uint8_t *flags = flags_at(m, (fell_point){w->area.x, w->area.y + y});
        for (int32_t x = 0; x < w->area.width; x++, i++) {
            const uint16_t other = flags[x] & DROPPED ? base[i] : loser[i];
            if (plane == FELL_PLANE_LOCKS)
                w->merged[plane][i] =
                    (uint16_t)((winner[i] & other) | ((winner[i] | other) & ~base[i]));
            else
                w->merged[plane][i] = winner[i] != base[i] ? winner[i] : other;
        }
    }
}

/* The tile as a side's new routes use it. It is lost if they do not. */
static fell_course_tile claim_at(const land_merger *m, int side, fell_point tile)
{
    return *flags_at(m, tile) & CLAIMED ? fell_route_claims_at(&m->claims[side], tile)
                                        : (fell_course_tile){.is_lost = true};
}

/* A new route keeps the tiles that it shared with one which the other side has removed. */
static void keep_claimed_tiles(const land_merger *m)
{
    merge_window *w = m->window;
    for (int32_t i = 0; i < w->area.width * w->area.height; i++) {
        const fell_point tile = {w->area.x + i % w->area.width, w->area.y + i / w->area.width};
        for (int side = FELL_OURS; side <= FELL_THEIRS && !w->merged[FELL_PLANE_OBJECTS][i];
             side++) {
            const fell_course_tile claim = claim_at(m, side, tile);
            if (!claim.is_lost && claim.support == FELL_SUPPORT_GROUND &&
                (side == m->winner || !(*flags_at(m, tile) & DROPPED)))
                w->merged[FELL_PLANE_OBJECTS][i] = w->values[side][FELL_PLANE_OBJECTS][i];
        }
    }
}

static fell_status each_window(land_merger *m, fell_status (*visit)(land_merger *, fell_error *),
                               fell_error *err)
{
    merge_window *w = m->window;
    for (int32_t y = 0; y < m->vertices.height; y += SIDE) {
        for (int32_t x = 0; x < m->vertices.width; x += SIDE) {
            if (fell_context_canceled(m->land.ctx))
                return FELL_FAIL_CANCELED(err);
            w->own = fell_rect_intersection(m->vertices, (fell_rect){x, y, SIDE, SIDE});
            w->area = fell_rect_grown(w->own, 1, m->vertices);
            for (fell_plane plane = FELL_PLANE_OBJECTS; plane <= FELL_PLANE_LOCKS; plane++) {
                FELL_TRY(read_plane(m, plane, err));
                merge_plane(m, plane);
            }
            keep_claimed_tiles(m);
            FELL_TRY(visit(m, err));
        }
    }
    return FELL_OK;
}

static bool has_changed(const merge_window *w, int side, fell_plane plane, size_t at)
{
    return w->values[side][plane][at] != w->values[FELL_BASE][plane][at];
}

/* Whether the other side gives a place another value than this side has. */
static bool is_overruled(const merge_window *w, int side, fell_plane plane, size_t at)
{
    const int other = FELL_OURS + FELL_THEIRS - side;
    return has_changed(w, other, plane, at) &&
           w->values[other][plane][at] != w->values[side][plane][at];
}

static conflict_cause vertex_conflict(const merge_window *w, size_t at)
{
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++) {
        const bool is_moved = is_overruled(w, side, FELL_PLANE_HEIGHT, at);
        if (is_moved && has_changed(w, side, FELL_PLANE_HEIGHT, at))
            return CAUSE_HEIGHTS;
        if (is_moved && w->values[side][FELL_PLANE_LOCKS][at] &
                            ~w->values[FELL_BASE][FELL_PLANE_LOCKS][at] & BINDING_LOCKS)
            return CAUSE_LOCK;
        if (has_changed(w, side, FELL_PLANE_WATER, at) &&
            (is_moved || is_overruled(w, side, FELL_PLANE_WATER, at)))
            return CAUSE_WATER;
    }
    return CAUSE_NONE;
}

static fell_route_ground ground_in(const land_merger *m, uint16_t (*planes)[ROOM], size_t at)
{
    fell_route_ground ground = {
        .occupant = fell_inventory_occupant(m->land.shared, planes[FELL_PLANE_OBJECTS][at])};
    for (size_t corner = 0; corner < 4; corner++) {
        const size_t i = at + corner % 2 + corner / 2 * (size_t)m->window->area.width;
        ground.heights[corner] = planes[FELL_PLANE_HEIGHT][i];
        ground.water[corner] = planes[FELL_PLANE_WATER][i];
        ground.marks[corner] = planes[FELL_PLANE_LOCKS][i];
    }
    return ground;
}

static bool has_structure_conflict(const land_merger *m,
                                   const fell_course_tile claims[FELL_MAX_VERSIONS], size_t at)
{
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++) {
        if (claims[side].support == FELL_SUPPORT_GROUND)
            continue;
        const fell_route_ground was = ground_in(m, m->window->values[side], at);
        const fell_route_ground now = ground_in(m, m->window->merged, at);
        if (fell_structure_is_harmed(&claims[side], &was, &now, false))
            return true;
    }

    const int32_t gap = abs(claims[FELL_OURS].entry + claims[FELL_OURS].exit -
                            claims[FELL_THEIRS].entry - claims[FELL_THEIRS].exit) /
                        2;
    return claims[FELL_OURS].support != FELL_SUPPORT_GROUND &&
           claims[FELL_THEIRS].support != FELL_SUPPORT_GROUND && gap < FELL_HEADROOM;
}

static conflict_cause tile_conflict(const land_merger *m, fell_point tile, size_t at)
{
    const merge_window *w = m->window;
    const fell_course_tile claims[] = {
        [FELL_OURS] = claim_at(m, FELL_OURS, tile), [FELL_THEIRS] = claim_at(m, FELL_THEIRS, tile)};
    if (has_structure_conflict(m, claims, at))
        return CAUSE_STRUCTURE;

    const size_t corners[] = {at, at + 1, at + (size_t)w->area.width,
                              at + (size_t)w->area.width + 1};
    fell_occupant occupants[FELL_MAX_VERSIONS];
    bool is_moved[FELL_MAX_VERSIONS] = {0};
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++) {
        const bool is_new = has_changed(w, side, FELL_PLANE_OBJECTS, at) ||
                            (!claims[side].is_lost && claims[side].support == FELL_SUPPORT_GROUND);
        occupants[side] = is_new ? fell_inventory_occupant(m->land.shared,
                                                           w->values[side][FELL_PLANE_OBJECTS][at])
                                 : FELL_OCCUPANT_NONE;
        for (size_t i = 0; i < 4; i++) {
            is_moved[side] |= is_overruled(w, side, FELL_PLANE_HEIGHT, corners[i]);
            if (occupants[side] && is_overruled(w, side, FELL_PLANE_WATER, corners[i]))
                return CAUSE_WATER;
        }
        if (occupants[side] >= FELL_OCCUPANT_BRIDGE && is_moved[side])
            return CAUSE_FOUNDATION;
    }

    /* Two routes at the same heights make a level crossing. */
    const bool is_crossing = occupants[FELL_OURS] >= FELL_OCCUPANT_CANAL &&
                             occupants[FELL_THEIRS] >= FELL_OCCUPANT_CANAL;
    if (!is_crossing && is_overruled(w, FELL_OURS, FELL_PLANE_OBJECTS, at) &&
        is_overruled(w, FELL_THEIRS, FELL_PLANE_OBJECTS, at))
        return CAUSE_OBJECTS;

    int32_t lowest = UINT16_MAX;
    int32_t highest = 0;
    for (size_t i = 0; i < 4; i++) {
        lowest = fell_min(lowest, w->merged[FELL_PLANE_HEIGHT][corners[i]]);
        highest = fell_max(highest, w->merged[FELL_PLANE_HEIGHT][corners[i]]);
    }
    return is_moved[FELL_OURS] && is_moved[FELL_THEIRS] && highest - lowest > FELL_MAX_STEP
               ? CAUSE_SLOPE
               : CAUSE_NONE;
}

static void mark(const land_merger *m, fell_point place, bool is_tile, bool is_changed,
                 conflict_cause cause)
{
    for (int corner = 0; (is_changed || cause) && corner < (is_tile ? 4 : 1); corner++) {
        uint8_t *flags = flags_at(m, (fell_point){place.x + corner % 2, place.y + corner / 2});
        *flags |= (uint8_t)((is_changed ? CHANGED : 0) |
                            (*flags >> CAUSE_SHIFT ? 0 : cause << CAUSE_SHIFT));
    }
}

static fell_status find_conflicts(land_merger *m, fell_error *err)
{
    (void)err;
    const merge_window *w = m->window;
    for (fell_point at = {0, w->own.y}; at.y < fell_rect_bottom(w->own); at.y++) {
        for (at.x = w->own.x; at.x < fell_rect_right(w->own); at.x++) {
            const size_t i = fell_rect_index(w->area, at.x, at.y);
            bool is_changed = false;
            for (fell_plane plane = FELL_PLANE_HEIGHT; plane <= FELL_PLANE_LOCKS; plane++)
                is_changed |= has_changed(w, m->loser, plane, i);
            mark(m, at, false, is_changed, vertex_conflict(w, i));
            if (fell_rect_has_point(m->tiles, at))
                mark(m, at, true,
                     has_changed(w, m->loser, FELL_PLANE_OBJECTS, i) ||
                         !claim_at(m, m->loser, at).is_lost,
                     tile_conflict(m, at, i));
        }
    }
    return FELL_OK;
}

static fell_status drop_connected(land_merger *m, fell_point start, fell_rect *extent,
                                  fell_error *err)
{
    *flags_at(m, start) |= DROPPED;
    for (fell_point at = start;; at = m->pending.items[--m->pending.count]) {
        const fell_rect near = fell_rect_grown(fell_rect_of_point(at), 1, m->vertices);
        *extent = fell_rect_union(*extent, fell_rect_of_point(at));
        if (!FELL_RESERVE(&m->land.allocator, &m->pending, fell_rect_size(near)))
            return FELL_FAIL_MEMORY(err);

        for (int32_t i = 0; i < near.width * near.height; i++) {
            const fell_point other = {near.x + i % near.width, near.y + i / near.width};
            if ((*flags_at(m, other) & (CHANGED | DROPPED)) == CHANGED) {
                *flags_at(m, other) |= DROPPED;
                m->pending.items[m->pending.count++] = other;
            }
        }
        if (m->pending.count == 0)
            return FELL_OK;
    }
}

static fell_status settle_conflicts(land_merger *m, fell_error *err)
{
    for (fell_point at = {0, 0}; at.y < m->vertices.height; at.y++) {
        for (at.x = 0; at.x < m->vertices.width; at.x++) {
            const uint8_t flags = *flags_at(m, at);
            fell_rect extent = {0};
            if ((flags & (CHANGED | DROPPED)) != CHANGED || flags >> CAUSE_SHIFT == CAUSE_NONE)
                continue;
            FELL_TRY(drop_connected(m, at, &extent, err));

            fell_error conflict;
            fell_error_set(&conflict, FELL_ERROR_INPUT,
                           "conflict at vertex %d,%d: %s; what %s did in %d,%d,%dx%d goes with it",
                           at.x, at.y, causes[flags >> CAUSE_SHIFT], fell_side_name(m->loser),
                           extent.x, extent.y, extent.width, extent.height);
            report(m, &conflict, &at);
        }
    }
    return FELL_OK;
}

/* A river that is dropped takes its terrain with it. */
static fell_status restore_terrain(const land_merger *m, fell_point tile, fell_error *err)
{
    const fell_land_version *winner = &m->land.all[m->winner];
    uint16_t value;
    if (!fell_rect_has_point(fell_land_version_bounds(winner, FELL_PLANE_TERRAIN), tile))
        return FELL_OK;

    FELL_TRY(
        fell_land_version_read(winner, FELL_PLANE_TERRAIN, fell_rect_of_point(tile), &value, err));
    const fell_palette_entry entry = fell_view_palette_entry(winner->view, value);
    FELL_TRY(fell_edit_intern(m->edit, &entry, &value, err));
    return fell_edit_write(m->edit, FELL_PLANE_TERRAIN, fell_rect_of_point(tile), &value, 1, err);
}

static fell_status finish_tile(const land_merger *m, fell_point tile, fell_error *err)
{
    merge_window *w = m->window;
    const uint16_t object = w->merged[FELL_PLANE_OBJECTS][fell_rect_index(w->area, tile.x, tile.y)];
    const bool is_built =
        object && fell_inventory_occupant(m->land.shared, object) >= FELL_OCCUPANT_BRIDGE;
    bool is_restored = false;
    for (int corner = 0; corner < 4; corner++) {
        const fell_point vertex = {tile.x + corner % 2, tile.y + corner / 2};
        const size_t i = fell_rect_index(w->area, vertex.x, vertex.y);
        /* One side may have freed a corner on which the other has built. */
        if (is_built)
            w->merged[FELL_PLANE_LOCKS][i] |= (w->values[FELL_OURS][FELL_PLANE_LOCKS][i] |
                                               w->values[FELL_THEIRS][FELL_PLANE_LOCKS][i]) &
                                              FELL_LOCK_STRUCTURE;
        is_restored |=
            *flags_at(m, vertex) & DROPPED && has_changed(w, m->loser, FELL_PLANE_WATER, i);
    }
    return is_restored ? restore_terrain(m, tile, err) : FELL_OK;
}

static fell_status write_window(land_merger *m, fell_error *err)
{
    const merge_window *w = m->window;
    for (fell_point at = {0, w->area.y}; at.y + 1 < fell_rect_bottom(w->area); at.y++)
        for (at.x = w->area.x; at.x + 1 < fell_rect_right(w->area); at.x++)
            FELL_TRY(finish_tile(m, at, err));

    for (fell_plane plane = FELL_PLANE_OBJECTS; plane <= FELL_PLANE_LOCKS; plane++) {
        const fell_rect part =
            fell_rect_intersection(w->own, plane == FELL_PLANE_OBJECTS ? m->tiles : m->vertices);
        if (fell_view_has_plane(m->land.all[FELL_OURS].view, plane) ||
            fell_view_has_plane(m->land.all[FELL_THEIRS].view, plane))
            FELL_TRY(
                fell_edit_write(m->edit, plane, part,
                                w->merged[plane] + fell_rect_index(w->area, w->own.x, w->own.y),
                                (size_t)w->area.width, err));
    }
    return FELL_OK;
}

static bool is_in_dropped_land(const land_merger *m, const fell_route *route)
{
    for (fell_route_step step = {0}; fell_route_next(route, &step);)
        if (*flags_at(m, step.tile) & DROPPED)
            return true;
    return false;
}

/* Adds what the merged map has left of a route. */
static fell_status add_route(const land_merger *m, const fell_route *route, fell_course *course,
                             fell_inventory *routes, fell_error *err)
{
    FELL_TRY(fell_course_trace(&m->land.allocator, route, course, err));
    for (fell_course_tile *tile = course->items; tile < course->items + course->count; tile++) {
        uint16_t value;
        FELL_TRY(fell_read(fell_edit_view(m->edit), FELL_PLANE_OBJECTS,
                           fell_rect_of_point(tile->at), &value, err));
        tile->is_lost = tile->support == FELL_SUPPORT_GROUND &&
                        fell_inventory_occupant(m->land.shared, value) < FELL_OCCUPANT_CANAL;
    }
    fell_course_collapse(course, NULL, NULL);
    return fell_course_record(routes, *route, course, err);
}

/* A route stays unless the other side has removed it or cut it into new ones, or it has lost a
 * conflict. */
static bool keeps_route(const land_merger *m, int side, const fell_route *route)
{
    if (m->merging->takes_one_side)
        return side == m->merging->frame;
    if (fell_routes_have(m->land.all[FELL_OURS + FELL_THEIRS - side].routes, route))
        return side == FELL_OURS;
    if (fell_routes_have(m->land.all[FELL_BASE].routes, route))
        return side == m->winner && is_in_dropped_land(m, route);
    return side == m->winner || !is_in_dropped_land(m, route);
}

static fell_status gather_routes(const land_merger *m, fell_course *course,
                                 fell_inventory *gathered, fell_error *err)
{
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++) {
        const fell_inventory *own = m->land.all[side].routes;
        for (size_t i = 0; i < own->routes.count; i++)
            if (keeps_route(m, side, &own->routes.items[i]))
                FELL_TRY(add_route(m, &own->routes.items[i], course, gathered, err));
    }

    /* Where both have cut a route, some of the pieces are the same. */
    for (size_t i = 0; i < gathered->routes.count; i++) {
        const fell_route *route = &gathered->routes.items[i];
        if (fell_routes_have(m->land.shared, route))
            continue;
        FELL_TRY(fell_course_trace(&m->land.allocator, route, course, err));
        FELL_TRY(fell_course_record(m->land.shared, *route, course, err));
    }
    return FELL_OK;
}

static fell_status merge_routes(const land_merger *m, fell_error *err)
{
    fell_inventory *gathered;
    fell_course course = {0};
    FELL_TRY(fell_inventory_create_empty(m->land.ctx, &gathered, err));
    const fell_status status = gather_routes(m, &course, gathered, err);
    fell_inventory_destroy(gathered);
    fell_free(&m->land.allocator, course.items);
    return status == FELL_OK ? fell_inventory_save(m->land.shared, m->edit, err) : status;
}

static fell_status report_cropped_land(const land_merger *m, fell_error *err)
{
    const int frame = m->merging->frame;
    const int other = FELL_OURS + FELL_THEIRS - frame;
    const fell_rect all = fell_land_version_bounds(&m->land.all[FELL_BASE], FELL_PLANE_HEIGHT);
    uint64_t changes;
    uint64_t kept;
    if (m->merging->takes_one_side || fell_rect_contains(m->vertices, all))
        return FELL_OK;
    FELL_TRY(fell_land_count_differences(&m->land, FELL_BASE, other, all, &changes, err));
    FELL_TRY(fell_land_count_differences(&m->land, FELL_BASE, other, m->vertices, &kept, err));

    fell_error conflict;
    fell_error_set(&conflict, FELL_ERROR_INPUT,
                   "conflict: %s has changed %llu heights, waters, locks or objects outside "
                   "%d,%d,%dx%d of the base, which is all that %s keeps",
                   fell_side_name(other), (unsigned long long)(changes - kept), -all.x, -all.y,
                   m->vertices.width, m->vertices.height, fell_side_name(frame));
    if (changes > kept)
        report(m, &conflict, NULL);
    return FELL_OK;
}

static fell_status copy_records(const land_merger *m, fell_error *err)
{
    const fell_view *view = m->land.all[m->merging->frame].view;
    FELL_TRY(fell_edit_copy_records(m->edit, view, FELL_RECORD_WATERS, FELL_RECORD_WATERS, err));
    return fell_edit_copy_records(m->edit, view, FELL_RECORD_GEOREFERENCE, FELL_RECORD_COUNT - 1,
                                  err);
}

/* One side may have breached a dyke, and the other dug behind it. */
static fell_status let_sea_in(const land_merger *m, fell_error *err)
{
    const fell_order order = {.overrides_locks = true};
    fell_outcome outcome = {0};
    fell_job job = fell_job_of(m->land.ctx, &order, fell_edit_view(m->edit), m->edit, &outcome);
    job.own_tool = fell_job_let_sea_in;
    job.has_own_water = true;
    FELL_TRY(fell_job_run(&job, err));

    const fell_rect extent = outcome.water_extent;
    fell_error conflict;
    fell_error_set(&conflict, FELL_ERROR_INPUT,
                   "conflict at vertex %d,%d: together, the two sides let the sea into %d,%d,%dx%d",
                   extent.x, extent.y, extent.x, extent.y, extent.width, extent.height);
    if (outcome.flooded > 0)
        report(m, &conflict, &(fell_point){extent.x, extent.y});
    return FELL_OK;
}

static fell_status find_claims(land_merger *m, fell_error *err)
{
    for (int side = FELL_OURS; side <= FELL_THEIRS && !m->merging->takes_one_side; side++) {
        const fell_table *tiles = &m->claims[side].tiles;
        FELL_TRY(fell_route_claims_find(&m->land, side, &m->claims[side], err));
        for (size_t i = 0; i < tiles->capacity; i++)
            if (tiles->slots[i].key)
                *flags_at(m, fell_point_of_key(tiles->slots[i].key)) |= CLAIMED;
    }
    return FELL_OK;
}

static fell_status merge(land_merger *m, fell_error *err)
{
    m->flags = fell_alloc_zeroed(&m->land.allocator, fell_rect_size(m->vertices), 1);
    m->window = fell_alloc(&m->land.allocator, 1, sizeof *m->window);
    if (!m->flags || !m->window)
        return FELL_FAIL_MEMORY(err);

    FELL_TRY(find_claims(m, err));
    FELL_TRY(each_window(m, find_conflicts, err));
    FELL_TRY(settle_conflicts(m, err));
    FELL_TRY(each_window(m, write_window, err));
    FELL_TRY(report_cropped_land(m, err));

    /* If both have resized the map, the land of one may end in a cliff. */
    FELL_TRY(fell_land_repair(m->land.ctx, m->edit, FELL_REPAIR_BALANCED, NULL, err));
    FELL_TRY(merge_routes(m, err));
    FELL_TRY(copy_records(m, err));
    return let_sea_in(m, err);
}

fell_status fell_land_merge(const fell_context *ctx, const fell_land_merging *merging,
                            fell_edit *edit, fell_error *err)
{
    const fell_rect tiles = fell_view_bounds(fell_edit_view(edit), FELL_PLANE_TERRAIN);
    land_merger m = {.merging = merging,
                     .edit = edit,
                     .winner = merging->preferred,
                     .loser = FELL_OURS + FELL_THEIRS - merging->preferred,
                     .tiles = tiles,
                     .vertices = fell_corners_of(tiles)};
    fell_status status = fell_land_versions_read(ctx, merging->versions, FELL_MAX_VERSIONS,
                                                 merging->frame, tiles, &m.land, err);
    if (status == FELL_OK)
        status = merge(&m, err);
    FELL_FREE_ALL(&m.land.allocator, m.flags, m.window, m.pending.items);
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++)
        fell_table_release(&m.claims[side].tiles, &m.land.allocator);
    fell_land_versions_release(&m.land);
    return status;
}
