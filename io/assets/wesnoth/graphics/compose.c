/* Drawing one hex from the matches on it. */
#include "assets/wesnoth/graphics/parsed_rule.h"
#include "assets/wesnoth/graphics/terrain_graphics.h"

#include <assert.h>

enum {
    NOISE_DIVISOR = 7919,
    MAX_LAYERS = 256, /* The topmost ones are kept. The core has under 40 on a hex. */
    MAX_SIDE = 4096,
    UNIT_DEPTH = 54, /* In layer 0, images with their base from here down stand before units. */
};

/* One image on the hex being drawn. */
typedef struct layer {
    const fell_rule_image *image;
    uint32_t noise;            /* Picks its variation. */
    const fell_sprite *sprite; /* NULL until it is looked up, and if it is blank. */
} layer;

/* All images on that hex, kept in order by insertion. */
typedef struct layer_stack {
    layer layers[MAX_LAYERS + 1]; /* From the top down. */
    size_t count;
} layer_stack;

static bool is_above(const fell_rule_image *a, const fell_rule_image *b)
{
    return a->layer != b->layer ? a->layer > b->layer : a->depth > b->depth;
}

/* Of two equal images the later one is on top, and the matches give that one first. */
static void stack_layers(const fell_match_grid *grid, uint32_t hex, layer_stack *stack)
{
    const fell_rule_table *table = grid->table;
    const fell_hex_pos pos = fell_match_grid_pos(grid, hex);
    stack->count = 0;
    for (uint32_t at = grid->lists[hex]; at; at = fell_match_at(grid, at)->next) {
        const fell_rule_cell *cell = &table->cells[fell_match_at(grid, at)->cell];
        for (uint32_t i = cell->images.end; i-- > cell->images.first;) {
            size_t place = stack->count;
            for (; place > 0 && is_above(&table->images[i], stack->layers[place - 1].image);
                 place--)
                stack->layers[place] = stack->layers[place - 1];
            stack->layers[place] = (layer){
                &table->images[i],
                fell_rule_noise(&table->rules[cell->rule], fell_cell_anchor(cell, pos)), NULL};
            stack->count += stack->count < MAX_LAYERS;
        }
    }
}

static bool has_flags(const fell_match_grid *grid, uint32_t hex, fell_range flags)
{
    for (uint32_t i = flags.first; i < flags.end; i++)
        if (!fell_match_grid_has_flag(grid, hex, grid->table->flags[i]))
            return false;
    return true;
}

/* The first variant that fits and is not blank here. */
static fell_status find_sprite(const fell_terrain_graphics *graphics, uint32_t hex, int32_t side,
                               layer *l, fell_error *err)
{
    const fell_rule_table *table = graphics->grid.table;
    for (uint32_t i = l->image->variants.first; i < l->image->variants.end; i++) {
        const fell_range frames = table->variants[i].frames;
        assert(frames.first < frames.end); /* A rule with a missing image was dropped. */
        if (!has_flags(&graphics->grid, hex, table->variants[i].has_flag))
            continue;

        const fell_frame *frame =
            table->frames[frames.first + l->noise / NOISE_DIVISOR % (frames.end - frames.first)];
        const fell_sprite *sprite;
        FELL_TRY(fell_sprite_cache_get(graphics->art->sprite_cache, frame, l->image->cut, side,
                                       &sprite, err));
        if (sprite->image) {
            l->sprite = sprite;
            break;
        }
    }
    return FELL_OK;
}

static fell_point cell_of(const fell_match_grid *grid, uint32_t hex)
{
    return (fell_point){(int32_t)(hex / (uint32_t)grid->height) - 1,
                        (int32_t)(hex % (uint32_t)grid->height) - 1};
}

static bool is_in_front(const fell_rule_image *image)
{
    return image->layer > 0 || (image->layer == 0 && image->depth >= UNIT_DEPTH);
}

/* What lies beneath a sprite that hides all is never decoded. */
static fell_status compose(const fell_terrain_graphics *graphics, uint32_t hex, int32_t side,
                           fell_point corner, pixman_image_t *to, fell_error *err)
{
    layer_stack stack;
    stack_layers(&graphics->grid, hex, &stack);

    size_t count = 0;
    bool is_covered = false;
    for (; count < stack.count && !is_covered; count++) {
        FELL_TRY(find_sprite(graphics, hex, side, &stack.layers[count], err));
        is_covered = stack.layers[count].sprite && stack.layers[count].sprite->hides_all;
    }

    if (!is_covered)
        pixman_fill(pixman_image_get_data(to), pixman_image_get_stride(to) / 4, 32, 0, 0,
                    pixman_image_get_width(to), pixman_image_get_height(to), 0xFF000000);

    const fell_stage *waiting = graphics->stage;
    while (count-- > 0) {
        if (waiting && is_in_front(stack.layers[count].image))
            fell_stage_draw_props(g_steal_pointer(&waiting), cell_of(&graphics->grid, hex), to);
        const fell_sprite *sprite = stack.layers[count].sprite;
        if (sprite)
            pixman_image_composite32(sprite->hides_all ? PIXMAN_OP_SRC : PIXMAN_OP_OVER,
                                     sprite->image, NULL, to, 0, 0, 0, 0, sprite->box.x - corner.x,
                                     sprite->box.y - corner.y, sprite->box.width,
                                     sprite->box.height);
    }

    if (waiting)
        fell_stage_draw_props(waiting, cell_of(&graphics->grid, hex), to);
    if (graphics->stage)
        fell_stage_finish(graphics->stage, cell_of(&graphics->grid, hex), to);
    return FELL_OK;
}

/* Draws at the game's size, and scales the result. */
static fell_status compose_scaled(const fell_terrain_graphics *graphics, uint32_t hex, int32_t side,
                                  fell_point corner, pixman_image_t *to, fell_error *err)
{
    if (side > MAX_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "the game style draws hexes of up to %d pixels",
                         MAX_SIDE);

    pixman_image_t *square =
        pixman_image_create_bits_no_clear(PIXMAN_a8r8g8b8, FELL_HEX_SIDE, FELL_HEX_SIDE, NULL, 0);
    if (!square)
        return FELL_FAIL_MEMORY(err);

    const fell_status status =
        compose(graphics, hex, FELL_HEX_SIDE, (fell_point){0, 0}, square, err);
    if (status == FELL_OK)
        fell_square_scale(square, side, corner, to);
    pixman_image_unref(square);
    return status;
}

static fell_status draw_hex(const void *source, fell_point cell, int32_t side, fell_rect area,
                            uint32_t *pixels, size_t stride, fell_error *err)
{
    const fell_terrain_graphics *graphics = source;
    const fell_match_grid *grid = &graphics->grid;
    if (cell.x >= grid->width - 2 || cell.y >= grid->height - 2)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the map has grown; update its terrain graphics");

    pixman_image_t *to = pixman_image_create_bits(PIXMAN_a8r8g8b8, area.width, area.height, pixels,
                                                  (int)(stride * sizeof *pixels));
    if (!to)
        return FELL_FAIL_MEMORY(err);

    const uint32_t hex = (uint32_t)((cell.x + 1) * grid->height + cell.y + 1);
    const fell_status status = (side > FELL_HEX_SIDE || graphics->stage ? compose_scaled : compose)(
        graphics, hex, side, (fell_point){area.x, area.y}, to, err);
    pixman_image_unref(to);
    return status;
}

fell_cell_art fell_terrain_graphics_art(const fell_terrain_graphics *graphics)
{
    return (fell_cell_art){draw_hex, graphics};
}
