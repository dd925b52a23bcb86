/* From a file's samples to heights. */
#include "formats/heightmap/color_codes.h"
#include "formats/heightmap/raster.h"
#include "gdal/request.h"

#include <fellmap/internal/work.h>

#include <math.h>

/* A code is a value of the field's gauge with these bits. */
enum {
    VOID = 1 << 16,
    TOO_LOW = 1 << 17,
    TOO_HIGH = 1 << 18,
    COLORED = 1 << 19,
};

#define GRAY_METERS 1.0

typedef struct height_decoder {
    fell_raster *raster;
    fell_decoding *found;
    fell_gauge gauge;
    fell_grays grays; /* If they have no range, then a height is `base` + `rate` * sample. */
    double white, base, rate, z_scale;
    fell_units encoding; /* Of the colors, or FELL_UNITS_OF_FILE for their brightness. */
    fell_color_survey colors;
    uint32_t void_code;
    uint32_t *codes; /* For each sample of up to 16 bits. */
    bool is_verbatim;
    void *row;
    uint16_t *heights, *voids; /* A band of each. */
} height_decoder;

static bool has_true_color(const fell_raster *raster)
{
    return raster->is_color && raster->bytes == 1;
}

static fell_status choose_meaning(height_decoder *d, fell_error *err)
{
    const fell_raster *raster = d->raster;
    const fell_import_options *options = raster->options;
    const int bits = 8 * (int)raster->bytes - (raster->number == FELL_NUMBER_SIGNED);
    d->white = raster->number == FELL_NUMBER_FLOAT ? 1 : ldexp(1, bits) - 1;
    d->white = raster->white != 0 ? raster->white : d->white;
    d->z_scale = options->z_scale > 0 ? options->z_scale : 1;
    d->grays = options->units ? (fell_grays){0} : raster->grays;
    d->void_code = VOID | (uint32_t)(d->gauge.sea - (options->voids == FELL_VOIDS_SEA));

    const fell_units units = options->units ? options->units : raster->units;
    d->encoding = units >= FELL_UNITS_TERRAIN_RGB ? units : FELL_UNITS_OF_FILE;
    if (d->encoding && !has_true_color(raster))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "it is no picture in 8-bit color, as %s is",
                         fell_encoding_title(units));

    if (fell_range_is_set(options->range))
        d->grays.range = options->range;
    else if (!fell_range_is_set(d->grays.range) && d->grays.has_sea)
        d->grays.range =
            (fell_height_range){FELL_SEA_METERS, FELL_SEA_METERS + (UINT8_MAX - 1) * GRAY_METERS};
    else if (!fell_range_is_set(d->grays.range) && !units && d->white <= UINT8_MAX)
        d->grays.range = (fell_height_range){0, UINT8_MAX * GRAY_METERS};

    const bool is_from_sea = !fell_range_is_set(d->grays.range) && units >= FELL_UNITS_METERS;
    d->found->is_elevation = is_from_sea && (options->units || !raster->is_exported);
    d->found->grays = d->grays;
    if (d->white > 1 && d->white <= UINT8_MAX)
        d->found->quantum =
            fabs(d->grays.range.high - d->grays.range.low) * FELL_STEPS_PER_METER / d->white;

    d->rate = 1;
    if (is_from_sea) {
        const double unit = FELL_STEPS_PER_METER * (units == FELL_UNITS_FEET ? FELL_FOOT : 1);
        d->base = FELL_SEA_LEVEL + unit * raster->offset;
        d->rate = unit * (raster->scale != 0 ? raster->scale : 1);
    }
    return FELL_OK;
}

/* In steps from sea level, before it is scaled. */
static double elevation_of(const height_decoder *d, double sample)
{
    const double height = fell_range_is_set(d->grays.range)
                              ? fell_gray_height(&d->grays, sample, d->white)
                              : d->base + d->rate * sample;
    return height - FELL_SEA_LEVEL - d->raster->options->sea_rise * FELL_STEPS_PER_METER;
}

static uint32_t code_of(const height_decoder *d, double sample)
{
    const fell_raster *raster = d->raster;
    if (fell_is_usual_nodata(sample) ||
        (raster->has_nodata && (float)sample == (float)raster->nodata))
        return d->void_code;

    /* Flattening must not move the coast. */
    const double above = elevation_of(d, sample);
    const double scaled = above * d->z_scale / d->gauge.step;
    const double value =
        d->gauge.sea + 0.5 + (fabs(above) >= 0.5 && fabs(scaled) < 1 ? copysign(1, above) : scaled);
    if (value >= UINT16_MAX + 1.0)
        return TOO_HIGH | UINT16_MAX;
    return value >= 0 ? (uint32_t)value : TOO_LOW;
}

/* The number that the bits of a sample of up to 16 stand for. */
static double narrow_sample(const fell_raster *raster, uint32_t bits)
{
    const uint32_t count = 1U << 8 * raster->bytes;
    return raster->number == FELL_NUMBER_SIGNED && bits >= count / 2 ? (double)bits - count : bits;
}

