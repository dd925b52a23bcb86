/* What the files of a mosaic say about themselves. */
#include "gdal/mosaic.h"

#include <cpl_vsi.h>
#include <string.h>

#define FOOT 0.3048
#define SURVEY_FOOT (1200.0 / 3937)

/* The meters in the unit of the heights, or 0 if the file states none. */
static double unit_of(GDALRasterBandH band, OGRSpatialReferenceH system)
{
    static const struct {
        const char *pattern;
        double meters;
    } units[] = {{"survey|us.?f|f(oo|ee)?t.?us", SURVEY_FOOT},
                 {"^f|foot|feet", FOOT},
                 {"^(km|kilom)", 1000},
                 {"^(dm|decim)", 0.1},
                 {"^(cm|centim)", 0.01},
                 {"^(mm|millim)", 0.001},
                 {".", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (fell_gdal_matches(units[i].pattern, GDALGetRasterUnitType(band)))
            return units[i].meters;
    return system && OSRIsCompound(system) ? OSRGetTargetLinearUnits(system, "VERT_CS", NULL) : 0;
}

static void read_place(fell_mosaic *mosaic, GDALDatasetH raster, fell_mosaic_tile *tile)
{
    double t[6];
    const bool has_transform = GDALGetGeoTransform(raster, t) == CE_None &&
                               isnormal(t[1] * t[5] - t[2] * t[4]) && isfinite(t[0] + t[3]);
    OGRSpatialReferenceH system = GDALGetSpatialRef(raster);
    /* Without a coordinate system, a spacing of 1 is a mere default. */
    if (!has_transform || (!system && fabs(t[1]) == 1 && fabs(t[5]) == 1)) {
        tile->transform = fell_affine_of_grid(0, 0, 1, -1);
        return;
    }

    const bool is_in_degrees =
        !system && hypot(t[2], t[5]) < 0.1 && fabs(t[0]) <= 361 && fabs(t[3]) <= 91;
    g_autofree char *wkt = is_in_degrees ? g_strdup(SRS_WKT_WGS84_LAT_LONG) : fell_crs_text(system);
    tile->system = g_string_chunk_insert_const(mosaic->texts, wkt);
    tile->transform = (fell_affine){{t[0], t[3]}, {t[1], t[4]}, {t[2], t[5]}};
}

static bool is_color(GDALDatasetH raster)
{
    for (int i = 0; i < 3; i++) {
        GDALRasterBandH band =
            i < GDALGetRasterCount(raster) ? GDALGetRasterBand(raster, i + 1) : NULL;
        if (!band || GDALGetRasterDataType(band) != GDT_Byte ||
            (int)GDALGetRasterColorInterpretation(band) != GCI_RedBand + i)
            return false;
    }
    return true;
}

/* Bytes are grays and 16 bits are steps, as in a plain image, unless the file says more. */
static void read_meaning(GDALDatasetH raster, const fell_mosaic_desc *desc, fell_mosaic_tile *tile,
                         fell_mosaic_facts *facts)
{
    GDALRasterBandH band = GDALGetRasterBand(raster, 1);
    const GDALDataType type = GDALGetRasterDataType(band);
    const int bits = GDALGetDataTypeSizeBits(type) - GDALDataTypeIsSigned(type);
    const double unit = unit_of(band, GDALGetSpatialRef(raster));
    const double scale = GDALGetRasterScale(band, NULL);
    const double offset = GDALGetRasterOffset(band, NULL);
    const bool is_plain =
        (type == GDT_Byte || type == GDT_UInt16) && !(tile->system && *tile->system);

    tile->is_color = facts->is_color = is_color(raster);
    facts->white = GDALDataTypeIsFloating(type) ? 1 : ldexp(1, bits) - 1;
    facts->is_elevation |= !tile->is_color && (!is_plain || unit != 0 || scale != 1 || offset != 0);
    facts->is_ours = type == GDT_UInt16 &&
                     g_strcmp0(GDALGetMetadataItem(raster, "WRITER", NULL), "fellmap") == 0;

    const double factor = unit == 0 || desc->ignores_unit ? 1 : unit;
    tile->scale = desc->is_raw || tile->is_color ? 1 : factor * scale;
    tile->offset = desc->is_raw || tile->is_color ? 0 : factor * offset;
}

static bool add_tile(fell_gdal_request *request, const char *name, const char *file)
{
    fell_mosaic *mosaic = request->mosaic;
    g_auto(GDALDatasetH) raster = fell_gdal_open_raster(name, file);
    if (!raster)
        return false;

    fell_mosaic_tile tile = {.name = g_string_chunk_insert(mosaic->texts, name),
                             .file = g_string_chunk_insert_const(mosaic->texts, file),
                             .width = GDALGetRasterXSize(raster),
                             .height = GDALGetRasterYSize(raster)};
    read_place(mosaic, raster, &tile);
    read_meaning(raster, request->desc, &tile, &request->facts);
    g_array_append_val(mosaic->tiles, tile);
    if (tile.is_color != g_array_index(mosaic->tiles, fell_mosaic_tile, 0).is_color)
        return FELL_GDAL_FAIL(FELL_ERROR_INPUT, file,
                              "pictures in color cannot be joined with other files");
    return true;
}

/* Layers of one archive that lie on top of each other are different things, not tiles. */
static bool check_members(const fell_mosaic *mosaic, guint first, const char *file)
{
    const fell_mosaic_tile *tiles = (const fell_mosaic_tile *)(void *)mosaic->tiles->data;
    for (guint i = first + 1; i < mosaic->tiles->len; i++) {
        const fell_coordinates a = tiles[i - 1].transform.origin;
        const fell_coordinates b = tiles[i].transform.origin;
        if (a.x == b.x && a.y == b.y)
            return FELL_GDAL_FAIL(FELL_ERROR_INPUT, file,
                                  "it holds both %s and %s for one place; unpack the one to read",
                                  strrchr(tiles[i - 1].name, '/') + 1,
                                  strrchr(tiles[i].name, '/') + 1);
    }
    return true;
}

static bool add_file(fell_gdal_request *request, const char *file)
{
    fell_mosaic *mosaic = request->mosaic;
    g_autofree char *path = g_strdup(file);
    if (mosaic->bytes) {
        size_t size;
        GByte *bytes = (GByte *)g_bytes_get_data(mosaic->bytes, &size);
        g_autofree char *name = g_path_get_basename(file);
        g_free(path);
        path = g_strconcat(mosaic->scratch, "/", name, NULL);
        VSIFCloseL(VSIFileFromMemBuffer(path, bytes, size, FALSE));
    }

    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *scratch = g_strdup_printf("%s/%u", mosaic->scratch, mosaic->tiles->len);
    if (!fell_gdal_list_rasters(path, scratch, names))
        return false;

    const guint first = mosaic->tiles->len;
    for (guint i = 0; i < names->len; i++)
        if (!add_tile(request, names->pdata[i], file))
            return false;
    return check_members(mosaic, first, file);
}

bool fell_serve_open(fell_gdal_request *request)
{
    const fell_mosaic_desc *desc = request->desc;
    fell_mosaic *mosaic = request->mosaic = g_new(fell_mosaic, 1);
    *mosaic = (fell_mosaic){.texts = g_string_chunk_new(1024),
                            .scratch = fell_gdal_scratch_folder(),
                            .bytes = desc->bytes ? g_bytes_ref(desc->bytes) : NULL,
                            .tiles = g_array_new(FALSE, FALSE, sizeof(fell_mosaic_tile)),
                            .has_nodata = desc->has_nodata,
                            .nodata = desc->nodata};
    for (const char *const *path = desc->paths; *path; path++)
        if (!add_file(request, *path))
            return false;

    fell_mosaic_facts *facts = &request->facts;
    if (!fell_mosaic_lay_out(mosaic, desc, &facts->is_clipped))
        return false;

    const fell_affine to_center = fell_affine_of_grid(0.5, 0.5, 1, 1);
    facts->width = mosaic->width;
    facts->height = mosaic->height;
    facts->place = (fell_georeference){.transform = fell_affine_then(&to_center, &mosaic->grid),
                                       .z_scale = 1,
                                       .system = mosaic->system};
    if (!mosaic->system)
        return true;

    g_auto(OGRSpatialReferenceH) system = fell_crs_of(mosaic->system);
    const fell_coordinates spacing =
        fell_crs_spacing(system, &mosaic->grid, mosaic->width / 2.0, mosaic->height / 2.0);
    if (isnormal(spacing.x * spacing.y)) {
        facts->east_spacing = spacing.x;
        facts->south_spacing = spacing.y;
    }
    return true;
}

bool fell_serve_close(fell_gdal_request *request)
{
    fell_mosaic *mosaic = request->mosaic;
    for (guint i = 0; i < mosaic->tiles->len; i++)
        fell_mosaic_close_tile(&g_array_index(mosaic->tiles, fell_mosaic_tile, i));
    VSIRmdirRecursive(mosaic->scratch);

    g_array_unref(mosaic->tiles);
    g_bytes_unref(mosaic->bytes);
    g_free(mosaic->scratch);
    g_string_chunk_free(mosaic->texts);
    g_free(mosaic);
    return true;
}
