/* From a file's samples to heights. */
#include "formats/heightmap/raster.h"

#include <fellmap/internal/work.h>

#include <math.h>
#include <string.h>

/* A code is a height with these bits. */
enum {
    VOID = 1 << 16,
    TOO_LOW = 1 << 17,
    TOO_HIGH = 1 << 18,
    COLORED = 1 << 19,
};

#define GRAY_METERS 1.0
/* Files round the extreme float that they use for no data in various ways. */
#define ABSURD 1e30

typedef struct height_decoder {
    fell_raster *raster;
    fell_decoding *found;
    fell_grays grays; /* If they have no range, then a height is `base` + `rate` * sample. */
    double white, base, rate, z_scale;
    uint32_t *codes; /* For each sample of up to 16 bits. */
    bool is_verbatim;
    void *row;
    uint16_t *heights, *voids; /* A band of each. */
} height_decoder;

static void choose_meaning(height_decoder *d)
{
    const fell_raster *raster = d->raster;
    const fell_import_options *options = raster->options;
    const int bits = 8 * (int)raster->bytes - (raster->number == FELL_NUMBER_SIGNED);
    d->white = raster->white != 0                    ? raster->white
               : raster->number == FELL_NUMBER_FLOAT ? 1
                                                     : ldexp(1, bits) - 1;
    d->z_scale = options->z_scale > 0 ? options->z_scale : 1;
    d->grays = options->units ? (fell_grays){0} : raster->grays;

    const fell_units units = options->units ? options->units : raster->units;
    if (fell_range_is_set(options->range))
        d->grays.range = options->range;
    else if (!fell_range_is_set(d->grays.range) && d->grays.has_sea)
        d->grays.range =
            (fell_height_range){FELL_SEA_METERS, FELL_SEA_METERS + (UINT8_MAX - 1) * GRAY_METERS};
    else if (!fell_range_is_set(d->grays.range) && !units && d->white <= UINT8_MAX)
        d->grays.range = (fell_height_range){0, UINT8_MAX * GRAY_METERS};
    d->found->is_elevation = !fell_range_is_set(d->grays.range) && units >= FELL_UNITS_METERS;
    d->rate = 1;
    if (d->found->is_elevation) {
        const double unit = FELL_STEPS_PER_METER * (units == FELL_UNITS_FEET ? FELL_FOOT : 1);
        d->base = FELL_SEA_LEVEL + unit * raster->offset;
        d->rate = unit * (raster->scale != 0 ? raster->scale : 1);
    }
}

static uint32_t code_of(const height_decoder *d, double sample)
{
    if (!(fabs(sample) < ABSURD) || (d->raster->has_nodata && sample == d->raster->nodata))
        return VOID | FELL_SHALLOWS;
    const double above =
        (fell_range_is_set(d->grays.range) ? fell_gray_height(&d->grays, sample, d->white)
                                           : d->base + d->rate * sample) -
        FELL_SEA_LEVEL - d->raster->options->sea_rise * FELL_STEPS_PER_METER;
    /* Flattening must not move the coast. */
    const double scaled = above * d->z_scale;
    const double height = FELL_SEA_LEVEL + 0.5 +
                          (fabs(above) >= 0.5 && fabs(scaled) < 1 ? copysign(1, above) : scaled);
    return height >= UINT16_MAX + 1.0 ? TOO_HIGH | UINT16_MAX
           : height >= 0              ? (uint32_t)height
                                      : TOO_LOW;
}

static void make_codes(height_decoder *d)
{
    const fell_raster *raster = d->raster;
    const uint32_t count = 1U << 8 * raster->bytes;
    const uint32_t negative = raster->number == FELL_NUMBER_SIGNED ? count / 2 : count;
    d->is_verbatim = raster->bytes == 2 && raster->channels == 1;
    for (uint32_t i = 0; i < count; i++) {
        d->codes[i] = code_of(d, i < negative ? i : (double)i - count);
        d->is_verbatim &= d->codes[i] == i;
    }
}

static uint32_t narrow_at(const height_decoder *d, size_t index)
{
    return d->raster->bytes == 1 ? ((const uint8_t *)d->row)[index]
                                 : ((const uint16_t *)d->row)[index];
}

static double wide_at(const height_decoder *d, size_t index)
{
    const bool is_long = d->raster->bytes == 8;
    if (d->raster->number == FELL_NUMBER_FLOAT)
        return is_long ? ((const double *)d->row)[index] : ((const float *)d->row)[index];
    if (d->raster->number == FELL_NUMBER_SIGNED)
        return (double)(is_long ? ((const int64_t *)d->row)[index]
                                : ((const int32_t *)d->row)[index]);
    return (double)(is_long ? ((const uint64_t *)d->row)[index]
                            : ((const uint32_t *)d->row)[index]);
}

