/* Each band of the picture is drawn, filtered and compressed on its own, as one IDAT chunk. */
#include "image/png.h"

#include "base/deflate.h"

#include <glib/gstdio.h>
#include <isa-l/crc.h>
#include <string.h>

enum {
    BAND_BYTES = 1 << 18,
    WIDE_ROW_BYTES = 1 << 18,
    MIN_SAMPLED_BYTES = 1 << 16,
    MIN_SAMPLED_ROWS = 8,
    DITHER_PERIOD = 4,
    SAMPLE_STEP = 8 * DITHER_PERIOD,
    FILTER_NONE = 0,
    FILTER_SUB = 1,
    FILTER_UP = 2,
};

typedef struct png_encoder {
    const fell_picture *picture;
    size_t row_bytes, band_rows;
    fell_output *output;
} png_encoder;

static void put_32(uint8_t *to, uint32_t value)
{
    value = GUINT32_TO_BE(value);
    memcpy(to, &value, sizeof value);
}

fell_status fell_png_write_chunk(fell_output *output, const char *type, const void *data,
                                 size_t size, fell_error *err)
{
    uint8_t head[8];
    uint8_t tail[4];
    put_32(head, (uint32_t)size);
    memcpy(head + 4, type, 4);
    put_32(tail, crc32_gzip_refl(crc32_gzip_refl(0, head + 4, 4), data, size));
    FELL_TRY(fell_output_write(output, head, sizeof head, err));
    FELL_TRY(fell_output_write(output, data, size, err));
    return fell_output_write(output, tail, sizeof tail, err);
}

static fell_status write_palette(const fell_picture *picture, fell_output *output, fell_error *err)
{
    uint8_t colors[FELL_MAX_PICTURE_COLORS][3];
    uint8_t alphas[FELL_MAX_PICTURE_COLORS];
    bool opaque = true;
    for (size_t i = 0; i < picture->color_count; i++) {
        for (size_t channel = 0; channel < 3; channel++)
            colors[i][channel] = (uint8_t)(picture->colors[i] >> (16 - 8 * channel));
        alphas[i] = (uint8_t)(picture->colors[i] >> 24);
        opaque &= alphas[i] == UINT8_MAX;
    }
    FELL_TRY(fell_png_write_chunk(output, "PLTE", colors, 3 * picture->color_count, err));
    return opaque ? FELL_OK
                  : fell_png_write_chunk(output, "tRNS", alphas, picture->color_count, err);
}

fell_status fell_png_write_header(fell_output *output, int32_t width, int32_t height, uint8_t bits,
                                  fell_png_kind kind, fell_error *err)
{
    uint8_t header[13] = {[8] = bits, [9] = (uint8_t)kind};
    put_32(header, (uint32_t)width);
    put_32(header + 4, (uint32_t)height);
    FELL_TRY(fell_output_write(output, "\x89PNG\r\n\x1A\n", 8, err));
    return fell_png_write_chunk(output, "IHDR", header, sizeof header, err);
}

static fell_status write_head(const fell_picture *picture, fell_output *output, fell_error *err)
{
    const fell_png_kind kind = picture->colors      ? FELL_PNG_INDEXED
                               : picture->is_opaque ? FELL_PNG_RGB
                                                    : FELL_PNG_RGBA;
    FELL_TRY(fell_png_write_header(output, picture->width, picture->height, 8, kind, err));
    return picture->colors ? write_palette(picture, output, err) : FELL_OK;
}

static void to_rgba(uint32_t *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t color = pixels[i];
        pixels[i] =
            GUINT32_TO_LE((color & 0xFF00FF00) | (color >> 16 & 0xFF) | (color & 0xFF) << 16);
    }
}

/* Also in place. Each store but the last spills a byte that the next one overwrites. */
static void to_rgb(uint8_t *to, const uint32_t *pixels, size_t count)
{
    for (size_t i = 0; i + 1 < count; i++) {
        const uint32_t color = GUINT32_TO_BE(pixels[i] << 8);
        memcpy(to + 3 * i, &color, sizeof color);
    }
    const uint32_t last = GUINT32_TO_BE(pixels[count - 1] << 8);
    memcpy(to + 3 * (count - 1), &last, 3);
}

/* Rows that need no filter go straight to their place, which saves a copy of the picture. */
static void to_unfiltered_rgb(uint8_t *to, const uint32_t *pixels, size_t width, size_t rows)
{
    for (size_t y = 0; y < rows; y++, to += 3 * width, pixels += width) {
        *to++ = FILTER_NONE;
        to_rgb(to, pixels, width);
    }
}

/* Takes from each byte the one that lies `distance` before it. */
static void subtract(uint8_t *restrict to, const uint8_t *restrict from, size_t size,
                     size_t distance)
{
    for (size_t i = 0; i < size; i++)
        to[i] = (uint8_t)(from[i] - (from - distance)[i]);
}

/* Where a map is flat areas, the difference from the row above is mostly zeros. */
static void filter(uint8_t *restrict to, const uint8_t *restrict from, size_t row_bytes,
                   size_t rows, bool repeats)
{
    for (size_t y = 0; y < rows; y++, to += row_bytes, from += row_bytes) {
        const bool as_is = y == 0 || repeats;
        *to++ = as_is ? FILTER_NONE : FILTER_UP;
        if (as_is)
            memcpy(to, from, row_bytes);
        else
            subtract(to, from, row_bytes, row_bytes);
    }
}

