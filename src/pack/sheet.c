/* A sheet's labels and pixels. Most art has few colors, so its pixels are indices into a list. */
#include "base/table.h"
#include "pack/pack.h"
#include "terrain/set.h"

#include <string.h>

enum {
    MAX_COLORS = UINT16_MAX + 1,
    MAX_PIXELS = 1 << 27, /* Of all sheets in a set. */
    PIXELS_A_BYTE = 4096, /* At most, however they are packed. */
};

static fell_status count_pixels(const fell_icon_sheet *sheet, uint64_t *total, fell_error *err)
{
    *total += (uint64_t)sheet->width * (uint64_t)sheet->count * (uint64_t)sheet->height;
    return *total <= MAX_PIXELS
               ? FELL_OK
               : FELL_FAIL(err, FELL_ERROR_LIMIT, "a packed set has at most %d pixels of art",
                           MAX_PIXELS);
}

/* Gives each color 1 + its index, and writes them. Leaves the table empty if they are too many. */
static fell_status pack_colors(fell_record_packer *out, const uint32_t *pixels, size_t count,
                               fell_table *indices, fell_error *err)
{
    const size_t start = out->bytes.count;
    fell_pack_number(out, 0);
    for (size_t i = 0; i < count && indices->count <= MAX_COLORS; i++) {
        if ((i > 0 && pixels[i] == pixels[i - 1]) ||
            fell_table_get(indices, pixels[i] + UINT64_C(1)))
            continue;
        if (!fell_table_reserve(indices, out->allocator, 1))
            return FELL_FAIL_MEMORY(err);
        fell_table_set(indices, pixels[i] + UINT64_C(1), indices->count + 1);
        fell_pack_number(out, (int32_t)pixels[i]);
    }
    if (indices->count > MAX_COLORS)
        fell_table_release(indices, out->allocator);

    const size_t end = start + 4 * (1 + indices->count);
    out->bytes.count = start;
    fell_pack_number(out, (int32_t)indices->count);
    if (out->failed)
        return FELL_FAIL_MEMORY(err);
    out->bytes.count = end;
    return FELL_OK;
}

/* Without colors, the high halves of all pixels come first, and then the low ones. */
static void pack_pixels(fell_record_packer *out, const fell_icon_sheet *sheet,
                        const fell_table *indices, uint16_t *rows)
{
    const size_t width = (size_t)sheet->width * (size_t)sheet->count;
    for (int shift = indices->count ? 0 : 16; shift >= 0; shift -= 16) {
        memset(rows, 0, 2 * width * sizeof *rows);
        for (size_t y = 0; y < (size_t)sheet->height; y++) {
            const uint32_t *pixels = sheet->pixels + y * width;
            uint16_t *row = rows + y % 2 * width;
            for (size_t x = 0; x < width; x++)
                row[x] =
                    (uint16_t)(indices->count ? fell_table_get(indices, pixels[x] + UINT64_C(1)) - 1
                                              : pixels[x] >> shift);
            fell_pack_row(out, rows + (y + 1) % 2 * width, row, width, false);
        }
    }
}

fell_status fell_pack_sheet(fell_record_packer *out, const fell_icon_sheet *sheet, uint64_t *total,
                            fell_error *err)
{
    FELL_TRY(count_pixels(sheet, total, err));
    const size_t width = (size_t)sheet->width * (size_t)sheet->count;
    const int32_t head[] = {sheet->width, sheet->height, sheet->count, (int32_t)sheet->matching};
    for (size_t i = 0; i < FELL_COUNT(head); i++)
        fell_pack_number(out, head[i]);
    for (int32_t i = 0; sheet->matching != FELL_MATCH_BY_TYPE && i < sheet->count; i++) {
        fell_pack_number(out, (int32_t)sheet->labels[i].mask);
        fell_pack_number(out, (int32_t)sheet->labels[i].weight);
    }

    fell_table indices = {0};
    uint16_t *rows = fell_alloc(out->allocator, 2 * width, sizeof *rows);
    const fell_status status =
        rows ? pack_colors(out, sheet->pixels, width * (size_t)sheet->height, &indices, err)
             : FELL_FAIL_MEMORY(err);
    if (status == FELL_OK)
        pack_pixels(out, sheet, &indices, rows);
    fell_table_release(&indices, out->allocator);
    fell_free(out->allocator, rows);
    return status;
}

