/* Every nth value of a plane, and the overviews that some stores keep of them. */
#include "base/integer.h"
#include "map/model.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <string.h>

enum {
    FACTOR = 8, /* From one overview to the next, which is as many key spaces on. */
    OVERVIEW_LEVELS = 2,
    SHARE = FELL_CHUNK_SIDE / FACTOR,
    AT_ONCE = 512, /* Chunks that the workers sample before the edit gets their samples. */
};

typedef struct share {
    fell_chunk_key key;
    uint16_t values[SHARE * SHARE];
} share;

typedef struct overview_builder {
    fell_edit *edit;
    share *shares;
    size_t count;
} overview_builder;

static fell_status sample_chunk(void *user, uint64_t item, int worker, fell_error *err)
{
    (void)worker;
    const overview_builder *r = user;
    share *own = &r->shares[item];
    uint16_t row[FELL_CHUNK_SIDE];
    for (int32_t y = 0; y < SHARE; y++) {
        FELL_TRY(fell_view_read_chunk(&r->edit->view, own->key,
                                      (fell_rect){0, y * FACTOR, FELL_CHUNK_SIDE, 1}, row, 0, err));
        for (size_t x = 0; x < SHARE; x++)
            own->values[(size_t)y * SHARE + x] = row[x * FACTOR];
    }
    return FELL_OK;
}

static fell_status put_share(fell_edit *edit, const share *own, fell_error *err)
{
    const fell_point place = fell_chunk_key_place(own->key);
    const fell_point coarse = {(int32_t)fell_floor_div(place.x, FACTOR),
                               (int32_t)fell_floor_div(place.y, FACTOR)};
    const fell_rect part = {(place.x - coarse.x * FACTOR) * SHARE,
                            (place.y - coarse.y * FACTOR) * SHARE, SHARE, SHARE};
    uint16_t *to;
    FELL_TRY(fell_dirty_chunks_open(
        edit, fell_chunk_key_of(fell_chunk_key_space(own->key) + FACTOR, coarse.x, coarse.y), part,
        &to, err));
    fell_values_copy(to, FELL_CHUNK_SIDE, own->values, SHARE, SHARE, SHARE);
    return FELL_OK;
}

static fell_status build_level(const fell_context *ctx, overview_builder *r, int level,
                               fell_error *err)
{
    fell_edit *edit = r->edit;
    for (size_t next = 0, count = edit->dirty_chunks.count; next < count;) {
        for (r->count = 0; next < count && r->count < AT_ONCE; next++) {
            const fell_chunk_change change = edit->dirty_chunks.items[next].change;
            const int key_space = fell_chunk_key_space(change.key);
            if (key_space / FACTOR == level && key_space != FELL_PLANE_EARTHWORK &&
                change.after != change.before)
                r->shares[r->count++].key = change.key;
        }
        FELL_TRY(fell_work_run(ctx, &(fell_work){sample_chunk, r, .items = r->count}, err));
        for (size_t i = 0; i < r->count; i++)
            FELL_TRY(put_share(edit, &r->shares[i], err));
        if (level == 0 && count > AT_ONCE)
            fell_context_progress(ctx, "finishing", next, count);
    }
    return fell_dirty_chunks_spill(edit, err);
}

fell_status fell_edit_update_overviews(const fell_context *ctx, fell_edit *edit, fell_error *err)
{
    const fell_allocator *allocator = &edit->map->store->allocator;
    overview_builder r = {edit, .shares = fell_alloc(allocator, AT_ONCE, sizeof *r.shares)};
    fell_status status = r.shares ? FELL_OK : FELL_FAIL_MEMORY(err);
    for (int level = 0; level < OVERVIEW_LEVELS && status == FELL_OK; level++)
        status = build_level(ctx, &r, level, err);
    fell_free(allocator, r.shares);
    return status;
}

/* One axis: where in a key space the samples lie. */
typedef struct sample_axis {
    int64_t first; /* The place of sample 0. */
    int32_t last;  /* The last sample inside the plane. */
    int32_t stride;
} sample_axis;

