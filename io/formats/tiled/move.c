/* Resizes, flips and turns a Tiled map with all its layers and objects. */
#include "formats/tiled/cells.h"
#include "formats/tiled/draft.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/symmetry.h>

#include <math.h>

typedef struct map_mover {
    fell_tiled *tiled;
    const fell_motion *motion;
    fell_rect from, to;   /* Tiled's cells. */
    fell_tiled_grid grid; /* The new one. */
    /* What the motion does to a picture: these flips, and then perhaps a quarter turn clockwise. */
    bool flips_x, flips_y, turns;
    bool is_askew; /* It turns hexes by something else than half. */
    fell_position pivot, moved_pivot;
    const char *obstacle; /* What cannot follow, or NULL. */
    const char *obstacle_layer;
} map_mover;

static bool is_shift(const map_mover *m)
{
    return !m->motion->mirrored && !m->motion->turns;
}

static void note_obstacle(map_mover *m, const fell_tiled_layer *layer, const char *what)
{
    if (m->obstacle)
        return;
    m->obstacle = what;
    m->obstacle_layer = layer->name;
}

static fell_position turn(const map_mover *m, fell_position v)
{
    v = (fell_position){m->flips_x ? -v.x : v.x, m->flips_y ? -v.y : v.y};
    return m->turns ? (fell_position){-v.y, v.x} : v;
}

static uint32_t flip_flags(const map_mover *m, uint32_t gid)
{
    return gid ^ (m->flips_x ? FELL_GID_HORIZONTAL : 0) ^ (m->flips_y ? FELL_GID_VERTICAL : 0);
}

static uint32_t turn_flags(const map_mover *m, uint32_t gid)
{
    gid = flip_flags(m, gid);
    if (!m->turns)
        return gid;
    const uint32_t kept = (gid & ~(FELL_GID_HORIZONTAL | FELL_GID_VERTICAL)) ^ FELL_GID_DIAGONAL;
    return kept | (gid & FELL_GID_VERTICAL ? 0 : FELL_GID_HORIZONTAL) |
           (gid & FELL_GID_HORIZONTAL ? FELL_GID_VERTICAL : 0);
}

/* A flag flips a tile within its own box, which must be the cell's for it to end up right. */
static bool can_flip(const map_mover *m, uint32_t gid)
{
    const fell_tile_range *range = fell_tiled_range(m->tiled->parts, gid);
    const fell_tiled_grid *grid = &m->tiled->grid;
    const bool is_turned_hex =
        grid->orientation == FELL_HEXAGONAL && gid & (FELL_GID_DIAGONAL | FELL_GID_HEX_120);
    if (!range || m->is_askew || is_turned_hex)
        return false;

    const fell_tileset *tileset = range->tileset;
    const fell_tiled_object as_object = {.tileset = tileset, .tile = gid - range->first_gid};
    fell_position size = tileset->fits_grid ? fell_cell_size(grid) : fell_object_size(&as_object);
    if (gid & FELL_GID_DIAGONAL)
        size = (fell_position){size.y, size.x};
    const bool fits_x = size.x + 2 * tileset->offset.x == grid->tile_width;
    const bool fits_y = size.y - 2 * tileset->offset.y == grid->tile_height;
    return m->turns ? fits_x && fits_y && size.x == size.y
                    : (fits_x || !m->flips_x) && (fits_y || !m->flips_y);
}

static void move_cells(map_mover *m, const fell_tiled_layer *layer)
{
    fell_gid_grid *old = layer->node->cells;
    const int32_t extra = old->area.width - m->from.width;
    fell_gid_grid *now = layer->node->cells = fell_gid_grid_create(
        (fell_rect){m->to.x, m->to.y, m->to.width + extra, m->to.height + extra});
    now->text_area = old->text_area;
    now->is_changed = true;

    /* Our own icons are chosen anew. */
    const fell_tile_range *own = layer->role && !is_shift(m) ? m->tiled->parts->own_range : NULL;
    const fell_motion back = fell_motion_inverse(m->motion);
    uint32_t *to = now->gids;
    uint32_t allowed = 0;
    for (fell_point at = {0, 0}; at.y < now->area.height && !(own && extra); at.y++) {
        for (at.x = 0; at.x < now->area.width; at.x++, to++) {
            fell_point cell = fell_motion_of_cell(&back, at);
            cell = (fell_point){cell.x + m->from.x, cell.y + m->from.y};
            *to = fell_rect_has_point(old->area, cell) ? *fell_gid_at(old, cell) : 0;
            if (is_shift(m) || !(*to & FELL_GID_MASK) ||
                (own && fell_tiled_range(m->tiled->parts, *to) == own))
                continue;
            if (*to != allowed && !can_flip(m, *to))
                note_obstacle(m, layer,
                              "tiles that do not fill their cells, or are turned as hexes");
            allowed = *to;
            *to = m->is_askew ? *to : turn_flags(m, *to);
        }
    }
    fell_gid_grid_destroy(old);

    if (!m->tiled->is_infinite) {
        fell_node_set_number(layer->node, "width", now->area.width);
        fell_node_set_number(layer->node, "height", now->area.height);
    }
}

