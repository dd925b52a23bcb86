/* What an order means for the water: whether it affects the sea or a river, and who gets wet. */
#include "land/scratch.h"
#include "land/water/water.h"

#include <string.h>

/* What pumping out one step at one vertex costs. */
#define PUMPING FELL_MONEY

typedef struct water_finding {
    bool affects_sea, affects_river;
    uint32_t flooded, dried;
    uint64_t pumped; /* Steps. */
    fell_rect extent;
} water_finding;

typedef struct water_buffers {
    uint16_t was[FELL_PATCH_ROOM], now[FELL_PATCH_ROOM];
    uint16_t first[FELL_PATCH_ROOM], second[FELL_PATCH_ROOM], objects[FELL_PATCH_ROOM];
    uint8_t is_lost[FELL_PATCH_ROOM];
} water_buffers;

typedef struct water_inspector water_inspector;
typedef fell_status inspection(const water_inspector *self, water_buffers *buf, fell_rect part,
                               water_finding *found, fell_error *err);

struct water_inspector {
    fell_job *job;
    inspection *look;
    bool has_sea;
    fell_changed changed;
    water_finding *findings; /* For each of its parts. */
    fell_scratch scratch;
};

static fell_status inspect_part(void *user, uint64_t item, int worker, fell_error *err)
{
    water_inspector *self = user;
    const size_t part = fell_blocks_in_turn(&self->changed.blocks, (size_t)item);
    if (fell_rect_is_empty(self->changed.parts[part]))
        return FELL_OK;
    water_buffers *buf = fell_scratch_get(&self->scratch, worker, sizeof *buf);
    return buf ? self->look(self, buf, self->changed.parts[part], &self->findings[part], err)
               : FELL_FAIL_MEMORY(err);
}

static fell_status inspect(water_inspector *self, fell_plane plane, inspection *look,
                           fell_error *err)
{
    const fell_job *job = self->job;
    FELL_FREE_ALL(&job->allocator, self->changed.parts, self->findings);
    self->findings = NULL;
    self->look = look;
    FELL_TRY(fell_job_changes(job, plane, &self->changed, err));
    self->findings =
        fell_alloc_zeroed(&job->allocator, self->changed.count, sizeof *self->findings);
    return self->findings ? fell_work_run(job->ctx,
                                          &(fell_work){inspect_part, self, self->changed.count,
                                                       "checking the water"},
                                          err)
                          : FELL_FAIL_MEMORY(err);
}

/* Rivers depend on the heights within one of their water. */
static bool is_river_moved(const water_buffers *buf, const uint16_t *marks, fell_rect area)
{
    for (int32_t y = 0, i = 0; y < area.height; y++) {
        for (int32_t x = 0; x < area.width; x++, i++) {
            if (!(marks[i] & FELL_MARKS_FRESH))
                continue;
            const fell_rect near =
                fell_rect_grown((fell_rect){area.x + x, area.y + y, 1, 1}, 1, area);
            for (int32_t row = near.y; row < near.y + near.height; row++)
                if (memcmp(buf->was + fell_rect_index(area, near.x, row),
                           buf->now + fell_rect_index(area, near.x, row),
                           (size_t)near.width * sizeof *buf->was) != 0)
                    return true;
        }
    }
    return false;
}

