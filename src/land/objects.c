/* Building on tiles and clearing them. All but trees lock the corners of their tile. */
#include "land/job.h"
#include "terrain/list.h"

enum {
    WHOLE_TILE = 15
};

typedef struct site {
    fell_job *job;
    fell_rect tiles;
    bool has_changed;
    uint16_t objects[FELL_PATCH_ROOM], terrain[FELL_PATCH_ROOM];
    uint16_t corners[FELL_PATCH_ROOM]; /* First their water, then their locks. */
} site;

static fell_status relock(site *s, fell_error *err)
{
    const fell_job *job = s->job;
    const fell_rect vertices = fell_corners_of(s->tiles);
    const fell_rect near = fell_tiles_around(job, vertices);
    FELL_TRY(fell_read(job->after, FELL_PLANE_OBJECTS, near, s->objects, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_LOCKS, vertices, s->corners, err));
    for (size_t i = 0; i < fell_rect_size(vertices); i++)
        s->corners[i] &= (uint16_t)~FELL_LOCK_STRUCTURE;
    for (int32_t y = near.y; y < near.y + near.height; y++) {
        for (int32_t x = near.x; x < near.x + near.width; x++) {
            const uint16_t value = s->objects[fell_rect_index(near, x, y)];
            const int corners =
                value && fell_inventory_occupant(job->inventory, value) >= FELL_OCCUPANT_BRIDGE ? 4
                                                                                                : 0;
            for (int i = 0; i < corners; i++)
                if (fell_rect_has_point(vertices, (fell_point){x + i % 2, y + i / 2}))
                    s->corners[fell_rect_index(vertices, x + i % 2, y + i / 2)] |=
                        FELL_LOCK_STRUCTURE;
        }
    }
    return fell_write(job, FELL_PLANE_LOCKS, vertices, s->corners, err);
}

static void destroy(fell_job *job, fell_point tile, const char **kind)
{
    if (!**kind)
        return;
    job->outcome->destroyed++;
    if (fell_route_kind(*kind))
        job->broken = fell_rect_union(job->broken, fell_rect_of_point(tile));
    if (job->order->on_loss)
        job->order->on_loss(job->order->user, tile, *kind);
    *kind = "";
}

/* What is on the whole tile goes with any of its triangles. */
static fell_status clear_tile(site *s, fell_point tile, unsigned triangles, bool is_paid,
                              fell_objects *objects, fell_error *err)
{
    fell_job *job = s->job;
    const uint64_t before = job->outcome->destroyed;
    destroy(job, tile, &objects->whole);
    for (unsigned i = 0; i < 4; i++)
        if (triangles >> i & 1)
            destroy(job, tile, &objects->triangles[i]);
    const int64_t fee = job->soils[s->terrain[fell_rect_index(s->tiles, tile.x, tile.y)]].clearing;
    return fell_job_charge(
        job, is_paid && job->outcome->destroyed > before ? (uint64_t)fee * (FELL_MONEY / 100) : 0,
        err);
}

bool fell_soil_allows(const fell_soil *soil, const char *kind)
{
    if (!fell_kind_locks_tile(kind))
        return !soil->is_water;
    const char *allowed = soil->terrain ? soil->terrain->buildings : "*";
    return (soil->is_water && strcmp(kind, "canal") == 0) || fell_list_has(allowed, kind) ||
           fell_list_has(allowed, "*");
}

static fell_status check_site(const site *s, fell_point tile, const char *occupant, fell_error *err)
{
    const fell_job *job = s->job;
    const char *kind = job->order->kind;
    const fell_soil *soil = &job->soils[s->terrain[fell_rect_index(s->tiles, tile.x, tile.y)]];
    const fell_rect vertices = fell_corners_of(s->tiles);
    const uint16_t *north = s->corners + fell_rect_index(vertices, tile.x, tile.y);
    const uint16_t *south = north + vertices.width;
    const char *allowed = soil->terrain ? soil->terrain->buildings : "*";
    if (!fell_soil_allows(soil, kind)) {
        fell_error_set(err, FELL_ERROR_REFUSED, "tile %d,%d is %s, which allows no %s", tile.x,
                       tile.y, soil->terrain ? soil->terrain->id : "unknown", kind);
        fell_error_hint(err, "its buildings are: %s", *allowed ? allowed : "none");
    } else if (north[0] && north[1] && south[0] && south[1] && !soil->is_water &&
               strcmp(kind, "canal") != 0) {
        fell_error_set(err, FELL_ERROR_REFUSED, "tile %d,%d is under water", tile.x, tile.y);
    } else if (occupant) {
        fell_error_set(err, FELL_ERROR_REFUSED, "tile %d,%d is taken by a %s", tile.x, tile.y,
                       occupant);
    } else {
        return FELL_OK;
    }
    return fell_job_refuse(job, FELL_REFUSAL_SITE, tile, err);
}

