/* The heightmap formats and presets. targets.c says what each of these names stands for. */
#include "formats/heightmap/heightmap.h"

#include <string.h>

/* A file on disk that has no suffix may be any program's image, so only memory is sniffed. */
static fell_confidence sniff_image(const fell_sniffing *sniffing, const char *pattern)
{
    char start[5] = "";
    memcpy(start, sniffing->source->text, MIN(sniffing->source->size, sizeof start - 1));
    return sniffing->is_in_memory && g_regex_match_simple(pattern, start, G_REGEX_RAW, 0)
               ? FELL_CONFIDENCE_CERTAIN
               : FELL_CONFIDENCE_NONE;
}

static fell_confidence sniff_png(const fell_sniffing *sniffing)
{
    return sniff_image(sniffing, "^.PNG");
}

static fell_confidence sniff_pnm(const fell_sniffing *sniffing)
{
    return sniff_image(sniffing, "^P[2356]\\s");
}

/* A big-endian one has a zero after its first two letters. */
static fell_confidence sniff_tiff(const fell_sniffing *sniffing)
{
    return sniffing->source->size > 8 ? sniff_image(sniffing, "^(II[*+]|MM)$")
                                      : FELL_CONFIDENCE_NONE;
}

static uint32_t number_at(const uint8_t *bytes, size_t count)
{
    uint32_t number = 0;
    while (count > 0)
        number = number << 8 | bytes[--count];
    return number;
}

static bool has_gray_palette(const uint8_t *bytes, size_t size)
{
    enum {
        PIXELS_OFFSET = 10,
        HEADER_OFFSET = 14,
        MIN_GRAYS = 3,
    };
    const size_t end = MIN(number_at(bytes + PIXELS_OFFSET, 4), size);
    bool is_used[UINT8_MAX + 1] = {0};
    size_t grays = 0;
    for (size_t at = HEADER_OFFSET + (size_t)number_at(bytes + HEADER_OFFSET, 2); at + 4 <= end;
         at += 4) {
        if (bytes[at] != bytes[at + 1] || bytes[at] != bytes[at + 2])
            return false;
        grays += !is_used[bytes[at]];
        is_used[bytes[at]] = true;
    }
    return grays >= MIN_GRAYS;
}

/* A Clonk map has one of a few names in its scenario, and elsewhere a palette in color. */
static fell_confidence sniff_bmp(const fell_sniffing *sniffing)
{
    enum {
        BITS_OFFSET = 28
    };
    const uint8_t *bytes = (const uint8_t *)sniffing->source->text;
    const size_t size = sniffing->source->size;
    if (size < BITS_OFFSET + 2 || memcmp(bytes, "BM", 2) != 0 ||
        g_regex_match_simple("(^|/)(Map|Landscape)([FB]g)?\\.bmp$", sniffing->path,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return FELL_CONFIDENCE_NONE;

    const uint32_t bits = number_at(bytes + BITS_OFFSET, 2);
    return bits == 24 || bits == 32 || has_gray_palette(bytes, size) ? FELL_CONFIDENCE_LIKELY
                                                                     : FELL_CONFIDENCE_NONE;
}

#define HEIGHTMAP(id, its_title, its_sniff, ...)                   \
    const fell_format fell_format_##id = {                         \
        .name = #id,                                               \
        .title = (its_title),                                      \
        .suffixes = {__VA_ARGS__},                                 \
        .capabilities = FELL_HOLDS_HEIGHTS | FELL_READS_HEIGHTMAP, \
        .streams = true,                                           \
        .has_common_suffix = true,                                 \
        .sniff = (its_sniff),                                      \
        .read = fell_heightmap_read,                               \
        .release = g_free,                                         \
        .count_tiles = fell_heightmap_count_tiles,                 \
        .write = fell_heightmap_write,                             \
        .losses = fell_heightmap_write,                            \
        .guard = fell_heightmap_guard,                             \
    }

HEIGHTMAP(r16, "Raw 16-bit heightmap", NULL, ".r16", ".raw");
HEIGHTMAP(png16, "16-bit PNG heightmap", sniff_png, ".png");
HEIGHTMAP(png8, "8-bit PNG heightmap", NULL, ".png");
HEIGHTMAP(tiff, "GeoTIFF", sniff_tiff, ".tif", ".tiff");
HEIGHTMAP(ppm, "PPM heightmap", NULL, ".ppm", ".pnm");
HEIGHTMAP(pgm, "PGM heightmap", sniff_pnm, ".pgm");
HEIGHTMAP(openttd, "OpenTTD heightmap", NULL, ".png");
HEIGHTMAP(simutrans, "Simutrans heightmap", NULL, ".ppm");
HEIGHTMAP(unity, "Unity heightmap", NULL, ".raw");
HEIGHTMAP(unreal, "Unreal heightmap", NULL, ".png");
HEIGHTMAP(godot, "Godot Terrain3D heightmap", NULL, ".r16");

const fell_format fell_format_hgt = {
    .name = "hgt",
    .title = "SRTM tile",
    .suffixes = {".hgt"},
    .capabilities = FELL_HOLDS_HEIGHTS | FELL_READS_HEIGHTMAP,
    .streams = true,
    .has_common_suffix = true,
    .read = fell_heightmap_read,
    .release = g_free,
};

const fell_format fell_format_bmp_heights = {
    .name = "bmp-heights",
    .title = "BMP heightmap",
    .suffixes = {".bmp"},
    .capabilities = FELL_HOLDS_HEIGHTS | FELL_READS_HEIGHTMAP,
    .streams = true,
    .has_common_suffix = true,
    .sniff = sniff_bmp,
    .read = fell_heightmap_read,
    .release = g_free,
};

const fell_format fell_format_gdal = {
    .name = "gdal",
    .title = "Other elevation data",
    .suffixes = {".asc", ".bil", ".vrt", ".nc",   ".flt",  ".img", ".dem",  ".dt0", ".dt1", ".dt2",
                 ".grd", ".xyz", ".adf", ".sdat", ".gpkg", ".jp2", ".webp", ".zip", ".gz",  ".tgz"},
    .capabilities = FELL_HOLDS_HEIGHTS | FELL_READS_HEIGHTMAP,
    .streams = true,
    .has_common_suffix = true,
    .read = fell_heightmap_read,
    .release = g_free,
};

const fell_format fell_format_glb = {
    .name = "glb",
    .title = "glTF mesh",
    .suffixes = {".glb"},
    .capabilities = FELL_HOLDS_HEIGHTS,
    .has_common_suffix = true,
    .write = fell_heightmap_write,
    .losses = fell_heightmap_write,
    .guard = fell_heightmap_guard,
};
