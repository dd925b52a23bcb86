/* Finds the elevations in a file as it was downloaded: packed, or among other variables. */
#include "gdal/module.h"

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <string.h>

#define RASTER_SUFFIX "\\.(hgt|tiff?|asc|bil|flt|img|dem|dt[012]|nc|grd|xyz|sdat|jp2|bt|ter)$"
#define ELEVATION_NAME "(^|[^a-z])(dem|dsm|dtm|z|elev[a-z]*|height|topo[a-z]*|altitude)[^/]*$"

enum {
    MAX_UNPACKED_BYTES = 1 << 30,
    MAX_BLOCK_GIB = 2, /* GDAL's own limit for one band. */
};

bool fell_gdal_matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

char *fell_gdal_absolute_path(const char *path)
{
    g_autofree char *folder = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

/* The netCDF library reads only from a disk or from memory. */
static bool add_packed(const char *name, const char *path, const char *scratch, GPtrArray *names)
{
    if (!fell_gdal_matches("\\.(nc|grd)(\\.gz)?$", name)) {
        g_ptr_array_add(names, g_strdup(name));
        return true;
    }

    GByte *bytes;
    vsi_l_offset size;
    if (!VSIIngestFile(NULL, name, &bytes, &size, MAX_UNPACKED_BYTES))
        return FELL_GDAL_BLAME(path, "it cannot be unpacked in memory");
    char *unpacked = g_strdup_printf("%s/%u.nc", scratch, names->len);
    VSIFCloseL(VSIFileFromMemBuffer(unpacked, bytes, size, TRUE));
    g_ptr_array_add(names, unpacked);
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Downloads hold masks and quality layers too, so rasters that are named as elevations go first. */
static bool add_members(const char *archive, const char *path, const char *scratch,
                        GPtrArray *names)
{
    char **members = VSIReadDirRecursive(archive);
    g_autoptr(GPtrArray) rasters = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) elevations = g_ptr_array_new();
    for (char **at = members; at && *at; at++) {
        if (!fell_gdal_matches(RASTER_SUFFIX "|(^|/)hdr\\.adf$", *at) ||
            fell_gdal_matches("(^|/)\\._", *at))
            continue;
        char *name = g_strconcat(archive, "/", *at, NULL);
        g_ptr_array_add(rasters, name);
        if (fell_gdal_matches(ELEVATION_NAME, *at) &&
            !fell_gdal_matches("(num|msk|mask|stk)\\.[a-z]+$", *at))
            g_ptr_array_add(elevations, name);
    }
    CSLDestroy(members);
    if (rasters->len == 0)
        return FELL_GDAL_FAIL(FELL_ERROR_INPUT, path,
                              "no elevations are found in it; if it holds a map, unpack it first");

    GPtrArray *chosen = elevations->len ? elevations : rasters;
    g_ptr_array_sort(chosen, compare_names);
    for (guint i = 0; i < chosen->len; i++)
        if (!add_packed(chosen->pdata[i], path, scratch, names))
            return false;
    return true;
}

bool fell_gdal_list_rasters(const char *path, const char *scratch, GPtrArray *names)
{
    g_autofree char *whole = fell_gdal_absolute_path(path);
    const bool is_zip = fell_gdal_matches("\\.zip$", path);
    if (is_zip || fell_gdal_matches("\\.(tar|tgz|tar\\.gz)$", path)) {
        /* Braces say where the archive's name ends, and cannot be escaped. */
        g_autofree char *archive = g_strdup_printf(
            strpbrk(whole, "{}") ? "/vsi%s/%s" : "/vsi%s/{%s}", is_zip ? "zip" : "tar", whole);
        return add_members(archive, path, scratch, names);
    }
    if (fell_gdal_matches("\\.gz$", path)) {
        g_autofree char *unpacking = g_strconcat("/vsigzip/", whole, NULL);
        return add_packed(unpacking, path, scratch, names);
    }

    g_ptr_array_add(names, g_steal_pointer(&whole));
    return true;
}

/* Of a file with several variables, the one that is named as elevations. */
static GDALDatasetH open_variable(GDALDatasetH container, const char *file)
{
    g_autoptr(GString) all = g_string_new(NULL);
    char **list = GDALGetMetadata(container, "SUBDATASETS");
    for (char **at = list; at && *at; at++) {
        const char *name = strstr(*at, "_NAME=");
        const char *variable = name ? strrchr(name, ':') : NULL;
        if (variable && fell_gdal_matches(ELEVATION_NAME, variable))
            return fell_gdal_open_raster(name + strlen("_NAME="), file);
        if (variable)
            g_string_append_printf(all, "%s%s", all->len ? ", " : "", variable + 1);
    }

    fell_gdal_fail(FELL_ERROR_INPUT, file, "none of its variables is named as elevations: %s",
                   all->str);
    return NULL;
}

/* GDAL unpacks a strip or tile whole, with all the bands that are interleaved in it. */
static bool has_huge_blocks(GDALDatasetH raster)
{
    GDALRasterBandH band = GDALGetRasterBand(raster, 1);
    const char *interleave = GDALGetMetadataItem(raster, "INTERLEAVE", "IMAGE_STRUCTURE");
    const int bands = g_strcmp0(interleave, "PIXEL") == 0 ? GDALGetRasterCount(raster) : 1;
    int width;
    int height;
    GDALGetBlockSize(band, &width, &height);
    return (double)width * height * bands * GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band)) >
           MAX_BLOCK_GIB * 0x1p30;
}

GDALDatasetH fell_gdal_open_raster(const char *name, const char *file)
{
    fell_gdal_forget_complaint();
    g_auto(GDALDatasetH) raster =
        GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, NULL, NULL, NULL);
    if (raster && GDALGetRasterCount(raster) == 0)
        return open_variable(raster, file);
    if (raster && has_huge_blocks(raster)) {
        fell_gdal_fail(FELL_ERROR_LIMIT, file, "one strip or tile of it takes more than %d GiB",
                       MAX_BLOCK_GIB);
        return NULL;
    }

    /* A .vrt opens without the sources that it cannot find. */
    const bool is_virtual =
        raster && g_strcmp0(GDALGetDriverShortName(GDALGetDatasetDriver(raster)), "VRT") == 0;
    if (raster && !(is_virtual && fell_gdal_has_complained()))
        return g_steal_pointer(&raster);

    if (!raster && fell_gdal_matches("\\.gz$", name))
        fell_gdal_fail(FELL_ERROR_INPUT, file,
                       "no elevations are found in it; if it holds a map, unpack it first");
    else
        fell_gdal_blame(file, "GDAL cannot read it");
    return NULL;
}
