/*
 * Fresh water at the edges of a map that has been resized.
 *
 * Water leaves the map at any vertex of its edge. So a river that comes in across a new edge gets a
 * spring just inside it, and an imported lake gets a dry rim again.
 */
#include "land/water/water.h"

enum {
    LOOK_UPSTREAM = 24, /* Vertices past the edge, for water that is higher. */
    IMPORTED_LAKE = FELL_LOCK_LAKE | FELL_WATER_LAKE,
};

typedef struct edge_mender {
    fell_job *job;
    const fell_view *source;
    const fell_motion *back;
    uint16_t *heights, *water, *marks; /* Of the strip of two vertices along one edge. */
} edge_mender;

static bool is_imported_lake(uint16_t marks)
{
    return (marks & IMPORTED_LAKE) == IMPORTED_LAKE;
}

/* Whether what was cropped away there had higher fresh water. */
static fell_status flows_in(const edge_mender *m, fell_point vertex, fell_point outward,
                            uint16_t surface, bool *found, fell_error *err)
{
    enum {
        SIDE = 2 * LOOK_UPSTREAM + 1
    };
    const fell_point middle = {vertex.x + outward.x * (LOOK_UPSTREAM + 1),
                               vertex.y + outward.y * (LOOK_UPSTREAM + 1)};
    const fell_rect area =
        fell_rect_grown(fell_rect_of_point(fell_motion_of_point(m->back, middle)), LOOK_UPSTREAM,
                        fell_view_bounds(m->source, FELL_PLANE_WATER));
    uint16_t water[SIDE * SIDE];
    *found = false;
    if (fell_rect_is_empty(area))
        return FELL_OK;

    FELL_TRY(fell_read(m->source, FELL_PLANE_WATER, area, water, err));
    for (size_t i = 0; i < fell_rect_size(area); i++)
        *found |= water[i] > surface;
    return FELL_OK;
}

static fell_status mend_strip(const edge_mender *m, fell_rect strip, fell_point outward,
                              fell_error *err)
{
    const fell_point along = {outward.y != 0, outward.x != 0};
    const int32_t length = fell_max(strip.width, strip.height);
    bool was_wet = false;
    for (int32_t i = 0; i < length; i++) {
        const fell_point edge = {strip.x + i * along.x + (outward.x > 0),
                                 strip.y + i * along.y + (outward.y > 0)};
        const size_t outer = fell_rect_index(strip, edge.x, edge.y);
        const size_t inner = fell_rect_index(strip, edge.x - outward.x, edge.y - outward.y);
        const bool is_wet = i > 0 && i + 1 < length && m->marks[inner] & FELL_MARKS_FRESH;
        bool has_spring = is_wet && !was_wet && is_imported_lake(m->marks[inner]) &&
                          is_imported_lake(m->marks[outer]);
        if (is_wet && !was_wet && !is_imported_lake(m->marks[inner]))
            FELL_TRY(flows_in(m, edge, outward, m->water[inner], &has_spring, err));
        if (has_spring && !(m->marks[inner] & FELL_WATER_SPRING))
            m->marks[inner] |=
                is_imported_lake(m->marks[inner]) ? FELL_WATER_SPRING : FELL_MARKS_SPRING;
        was_wet = is_wet;

        if (is_imported_lake(m->marks[outer])) {
            m->heights[outer] = m->water[outer];
            m->water[outer] = 0;
            m->marks[outer] &= FELL_LOCK_ANY;
        }
    }
    return FELL_OK;
}

static fell_status mend_edge(const edge_mender *m, fell_rect strip, fell_point outward,
                             fell_error *err)
{
    const fell_job *job = m->job;
    if (fell_is_blank(job->after, FELL_PLANE_LOCKS, strip))
        return FELL_OK;

    FELL_TRY(fell_read(job->after, FELL_PLANE_HEIGHT, strip, m->heights, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_WATER, strip, m->water, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_LOCKS, strip, m->marks, err));
    FELL_TRY(mend_strip(m, strip, outward, err));
    FELL_TRY(fell_write(job, FELL_PLANE_HEIGHT, strip, m->heights, err));
    FELL_TRY(fell_write(job, FELL_PLANE_WATER, strip, m->water, err));
    return fell_write(job, FELL_PLANE_LOCKS, strip, m->marks, err);
}

/* Whether a spring was cropped away, or an imported lake was cut. If not, the water needs nothing.
 */
