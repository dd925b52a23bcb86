/* The shape of bridges and tunnels, for meshes and views. */
#include "land/job.h"
#include "land/routes/structures.h"

#include <fellmap/internal/landscaping.h>

#include <math.h>

#define PIER_HALF_LENGTH 0.08

enum {
    DECK_DEPTH = 12,
    TUNNEL_HEIGHT = 55,
};

static const fell_beam parts[] = {
    [FELL_BEAM_DECK] = {FELL_BEAM_DECK, 0xD8D2C4, .half_width = 0.3, .depth = DECK_DEPTH},
    [FELL_BEAM_PIER] = {FELL_BEAM_PIER, 0xA8A094, .half_width = 0.22},
    [FELL_BEAM_TUNNEL] = {FELL_BEAM_TUNNEL, 0x3A3632, .half_width = 0.3, .depth = TUNNEL_HEIGHT},
};

typedef struct beam_visitor {
    void (*visit)(void *user, const fell_beam *beam);
    void *user;
} beam_visitor;

static void set_end(fell_beam *beam, size_t end, double x, double y, double height)
{
    beam->ends[end].x = x + 0.5;
    beam->ends[end].y = y + 0.5;
    beam->ends[end].height = height;
}

static void visit_tile(const beam_visitor *v, const fell_route_step *step, int32_t lowest)
{
    const fell_point tile = step->tile;
    const fell_point sides[] = {step->previous, step->next};
    const double lift = step->support == FELL_SUPPORT_TUNNEL ? TUNNEL_HEIGHT : 0;
    const double way = (step->entry + step->exit) / 2.0;
    for (size_t side = 0; side < 2; side++) {
        fell_beam half =
            parts[step->support == FELL_SUPPORT_TUNNEL ? FELL_BEAM_TUNNEL : FELL_BEAM_DECK];
        set_end(&half, 0, tile.x, tile.y, way + lift);
        set_end(&half, 1, (tile.x + sides[side].x) / 2.0, (tile.y + sides[side].y) / 2.0,
                (side ? step->exit : step->entry) + lift);
        if (!fell_point_equal(tile, sides[side]))
            v->visit(v->user, &half);
    }

    fell_beam pier = parts[FELL_BEAM_PIER];
    const double length = hypot(step->next.x - step->previous.x, step->next.y - step->previous.y);
    pier.depth = way - DECK_DEPTH - lowest;
    if (step->support != FELL_SUPPORT_BRIDGE || pier.depth <= 0 || length == 0)
        return;
    for (size_t end = 0; end < 2; end++) {
        const double share = (end ? PIER_HALF_LENGTH : -PIER_HALF_LENGTH) / length;
        set_end(&pier, end, tile.x + (step->next.x - step->previous.x) * share,
                tile.y + (step->next.y - step->previous.y) * share, way - DECK_DEPTH);
    }
    v->visit(v->user, &pier);
}

static fell_status visit_routes(const fell_view *view, const fell_inventory *inventory,
                                fell_rect area, const beam_visitor *v, fell_error *err)
{
    for (size_t i = 0; i < inventory->routes.count; i++) {
        const fell_route *route = &inventory->routes.items[i];
        for (fell_route_step step = {0};
             step.structure < route->structure_count && fell_route_next(route, &step);) {
            fell_route_ground ground;
            if (step.support == FELL_SUPPORT_GROUND || !fell_rect_has_point(area, step.tile))
                continue;
            FELL_TRY(fell_route_ground_read(view, inventory, step.tile, &ground, err));

            /* No pier stands on another route or a building. */
            const uint16_t *h = ground.heights;
            visit_tile(v, &step,
                       ground.occupant >= FELL_OCCUPANT_BUILDING
                           ? UINT16_MAX
                           : fell_min(fell_min(h[0], h[1]), fell_min(h[2], h[3])));
        }
    }
    return FELL_OK;
}

fell_status fell_view_beams(const fell_context *ctx, const fell_view *view, fell_rect area,
                            void (*visit)(void *user, const fell_beam *beam), void *user,
                            fell_error *err)
{
    fell_inventory *inventory;
    FELL_TRY(fell_inventory_create(ctx, view, &inventory, err));
    const fell_status status =
        visit_routes(view, inventory, area, &(beam_visitor){visit, user}, err);
    fell_inventory_destroy(inventory);
    return status;
}
