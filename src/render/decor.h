/* What is drawn over the flat colors: outlines, symbols, starts, labels and marks. */
#ifndef FELL_RENDER_DECOR_H
#define FELL_RENDER_DECOR_H

#include "base/table.h"
#include "render/renderer.h"
#include "render/symbols.h"

#define FELL_DIGITS "0123456789,"

typedef struct fell_stamp {
    int32_t width, height;
    uint8_t *coverage; /* NULL draws nothing. */
} fell_stamp;

typedef struct fell_entry_look {
    uint32_t symbols;
    fell_stamp labels[2]; /* The layers of an unknown entry. */
} fell_entry_look;

typedef struct fell_location_look {
    uint32_t color; /* 0 unless a side starts there. */
    fell_stamp label;
} fell_location_look;

struct fell_decor {
    fell_render_options options;
    int32_t side; /* Of a symbol; 0 if cells are too small for any. */
    fell_stamp symbols[FELL_SYMBOL_COUNT];
    fell_stamp digits[sizeof FELL_DIGITS - 1];
    fell_entry_look *entries;
    fell_location_look *locations;
    size_t entry_count, location_count;
    fell_table location_at; /* From a cell's key to 1 + an index. */
};

static inline uint64_t fell_decor_key(fell_point cell)
{
    return ((uint64_t)cell.y + 1) << 32 | (uint32_t)cell.x;
}

/* Sets `renderer->decor` if there is anything to draw. False when memory runs out. */
bool fell_decor_create(fell_renderer *renderer, const fell_render_options *options);
void fell_decor_destroy(fell_decor *decor, const fell_allocator *allocator);

/* The surface holds colors, and the flat ones are drawn. */
fell_status fell_decor_draw(const fell_renderer *renderer, fell_rect area,
                            fell_render_target surface, fell_error *err);

#endif
