/* Roads, tracks and canals, as a topographic map shows them: bridges have parapets, and tunnels are
 * dashed. */
#include "base/integer.h"
#include "base/memory.h"
#include "render/relief.h"

#include <stdlib.h>
#include <string.h>

#define PARAPET 0xFF1C1C22U
#define DECK 0xFFE4DED0U

enum {
    MIN_CASING = 3 /* Pixels a tile. */
};

typedef struct route_look {
    const char *kind;
    double radius; /* In tiles. */
    uint32_t thin, casing, filling;
    bool is_dashed;
} route_look;

/* From the bottom, as they cross. */
static const route_look route_looks[] = {
    {"canal", 0.42, FELL_INK_CANAL, 0xFF14606EU, 0xFF5CC8D8U, false},
    {"road", 0.3, FELL_INK_ROAD, 0xFF7A2814U, 0xFFF5A742U, false},
    {"track", 0.22, FELL_INK_TRACK, FELL_INK_TRACK, 0xFFFAFAF5U, true},
};

/* Draws the stretches of one kind of route that have one support. */
typedef struct route_painter {
    const fell_renderer *renderer;
    const fell_canvas *canvas;
    const char *kind;
    fell_support support;
} route_painter;

/* A place on a route's straight leg, in tiles along the route. It only goes forward. */
typedef struct route_cursor {
    const fell_point *from, *last;
    double start; /* Of that leg. */
} route_cursor;

static double leg_length(const route_cursor *c)
{
    const fell_point *to = c->from + (c->from < c->last);
    return fell_max(abs(to->x - c->from->x), abs(to->y - c->from->y));
}

static fell_knot knot_at(const route_painter *p, const route_cursor *c, double along, double radius)
{
    const fell_point *to = c->from + (c->from < c->last);
    const double share = leg_length(c) > 0 ? (along - c->start) / leg_length(c) : 0;
    const double scale = (double)p->renderer->cell / p->renderer->shrink;
    return (fell_knot){(c->from->x + (to->x - c->from->x) * share + 0.5) * scale,
                       (c->from->y + (to->y - c->from->y) * share + 0.5) * scale, radius};
}

static void stroke_stretch(const route_painter *p, route_cursor *c, double start, double end,
                           double radius, fell_pen pen)
{
    for (;; c->from++) {
        const double stop = c->start + leg_length(c);
        if (stop >= start)
            fell_canvas_stroke(p->canvas, knot_at(p, c, fmax(start, c->start), radius),
                               knot_at(p, c, fmin(end, stop), radius), pen);
        if (end <= stop || c->from + 1 >= c->last)
            return;
        c->start = stop;
    }
}

static void stroke_route(const route_painter *p, const fell_route *route, double radius,
                         fell_pen pen)
{
    route_cursor cursor = {route->tiles, route->tiles + route->count - 1, 0};
    double start = 0;
    for (size_t i = 0; i < route->structure_count; i++) {
        const fell_structure *structure = &route->structures[i];
        const double first = (double)structure->start - 0.5;
        if (p->support == FELL_SUPPORT_GROUND && first > start)
            stroke_stretch(p, &cursor, start, first, radius, pen);
        start = first + (double)structure->length;
        if (p->support == structure->support)
            stroke_stretch(p, &cursor, fmax(first, 0), start, radius, pen);
    }
    if (p->support == FELL_SUPPORT_GROUND)
        stroke_stretch(p, &cursor, start, FELL_MAX_SIDE * 1e6, radius, pen);
}

static void stroke_routes(const route_painter *p, double radius, fell_pen pen)
{
    size_t count;
    const fell_route *routes = fell_inventory_routes(p->renderer->relief->inventory, &count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(routes[i].kind, p->kind) == 0)
            stroke_route(p, &routes[i], radius, pen);
}

/* All casings of a kind come before its fillings, so that its routes join. */
static void draw_kind(const route_painter *p, const route_look *look)
{
    const int32_t cell = p->renderer->cell;
    const bool is_thin = cell < MIN_CASING;
    const double radius = is_thin ? 0.4 + 0.35 * cell : 0.9 + look->radius * cell;
    if (p->support == FELL_SUPPORT_TUNNEL) {
        const double thin = is_thin ? radius : 0.55 * radius;
        stroke_routes(p, thin, (fell_pen){is_thin ? look->thin : look->casing, 1 + 2.5 * thin});
        return;
    }

    if (p->support == FELL_SUPPORT_BRIDGE) {
        stroke_routes(p, 1.5 * radius + 1.4, (fell_pen){.color = PARAPET});
        stroke_routes(p, 1.35 * radius + 0.6, (fell_pen){.color = DECK});
    }
    stroke_routes(p, radius, (fell_pen){.color = is_thin ? look->thin : look->casing});
    if (!is_thin)
        stroke_routes(p, radius - 0.8 - 0.03 * cell,
                      (fell_pen){look->filling, look->is_dashed ? 3.5 * radius : 0});
}

void fell_relief_draw_routes(const fell_renderer *renderer, const fell_canvas *canvas)
{
    static const fell_support from_the_bottom[] = {FELL_SUPPORT_TUNNEL, FELL_SUPPORT_GROUND,
                                                   FELL_SUPPORT_BRIDGE};
    const size_t levels = FELL_COUNT(from_the_bottom) - renderer->relief->options.no_bridges;
    for (size_t level = 0; level < levels; level++)
        for (size_t i = 0; i < FELL_COUNT(route_looks); i++)
            draw_kind(
                &(route_painter){renderer, canvas, route_looks[i].kind, from_the_bottom[level]},
                &route_looks[i]);
}