/* An attribute that was left out for being 0 is left out again. */
static void set_or_omit(fell_node *node, const char *name, double value)
{
    if (fabs(value) > 1e-9)
        fell_node_set_number(node, name, value);
    else if (fell_node_number(node, name, 0) != 0)
        fell_node_set(node, name, NULL);
}

static void move_offset(map_mover *m, const fell_tiled_layer *layer)
{
    fell_node *node = layer->node;
    const bool is_old_image =
        layer->kind == FELL_LAYER_IMAGE && !fell_node_get(node, "offsetx") &&
        (fell_node_number(node, "x", 0) != 0 || fell_node_number(node, "y", 0) != 0);
    const char *x = is_old_image ? "x" : "offsetx";
    const char *y = is_old_image ? "y" : "offsety";
    const bool has_y = layer->kind != FELL_LAYER_IMAGE || is_old_image || fell_node_get(node, x);
    fell_position offset = {fell_node_number(node, x, 0), has_y ? fell_node_number(node, y, 0) : 0};
    if (layer->kind != FELL_LAYER_IMAGE)
        offset = turn(m, offset);
    else if (is_shift(m))
        offset = (fell_position){offset.x + m->moved_pivot.x - m->pivot.x,
                                 offset.y + m->moved_pivot.y - m->pivot.y};
    else if (layer->image.path || layer->image.embedded)
        note_obstacle(m, layer, "an image, which Tiled cannot flip or turn");

    /* Tiled ignores an image's offsety unless there is an offsetx. */
    if (layer->kind == FELL_LAYER_IMAGE && !is_old_image && fabs(offset.y) > 1e-9)
        fell_node_set_number(node, x, offset.x);
    else
        set_or_omit(node, x, offset.x);
    set_or_omit(node, y, offset.y);
}

static void turn_points(const map_mover *m, const fell_tiled_object *object)
{
    g_autoptr(GArray) points = fell_shape_points(object->shape);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < points->len; i++) {
        const fell_position point = turn(m, g_array_index(points, fell_position, i));
        char x[G_ASCII_DTOSTR_BUF_SIZE];
        char y[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(text, "%s%s,%s", i ? " " : "", fell_format_decimal(x, point.x),
                               fell_format_decimal(y, point.y));
    }

    /* The shape may have been its template's. */
    fell_node *shape = fell_node_find(object->node, object->shape->name);
    fell_node_set(shape ? shape : fell_node_add(object->node, object->shape->name), "points",
                  text->str);
}

static void flip_tile_object(map_mover *m, const fell_tiled_object *object)
{
    for (guint i = 0; i < m->tiled->parts->ranges->len; i++) {
        const fell_tile_range *range = fell_tiled_range_at(m->tiled, i);
        if (range->tileset == object->tileset) {
            fell_node_set_number(object->node, "gid",
                                 flip_flags(m, object->tile + range->first_gid));
            return;
        }
    }
    note_obstacle(m, fell_tiled_layer_at(m->tiled, object->layer),
                  "a template whose tileset the map lacks");
}

static void set_degrees(const fell_tiled_object *object, double degrees)
{
    if (degrees == object->degrees)
        return;
    if (object->pattern)
        fell_node_set_number(object->node, "rotation", degrees);
    else
        set_or_omit(object->node, "rotation", degrees);
}

