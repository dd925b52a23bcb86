#include "png.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    MAX_COLORS = 256,
    MAX_HEAD_BYTES = 4 * MAX_COLORS + 128, /* All but the pixels. */
};

typedef struct png_palette {
    uint32_t colors[MAX_COLORS];
    size_t count;
} png_palette;

/* Each row starts with a 0, for no filter. */
static bool index_rows(const uint32_t *pixels, size_t width, size_t height, png_palette *used,
                       uint8_t *rows)
{
    for (size_t i = 0; i < width * height; i++) {
        size_t index = 0;
        while (index < used->count && used->colors[index] != pixels[i])
            index++;
        if (index == MAX_COLORS)
            return false;
        if (index == used->count)
            used->colors[used->count++] = pixels[i];
        rows[i + i / width + 1] = (uint8_t)index;
    }
    return true;
}

static uint8_t *put_number(uint8_t *to, size_t number, int bytes)
{
    while (bytes-- > 0)
        *to++ = (uint8_t)(number >> 8 * bytes);
    return to;
}

static uint8_t *put_chunk(uint8_t *to, const char *kind, const uint8_t *data, size_t size)
{
    to = put_number(to, size, 4);
    memcpy(to, kind, 4);
    memcpy(to + 4, data, size);
    return put_number(to + 4 + size, crc32_z(0, to, 4 + size), 4);
}

static uint8_t *put_head(uint8_t *to, size_t width, size_t height, const png_palette *used)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    uint8_t header[13] = {[8] = 8, [9] = 3}; /* Eight bits, indexed. */
    uint8_t colors[3 * MAX_COLORS];
    uint8_t alphas[MAX_COLORS];
    put_number(put_number(header, width, 4), height, 4);
    for (size_t i = 0; i < used->count; i++) {
        put_number(colors + 3 * i, used->colors[i], 3);
        alphas[i] = (uint8_t)(used->colors[i] >> 24);
    }
    memcpy(to, signature, sizeof signature);
    to = put_chunk(to + sizeof signature, "IHDR", header, sizeof header);
    to = put_chunk(to, "PLTE", colors, 3 * used->count);
    return put_chunk(to, "tRNS", alphas, used->count);
}

uint8_t *png_pack(const uint32_t *pixels, size_t width, size_t height, size_t *size)
{
    const size_t raw_size = (width + 1) * height;
    uLongf packed_size = compressBound(raw_size);
    png_palette used = {0};
    uint8_t *rows = calloc(raw_size + packed_size, 1);
    uint8_t *png = NULL;
    if (rows && index_rows(pixels, width, height, &used, rows) &&
        compress(rows + raw_size, &packed_size, rows, raw_size) == Z_OK)
        png = malloc(MAX_HEAD_BYTES + packed_size);
    if (png) {
        uint8_t *end = put_head(png, width, height, &used);
        end = put_chunk(end, "IDAT", rows + raw_size, packed_size);
        *size = (size_t)(put_chunk(end, "IEND", rows, 0) - png);
    }
    free(rows);
    return png;
}