static fell_status build_on(site *s, fell_point tile, fell_objects *objects, fell_error *err)
{
    const fell_order *order = s->job->order;
    const bool is_route = order->tool == FELL_TOOL_ROUTE;
    const unsigned triangles = is_route ? 0 : order->triangles & WHOLE_TILE;
    const unsigned needed = triangles ? triangles : WHOLE_TILE;
    const bool is_there = is_route ? fell_route_kind(objects->whole) != NULL
                                   : strcmp(objects->whole, order->kind) == 0;
    const char *occupant = fell_kind_locks_tile(objects->whole) ? objects->whole : NULL;
    for (unsigned i = 0; i < 4; i++)
        occupant = needed >> i & 1 && fell_kind_locks_tile(objects->triangles[i])
                       ? objects->triangles[i]
                       : occupant;
    FELL_TRY(check_site(s, tile, is_there || order->overrides_locks ? NULL : occupant, err));
    if (is_there)
        return FELL_OK;

    FELL_TRY(clear_tile(s, tile, needed, true, objects, err));
    objects->whole = triangles ? "" : order->kind;
    s->job->outcome->placed += !triangles;
    for (unsigned i = 0; i < 4; i++) {
        objects->triangles[i] = triangles >> i & 1 ? order->kind : objects->triangles[i];
        s->job->outcome->placed += triangles >> i & 1;
    }
    return FELL_OK;
}

typedef enum work {
    BUILD,
    CLEAR_FOR_A_FEE,
    CLEAR_FOR_FREE,
} work;

static fell_status work_on(site *s, const uint8_t *mask, work what, fell_error *err)
{
    fell_job *job = s->job;
    const fell_order *order = job->order;
    const unsigned triangles =
        order->tool == FELL_TOOL_REMOVE && order->triangles ? order->triangles : WHOLE_TILE;
    FELL_TRY(fell_read(job->after, FELL_PLANE_OBJECTS, s->tiles, s->objects, err));
    FELL_TRY(fell_read(job->before, FELL_PLANE_TERRAIN, s->tiles, s->terrain, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_WATER, fell_corners_of(s->tiles), s->corners, err));

    size_t i = 0;
    for (int32_t y = s->tiles.y; y < s->tiles.y + s->tiles.height; y++) {
        for (int32_t x = s->tiles.x; x < s->tiles.x + s->tiles.width; x++, i++) {
            const uint16_t old = s->objects[i];
            if (!mask[i] || (!old && what != BUILD))
                continue;
            fell_objects objects = fell_inventory_objects(job->inventory, old);
            FELL_TRY(what == BUILD ? build_on(s, (fell_point){x, y}, &objects, err)
                                   : clear_tile(s, (fell_point){x, y}, triangles,
                                                what == CLEAR_FOR_A_FEE, &objects, err));
            FELL_TRY(fell_inventory_intern(job->inventory, &objects, &s->objects[i], err));
            s->has_changed |= s->objects[i] != old;
        }
    }
    if (!s->has_changed)
        return FELL_OK;
    FELL_TRY(fell_write(job, FELL_PLANE_OBJECTS, s->tiles, s->objects, err));
    return relock(s, err);
}

static fell_status visit(fell_job *job, fell_rect tiles, const uint8_t *mask, work what,
                         fell_error *err)
{
    if (what != BUILD && fell_is_blank(job->after, FELL_PLANE_OBJECTS, tiles))
        return FELL_OK;
    site *s = fell_alloc(&job->allocator, 1, sizeof *s);
    if (!s)
        return FELL_FAIL_MEMORY(err);
    s->job = job;
    s->tiles = tiles;
    s->has_changed = false;
    const fell_status status = work_on(s, mask, what, err);
    fell_free(&job->allocator, s);
    return status;
}

fell_status fell_job_clear(fell_job *job, fell_rect tiles, const uint8_t *mask, bool is_paid,
                           fell_error *err)
{
    return visit(job, tiles, mask, is_paid ? CLEAR_FOR_A_FEE : CLEAR_FOR_FREE, err);
}

fell_status fell_job_build(fell_job *job, fell_rect tiles, const uint8_t *mask, fell_error *err)
{
    return visit(job, tiles, mask, BUILD, err);
}
