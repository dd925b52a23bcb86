/* Lines and squares with smooth edges. */
#include "render/relief.h"

static void put(const fell_canvas *canvas, int32_t x, int32_t y, uint32_t color, double cover)
{
    if (cover <= 0)
        return;
    uint32_t *pixel = canvas->pixels + (size_t)y * canvas->stride + x;
    color = fell_color_faded(color, (float)cover);
    if (!canvas->is_layer)
        *pixel = fell_color_blend(*pixel, color);
    else if ((color ^ 0xFFFFFF) > (*pixel ^ 0xFFFFFF))
        *pixel = color;
}

/* Of `count` pixels from `first`, those whose centers may be within `reach` of `a` to `b`. */
static fell_pixel_span span_near(double a, double b, double reach, int64_t first, int32_t count)
{
    return (fell_pixel_span){
        fell_clamp((int64_t)((a < b ? a : b) - reach + 0.5) - first, 0, count),
        fell_clamp((int64_t)((a < b ? b : a) + reach + 0.5) - first, 0, count)};
}

static double unit_share(double share)
{
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

void fell_canvas_stroke(const fell_canvas *canvas, fell_knot from, fell_knot to, fell_pen pen)
{
    const double reach = (from.radius > to.radius ? from.radius : to.radius) + 0.5;
    const fell_pixel_span rows = span_near(from.y, to.y, reach, canvas->y, canvas->height);
    const double east = to.x - from.x;
    const double south = to.y - from.y;
    const double square = east * east + south * south + 1e-9;
    for (int32_t y = rows.start; y < rows.end; y++) {
        const double down = (double)(canvas->y + y) + 0.5 - from.y;
        const double first = south != 0 ? unit_share((down - reach) / south) : 0;
        const double last = south != 0 ? unit_share((down + reach) / south) : 1;
        const fell_pixel_span columns =
            span_near(from.x + east * first, from.x + east * last, reach, canvas->x, canvas->width);
        for (int32_t x = columns.start; x < columns.end; x++) {
            const double across = (double)(canvas->x + x) + 0.5 - from.x;
            const double share = unit_share((across * east + down * south) / square);
            const double off_x = across - east * share;
            const double off_y = down - south * share;
            double cover = unit_share(from.radius + (to.radius - from.radius) * share + 0.5 -
                                      sqrt(off_x * off_x + off_y * off_y));
            if (pen.dash > 0)
                cover *= unit_share(pen.dash / 2 + 0.5 -
                                    fabs(fmod(share * sqrt(square), 2 * pen.dash) - pen.dash));
            put(canvas, x, y, pen.color, cover);
        }
    }
}

void fell_canvas_square(const fell_canvas *canvas, fell_knot center, uint32_t color)
{
    const double reach = center.radius + 0.5;
    const fell_pixel_span rows = span_near(center.y, center.y, reach, canvas->y, canvas->height);
    const fell_pixel_span columns = span_near(center.x, center.x, reach, canvas->x, canvas->width);
    for (int32_t y = rows.start; y < rows.end; y++)
        for (int32_t x = columns.start; x < columns.end; x++)
            put(canvas, x, y, color,
                unit_share(reach - fabs((double)(canvas->x + x) + 0.5 - center.x)) *
                    unit_share(reach - fabs((double)(canvas->y + y) + 0.5 - center.y)));
}
