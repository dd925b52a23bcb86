#include "recipe/clonk/polygon.h"

enum {
    ONE = 65536
};

typedef struct polygon_edge {
    int32_t top, bottom;
    int64_t step, width, position; /* In 16.16 fixed point. The position is that on the top row. */
} polygon_edge;

void fell_polygon_canvas_span(const fell_polygon_canvas *canvas, int32_t y, int32_t left,
                              int32_t right, uint16_t value)
{
    const fell_rect clip = canvas->clip;
    if (y < clip.y || y >= clip.y + clip.height)
        return;
    uint16_t *row = canvas->pixels + (size_t)(y - clip.y) * canvas->stride;
    for (int32_t x = fell_max(left - clip.x, 0), end = fell_min(right - clip.x, clip.width);
         x < end; x++)
        row[x] = value;
}

static polygon_edge edge_between(fell_point upper, fell_point lower)
{
    const int64_t step = (int64_t)(lower.x - upper.x) * ONE / (lower.y - upper.y);
    return (polygon_edge){upper.y, lower.y, step, fell_max64((step < 0 ? -step : step) - ONE, 0),
                          (int64_t)upper.x * ONE + ONE / 2 - 1 + fell_min64(step + ONE, 0)};
}

static void fill_row(const fell_polygon_canvas *canvas, const polygon_edge *edges, int count,
                     int32_t y, uint16_t value)
{
    polygon_edge live[FELL_MAX_CORNERS];
    int alive = 0;
    for (int i = 0; i < count; i++) {
        if (y < edges[i].top || y >= edges[i].bottom)
            continue;
        polygon_edge here = edges[i];
        here.position += (y - here.top) * here.step;
        int at = alive++;
        for (; at > 0 &&
               live[at - 1].position + live[at - 1].width / 2 > here.position + here.width / 2;
             at--)
            live[at] = live[at - 1];
        live[at] = here;
    }

    for (int i = 0; i + 1 < alive; i += 2) {
        const int32_t from = (int32_t)fell_floor_div(live[i].position, ONE);
        const int32_t to = (int32_t)fell_floor_div(live[i + 1].position + live[i + 1].width, ONE);
        fell_polygon_canvas_span(canvas, y, fell_min(from, to),
                                 fell_max(from, to) + canvas->includes_right, value);
    }
}

void fell_polygon_canvas_fill(const fell_polygon_canvas *canvas, const fell_point *corners,
                              int count, uint16_t value)
{
    polygon_edge edges[FELL_MAX_CORNERS];
    int sloping = 0;
    int32_t top = INT32_MAX;
    int32_t bottom = INT32_MIN;
    for (int i = 0; i < count; i++) {
        const fell_point a = corners[i];
        const fell_point b = corners[(i + 1) % count];
        top = fell_min(top, a.y);
        bottom = fell_max(bottom, a.y);
        if (a.y != b.y)
            edges[sloping++] = a.y < b.y ? edge_between(a, b) : edge_between(b, a);
    }

    for (int32_t y = fell_max(top, canvas->clip.y);
         y < fell_min(bottom, canvas->clip.y + canvas->clip.height); y++)
        fill_row(canvas, edges, sloping, y, value);
}