static uint32_t code_of_color(const height_decoder *d, size_t at)
{
    const uint32_t red = narrow_at(d, at);
    const uint32_t green = narrow_at(d, at + 1);
    const uint32_t blue = narrow_at(d, at + 2);
    const uint32_t spread = MAX(MAX(red, green), blue) - MIN(MIN(red, green), blue);
    return d->codes[fell_gray_of_color(red, green, blue)] | (16 * spread > d->white ? COLORED : 0);
}

static uint32_t code_at(const height_decoder *d, size_t x)
{
    const fell_raster *raster = d->raster;
    const size_t at = x * raster->channels;
    const size_t last = at + raster->channels - 1;
    if (raster->has_alpha && (raster->bytes > 2 ? wide_at(d, last) : narrow_at(d, last)) == 0)
        return VOID | FELL_SHALLOWS;
    if (raster->bytes > 2)
        return code_of(d, wide_at(d, at));
    return raster->is_color ? code_of_color(d, at) : d->codes[narrow_at(d, at)];
}

static fell_status read_row(const height_decoder *d, uint16_t *heights, uint16_t *voids,
                            fell_error *err)
{
    fell_raster *raster = d->raster;
    const size_t width = (size_t)raster->width;
    uint16_t *row = d->is_verbatim ? heights : d->row;
    FELL_TRY(raster->next(raster, row, err));
    raster->row++;
    if (raster->bytes == 2 && raster->is_big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN))
        for (size_t i = 0, count = width * raster->channels; i < count; i++)
            row[i] = (uint16_t)(row[i] << 8 | row[i] >> 8);

    fell_decoding found = *d->found;
    for (size_t x = 0; !d->is_verbatim && x < width; x++) {
        const uint32_t code = code_at(d, x);
        heights[x] = (uint16_t)code;
        voids[x] = (code & VOID) != 0;
        found.voids += voids[x];
        found.too_low += (code & TOO_LOW) != 0;
        found.too_high += (code & TOO_HIGH) != 0;
        found.colored += (code & COLORED) != 0;
    }

    fell_extremes extremes = {0, found.highest};
    fell_extremes_add(&extremes, heights, width);
    found.highest = extremes.highest;
    *d->found = found;
    return FELL_OK;
}

static fell_status read_band(const fell_surface *surface, fell_rect area, uint16_t *values,
                             size_t stride, fell_error *err)
{
    (void)err;
    const uint16_t *from = (const uint16_t *)surface->source + area.x;
    for (size_t y = 0; y < (size_t)area.height; y++)
        memcpy(values + y * stride, from + y * (size_t)surface->width,
               (size_t)area.width * sizeof *values);
    return FELL_OK;
}

static fell_status decode_band(const height_decoder *d, fell_heightfield *field, int32_t top,
                               fell_error *err)
{
    const fell_raster *raster = d->raster;
    const fell_rect area = {0, top, raster->width, MIN(FELL_CHUNK_SIDE, raster->height - top)};
    const uint64_t voids_before = d->found->voids;
    for (int32_t y = 0; y < area.height; y++) {
        if (fell_context_canceled(raster->ctx))
            return FELL_FAIL_CANCELED(err);
        const size_t at =
            (size_t)(raster->starts_south ? area.height - 1 - y : y) * (size_t)area.width;
        FELL_TRY(read_row(d, d->heights + at, d->voids + at, err));
    }

    fell_surface band = {raster->width, raster->height, read_band, .source = d->heights};
    FELL_TRY(fell_heightfield_pour(raster->ctx, field, FELL_PLANE_HEIGHT, &band, &area, err));
    band.source = d->voids;
    if (d->found->voids > voids_before && raster->options->voids == FELL_VOIDS_INTERPOLATE)
        FELL_TRY(fell_heightfield_pour(raster->ctx, field, FELL_PLANE_VOIDS, &band, &area, err));
    fell_context_progress(raster->ctx, "reading", (uint64_t)raster->row, (uint64_t)raster->height);
    return FELL_OK;
}

fell_status fell_raster_decode(fell_raster *raster, fell_heightfield *field,
                               fell_decoding *decoding, fell_error *err)
{
    const size_t band_values = (size_t)raster->width * FELL_CHUNK_SIDE;
    g_autofree uint32_t *codes = g_try_new(uint32_t, UINT16_MAX + 1);
    g_autofree void *row = g_try_malloc(fell_raster_row_bytes(raster));
    g_autofree uint16_t *bands = g_try_new(uint16_t, 2 * band_values);
    if (!codes || !row || !bands)
        return FELL_FAIL_MEMORY(err);

    *decoding = (fell_decoding){0};
    height_decoder d = {raster,     decoding,         .codes = codes,
                        .row = row, .heights = bands, .voids = bands + band_values};
    choose_meaning(&d);
    if (raster->bytes <= 2)
        make_codes(&d);

    const int32_t last = (raster->height - 1) / FELL_CHUNK_SIDE;
    for (int32_t i = 0; i <= last; i++)
        FELL_TRY(
            decode_band(&d, field, (raster->starts_south ? last - i : i) * FELL_CHUNK_SIDE, err));
    return FELL_OK;
}
