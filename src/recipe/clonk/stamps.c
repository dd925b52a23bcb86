#include "recipe/clonk/stamps.h"

#include "base/memory.h"

#include <string.h>

/* Gives the highest piece's number. */
static size_t survey(fell_clonk_stamp stamp, fell_piece_facts *pieces)
{
    size_t highest = 0;
    const uint8_t *piece = stamp.pieces;
    for (int32_t y = 0; y < stamp.height; y++) {
        for (int32_t x = 0; x < stamp.width; x++, piece++) {
            pieces[*piece].pixels++;
            pieces[*piece].wraps_across |= x == 0 || x == stamp.width - 1;
            pieces[*piece].wraps_down |= y == 0 || y == stamp.height - 1;
            highest = *piece > highest ? *piece : highest;
        }
    }
    return highest;
}

fell_stamping *fell_stamping_create(const fell_allocator *allocator, fell_clonk_stamp stamp,
                                    fell_point size)
{
    fell_piece_facts pieces[UINT8_MAX + 1] = {0};
    const size_t piece_count = survey(stamp, pieces) + 1;
    const size_t columns = (size_t)(size.x / stamp.width) + 2;
    const uint64_t copies = (uint64_t)piece_count * columns * (uint64_t)(size.y / stamp.height + 2);
    const uint64_t bytes = sizeof(fell_stamping) + copies * sizeof(fell_piece_copy);
    fell_stamping *stamping =
        bytes <= INT32_MAX ? fell_alloc_zeroed(allocator, (size_t)bytes, 1) : NULL;
    if (!stamping)
        return NULL;

    stamping->stamp = stamp;
    stamping->piece_count = piece_count;
    stamping->columns = columns;
    memcpy(stamping->pieces, pieces, sizeof pieces);
    return stamping;
}

/* A walk along a row of the landscape. */
typedef struct tile_walk {
    fell_point tile, within;
} tile_walk;

static tile_walk walk_from(const fell_stamping *s, int32_t x, int32_t y)
{
    return (tile_walk){{x / s->stamp.width, y / s->stamp.height},
                       {x % s->stamp.width, y % s->stamp.height}};
}

/* Gives the piece at hand, sets the index of its copy, and goes one pixel on. */
static inline uint8_t take_pixel(const fell_stamping *s, tile_walk *at, size_t *copy)
{
    const uint8_t piece =
        s->stamp.pieces[(size_t)at->within.y * (size_t)s->stamp.width + (size_t)at->within.x];
    const int32_t column =
        at->tile.x + (s->pieces[piece].wraps_across && at->within.x >= s->stamp.width / 2);
    const int32_t row =
        at->tile.y + (s->pieces[piece].wraps_down && at->within.y >= s->stamp.height / 2);
    *copy = ((size_t)row * s->columns + (size_t)column) * s->piece_count + piece;

    if (++at->within.x == s->stamp.width) {
        at->within.x = 0;
        at->tile.x++;
    }
    return piece;
}

void fell_stamping_cover(fell_stamping *stamping, fell_rect cell, uint16_t value)
{
    for (int32_t y = cell.y; y < cell.y + cell.height; y++) {
        tile_walk at = walk_from(stamping, cell.x, y);
        for (int32_t n = 0; n < cell.width; n++) {
            size_t copy;
            if (take_pixel(stamping, &at, &copy))
                stamping->copies[copy] =
                    (fell_piece_copy){stamping->copies[copy].covered + 1, value};
        }
    }
}

void fell_stamping_draw(const fell_stamping *stamping, const fell_polygon_canvas *canvas)
{
    const fell_rect clip = canvas->clip;
    for (int32_t y = 0; y < clip.height; y++) {
        tile_walk at = walk_from(stamping, clip.x, clip.y + y);
        uint16_t *row = canvas->pixels + (size_t)y * canvas->stride;
        for (int32_t x = 0; x < clip.width; x++) {
            size_t index;
            const uint8_t piece = take_pixel(stamping, &at, &index);
            const fell_piece_copy copy = stamping->copies[index];
            if (copy.covered > 0 &&
                copy.covered >= stamping->pieces[piece].pixels * stamping->stamp.min_overlap / 100)
                row[x] = copy.value;
        }
    }
}
