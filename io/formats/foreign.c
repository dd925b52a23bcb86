/* Files that people bring, and that are no map as they are. */
#include "formats/table.h"

static const char packed[] = "it is compressed; unpack it first";

static const struct signature {
    const char *start;
    const char *hint; /* Or: */
    const char *looks, *format;
} signatures[] = {
    {.start = "\x1F\x8B", .hint = packed},
    {.start = "\3757zXZ", .hint = packed},
    {.start = "PK\3\4", .hint = packed},
    {.start = "BZh9", .hint = packed},
    {.start = "\x28\xB5\x2F\xFD", .hint = packed},
    {.start = "\x89PNG", .looks = "PNG", .format = "png"},
    {.start = "II*", .looks = "TIFF", .format = "tiff"},
    {.start = "II+", .looks = "TIFF", .format = "tiff"},
    {.start = "\xFF\xD8\xFF", .looks = "JPEG", .format = "gdal"},
    {.start = "v/1\1", .looks = "picture in OpenEXR", .format = "gdal"},
    {.start = "EHFA_", .looks = "raster", .format = "gdal"},
    {.start = "CDF", .looks = "netCDF file", .format = "gdal"},
    {.start = "\x89HDF", .looks = "netCDF file", .format = "gdal"},
    {.start = "ncols ", .looks = "grid of elevations", .format = "gdal"},
    {.start = "NCOLS ", .looks = "grid of elevations", .format = "gdal"},
};

void fell_format_hint_at_contents(const fell_source *source, fell_error *err)
{
    for (const struct signature *at = signatures; at < signatures + G_N_ELEMENTS(signatures);
         at++) {
        if (!g_str_has_prefix(source->text, at->start))
            continue;
        if (at->hint) {
            fell_error_hint(err, "%s", at->hint);
        } else {
            fell_error_advise(err, FELL_HINT_NAME_FORMAT,
                              "it looks like a %s, which its name does not say", at->looks);
            fell_error_add_value(err, "looks", "%s", at->looks);
            fell_error_add_value(err, "format", "%s", at->format);
        }
    }
}
