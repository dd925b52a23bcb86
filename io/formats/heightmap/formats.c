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
