/* Prepares every stamp once, so that drawing needs neither fonts nor locks. */
#include "render/decor.h"

#include "base/integer.h"
#include "base/memory.h"

#include <fellmap/internal/entry.h>
#include <fellmap/paint.h>

enum {
    MIN_SYMBOL = 12,
    MAX_SYMBOL = 256,
    MAX_LABELS = 4096,
};

typedef struct preparer {
    const fell_allocator *allocator;
    fell_decor *decor;
    size_t labels;
    bool failed;
} preparer;

/* Sizes are in hundredths of a symbol. */
static bool make_stamp(preparer *p, fell_stamp *stamp, int32_t width, int32_t height)
{
    stamp->width = fell_max(p->decor->side * width / 100, 1);
    stamp->height = fell_max(p->decor->side * height / 100, 1);
    stamp->coverage = fell_alloc_zeroed(p->allocator, (size_t)stamp->width, (size_t)stamp->height);
    p->failed |= !stamp->coverage;
    return stamp->coverage != NULL;
}

static void make_label(preparer *p, fell_stamp *stamp, const char *text, int32_t width,
                       int32_t height)
{
    const fell_render_options *options = &p->decor->options;
    if (options->label && *text && p->labels++ < MAX_LABELS && make_stamp(p, stamp, width, height))
        options->label(options->user, text, stamp->coverage, stamp->width, stamp->height);
}

static void prepare_locations(preparer *p, const fell_location *locations)
{
    fell_decor *decor = p->decor;
    /* Backward, so that of two on one cell the lower side shows. */
    for (size_t i = decor->location_count; i-- > 0;) {
        const int32_t side = fell_location_side(locations[i].name);
        fell_location_look *look = &decor->locations[i];
        if (side > 0 && (size_t)side <= decor->options.side_color_count)
            look->color = decor->options.side_colors[side - 1];
        if (side > 0 && !look->color)
            look->color = fell_side_color(side);
        make_label(p, &look->label, locations[i].name, side ? 56 : 96, side ? 56 : 30);
        fell_table_set(&decor->location_at, fell_decor_key(locations[i].cell), i + 1);
    }
}

static bool shows_terrain(const fell_render_options *options)
{
    return (options->style == FELL_STYLE_COLOR || options->style == FELL_STYLE_GAME) &&
           options->terrain;
}

static void prepare_stamps(preparer *p, const fell_view *view)
{
    fell_decor *decor = p->decor;
    for (size_t i = 0; decor->options.coordinates && i < FELL_COUNT(decor->digits); i++)
        make_label(p, &decor->digits[i], (char[]){FELL_DIGITS[i], '\0'},
                   FELL_DIGITS[i] == ',' ? 9 : 15, 23);

    uint32_t needed = UINT32_MAX << FELL_SYMBOL_DISC_RIM;
    for (size_t i = 0; shows_terrain(&decor->options) && i < decor->entry_count; i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        fell_entry_look *look = &decor->entries[i];
        if (decor->options.style == FELL_STYLE_COLOR)
            needed |= look->symbols = fell_symbols_of(decor->options.terrain, &entry);
        if (fell_terrain_set_knows(decor->options.terrain, &entry))
            continue;
        const int32_t height = decor->options.coordinates ? 25 : 34;
        make_label(p, &look->labels[0], entry.terrain, 76, height);
        make_label(p, &look->labels[1],
                   fell_entry_join(&(fell_palette_entry){.overlay = entry.overlay}).text, 76,
                   height);
    }

    for (fell_symbol symbol = 0; symbol < FELL_SYMBOL_COUNT; symbol++)
        if (needed >> symbol & 1 && make_stamp(p, &decor->symbols[symbol], 100, 100))
            fell_symbol_draw(symbol, decor->symbols[symbol].coverage, decor->side);
}

bool fell_decor_create(fell_renderer *renderer, const fell_render_options *options)
{
    const fell_allocator *allocator = &renderer->allocator;
    size_t count;
    const fell_location *locations = fell_view_locations(renderer->view, &count);
    count = options->style == FELL_STYLE_COLOR || options->locations ? count : 0;

    const bool fits_symbols = renderer->cell >= MIN_SYMBOL;
    if (!options->highlight && !(fits_symbols && (shows_terrain(options) || options->coordinates ||
                                                  options->outlines || count > 0)))
        return true;

    fell_decor *decor = renderer->decor = fell_alloc_zeroed(allocator, 1, sizeof *decor);
    if (!decor)
        return false;
    decor->options = *options;
    if (!fits_symbols)
        return true;

    decor->side = fell_min(fell_min(renderer->cell, renderer->cell_height), MAX_SYMBOL);
    decor->entries = fell_alloc_zeroed(allocator, renderer->palette_size, sizeof *decor->entries);
    decor->locations = fell_alloc_zeroed(allocator, count, sizeof *decor->locations);
    if (!decor->entries || !decor->locations ||
        !fell_table_reserve(&decor->location_at, allocator, count))
        return false;

    decor->entry_count = renderer->palette_size;
    decor->location_count = count;
    preparer p = {allocator, .decor = decor};
    prepare_stamps(&p, renderer->view);
    prepare_locations(&p, locations);
    return !p.failed;
}

void fell_decor_destroy(fell_decor *decor, const fell_allocator *allocator)
{
    if (!decor)
        return;
    for (size_t i = 0; i < FELL_SYMBOL_COUNT; i++)
        fell_free(allocator, decor->symbols[i].coverage);
    for (size_t i = 0; i < FELL_COUNT(decor->digits); i++)
        fell_free(allocator, decor->digits[i].coverage);
    for (size_t i = 0; i < 2 * decor->entry_count; i++)
        fell_free(allocator, decor->entries[i / 2].labels[i % 2].coverage);
    for (size_t i = 0; i < decor->location_count; i++)
        fell_free(allocator, decor->locations[i].label.coverage);
    fell_free(allocator, decor->entries);
    fell_free(allocator, decor->locations);
    fell_table_release(&decor->location_at, allocator);
    fell_free(allocator, decor);
}