static fell_status look_at_heights(const water_inspector *self, water_buffers *buf, fell_rect part,
                                   water_finding *found, fell_error *err)
{
    const fell_job *job = self->job;
    const fell_rect area = fell_rect_grown(part, 1, job->vertices);
    const bool may_affect_river =
        !job->must_settle_rivers && !fell_is_blank(job->after, FELL_PLANE_WATER, area);
    /* The sea comes from the map's edge, or from beside a tile that has moved. */
    const fell_rect near = fell_rect_grown(area, 1, job->vertices);
    const bool is_inland =
        fell_rect_contains(fell_rect_grown(job->vertices, -1, job->vertices), area) &&
        fell_is_blank(job->after, FELL_PLANE_WATER, near);
    if ((!self->has_sea || is_inland) && !may_affect_river)
        return FELL_OK;

    uint16_t *water = buf->first;
    uint16_t *marks = buf->second;
    FELL_TRY(fell_read(job->after, FELL_PLANE_HEIGHT, area, buf->now, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_WATER, area, water, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_LOCKS, area, marks, err));

    uint16_t is_any_odd = 0;
    uint16_t all_marks = 0;
    for (size_t i = 0, count = fell_rect_size(area); i < count; i++) {
        is_any_odd |= fell_is_sea(water[i], marks[i]) != (buf->now[i] < FELL_SEA_LEVEL);
        all_marks |= marks[i];
    }

    found->affects_sea = self->has_sea && is_any_odd;
    if (may_affect_river && all_marks & FELL_MARKS_FRESH) {
        FELL_TRY(fell_read(job->before, FELL_PLANE_HEIGHT, area, buf->was, err));
        found->affects_river = is_river_moved(buf, marks, area);
    }
    return FELL_OK;
}

static fell_status look_at_water(const water_inspector *self, water_buffers *buf, fell_rect part,
                                 water_finding *found, fell_error *err)
{
    const fell_job *job = self->job;
    const bool is_pumped = job->order->tool == FELL_TOOL_DRAIN;
    FELL_TRY(fell_read(job->before, FELL_PLANE_WATER, part, buf->was, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_WATER, part, buf->now, err));
    if (is_pumped)
        FELL_TRY(fell_read(job->after, FELL_PLANE_HEIGHT, part, buf->first, err));
    for (int32_t y = part.y; y < part.y + part.height; y++) {
        const size_t start = fell_rect_index(part, part.x, y);
        const uint16_t *was = buf->was + start;
        const uint16_t *now = buf->now + start;
        int32_t left = 0;
        int32_t right = memcmp(was, now, (size_t)part.width * sizeof *was) != 0 ? part.width : 0;
        while (left < right && !was[left] == !now[left])
            left++;
        while (left < right && !was[right - 1] == !now[right - 1])
            right--;
        for (int32_t x = left; x < right; x++) {
            found->flooded += !was[x] & (now[x] != 0);
            found->dried += !now[x] & (was[x] != 0);
        }
        for (int32_t x = left; is_pumped && x < right; x++)
            found->pumped +=
                was[x] && !now[x] ? (uint16_t)(was[x] - buf->first[start + (size_t)x]) : 0;
        found->extent =
            fell_rect_union(found->extent, (fell_rect){part.x + left, y, right - left, 1});
    }
    return FELL_OK;
}

static int count_wet(const uint16_t *corner, size_t stride)
{
    return !!corner[0] + !!corner[1] + !!corner[stride] + !!corner[stride + 1];
}

/* A tile is lost when its last corner floods, or when it turns into a river or a lake. */
static fell_status drown(fell_job *job, water_buffers *buf, fell_rect tiles, fell_error *err)
{
    const fell_rect corners = fell_corners_of(tiles);
    FELL_TRY(fell_read(job->before, FELL_PLANE_WATER, corners, buf->was, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_WATER, corners, buf->now, err));
    FELL_TRY(fell_read(job->before, FELL_PLANE_TERRAIN, tiles, buf->first, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_TERRAIN, tiles, buf->second, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_OBJECTS, tiles, buf->objects, err));
    if (job->before == job->after) /* Then how it was is not known. */
        memset(buf->was, 0, sizeof buf->was);
    for (int32_t y = tiles.y, i = 0; y < tiles.y + tiles.height; y++) {
        for (int32_t x = tiles.x; x < tiles.x + tiles.width; x++, i++) {
            const size_t corner = fell_rect_index(corners, x, y);
            const int wet = count_wet(buf->now + corner, (size_t)corners.width);
            const bool has_sunk = wet == 4 ? count_wet(buf->was + corner, (size_t)corners.width) < 4
                                           : wet > 0 && buf->first[i] != buf->second[i];
            buf->is_lost[i] =
                has_sunk && buf->objects[i] && !job->soils[buf->first[i]].is_water &&
                strcmp(fell_inventory_objects(job->inventory, buf->objects[i]).whole, "canal") != 0;
        }
    }
    return fell_job_clear(job, tiles, buf->is_lost, false, err);
}

