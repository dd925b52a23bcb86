/* Drawing one hex from the notes on it. */
#include "assets/wesnoth/graphics/draft.h"
#include "assets/wesnoth/graphics/scenery.h"

enum {
    NOISE_DIVISOR = 7919,
    MOST_LAYERS = 256, /* The topmost ones are kept. The core has under 40 on a hex. */
    LARGEST_SIDE = 4096,
};

typedef struct layer {
    const fell_book_image *image;
    uint32_t noise;
    const fell_piece *piece;
} layer;

typedef struct pile {
    layer layers[MOST_LAYERS + 1]; /* From the top down. */
    size_t count;
} pile;

static bool is_above(const fell_book_image *a, const fell_book_image *b)
{
    return a->layer != b->layer ? a->layer > b->layer : a->depth > b->depth;
}

/* Of two equal images the later one is on top, and the notes give that one first. */
static void pile_up(const fell_field *field, uint32_t hex, pile *p)
{
    const fell_book *book = field->book;
    const fell_spot spot = fell_field_spot(field, hex);
    p->count = 0;
    for (uint32_t at = field->lists[hex]; at; at = fell_field_note(field, at)->next) {
        const fell_book_cell *cell = &book->cells[fell_field_note(field, at)->cell];
        for (uint32_t i = cell->images.end; i-- > cell->images.first;) {
            size_t place = p->count;
            for (; place > 0 && is_above(&book->images[i], p->layers[place - 1].image); place--)
                p->layers[place] = p->layers[place - 1];
            p->layers[place] = (layer){
                &book->images[i],
                fell_rule_noise(&book->rules[cell->rule], fell_cell_anchor(cell, spot)), NULL};
            p->count += p->count < MOST_LAYERS;
        }
    }
}

static bool has_flags(const fell_field *field, uint32_t hex, fell_range flags)
{
    for (uint32_t i = flags.first; i < flags.end; i++)
        if (!fell_field_has_flag(field, hex, field->book->flags[i]))
            return false;
    return true;
}

/* The first variant that fits and is not blank here. */
static fell_status find_piece(const fell_scenery *scenery, uint32_t hex, int32_t side, layer *l,
                              fell_error *err)
{
    const fell_book *book = scenery->field.book;
    for (uint32_t i = l->image->variants.first; i < l->image->variants.end; i++) {
        const fell_range frames = book->variants[i].frames;
        if (!has_flags(&scenery->field, hex, book->variants[i].needs))
            continue;
        const fell_frame *frame =
            book->frames[frames.first + l->noise / NOISE_DIVISOR % (frames.end - frames.first)];
        const fell_piece *piece;
        FELL_TRY(fell_pieces_get(scenery->art->pieces, frame, l->image->cut, side, &piece, err));
        if (piece->image) {
            l->piece = piece;
            break;
        }
    }
    return FELL_OK;
}

/* What lies beneath a piece that hides all is never decoded. */
static fell_status compose(const fell_scenery *scenery, uint32_t hex, int32_t side,
                           fell_point corner, pixman_image_t *to, fell_error *err)
{
    pile p;
    pile_up(&scenery->field, hex, &p);
    size_t count = 0;
    bool is_covered = false;
    for (; count < p.count && !is_covered; count++) {
        FELL_TRY(find_piece(scenery, hex, side, &p.layers[count], err));
        is_covered = p.layers[count].piece && p.layers[count].piece->hides_all;
    }
    if (!is_covered)
        pixman_fill(pixman_image_get_data(to), pixman_image_get_stride(to) / 4, 32, 0, 0,
                    pixman_image_get_width(to), pixman_image_get_height(to), 0xFF000000);
    while (count-- > 0) {
        const fell_piece *piece = p.layers[count].piece;
        if (piece)
            pixman_image_composite32(piece->hides_all ? PIXMAN_OP_SRC : PIXMAN_OP_OVER,
                                     piece->image, NULL, to, 0, 0, 0, 0, piece->box.x - corner.x,
                                     piece->box.y - corner.y, piece->box.width, piece->box.height);
    }
    return FELL_OK;
}

static fell_status compose_enlarged(const fell_scenery *scenery, uint32_t hex, int32_t side,
                                    fell_point corner, pixman_image_t *to, fell_error *err)
{
    if (side > LARGEST_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "the game style draws hexes of up to %d pixels",
                         LARGEST_SIDE);
    pixman_image_t *square =
        pixman_image_create_bits_no_clear(PIXMAN_a8r8g8b8, FELL_HEX_SIDE, FELL_HEX_SIDE, NULL, 0);
    if (!square)
        return FELL_FAIL_MEMORY(err);
    const fell_status status =
        compose(scenery, hex, FELL_HEX_SIDE, (fell_point){0, 0}, square, err);
    if (status == FELL_OK)
        fell_square_scale(square, side, corner, to);
    pixman_image_unref(square);
    return status;
}

static fell_status draw_hex(const void *source, fell_point cell, int32_t side, fell_rect area,
                            uint32_t *pixels, size_t stride, fell_error *err)
{
    const fell_scenery *scenery = source;
    const fell_field *field = &scenery->field;
    if (cell.x >= field->width - 2 || cell.y >= field->height - 2)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the map has grown; update its scenery");
    pixman_image_t *to = pixman_image_create_bits(PIXMAN_a8r8g8b8, area.width, area.height, pixels,
                                                  (int)(stride * sizeof *pixels));
    if (!to)
        return FELL_FAIL_MEMORY(err);
    const uint32_t hex = (uint32_t)((cell.x + 1) * field->height + cell.y + 1);
    const fell_status status = (side > FELL_HEX_SIDE ? compose_enlarged : compose)(
        scenery, hex, side, (fell_point){area.x, area.y}, to, err);
    pixman_image_unref(to);
    return status;
}

fell_cell_art fell_scenery_art(const fell_scenery *scenery)
{
    return (fell_cell_art){draw_hex, scenery};
}
