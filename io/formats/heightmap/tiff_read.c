/* Plain TIFF images and our own, by scan lines or a row of tiles at a time. GDAL gets all others.
 */
#include "formats/heightmap/gdal_module.h"
#include "formats/heightmap/geotiff.h"
#include "formats/heightmap/tiff_file.h"

#include <math.h>
#include <string.h>

#define CONVERT_HINT "'gdal_translate -ot Float32 -b 1 IN.tif OUT.tif' makes one that fellmap reads"

enum {
    MAX_BANDS = 64
};

typedef struct tiff_reader {
    fell_tiff tiff;
    uint32_t tile_width, tile_height; /* 0 for strips. */
    size_t tile_bytes;
    uint8_t *tiles;
    uint16_t *shades; /* For each sample, unless samples are shades themselves. */
} tiff_reader;

static void close_reader(void *state)
{
    tiff_reader *r = state;
    if (r->tiff.file)
        TIFFClose(r->tiff.file);
    g_free(r->tiles);
    g_free(r->shades);
    g_free(r);
}

static fell_status fail(const tiff_reader *r, fell_error *err)
{
    return FELL_FAIL(err, FELL_ERROR_INPUT, "it is no sound TIFF: %s",
                     *r->tiff.problem ? r->tiff.problem : "its pixels cannot be read");
}

/* A sparse file leaves out the strips and tiles that hold nothing but 0. */
static bool fill_if_absent(const fell_raster *raster, uint32_t piece, uint8_t *to, size_t size)
{
    TIFF *file = ((const tiff_reader *)raster->state)->tiff.file;
    int failed = 0;
    if (TIFFGetStrileByteCountWithErr(file, piece, &failed) != 0 || failed)
        return false;
    memset(to, 0, size);
    return true;
}

static bool read_line(const fell_raster *raster, uint8_t *row)
{
    TIFF *file = ((const tiff_reader *)raster->state)->tiff.file;
    const uint32_t y = (uint32_t)raster->row;
    return fill_if_absent(raster, TIFFComputeStrip(file, y, 0), row,
                          fell_raster_row_bytes(raster)) ||
           TIFFReadScanline(file, row, y, 0) >= 0;
}

static bool read_across_tiles(const fell_raster *raster, uint8_t *row)
{
    const tiff_reader *r = raster->state;
    const uint32_t y = (uint32_t)raster->row;
    const size_t pixel = raster->channels * raster->bytes;
    uint8_t *tile = r->tiles;
    for (size_t x = 0; x < (size_t)raster->width; x += r->tile_width, tile += r->tile_bytes) {
        const uint32_t number = TIFFComputeTile(r->tiff.file, (uint32_t)x, y, 0, 0);
        if (y % r->tile_height == 0 && !fill_if_absent(raster, number, tile, r->tile_bytes) &&
            TIFFReadEncodedTile(r->tiff.file, number, tile, (tmsize_t)r->tile_bytes) < 0)
            return false;
        memcpy(row + x * pixel, tile + y % r->tile_height * pixel * r->tile_width,
               MIN(r->tile_width, (size_t)raster->width - x) * pixel);
    }
    return true;
}

static fell_status check_strip(const fell_raster *raster, fell_error *err)
{
    TIFF *file = ((const tiff_reader *)raster->state)->tiff.file;
    if (TIFFGetStrileByteCount(file, TIFFComputeStrip(file, (uint32_t)raster->row, 0)) <=
        FELL_MAX_RASTER_BUFFER)
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_LIMIT, "one of its strips is past the limit of %zu MiB",
                   FELL_MAX_RASTER_BUFFER >> 20);
    fell_error_hint(err, CONVERT_HINT);
    return FELL_ERROR_LIMIT;
}

static fell_status next_row(fell_raster *raster, void *row, fell_error *err)
{
    const tiff_reader *r = raster->state;
    if (!(r->tiles ? read_across_tiles : read_line)(raster, row)) {
        if (!r->tiles)
            FELL_TRY(check_strip(raster, err));
        return fail(r, err);
    }

    for (size_t i = 0; r->shades && i < (size_t)raster->width * raster->channels;
         i += raster->channels) {
        if (raster->bytes == 1)
            ((uint8_t *)row)[i] = (uint8_t)(r->shades[((uint8_t *)row)[i]] >> 8);
        else
            ((uint16_t *)row)[i] = r->shades[((uint16_t *)row)[i]];
    }
    return FELL_OK;
}

