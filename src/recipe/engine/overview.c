#include "recipe/engine/overview.h"

#include "land/water/water.h"

enum {
    MAX_NODES = 80000,
    MAX_PROBES = 4, /* Across a node's square. */
};

/* `rows` has the heights, the water and the marks of the probes under one row of nodes. */
static void sum_up_row(const fell_overview *o, int32_t y, int32_t probes, const uint16_t *rows)
{
    const size_t width = (size_t)o->grid.width * (size_t)probes;
    const size_t plane = width * (size_t)probes;
    for (int32_t x = 0; x < o->grid.width; x++) {
        int32_t sum = 0;
        int32_t lowest = UINT16_MAX;
        int32_t seas = 0;
        for (int32_t i = 0; i < probes * probes; i++) {
            const size_t at = (size_t)(i / probes) * width + (size_t)(x * probes + i % probes);
            sum += fell_max(rows[at], FELL_SEA_LEVEL);
            lowest = fell_min(lowest, fell_max(rows[at], FELL_SEA_LEVEL));
            seas += fell_is_sea(rows[plane + at], rows[2 * plane + at]);
        }
        const size_t node = (size_t)y * (size_t)o->grid.width + (size_t)x;
        o->heights[node] = (float)sum / (float)(10 * probes * probes);
        o->floors[node] = (float)lowest / 10;
        o->is_sea[node] = 2 * seas > probes * probes;
    }
}

fell_status fell_overview_read(const fell_mapgen *m, fell_overview *overview, fell_error *err)
{
    static const fell_plane planes[] = {FELL_PLANE_HEIGHT, FELL_PLANE_WATER, FELL_PLANE_LOCKS};
    fell_coarse grid = fell_coarse_of(&m->vertices, 1);
    while (fell_coarse_count(grid) > MAX_NODES)
        grid = fell_coarse_of(&m->vertices, 2 * grid.step);
    const size_t count = fell_coarse_count(grid);
    *overview = (fell_overview){
        .grid = grid,
        .pitch = {m->vertices.pitch.x * (float)grid.step, m->vertices.pitch.y * (float)grid.step},
        .heights = fell_alloc(&m->allocator, count, sizeof *overview->heights),
        .floors = fell_alloc(&m->allocator, count, sizeof *overview->floors),
        .is_sea = fell_alloc(&m->allocator, count, sizeof *overview->is_sea)};

    const int32_t probes = fell_min(grid.step, MAX_PROBES);
    const fell_rect band = {0, 0, grid.width * probes, probes};
    uint16_t *rows =
        fell_alloc(&m->allocator, FELL_COUNT(planes) * fell_rect_size(band), sizeof *rows);
    fell_status status = overview->heights && overview->floors && overview->is_sea && rows
                             ? FELL_OK
                             : FELL_FAIL_MEMORY(err);
    for (int32_t y = 0; y < grid.height && status == FELL_OK; y++) {
        for (size_t i = 0; i < FELL_COUNT(planes) && status == FELL_OK; i++)
            status = fell_view_sample(fell_mapgen_view(m), planes[i], grid.step / probes,
                                      fell_rect_moved(band, 0, y * probes),
                                      rows + i * fell_rect_size(band), (size_t)band.width, err);
        if (status == FELL_OK)
            sum_up_row(overview, y, probes, rows);
    }
    fell_free(&m->allocator, rows);
    return status;
}

void fell_overview_release(const fell_mapgen *m, fell_overview *overview)
{
    FELL_FREE_ALL(&m->allocator, overview->heights, overview->floors, overview->is_sea);
    *overview = (fell_overview){0};
}

void fell_coarse_blur(fell_coarse grid, int passes, float *field, float *spare)
{
    const size_t width = (size_t)grid.width;
    for (int pass = 0; pass < passes; pass++) {
        for (int32_t y = 0; y < grid.height; y++) {
            const float *row = field + (size_t)y * width;
            const float *above = y > 0 ? row - width : row;
            const float *below = y + 1 < grid.height ? row + width : row;
            for (size_t x = 0; x < width; x++)
                spare[(size_t)y * width + x] = (above[x] + row[x] + below[x]) / 3;
        }
        for (size_t start = 0; start < fell_coarse_count(grid); start += width) {
            const float *row = spare + start;
            for (size_t x = 1; x + 1 < width; x++)
                field[start + x] = (row[x - 1] + row[x] + row[x + 1]) / 3;
            field[start] = (2 * row[0] + row[width > 1]) / 3;
            field[start + width - 1] = (2 * row[width - 1] + row[width - 1 - (width > 1)]) / 3;
        }
    }
}