/* Returns how far its place must move besides, since a box hangs from one of its corners. */
static fell_position turn_shape(map_mover *m, const fell_tiled_object *object)
{
    const double degrees = m->flips_x == m->flips_y ? object->degrees : -object->degrees;
    if (fell_node_get(object->shape, "points") || fell_node_is(object->shape, "point")) {
        if (!fell_node_is(object->shape, "point"))
            turn_points(m, object);
        set_degrees(object, degrees);
        return (fell_position){0, 0};
    }
    if (object->tileset && (m->flips_x || m->flips_y))
        flip_tile_object(m, object);

    const fell_position size = fell_object_size(object);
    const fell_position anchor = fell_object_anchor(m->tiled, object);
    const fell_position arm = {m->flips_x * (2 * anchor.x - 1) * size.x,
                               m->flips_y * (2 * anchor.y - 1) * size.y};
    const double angle = (degrees + 90 * m->turns) * G_PI / 180;
    fell_position shift = {arm.x * cos(angle) - arm.y * sin(angle),
                           arm.x * sin(angle) + arm.y * cos(angle)};

    /* Games read an upright box more readily than a turned one. */
    const bool stays_upright =
        m->turns && degrees == 0 && !object->tileset && !fell_node_is(object->shape, "text");
    if (stays_upright && size.x != size.y) {
        fell_node_set_number(object->node, "width", size.y);
        fell_node_set_number(object->node, "height", size.x);
    }
    shift.x -= stays_upright ? size.y : 0;
    set_degrees(object, m->turns && !stays_upright ? fmod(degrees + 90, 360) : degrees);
    return shift;
}

static void move_object(map_mover *m, const fell_tiled_object *object)
{
    /* A named point follows its location. */
    if (m->is_askew) {
        if (!object->name || !fell_node_is(object->shape, "point"))
            note_obstacle(m, fell_tiled_layer_at(m->tiled, object->layer),
                          "objects, which cannot turn with hexes");
        return;
    }

    const fell_position old = fell_object_to_screen(&m->tiled->grid, object->place);
    const fell_position arm = turn(m, (fell_position){old.x - m->pivot.x, old.y - m->pivot.y});
    const fell_position shift = is_shift(m) ? (fell_position){0, 0} : turn_shape(m, object);
    const fell_position now =
        fell_screen_to_object(&m->grid, (fell_position){m->moved_pivot.x + arm.x + shift.x,
                                                        m->moved_pivot.y + arm.y + shift.y});
    if (fabs(now.x - object->place.x) > 1e-9)
        fell_node_set_number(object->node, "x", now.x);
    if (fabs(now.y - object->place.y) > 1e-9)
        fell_node_set_number(object->node, "y", now.y);
}

static map_mover start_moving(fell_tiled *tiled, const fell_flattening *flat,
                              const fell_motion *motion, fell_point size)
{
    const int half = fell_grid_sides(motion->grid) / 2;
    map_mover m = {.tiled = tiled, .motion = motion, .from = flat->frame, .grid = tiled->grid};
    m.turns = motion->grid == FELL_GRID_SQUARE && motion->turns % 2;
    m.is_askew = motion->grid == FELL_GRID_HEX && motion->turns % half;
    m.flips_y = motion->turns >= half;
    m.flips_x = motion->mirrored != m.flips_y;

    /* An infinite map grows around its cells, which keep their coordinates. */
    m.to = (fell_rect){m.from.x, m.from.y, size.x, size.y};
    if (tiled->is_infinite && is_shift(&m) && motion->grid == FELL_GRID_SQUARE)
        m.to = fell_rect_moved(m.to, -motion->shift.x, -motion->shift.y);
    if (!tiled->is_infinite) {
        m.grid.width = size.x;
        m.grid.height = size.y;
    }

    /* The same cells must touch afterward. The motion of hexes sees to that itself. */
    const fell_point first = {m.from.x, m.from.y};
    const fell_point image = fell_motion_of_cell(motion, (fell_point){0, 0});
    const fell_point moved = {m.to.x + image.x, m.to.y + image.y};
    if (fell_is_staggered(&m.grid) && motion->grid == FELL_GRID_SQUARE)
        m.grid.staggers_odd ^= fell_cell_is_shifted(&m.grid, first) ^
                               fell_cell_is_shifted(&m.grid, moved) ^
                               (m.grid.staggers_rows ? m.flips_x : m.flips_y);
    m.pivot = fell_cell_center(&tiled->grid, first);
    m.moved_pivot = fell_cell_center(&m.grid, moved);
    return m;
}

static fell_status check_grid(const map_mover *m, const fell_flattening *flat, fell_error *err)
{
    const fell_tiled_grid *grid = &m->tiled->grid;
    if (flat->is_transposed || flat->has_new_column)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "these hexes are resized and flipped only with one layer shown");
    if (!is_shift(m) && (grid->orientation == FELL_ISOMETRIC || grid->orientation == FELL_OBLIQUE))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the tiles of a slanted map cannot be flipped or turned with its cells");
    if (m->turns && (grid->orientation != FELL_ORTHOGONAL || grid->tile_width != grid->tile_height))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "only a map of square tiles can make a quarter turn");
    return FELL_OK;
}

