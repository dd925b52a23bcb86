/* Image libraries turn indices into colors, so these files have a reader of their own. */
#include "formats/clonk/bitmap.h"

#include <string.h>

enum {
    FILE_HEAD = 14,
    INFO_HEAD = 40,
    HEAD = FILE_HEAD + INFO_HEAD + 4 * FELL_INDICES,
};

static uint32_t number_at(const fell_source *source, size_t offset)
{
    uint32_t number;
    memcpy(&number, source->text + offset, sizeof number);
    return GUINT32_FROM_LE(number);
}

static size_t row_bytes(int32_t width)
{
    return ((size_t)width + 3) / 4 * 4;
}

static fell_status refuse(const fell_source *source, fell_status status, fell_error *err)
{
    fell_error_set_file(err, source->name);
    return status;
}

fell_status fell_bitmap_read(const fell_source *source, fell_bitmap *bitmap, fell_error *err)
{
    *bitmap = (fell_bitmap){0};
    if (source->size < FILE_HEAD + INFO_HEAD || memcmp(source->text, "BM", 2) != 0 ||
        number_at(source, FILE_HEAD) < INFO_HEAD)
        return refuse(source, FELL_FAIL(err, FELL_ERROR_INPUT, "this is no Windows BMP"), err);

    const uint32_t bits = number_at(source, 28) & UINT16_MAX;
    if (bits != 8 || number_at(source, 30) != 0) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "a Clonk map is an uncompressed BMP of 8 bits, and this one %s",
                       bits != 8 ? "has another depth" : "is compressed");
        fell_error_hint(
            err, "save it with 256 indexed colors and no RLE; to read heights, save it as a PNG");
        return refuse(source, FELL_ERROR_INPUT, err);
    }

    const int64_t width = (int32_t)number_at(source, 18);
    const int64_t height = (int32_t)number_at(source, 22);
    const size_t start = number_at(source, 10);
    if (width < 1 || width > FELL_MAX_SIDE || height == 0 || ABS(height) > FELL_MAX_SIDE)
        return refuse(
            source,
            FELL_FAIL(err, FELL_ERROR_LIMIT, "a map has 1 to %d cells a side", FELL_MAX_SIDE), err);

    bitmap->is_top_down = height < 0;
    bitmap->has_short_palette = start < HEAD;
    bitmap->width = (int32_t)width;
    bitmap->height = (int32_t)ABS(height);
    const size_t stride = row_bytes(bitmap->width);
    if (start > source->size ||
        source->size - start < stride * (size_t)(bitmap->height - 1) + (size_t)width)
        return refuse(source, FELL_FAIL(err, FELL_ERROR_INPUT, "the BMP is truncated"), err);

    for (size_t i = 0, at = FILE_HEAD + (size_t)number_at(source, FILE_HEAD);
         i < FELL_INDICES && at + 4 <= start; i++, at += 4)
        bitmap->colors[i] = number_at(source, at) | 0xFF000000;
    bitmap->pixels = g_try_malloc_n((size_t)bitmap->height, (size_t)width);
    if (!bitmap->pixels)
        return FELL_FAIL_MEMORY(err);

    for (size_t y = 0; y < (size_t)bitmap->height; y++)
        memcpy(bitmap->pixels + y * (size_t)width,
               source->text + start + stride * (height < 0 ? y : (size_t)height - 1 - y),
               (size_t)width);
    return FELL_OK;
}

fell_status fell_bitmap_suits_game(const fell_bitmap *bitmap, const char *path, fell_error *err)
{
    if (!bitmap->is_top_down && !bitmap->has_short_palette)
        return FELL_OK;

    fell_error_set(err, FELL_ERROR_INPUT,
                   bitmap->is_top_down
                       ? "this BMP stores its rows from the top down, which crashes the game"
                       : "this BMP's palette has under 256 colors, so the game cannot read it and "
                         "makes another map");
    fell_error_set_file(err, path);
    fell_error_hint(err, "converting it to a BMP again mends that");
    return FELL_ERROR_INPUT;
}

fell_status fell_bitmap_write(const fell_bitmap *bitmap, fell_output *output, fell_error *err)
{
    const size_t stride = row_bytes(bitmap->width);
    const uint32_t bytes = (uint32_t)(stride * (size_t)bitmap->height);
    uint32_t head[(HEAD - 2) / 4] = {HEAD + bytes,
                                     0,
                                     HEAD,
                                     INFO_HEAD,
                                     (uint32_t)bitmap->width,
                                     (uint32_t)bitmap->height,
                                     1 | 8 << 16,
                                     0,
                                     bytes,
                                     0,
                                     0,
                                     FELL_INDICES,
                                     FELL_INDICES};
    for (size_t i = 0; i < FELL_INDICES; i++)
        head[G_N_ELEMENTS(head) - FELL_INDICES + i] = bitmap->colors[i] & 0xFFFFFF;
    for (size_t i = 0; i < G_N_ELEMENTS(head); i++)
        head[i] = GUINT32_TO_LE(head[i]);
    FELL_TRY(fell_output_write(output, "BM", 2, err));
    FELL_TRY(fell_output_write(output, head, sizeof head, err));
    for (size_t y = (size_t)bitmap->height; y-- > 0;) {
        FELL_TRY(fell_output_write(output, bitmap->pixels + y * (size_t)bitmap->width,
                                   (size_t)bitmap->width, err));
        FELL_TRY(fell_output_write(output, "\0\0", stride - (size_t)bitmap->width, err));
    }
    return FELL_OK;
}
