/* The heightmap formats and presets. targets.c says what each of these names stands for. */
#include "formats/heightmap/heightmap.h"

#define HEIGHTMAP(id, its_title, ...)                              \
    const fell_format fell_format_##id = {                         \
        .name = #id,                                               \
        .title = (its_title),                                      \
        .suffixes = {__VA_ARGS__},                                 \
        .capabilities = FELL_HOLDS_HEIGHTS | FELL_READS_HEIGHTMAP, \
        .streams = true,                                           \
        .has_common_suffix = true,                                 \
        .read = fell_heightmap_read,                               \
        .write = fell_heightmap_write,                             \
        .losses = fell_heightmap_write,                            \
    }

HEIGHTMAP(r16, "Raw 16-bit heightmap", ".r16", ".raw");
HEIGHTMAP(png16, "16-bit PNG heightmap", ".png");
HEIGHTMAP(png8, "8-bit PNG heightmap", ".png");
HEIGHTMAP(tiff, "GeoTIFF", ".tif", ".tiff");
HEIGHTMAP(ppm, "PPM heightmap", ".ppm", ".pnm");
HEIGHTMAP(pgm, "PGM heightmap", ".pgm");
HEIGHTMAP(openttd, "OpenTTD heightmap", ".png");
HEIGHTMAP(simutrans, "Simutrans heightmap", ".ppm");
HEIGHTMAP(unity, "Unity heightmap", ".raw");
HEIGHTMAP(unreal, "Unreal heightmap", ".png");
HEIGHTMAP(godot, "Godot Terrain3D heightmap", ".r16");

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
};