/* Samples lie at multiples of the step among the chunks, so that an overview has them. */
static bool lay_axis(int32_t origin, int32_t size, int32_t step, int32_t scale, sample_axis *along)
{
    const int64_t first = fell_floor_div((int64_t)origin + step - 1, step) * step;
    const bool is_inside = first - origin < size;
    *along = is_inside
                 ? (sample_axis){first / scale, (int32_t)((size - 1 - (first - origin)) / step),
                                 step / scale}
                 : (sample_axis){origin, 0, 1};
    return is_inside;
}

static int64_t place_on(sample_axis along, int32_t sample)
{
    return along.first + (int64_t)fell_clamp(sample, 0, along.last) * along.stride;
}

static fell_status sample_row(const fell_view *view, int key_space, sample_axis across, int64_t y,
                              fell_rect area, uint16_t *values, fell_error *err)
{
    const int32_t row = (int32_t)fell_floor_div(y, FELL_CHUNK_SIDE);
    const fell_rect line = {0, (int32_t)(y - (int64_t)row * FELL_CHUNK_SIDE), FELL_CHUNK_SIDE, 1};
    uint16_t buffer[FELL_CHUNK_SIDE];
    for (int32_t i = 0; i < area.width;) {
        const int32_t column =
            (int32_t)fell_floor_div(place_on(across, area.x + i), FELL_CHUNK_SIDE);
        const int64_t start = (int64_t)column * FELL_CHUNK_SIDE;
        FELL_TRY(fell_view_read_chunk(view, fell_chunk_key_of(key_space, column, row), line, buffer,
                                      0, err));
        for (int64_t x;
             i < area.width && (x = place_on(across, area.x + i) - start) < FELL_CHUNK_SIDE; i++)
            values[i] = buffer[x];
    }
    return FELL_OK;
}

/* Reads what is inside at once, and repeats its edges. */
static fell_status read_padded(const fell_view *view, fell_plane plane, fell_rect area,
                               fell_rect inside, uint16_t *values, size_t stride, fell_error *err)
{
    const fell_rect part = fell_rect_moved(inside, -area.x, -area.y);
    FELL_TRY(fell_view_read(view, plane, inside,
                            values + fell_values_offset(part.x, part.y, stride), stride, err));
    fell_values_pad(values, stride, (fell_point){area.width, area.height}, part);
    return FELL_OK;
}

fell_status fell_view_sample(const fell_view *view, fell_plane plane, int32_t step, fell_rect area,
                             uint16_t *values, size_t stride, fell_error *err)
{
    const fell_header *header = view->header;
    FELL_TRY(fell_header_check_area(header, plane, (fell_rect){0}, err));
    if (step < 1 || step > FELL_MAX_SIDE || step & (step - 1))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a step of %d is no power of two", step);

    const fell_rect bounds = fell_view_bounds(view, plane);
    const fell_rect inside = fell_rect_intersection(area, bounds);
    if (step == 1 && !fell_rect_is_empty(inside))
        return read_padded(view, plane, area, inside, values, stride, err);

    /* An edit's own chunks have no overviews until it commits. */
    const bool has_overviews = view->map->store->keeps_overviews && plane != FELL_PLANE_EARTHWORK &&
                               (!view->edit || view->edit->dirty_chunks.count == 0);
    int level = !has_overviews || step < FACTOR ? 0 : step < FACTOR * FACTOR ? 1 : 2;
    sample_axis across;
    sample_axis down;
    for (;; level = 0) {
        const bool fits_across =
            lay_axis(header->origin.x, bounds.width, step, 1 << 3 * level, &across);
        const bool fits_down =
            lay_axis(header->origin.y, bounds.height, step, 1 << 3 * level, &down);
        if (level == 0 || (fits_across && fits_down))
            break;
    }

    for (int32_t y = 0; y < area.height; y++)
        FELL_TRY(sample_row(view, (int)plane + level * FACTOR, across, place_on(down, area.y + y),
                            area, values + (size_t)y * stride, err));
    return fell_view_check_terrain(view, plane, values, stride, area, err);
}