static void unpack_pixels(fell_record_unpacker *in, const fell_icon_sheet *sheet, uint32_t *colors,
                          uint16_t *rows, uint32_t *pixels)
{
    const size_t count = fell_unpack_count(in, MAX_COLORS);
    for (size_t i = 0; i < count; i++)
        colors[i] = (uint32_t)fell_unpack_any(in);

    const size_t width = (size_t)sheet->width * (size_t)sheet->count;
    for (int shift = count ? 0 : 16; shift >= 0; shift -= 16) {
        memset(rows, 0, 2 * width * sizeof *rows);
        for (size_t y = 0; y < (size_t)sheet->height && !in->failed; y++) {
            uint16_t *row = rows + y % 2 * width;
            fell_unpack_row(in, rows + (y + 1) % 2 * width, row, width, false);
            for (size_t x = 0; x < width && !in->failed; x++) {
                in->failed = count && row[x] >= count;
                pixels[y * width + x] |=
                    count ? colors[in->failed ? 0 : row[x]] : (uint32_t)row[x] << shift;
            }
        }
    }
}

fell_status fell_unpack_sheet(fell_record_unpacker *in, fell_terrain_set *set, const char *id,
                              fell_grid grid, uint64_t *total, fell_error *err)
{
    fell_icon_sheet sheet = {0};
    sheet.width = fell_unpack_number(in, 1, UINT16_MAX);
    sheet.height = fell_unpack_number(in, 1, UINT16_MAX);
    sheet.count = fell_unpack_number(in, 1, FELL_MAX_ICONS);
    sheet.matching = (fell_matching)fell_unpack_number(in, FELL_MATCH_BY_TYPE, FELL_MATCH_CORNERS);
    const uint64_t count = (uint64_t)sheet.width * (uint64_t)sheet.count * (uint64_t)sheet.height;
    in->failed |= count / PIXELS_A_BYTE > in->left;
    FELL_TRY(fell_frame_check(in, false, err));
    FELL_TRY(count_pixels(&sheet, total, err));

    const fell_allocator *allocator = &set->allocator;
    fell_icon_label *labels = fell_alloc(allocator, (size_t)sheet.count, sizeof *labels);
    uint32_t *colors = fell_alloc(allocator, MAX_COLORS, sizeof *colors);
    uint16_t *rows =
        fell_alloc(allocator, 2 * (size_t)sheet.width * (size_t)sheet.count, sizeof *rows);
    uint32_t *pixels = fell_alloc_zeroed(allocator, (size_t)count, sizeof *pixels);
    fell_status status = labels && colors && rows && pixels ? FELL_OK : FELL_FAIL_MEMORY(err);
    if (status == FELL_OK) {
        for (int32_t i = 0; sheet.matching != FELL_MATCH_BY_TYPE && i < sheet.count; i++) {
            labels[i].mask = (uint32_t)fell_unpack_any(in);
            labels[i].weight = (uint32_t)fell_unpack_any(in);
        }
        unpack_pixels(in, &sheet, colors, rows, pixels);
        sheet.labels = sheet.matching != FELL_MATCH_BY_TYPE ? labels : NULL;
        sheet.pixels = pixels;
        status = fell_frame_check(in, false, err);
    }
    if (status == FELL_OK)
        status = fell_terrain_set_put_sheet(set, id, grid, &sheet, err);
    FELL_FREE_ALL(allocator, labels, colors, rows, pixels);
    return status;
}
