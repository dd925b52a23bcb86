/* Reads a mosaic a strip at a time, and averages it down. */
#include "gdal/mosaic.h"

#include <fellmap/internal/rect.h>

#include <cpl_string.h>
#include <gdal_utils.h>

enum {
    STRIP_SAMPLES = 1 << 21
};

typedef struct strip_buffers {
    fell_rect area; /* Of the window. */
    float *values;  /* What the tiles have left there. */
    float *samples; /* These two hold one tile's part. */
    uint8_t *mask;
} strip_buffers;

void fell_mosaic_close_tile(fell_mosaic_tile *tile)
{
    g_clear_pointer(&tile->warp, GDALClose);
    g_clear_pointer(&tile->source, GDALClose);
}

static char **add_number(char **words, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return CSLAddString(words, g_ascii_dtostr(text, sizeof text, number));
}

/* Colors may stand for numbers, so they are not mixed. Without a scale, GDAL would take a turned
 * tile for one that shrinks, and blur it. */
static GDALDatasetH open_warp(const fell_mosaic *mosaic, const fell_mosaic_tile *tile)
{
    const fell_rect area = tile->area;
    const fell_coordinates first = fell_affine_apply(&mosaic->grid, area.x, area.y + area.height);
    const fell_coordinates last = fell_affine_apply(&mosaic->grid, area.x + area.width, area.y);
    char **words = CSLTokenizeString(
        tile->is_color
            ? "-of VRT -r near -dstalpha"
            : "-of VRT -r bilinear -wo XSCALE=1 -wo YSCALE=1 -ot Float32 -dstnodata nan");
    words = add_number(add_number(CSLAddString(words, "-ts"), area.width), area.height);
    words = add_number(add_number(CSLAddString(words, "-te"), first.x - tile->turn), first.y);
    words = add_number(add_number(words, last.x - tile->turn), last.y);
    if (*mosaic->system && *tile->system) {
        words = CSLAddString(CSLAddString(words, "-s_srs"), tile->system);
        words = CSLAddString(CSLAddString(words, "-t_srs"), mosaic->system);
    }
    if (mosaic->has_nodata)
        words = add_number(CSLAddString(words, "-srcnodata"), mosaic->nodata);

    GDALWarpAppOptions *options = GDALWarpAppOptionsNew(words, NULL);
    GDALDatasetH source = tile->source;
    GDALDatasetH warp = options ? GDALWarp("", NULL, 1, &source, options, NULL) : NULL;
    GDALWarpAppOptionsFree(options);
    CSLDestroy(words);
    return warp;
}

static bool open_tile(const fell_mosaic *mosaic, fell_mosaic_tile *tile)
{
    tile->source = fell_gdal_open_raster(tile->name, tile->file);
    if (!tile->source || !tile->is_warped)
        return tile->source != NULL;
    tile->warp = open_warp(mosaic, tile);
    return tile->warp || FELL_GDAL_BLAME(tile->file, "it cannot be put on the grid of the others");
}

static bool read_band(GDALRasterBandH band, fell_rect part, GDALDataType type, void *to)
{
    return GDALRasterIO(band, GF_Read, part.x, part.y, part.width, part.height, to, part.width,
                        part.height, type, 0, 0) == CE_None;
}

/* The mask's buffer serves for each color in turn. */
static bool read_colors(GDALDatasetH raster, fell_rect part, const strip_buffers *strip)
{
    const size_t count = (size_t)part.width * (size_t)part.height;
    for (int band = 1; band <= 3; band++) {
        if (!read_band(GDALGetRasterBand(raster, band), part, GDT_Byte, strip->mask))
            return false;
        for (size_t i = 0; i < count; i++)
            strip->samples[i] = (band > 1 ? 256 * strip->samples[i] : 0) + (float)strip->mask[i];
    }
    return true;
}

/* GDAL takes an alpha band for a mask only if it has 8 or 16 bits. */
static bool read_mask(GDALDatasetH raster, fell_rect part, uint8_t *mask)
{
    GDALRasterBandH first = GDALGetRasterBand(raster, 1);
    GDALRasterBandH last = GDALGetRasterBand(raster, GDALGetRasterCount(raster));
    const bool has_alpha = last != first && GDALGetRasterColorInterpretation(last) == GCI_AlphaBand;
    return read_band(has_alpha ? last : GDALGetMaskBand(first), part, GDT_Byte, mask);
}