static fell_status has_lost_springs(const edge_mender *m, bool *found, fell_error *err)
{
    const fell_rect kept = fell_motion_of_rect(m->back, m->job->vertices);
    const fell_blocks blocks = fell_view_blocks(m->source, FELL_PLANE_LOCKS, FELL_CHUNK_SIDE, NULL);
    *found = false;
    for (size_t i = 0; i < fell_blocks_count(&blocks) && !*found; i++) {
        const fell_rect block = fell_block_at(&blocks, i);
        if (fell_rect_contains(kept, block) || fell_is_blank(m->source, FELL_PLANE_LOCKS, block))
            continue;
        FELL_TRY(fell_read(m->source, FELL_PLANE_LOCKS, block, m->marks, err));
        for (int32_t n = 0; n < block.width * block.height && !*found; n++)
            *found = m->marks[n] & (FELL_WATER_SPRING | FELL_LOCK_LAKE) &&
                     !fell_rect_has_point(
                         kept, (fell_point){block.x + n % block.width, block.y + n / block.width});
    }
    return FELL_OK;
}

static fell_status mend_edges(const edge_mender *m, fell_error *err)
{
    const int32_t width = m->job->vertices.width;
    const int32_t height = m->job->vertices.height;
    bool is_needed;
    FELL_TRY(has_lost_springs(m, &is_needed, err));
    if (!is_needed)
        return FELL_OK;

    FELL_TRY(mend_edge(m, (fell_rect){0, 0, width, 2}, (fell_point){0, -1}, err));
    FELL_TRY(mend_edge(m, (fell_rect){0, height - 2, width, 2}, (fell_point){0, 1}, err));
    FELL_TRY(mend_edge(m, (fell_rect){0, 0, 2, height}, (fell_point){-1, 0}, err));
    return mend_edge(m, (fell_rect){width - 2, 0, 2, height}, (fell_point){1, 0}, err);
}

fell_status fell_job_mend_edges(fell_job *job, const fell_view *source, const fell_motion *back,
                                fell_error *err)
{
    const size_t room = 2 * (size_t)FELL_MAX_SIDE;
    uint16_t *planes = fell_alloc(&job->allocator, 3 * room, sizeof *planes);
    const fell_status status = planes ? mend_edges(&(edge_mender){job, source, back, planes,
                                                                  planes + room, planes + 2 * room},
                                                   err)
                                      : FELL_FAIL_MEMORY(err);
    fell_free(&job->allocator, planes);
    return status;
}

static fell_status touches_fresh_water(const fell_job *job, fell_point tile, bool *touches,
                                       fell_error *err)
{
    uint16_t marks[4];
    FELL_TRY(fell_read(job->after, FELL_PLANE_LOCKS, fell_corners_of(fell_rect_of_point(tile)),
                       marks, err));
    *touches = (marks[0] | marks[1] | marks[2] | marks[3]) & FELL_MARKS_FRESH;
    return FELL_OK;
}

/* `margin` is all that continues the tiles of an edge, `outward` from it. A river there takes the
 * last terrain that was none. */
static fell_status end_rivers_in(const fell_job *job, fell_rect margin, fell_point outward,
                                 fell_error *err)
{
    const int32_t length = fell_rect_is_empty(margin)
                               ? 0
                               : fell_max(margin.width * !outward.x, margin.height * !outward.y);
    uint16_t land = 0;
    for (int32_t i = 0; i < length; i++) {
        const fell_rect row = outward.x ? (fell_rect){margin.x, margin.y + i, margin.width, 1}
                                        : (fell_rect){margin.x + i, margin.y, 1, margin.height};
        const fell_point first = {outward.x < 0 ? row.x + row.width - 1 : row.x,
                                  outward.y < 0 ? row.y + row.height - 1 : row.y};
        uint16_t terrain;
        bool was_wet;
        bool is_wet;
        FELL_TRY(
            fell_read(job->after, FELL_PLANE_TERRAIN, fell_rect_of_point(first), &terrain, err));
        FELL_TRY(touches_fresh_water(job, (fell_point){first.x - outward.x, first.y - outward.y},
                                     &was_wet, err));
        FELL_TRY(touches_fresh_water(job, first, &is_wet, err));
        if (was_wet && !is_wet)
            FELL_TRY(fell_edit_fill(job->edit, FELL_PLANE_TERRAIN, row, land, err));
        land = was_wet ? land : terrain;
    }
    return FELL_OK;
}

fell_status fell_job_end_dry_rivers(fell_job *job, fell_rect kept, fell_error *err)
{
    const fell_rect all = job->tiles;
    const fell_point end = {kept.x + kept.width, kept.y + kept.height};
    if (fell_rect_is_empty(kept))
        return FELL_OK;
    FELL_TRY(
        end_rivers_in(job, (fell_rect){0, kept.y, kept.x, kept.height}, (fell_point){-1, 0}, err));
    FELL_TRY(end_rivers_in(job, (fell_rect){end.x, kept.y, all.width - end.x, kept.height},
                           (fell_point){1, 0}, err));
    FELL_TRY(end_rivers_in(job, (fell_rect){0, 0, all.width, kept.y}, (fell_point){0, -1}, err));
    return end_rivers_in(job, (fell_rect){0, end.y, all.width, all.height - end.y},
                         (fell_point){0, 1}, err);
}