static fell_status drown_tiles(fell_job *job, fell_rect tiles, fell_error *err)
{
    water_buffers *buf = fell_alloc(&job->allocator, 1, sizeof *buf);
    const fell_status status = buf ? drown(job, buf, tiles, err) : FELL_FAIL_MEMORY(err);
    fell_free(&job->allocator, buf);
    return status;
}

static fell_status take_stock(water_inspector *self, fell_error *err)
{
    fell_job *job = self->job;
    FELL_TRY(inspect(self, FELL_PLANE_WATER, look_at_water, err));
    for (const water_finding *found = self->findings; found < self->findings + self->changed.count;
         found++) {
        job->outcome->flooded += found->flooded;
        job->outcome->dried += found->dried;
        job->outcome->water_extent = fell_rect_union(job->outcome->water_extent, found->extent);
        FELL_TRY(fell_job_charge(job, found->pumped * PUMPING, err));
        const fell_rect tiles = fell_tiles_around(job, found->extent);
        if (found->flooded && !fell_is_blank(job->after, FELL_PLANE_OBJECTS, tiles))
            FELL_TRY(drown_tiles(job, tiles, err));
    }
    return FELL_OK;
}

static fell_status spread_sea(water_inspector *self, fell_error *err)
{
    fell_job *job = self->job;
    FELL_TRY(inspect(self, FELL_PLANE_HEIGHT, look_at_heights, err));
    bool affects_sea = false;
    for (size_t i = 0; i < self->changed.count; i++) {
        job->must_settle_rivers |= self->findings[i].affects_river;
        affects_sea |= self->findings[i].affects_sea;
        if (!self->findings[i].affects_sea)
            self->changed.parts[i] = (fell_rect){0};
    }

    return affects_sea ? fell_job_spread_sea(job, &self->changed, err) : FELL_OK;
}

static fell_status follow(water_inspector *self, fell_error *err)
{
    fell_job *job = self->job;
    FELL_TRY(spread_sea(self, err));
    if (job->must_settle_rivers)
        FELL_TRY(fell_job_settle_rivers(job, err));
    return job->is_unmeasured && !fell_view_has_plane(job->after, FELL_PLANE_OBJECTS)
               ? FELL_OK
               : take_stock(self, err);
}

static void note_flood(void *user, fell_point vertex, uint32_t wave)
{
    (void)wave;
    fell_outcome *outcome = user;
    outcome->flooded++;
    outcome->water_extent = fell_rect_union(outcome->water_extent, fell_rect_of_point(vertex));
}

static fell_status let_sea_in(water_inspector *self, fell_error *err)
{
    fell_job *job = self->job;
    const fell_order *order = job->order;
    job->order = &(fell_order){.on_flood = note_flood, .user = job->outcome};
    const fell_status status = spread_sea(self, err);
    job->order = order;
    if (status != FELL_OK || job->outcome->flooded == 0)
        return status;

    const fell_rect tiles = fell_tiles_around(job, job->outcome->water_extent);
    const fell_blocks patches =
        fell_view_blocks(job->after, FELL_PLANE_OBJECTS, FELL_PATCH, &tiles);
    for (size_t i = 0; i < fell_blocks_count(&patches); i++)
        FELL_TRY(drown_tiles(job, fell_rect_intersection(fell_block_at(&patches, i), tiles), err));
    return FELL_OK;
}

static fell_status
with_inspector(fell_job *job, fell_status (*work)(water_inspector *, fell_error *), fell_error *err)
{
    water_inspector self = {job, .has_sea = fell_has_sea(job->after),
                            .scratch = {.allocator = job->allocator}};
    const fell_status status = work(&self, err);
    FELL_FREE_ALL(&job->allocator, self.changed.parts, self.findings);
    fell_scratch_release(&self.scratch);
    return status;
}

fell_status fell_job_follow_water(fell_job *job, fell_error *err)
{
    return with_inspector(job, follow, err);
}

fell_status fell_job_let_sea_in(fell_job *job, fell_error *err)
{
    return with_inspector(job, let_sea_in, err);
}