/* `part` counts the tile's own pixels. */
static bool read_tile(const fell_mosaic_tile *tile, fell_rect part, const strip_buffers *strip)
{
    GDALDatasetH raster = tile->warp ? tile->warp : tile->source;
    fell_gdal_forget_complaint();
    const bool is_read =
        tile->is_color ? read_colors(raster, part, strip)
                       : read_band(GDALGetRasterBand(raster, 1), part, GDT_Float32, strip->samples);
    return (is_read && read_mask(raster, part, strip->mask) && !fell_gdal_has_complained()) ||
           FELL_GDAL_BLAME(tile->file, "GDAL cannot read it");
}

static void paint_tile(const fell_mosaic *mosaic, const fell_mosaic_tile *tile, fell_rect part,
                       const strip_buffers *strip)
{
    const float nodata = mosaic->has_nodata ? (float)mosaic->nodata : NAN;
    const size_t width = (size_t)part.width;
    for (int32_t y = 0; y < part.height; y++) {
        const size_t start = (size_t)(tile->starts_south ? part.height - 1 - y : y) * width;
        const float *samples = strip->samples + start;
        const uint8_t *mask = strip->mask + start;
        float *to = strip->values +
                    (size_t)(part.y + y - strip->area.y) * (size_t)strip->area.width + part.x;
        for (size_t x = 0; x < width; x++)
            if (mask[x] && samples[x] != nodata && !fell_is_usual_nodata(samples[x]))
                to[x] = (float)(samples[x] * tile->scale + tile->offset);
    }
}

static bool read_strip(fell_mosaic *mosaic, const strip_buffers *strip)
{
    const size_t count = (size_t)strip->area.width * (size_t)strip->area.height;
    for (size_t i = 0; i < count; i++)
        strip->values[i] = NAN;

    for (guint i = 0; i < mosaic->tiles->len; i++) {
        fell_mosaic_tile *tile = &g_array_index(mosaic->tiles, fell_mosaic_tile, i);
        const fell_rect part = fell_rect_intersection(tile->area, strip->area);
        if (fell_rect_is_empty(part))
            continue;

        fell_rect own = fell_rect_moved(part, -tile->area.x, -tile->area.y);
        own.y = tile->starts_south ? tile->height - own.y - own.height : own.y;
        if ((!tile->source && !open_tile(mosaic, tile)) || !read_tile(tile, own, strip))
            return false;
        paint_tile(mosaic, tile, part, strip);
        if (fell_rect_bottom(part) == fell_rect_bottom(tile->area))
            fell_mosaic_close_tile(tile);
    }
    return true;
}

static void add_row(const float *samples, size_t step, size_t width, double *sums, uint32_t *counts)
{
    for (size_t x = 0; x < width; x++) {
        for (const float *end = samples + step; samples < end; samples++) {
            sums[x] += isnan(*samples) ? 0 : *samples;
            counts[x] += isnan(*samples) ? 0 : 1U;
        }
    }
}

static void take_means(double *sums, uint32_t *counts, size_t width, float *means)
{
    for (size_t x = 0; x < width; x++) {
        means[x] = counts[x] ? (float)(sums[x] / counts[x]) : NAN;
        sums[x] = 0;
        counts[x] = 0;
    }
}

bool fell_serve_read(fell_gdal_request *request)
{
    fell_mosaic *mosaic = request->mosaic;
    const fell_mosaic_rows rows = request->rows;
    const size_t width = (size_t)(mosaic->width / rows.step.x);
    const int32_t end = (rows.first + rows.count) * rows.step.y;
    const int32_t strip_rows = MIN(MAX(STRIP_SAMPLES / mosaic->width, 1), rows.count * rows.step.y);
    const size_t room = (size_t)strip_rows * (size_t)mosaic->width;
    g_autofree float *values = g_new0(float, 2 * room);
    g_autofree uint8_t *mask = g_new(uint8_t, room);
    g_autofree double *sums = g_new0(double, width);
    g_autofree uint32_t *counts = g_new0(uint32_t, width);

    float *means = rows.values;
    for (int32_t top = rows.first * rows.step.y; top < end; top += strip_rows) {
        const strip_buffers strip = {
            {0, top, mosaic->width, MIN(strip_rows, end - top)}, values, values + room, mask};
        if (!read_strip(mosaic, &strip))
            return false;

        for (int32_t y = 0; y < strip.area.height; y++) {
            add_row(values + (size_t)y * (size_t)mosaic->width, (size_t)rows.step.x, width, sums,
                    counts);
            if ((top + y + 1) % rows.step.y == 0) {
                take_means(sums, counts, width, means);
                means += width;
            }
        }
    }
    return true;
}