static fell_status report_obstacle(const fell_context *ctx, const map_mover *m, bool is_lossy,
                                   fell_error *err)
{
    if (!m->obstacle)
        return FELL_OK;
    fell_error problem;
    fell_error_set(&problem, is_lossy ? FELL_OK : FELL_ERROR_INPUT,
                   "layer \"%.40s\" %s the map: it has %s", m->obstacle_layer,
                   is_lossy ? "does not quite follow" : "cannot be flipped or turned with",
                   m->obstacle);
    fell_error_set_code(&problem, FELL_CODE_CANNOT_MOVE);
    fell_error_set_file(&problem, m->tiled->source.name);
    if (is_lossy) {
        fell_context_warn(ctx, &problem);
        return FELL_OK;
    }

    fell_error_advise(&problem, FELL_HINT_ALLOW_DROP, "allow that it comes out wrong");
    if (err)
        *err = problem;
    return FELL_ERROR_INPUT;
}

fell_status fell_tiled_move(const fell_context *ctx, fell_tiled *tiled, fell_flattening *flat,
                            const fell_motion *motion, fell_point size, bool is_lossy,
                            fell_error *err)
{
    map_mover m = start_moving(tiled, flat, motion, size);
    FELL_TRY(check_grid(&m, flat, err));
    FELL_TRY(fell_tiled_decode_all(ctx, tiled, true, err));

    uint64_t cells = 0;
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        cells += layer->kind == FELL_LAYER_TILES ? (uint64_t)size.x * (uint64_t)size.y : 0;
        if (cells > FELL_TILED_MAX_CELLS)
            return FELL_FAIL(err, FELL_ERROR_LIMIT,
                             "a Tiled map is edited with up to %d cells in all its layers",
                             FELL_TILED_MAX_CELLS);
        if (layer->kind == FELL_LAYER_TILES)
            move_cells(&m, layer);
        move_offset(&m, layer);
    }
    for (guint i = 0; i < tiled->objects->len; i++)
        move_object(&m, fell_tiled_object_at(tiled, i));

    FELL_TRY(report_obstacle(ctx, &m, is_lossy, err));

    fell_node_set_number(tiled->root, "width", m.grid.width);
    fell_node_set_number(tiled->root, "height", m.grid.height);
    if (m.grid.staggers_odd != tiled->grid.staggers_odd)
        fell_node_set(tiled->root, "staggerindex", m.grid.staggers_odd ? "odd" : "even");
    flat->frame = m.to;
    return fell_tiled_index(ctx, tiled, err);
}

fell_status fell_tiled_make_symmetric(const fell_tiled_draft *draft, const fell_symmetry *symmetry,
                                      fell_error *err)
{
    fell_tiled *tiled = draft->tiled;
    FELL_TRY(fell_tiled_decode_layer(draft->ctx, tiled, (guint)draft->flat.layer, err));
    const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, (guint)draft->flat.layer);
    fell_gid_grid *cells = layer->node->cells;
    map_mover all = {.tiled = tiled};
    cells->is_changed = true;

    /* An original is never a copy, so the order does not matter. */
    for (fell_point at = {0, 0}; at.y < draft->size.y; at.y++) {
        if (fell_context_canceled(draft->ctx))
            return FELL_FAIL_CANCELED(err);
        for (at.x = 0; at.x < draft->size.x; at.x++) {
            fell_point original;
            const fell_motion motion = fell_symmetry_original(draft->view, symmetry, at, &original);
            if (fell_point_equal(original, at))
                continue;
            const map_mover m = start_moving(tiled, &draft->flat, &motion, draft->size);
            const uint32_t gid = *fell_gid_at(cells, fell_cell_to_tiled(&draft->flat, original));
            FELL_TRY(check_grid(&m, &draft->flat, err));
            if (gid & FELL_GID_MASK && !can_flip(&m, gid))
                note_obstacle(&all, layer, "tiles that do not fill their cells");
            *fell_gid_at(cells, fell_cell_to_tiled(&draft->flat, at)) =
                gid & FELL_GID_MASK ? turn_flags(&m, gid) : 0;
        }
    }
    return report_obstacle(draft->ctx, &all, draft->is_lossy, err);
}