/* The first row has none above it, and as it is would take the longest codes. */
static void filter_noise(uint8_t *to, const uint8_t *from, size_t row_bytes, size_t rows)
{
    filter(to, from, row_bytes, rows, false);
    to[0] = FILTER_SUB;
    subtract(to + 2, from + 1, row_bytes - 1, 1);
}

/*
 * Tries some rows as they are, which are alike in their dither, and some filtered, which cover its
 * period. The band's bytes are not yet filled, and hold both.
 */
static fell_status try_noise(fell_band *band, size_t row_bytes, size_t rows, fell_error *err)
{
    if (rows < MIN_SAMPLED_ROWS || rows * row_bytes < MIN_SAMPLED_BYTES)
        return FELL_OK;
    const size_t count = (rows - 1 - DITHER_PERIOD) / SAMPLE_STEP + 1;
    fell_band_samples samples = {.repeating = band->bytes,
                                 .repeating_size = count * row_bytes,
                                 .noise_size = DITHER_PERIOD * count * row_bytes};
    samples.noise = samples.repeating + samples.repeating_size;
    samples.spare = samples.noise + samples.noise_size;

    for (size_t i = 0; i < count; i++) {
        const uint8_t *row = (const uint8_t *)band->scratch + i * SAMPLE_STEP * row_bytes;
        memcpy(samples.repeating + i * row_bytes, row, row_bytes);
        subtract(samples.noise + i * DITHER_PERIOD * row_bytes, row + row_bytes,
                 DITHER_PERIOD * row_bytes, row_bytes);
    }
    return fell_band_try_noise(band, samples, err);
}

static fell_status fill_band(void *user, fell_band *band, fell_error *err)
{
    const png_encoder *job = user;
    const fell_picture *picture = job->picture;
    const size_t top = band->number * job->band_rows;
    const size_t rows = MIN(job->band_rows, (size_t)picture->height - top);
    const fell_rect area = {0, (int32_t)top, picture->width, (int32_t)rows};
    FELL_TRY(picture->draw(picture->source, area, band->scratch, (size_t)picture->width, err));
    band->size = rows * (job->row_bytes + 1);
    const bool is_rgb = !picture->colors && picture->is_opaque;
    if (is_rgb && picture->repeats && !picture->is_dithered) {
        to_unfiltered_rgb(band->bytes, band->scratch, (size_t)picture->width, rows);
        return FELL_OK;
    }

    if (is_rgb)
        to_rgb(band->scratch, band->scratch, rows * (size_t)picture->width);
    else if (!picture->colors)
        to_rgba(band->scratch, rows * (size_t)picture->width);
    if (picture->is_dithered)
        FELL_TRY(try_noise(band, job->row_bytes, rows, err));
    if (band->is_noise)
        filter_noise(band->bytes, band->scratch, job->row_bytes, rows);
    else
        filter(band->bytes, band->scratch, job->row_bytes, rows, picture->repeats);
    return FELL_OK;
}

static fell_status write_data(void *user, const uint8_t *bytes, size_t size, fell_error *err)
{
    return fell_png_write_chunk(((png_encoder *)user)->output, "IDAT", bytes, size, err);
}

fell_status fell_png_write(const fell_context *ctx, const fell_picture *picture,
                           fell_output *output, fell_error *err)
{
    const size_t row_bytes = (size_t)picture->width * (picture->colors      ? 1
                                                       : picture->is_opaque ? 3
                                                                            : 4);
    /* The first row of a band compresses badly, so even a wide band gets several. */
    const size_t min_rows = MAX(BAND_BYTES / row_bytes, 8);
    const size_t step =
        picture->band_rows > 0 && row_bytes < WIDE_ROW_BYTES ? (size_t)picture->band_rows : 1;
    const size_t band_rows = MIN((min_rows + step - 1) / step * step, (size_t)picture->height);
    png_encoder job = {picture, row_bytes, band_rows, output};
    const fell_deflation deflation = {
        .bands = ((size_t)picture->height - 1) / band_rows + 1,
        .band_bytes = band_rows * (row_bytes + 1),
        .scratch_bytes = band_rows * (size_t)picture->width * (picture->colors ? 1 : 4),
        .fill = fill_band,
        .take = write_data,
        .user = &job,
        .stage = "drawing",
    };
    FELL_TRY(write_head(picture, output, err));
    FELL_TRY(fell_deflate(ctx, &deflation, err));
    return fell_png_write_chunk(output, "IEND", "", 0, err);
}

fell_status fell_picture_save(const fell_context *ctx, const fell_picture *picture,
                              const char *path, fell_error *err)
{
    fell_output output;
    FELL_TRY(fell_output_open(&output, path, err));
    return fell_output_close(&output, fell_png_write(ctx, picture, &output, err), err);
}

/* Our first IDAT chunk holds zlib's header of two bytes and nothing else. */
bool fell_png_is_our_picture(const char *path)
{
    enum {
        KIND_OFFSET = 25
    };
    static const char first_chunk[] = "\0\0\0\2IDAT";
    char head[2048];
    FILE *file = g_fopen(path, "rbe");
    const size_t size = file ? fread(head, 1, sizeof head, file) : 0;
    if (file)
        fclose(file);
    return size > KIND_OFFSET && head[KIND_OFFSET] != FELL_PNG_GRAY &&
           memmem(head, size, first_chunk, sizeof first_chunk - 1);
}