static uint16_t get_short(TIFF *file, uint32_t tag, uint16_t fallback)
{
    TIFFGetField(file, tag, &fallback);
    return fallback;
}

static bool ends_in_alpha(TIFF *file)
{
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    return TIFFGetField(file, TIFFTAG_EXTRASAMPLES, &count, &kinds) && count > 0 &&
           kinds[count - 1] != EXTRASAMPLE_UNSPECIFIED;
}

static void read_colors(fell_raster *raster, tiff_reader *r)
{
    TIFF *file = r->tiff.file;
    const uint16_t kind = get_short(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (kind == PHOTOMETRIC_YCBCR && get_short(file, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG)
        TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    if (raster->number != FELL_NUMBER_UNSIGNED || raster->bytes > 2)
        return;

    raster->is_color =
        raster->channels >= 3 && (kind == PHOTOMETRIC_RGB || kind == PHOTOMETRIC_YCBCR);
    const uint16_t *map[3];
    const bool has_map =
        kind == PHOTOMETRIC_PALETTE && TIFFGetField(file, TIFFTAG_COLORMAP, map, map + 1, map + 2);
    if (!has_map && kind != PHOTOMETRIC_MINISWHITE)
        return;

    const uint32_t last = raster->bytes == 1 ? UINT8_MAX : UINT16_MAX;
    r->shades = g_new(uint16_t, last + 1);
    for (uint32_t i = 0; i <= last; i++)
        r->shades[i] = (uint16_t)(has_map ? fell_gray_of_color(map[0][i], map[1][i], map[2][i])
                                          : (last - i) * (UINT16_MAX / last));
}

static fell_status read_layout(fell_raster *raster, tiff_reader *r, fell_error *err)
{
    TIFF *file = r->tiff.file;
    const uint16_t bits = get_short(file, TIFFTAG_BITSPERSAMPLE, 1);
    const uint16_t format = get_short(file, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    raster->number = format == SAMPLEFORMAT_IEEEFP ? FELL_NUMBER_FLOAT
                     : format == SAMPLEFORMAT_INT  ? FELL_NUMBER_SIGNED
                                                   : FELL_NUMBER_UNSIGNED;
    raster->bytes = bits / 8U;
    raster->channels = get_short(file, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE
                           ? 1
                           : get_short(file, TIFFTAG_SAMPLESPERPIXEL, 1);
    raster->has_alpha = raster->channels > 1 && ends_in_alpha(file);
    raster->is_big_endian = G_BYTE_ORDER == G_BIG_ENDIAN;

    const bool is_usual = format <= SAMPLEFORMAT_VOID && (bits & (bits - 1)) == 0 && bits <= 64 &&
                          bits >= (format == SAMPLEFORMAT_IEEEFP ? 32 : 8);
    if (is_usual)
        read_colors(raster, r);

    const bool is_tiled = TIFFGetField(file, TIFFTAG_TILEWIDTH, &r->tile_width) &&
                          TIFFGetField(file, TIFFTAG_TILELENGTH, &r->tile_height);
    const double piece = (double)(raster->channels * raster->bytes) *
                         (is_tiled ? (double)r->tile_width * r->tile_height : raster->width);
    if (!is_usual || piece == 0 ||
        piece != (double)(is_tiled ? TIFFTileSize64(file) : TIFFScanlineSize64(file))) {
        fell_error_set(err, FELL_ERROR_INPUT, "its kind of %u-bit samples is not supported", bits);
        fell_error_hint(err, CONVERT_HINT);
        return FELL_ERROR_INPUT;
    }

    /* A sparse file need not hold what these claim, but each row would take the time. */
    if (raster->channels > MAX_BANDS || MAX(r->tile_width, r->tile_height) > FELL_MAX_SIDE) {
        fell_error_set(
            err, FELL_ERROR_LIMIT,
            "it is past the limit of %d interleaved bands, or of tiles of %d samples a side",
            MAX_BANDS, FELL_MAX_SIDE);
        fell_error_hint(err, CONVERT_HINT);
        return FELL_ERROR_LIMIT;
    }

    const double held = piece * (is_tiled ? ceil((double)raster->width / r->tile_width) : 1);
    if (held > (double)FELL_MAX_RASTER_BUFFER) {
        fell_error_set(err, FELL_ERROR_LIMIT, "a row of its tiles is past the limit of %zu MiB",
                       FELL_MAX_RASTER_BUFFER >> 20);
        fell_error_hint(err, CONVERT_HINT);
        return FELL_ERROR_LIMIT;
    }

    r->tile_bytes = (size_t)piece;
    r->tiles = is_tiled ? g_try_malloc0((size_t)held) : NULL;
    return is_tiled && !r->tiles ? FELL_FAIL_MEMORY(err) : FELL_OK;
}

static fell_status open_image(fell_raster *raster, fell_geotiff *tags, fell_error *err)
{
    FELL_TRY(fell_raster_make_seekable(raster, err));
    tiff_reader *r = g_new0(tiff_reader, 1);
    raster->state = r;
    raster->close = close_reader;
    raster->next = next_row;
    FELL_TRY(fell_deferred_require(FELL_TIFF_LIBRARY, "TIFFClose", err));
    if (!fell_tiff_open_input(&r->tiff, raster->stream))
        return fail(r, err);

    *tags = fell_geotiff_read(r->tiff.file);
    return FELL_OK;
}

static fell_status describe_image(fell_raster *raster, const fell_geotiff *tags, fell_error *err)
{
    tiff_reader *r = raster->state;
    uint32_t width = 0;
    uint32_t height = 0;
    TIFFGetField(r->tiff.file, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(r->tiff.file, TIFFTAG_IMAGELENGTH, &height);
    FELL_TRY(fell_raster_set_size(raster, width, height, err));
    FELL_TRY(read_layout(raster, r, err));

    raster->starts_south = get_short(r->tiff.file, TIFFTAG_ORIENTATION, 0) == ORIENTATION_BOTLEFT;
    if (raster->number != FELL_NUMBER_UNSIGNED || raster->bytes > 2)
        raster->units = FELL_UNITS_METERS;
    if (tags->contents == FELL_TIFF_HEIGHTS || tags->contents == FELL_TIFF_ELEVATIONS) {
        raster->units = FELL_UNITS_METERS;
        raster->offset = tags->range.low - FELL_SEA_METERS;
        raster->scale = (tags->range.high - tags->range.low) / UINT16_MAX;
        raster->is_exported = tags->contents == FELL_TIFF_HEIGHTS;
    }
    return FELL_OK;
}

static bool has_world_file(const fell_raster *raster)
{
    return fell_raster_has_side_file(raster, true, ".tfw .TFW .tifw .tiffw .wld .WLD .tab .TAB");
}

fell_status fell_raster_start_tiff_image(fell_raster *raster, bool *is_on_earth, fell_error *err)
{
    fell_geotiff tags;
    FELL_TRY(open_image(raster, &tags, err));
    *is_on_earth =
        (tags.has_system && tags.contents == FELL_TIFF_FOREIGN) || has_world_file(raster);
    return *is_on_earth ? FELL_OK : describe_image(raster, &tags, err);
}

fell_status fell_raster_start_tiff(fell_raster *raster, fell_error *err)
{
    fell_geotiff tags;
    FELL_TRY(open_image(raster, &tags, err));
    const bool has_files =
        has_world_file(raster) || fell_raster_has_side_file(raster, false, ".aux.xml .msk");
    const bool is_plain = tags.contents == FELL_TIFF_HEIGHTS ? !tags.has_system : !tags.has_more;
    if (is_plain && !has_files)
        return describe_image(raster, &tags, err);

    /* Our own files can do without GDAL. */
    if (tags.contents != FELL_TIFF_FOREIGN && fell_gdal_load(NULL) != FELL_OK) {
        if (tags.has_system && !raster->is_reread)
            fell_heightmap_warn(raster->ctx, raster->name, FELL_HINT_NONE,
                                "without GDAL, its place on Earth is not read");
        return describe_image(raster, &tags, err);
    }

    fell_raster_forget(raster);
    FELL_TRY(fell_raster_start_gdal(raster, NULL, err));
    /* A world's vertices come back as vertices, however far apart they lie on Earth. */
    if (tags.contents == FELL_TIFF_HEIGHTS)
        raster->east_spacing = raster->south_spacing = 0;
    return FELL_OK;
}
