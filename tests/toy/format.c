/*
 * The smallest whole format, and the example in CONTRIBUTING.md. After its first line, a toy map
 * has a row of characters for each row of cells: '~' is water and '.' is grass.
 */
#include "format.h"

#include <fellmap/edit.h>

#include <string.h>

#define MAGIC "toy map\n"

static fell_confidence sniff(const fell_sniffing *sniffing)
{
    return g_str_has_prefix(sniffing->source->text, MAGIC) ? FELL_CONFIDENCE_CERTAIN
                                                           : FELL_CONFIDENCE_NONE;
}

static fell_status read_cells(const fell_source *source, fell_rect all, fell_edit *edit,
                              fell_error *err)
{
    uint16_t water;
    FELL_TRY(fell_edit_intern(edit, &(fell_palette_entry){.terrain = "Water"}, &water, err));

    size_t at = strlen(MAGIC);
    for (int32_t y = 0; y < all.height; y++, at++) {
        for (int32_t x = 0; x < all.width; x++, at++) {
            const fell_rect cell = {x, y, 1, 1};
            if (source->text[at] == '~')
                FELL_TRY(fell_edit_fill(edit, FELL_PLANE_TERRAIN, cell, water, err));
            else if (source->text[at] != '.')
                return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, at, "a cell is '.' or '~'");
        }
    }
    return FELL_OK;
}

static fell_status read_toy(fell_reading *reading, fell_error *err)
{
    const fell_source *source = reading->source;
    if (!g_str_has_prefix(source->text, MAGIC))
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, 0, "this is no toy map");

    const size_t width = strcspn(source->text + strlen(MAGIC), "\n");
    const fell_map_desc desc = {.width = (int32_t)width,
                                .height = (int32_t)((source->size - strlen(MAGIC)) / (width + 1)),
                                .fill = {.terrain = "Grass"}};
    FELL_TRY(fell_map_create(reading->ctx, &desc, &reading->map, err));

    fell_edit *edit;
    FELL_TRY(fell_edit_begin(reading->map, "read", &edit, err));
    const fell_status status =
        read_cells(source, (fell_rect){0, 0, desc.width, desc.height}, edit, err);
    if (status != FELL_OK) {
        fell_edit_abort(edit);
        return status;
    }
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(reading->map, err);
}

static fell_status write_toy(const fell_writing *writing, fell_error *err)
{
    const fell_rect all = fell_view_bounds(writing->view, FELL_PLANE_TERRAIN);
    g_autoptr(GString) text = g_string_new(MAGIC);
    for (int32_t y = 0; y < all.height; y++) {
        for (int32_t x = 0; x < all.width; x++) {
            uint16_t index;
            FELL_TRY(fell_view_read(writing->view, FELL_PLANE_TERRAIN, (fell_rect){x, y, 1, 1},
                                    &index, 1, err));
            const char *terrain = fell_view_palette_entry(writing->view, index).terrain;
            g_string_append_c(text, strcmp(terrain, "Water") == 0 ? '~' : '.');
        }
        g_string_append_c(text, '\n');
    }
    return fell_output_write(writing->output, text->str, text->len, err);
}

const fell_format fell_format_toy = {
    .name = "toy",
    .title = "Toy map",
    .suffixes = {".toy"},
    .capabilities = FELL_HOLDS_TERRAIN,
    .sniff = sniff,
    .read = read_toy,
    .write = write_toy,
};
