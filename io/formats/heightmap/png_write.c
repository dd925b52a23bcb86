/* Gray PNGs, filtered and compressed in bands on all threads. */
#include "base/deflate.h"
#include "formats/heightmap/export.h"
#include "image/png.h"

#include <stdlib.h>
#include <string.h>

enum {
    BAND_ROWS = 16,
    FILTER_PAETH = 4,
};

static size_t sample_bytes(const fell_export *export)
{
    return export->target.is_8_bit ? 1 : 2;
}

static void pack(uint8_t *restrict to, const uint16_t *restrict from, size_t count, size_t bytes)
{
    for (size_t i = 0; bytes == 1 && i < count; i++)
        to[i] = (uint8_t)from[i];
    for (size_t i = 0; bytes == 2 && i < count; i++) {
        to[2 * i] = (uint8_t)(from[i] >> 8);
        to[2 * i + 1] = (uint8_t)from[i];
    }
}

static void filter(uint8_t *restrict to, const uint8_t *row, const uint8_t *above, size_t size,
                   size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        to[i] = (uint8_t)(row[i] - above[i]);
    for (size_t i = bytes; i < size; i++) {
        const int16_t left = row[i - bytes];
        const int16_t up = above[i];
        const int16_t corner = above[i - bytes];
        const int16_t to_left = (int16_t)abs(up - corner);
        const int16_t to_up = (int16_t)abs(left - corner);
        const int16_t to_corner = (int16_t)abs(left + up - 2 * corner);
        const int16_t other = (int16_t)(to_up <= to_corner ? up : corner);
        to[i] = (uint8_t)(row[i] - (to_left <= MIN(to_up, to_corner) ? left : other));
    }
}

/* The scratch holds the band's samples with the row above, and then the same as bytes. */
static fell_status fill_band(void *user, fell_band *band, fell_error *err)
{
    const fell_export *export = user;
    const fell_surface *samples = &export->samples;
    const size_t width = (size_t)samples->width;
    const size_t bytes = sample_bytes(export);
    const size_t size = width * bytes;
    const int32_t top = (int32_t)band->number * BAND_ROWS;
    const int32_t rows = MIN(BAND_ROWS, samples->height - top);
    uint16_t *values = memset(band->scratch, 0, width * sizeof *values);
    uint8_t *packed = (uint8_t *)(values + (BAND_ROWS + 1) * width);
    FELL_TRY(samples->read(samples,
                           (fell_rect){0, top - (top > 0), samples->width, rows + (top > 0)},
                           top > 0 ? values : values + width, width, err));
    pack(packed, values, ((size_t)rows + 1) * width, bytes);

    uint8_t *to = band->bytes;
    for (int32_t y = 0; y < rows; y++, packed += size, to += size) {
        *to++ = FILTER_PAETH;
        filter(to, packed + size, packed, size, bytes);
    }
    band->size = (size_t)rows * (size + 1);
    return FELL_OK;
}

static fell_status write_data(void *user, const uint8_t *bytes, size_t size, fell_error *err)
{
    return fell_png_write_chunk(((const fell_export *)user)->output, "IDAT", bytes, size, err);
}

static fell_status write_note(const fell_export *export, fell_error *err)
{
    g_autofree char *note = fell_grays_note(&export->grays);
    g_autoptr(GString) text = g_string_append(g_string_new_len("Comment", sizeof "Comment"), note);
    return fell_png_write_chunk(export->output, "tEXt", text->str, text->len, err);
}

static fell_status write_colors(const fell_export *export, fell_error *err)
{
    const fell_view *view = export->writing->view;
    const size_t count = fell_view_palette_size(view);
    g_autofree uint8_t *colors = g_new(uint8_t, 3 * count);
    for (size_t i = 0; i < count; i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        const uint32_t color =
            fell_terrain_set_describe(export->writing->options->picture.terrain, &entry).color;
        for (size_t channel = 0; channel < 3; channel++)
            colors[3 * i + channel] = (uint8_t)(color >> (16 - 8 * channel));
    }
    return fell_png_write_chunk(export->output, "PLTE", colors, 3 * count, err);
}

fell_status fell_export_png(const fell_export *export, fell_error *err)
{
    const size_t width = (size_t) export->samples.width;
    const size_t height = (size_t) export->samples.height;
    const bool is_mask = export->options->plane == FELL_EXPORT_TERRAIN;
    FELL_TRY(fell_png_write_header(export->output, export->samples.width, export->samples.height,
                                   (uint8_t)(8 * sample_bytes(export)),
                                   is_mask ? FELL_PNG_INDEXED : FELL_PNG_GRAY, err));
    FELL_TRY((is_mask ? write_colors : write_note)(export, err));

    const fell_deflation deflation = {
        .bands = (height - 1) / BAND_ROWS + 1,
        .band_bytes = BAND_ROWS * (width * sample_bytes(export) + 1),
        .scratch_bytes = (BAND_ROWS + 1) * width * (sizeof(uint16_t) + sample_bytes(export)),
        .fill = fill_band,
        .take = write_data,
        .user = (void *)export,
        .stage = "writing",
    };
    FELL_TRY(fell_deflate(export->ctx, &deflation, err));
    return fell_png_write_chunk(export->output, "IEND", "", 0, err);
}