static void make_codes(height_decoder *d)
{
    const fell_raster *raster = d->raster;
    d->is_verbatim = raster->bytes == 2 && raster->channels == 1;
    for (uint32_t i = 0; i < 1U << 8 * raster->bytes; i++) {
        d->codes[i] = code_of(d, narrow_sample(raster, i));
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

static uint32_t gray_at(const height_decoder *d, size_t at)
{
    return fell_gray_of_color(narrow_at(d, at), narrow_at(d, at + 1), narrow_at(d, at + 2));
}

static double sample_at(const height_decoder *d, size_t at)
{
    if (d->raster->bytes > 2)
        return wide_at(d, at);
    if (d->encoding)
        return fell_color_elevation(d->encoding, (const uint8_t *)d->row + at);
    return d->raster->is_color ? gray_at(d, at) : narrow_sample(d->raster, narrow_at(d, at));
}

static uint32_t code_of_color(const height_decoder *d, size_t at)
{
    const uint32_t red = narrow_at(d, at);
    const uint32_t green = narrow_at(d, at + 1);
    const uint32_t blue = narrow_at(d, at + 2);
    const uint32_t spread = MAX(MAX(red, green), blue) - MIN(MIN(red, green), blue);
    return d->codes[gray_at(d, at)] | (16 * spread > d->white ? COLORED : 0);
}

static uint32_t code_at(const height_decoder *d, size_t at)
{
    const fell_raster *raster = d->raster;
    const size_t last = at + raster->channels - 1;
    if (raster->has_alpha && (raster->bytes > 2 ? wide_at(d, last) : narrow_at(d, last)) == 0)
        return d->void_code;
    if (raster->bytes > 2 || d->encoding)
        return code_of(d, sample_at(d, at));
    return raster->is_color ? code_of_color(d, at) : d->codes[narrow_at(d, at)];
}

static void decode_row(const height_decoder *d, uint16_t *heights, uint16_t *voids)
{
    fell_decoding found = *d->found;
    for (size_t x = 0; x < (size_t)d->raster->width; x++) {
        const size_t at = x * d->raster->channels;
        const uint32_t code = code_at(d, at);
        heights[x] = (uint16_t)code;
        voids[x] = (code & VOID) != 0;
        found.voids += voids[x];
        found.colored += (code & COLORED) != 0;
        if (code & (TOO_LOW | TOO_HIGH)) {
            const double elevation = elevation_of(d, sample_at(d, at)) * d->z_scale;
            ++*(code & TOO_LOW ? &found.too_low : &found.too_high);
            found.deepest = MIN(found.deepest, elevation);
            found.tallest = MAX(found.tallest, elevation);
        }
    }
    *d->found = found;
}

static void measure_row(const height_decoder *d, const uint16_t *heights)
{
    const size_t width = (size_t)d->raster->width;
    const uint16_t land = (uint16_t)(d->gauge.sea + 1);
    fell_extremes_add(&d->found->extremes, heights, width);
    if (!d->found->is_elevation)
        return;

    /* What lies below the land wraps around, to lie above all of it. */
    uint16_t rise = (uint16_t)(d->found->lowest_land - land);
    uint32_t zeros = 0;
    for (size_t x = 0; x < width; x++) {
        rise = MIN(rise, (uint16_t)(heights[x] - land));
        zeros += heights[x] == land - 1;
    }
    d->found->lowest_land = (uint16_t)(land + rise);
    d->found->zeros += zeros;
}

static fell_status read_row(height_decoder *d, uint16_t *heights, uint16_t *voids, fell_error *err)
{
    fell_raster *raster = d->raster;
    const size_t width = (size_t)raster->width;
    uint16_t *row = d->is_verbatim ? heights : d->row;
    FELL_TRY(raster->next(raster, row, err));
    raster->row++;
    if (raster->bytes == 2 && raster->is_big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN))
        for (size_t i = 0, count = width * raster->channels; i < count; i++)
            row[i] = (uint16_t)(row[i] << 8 | row[i] >> 8);

    if (has_true_color(raster))
        fell_color_survey_add(&d->colors, d->row, width, raster->channels, raster->has_alpha);
    if (!d->is_verbatim)
        decode_row(d, heights, voids);
    measure_row(d, heights);
    return FELL_OK;
}

static fell_status decode_band(height_decoder *d, fell_heightfield *field, int32_t top,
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

    const fell_size size = {raster->width, raster->height};
    const fell_surface heights = fell_surface_in_memory(d->heights, size, top);
    const fell_surface voids = fell_surface_in_memory(d->voids, size, top);
    FELL_TRY(fell_heightfield_pour(raster->ctx, field, FELL_PLANE_HEIGHT, &heights, &area, err));
    if (d->found->voids > voids_before && raster->options->voids == FELL_VOIDS_INTERPOLATE)
        FELL_TRY(fell_heightfield_pour(raster->ctx, field, FELL_PLANE_VOIDS, &voids, &area, err));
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

    *decoding = (fell_decoding){.extremes = {UINT16_MAX, 0}};
    height_decoder d = {.raster = raster,
                        .found = decoding,
                        .gauge = field->gauge,
                        .codes = codes,
                        .row = row,
                        .heights = bands,
                        .voids = bands + band_values};
    FELL_TRY(choose_meaning(&d, err));
    if (raster->bytes <= 2)
        make_codes(&d);

    const int32_t last = (raster->height - 1) / FELL_CHUNK_SIDE;
    for (int32_t i = 0; i <= last; i++)
        FELL_TRY(
            decode_band(&d, field, (raster->starts_south ? last - i : i) * FELL_CHUNK_SIDE, err));
    decoding->encoding = fell_color_survey_encoding(&d.colors);
    return FELL_OK;
}
