/* Named places from CSV, GeoJSON and GDAL's other vector formats. */
#include "gdal/module.h"

#include <ogr_api.h>

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(OGRFeatureH, OGR_F_Destroy, NULL)

/* The field that is most likely to hold names, or -1. In CSV, numbers are text too. */
static int find_name_field(OGRFeatureDefnH fields)
{
    static const char *const patterns[] = {"^name$", "^(title|place|town|city|label)$", "name",
                                           "^(?!.*id$|[xy]$)"};
    for (size_t p = 0; p < G_N_ELEMENTS(patterns); p++) {
        for (int i = 0; i < OGR_FD_GetFieldCount(fields); i++) {
            OGRFieldDefnH field = OGR_FD_GetFieldDefn(fields, i);
            if (OGR_Fld_GetType(field) == OFTString &&
                fell_gdal_matches(patterns[p], OGR_Fld_GetNameRef(field)))
                return i;
        }
    }
    return -1;
}

/* A shape counts by the middle of its extent. A place without a position gets NaN. */
static fell_coordinates position_of(OGRFeatureH feature, OGRCoordinateTransformationH way)
{
    OGRGeometryH shape = OGR_F_GetGeometryRef(feature);
    if (!shape || OGR_G_IsEmpty(shape))
        return (fell_coordinates){NAN, NAN};

    OGREnvelope extent;
    OGR_G_GetEnvelope(shape, &extent);
    fell_coordinates at = {(extent.MinX + extent.MaxX) / 2, (extent.MinY + extent.MaxY) / 2};
    return OCTTransform(way, 1, &at.x, &at.y, NULL) ? at : (fell_coordinates){INFINITY, INFINITY};
}

static bool read_layer(fell_gdal_request *request, OGRLayerH layer, OGRSpatialReferenceH system)
{
    if (OGR_L_GetGeomType(layer) == wkbNone)
        return FELL_GDAL_FAIL(
            FELL_ERROR_INPUT, request->path,
            "its first line must name the columns, as in name,latitude,longitude");

    g_auto(OGRSpatialReferenceH) degrees = fell_crs_in_degrees(system);
    OGRSpatialReferenceH own = OGR_L_GetSpatialRef(layer);
    g_auto(OGRCoordinateTransformationH) way =
        degrees ? OCTNewCoordinateTransformation(own ? own : degrees, system) : NULL;
    if (!way)
        return FELL_GDAL_BLAME(request->path, "its coordinates cannot be turned into the map's");

    const int field = find_name_field(OGR_L_GetLayerDefn(layer));
    for (;;) {
        g_auto(OGRFeatureH) feature = OGR_L_GetNextFeature(layer);
        if (!feature)
            return true;
        const fell_named_place place = {
            g_strstrip(g_strdup(field < 0 ? "" : OGR_F_GetFieldAsString(feature, field))),
            position_of(feature, way)};
        g_array_append_val(request->places, place);
    }
}

/* A table may have projected x and y beside its degrees. */
static GDALDatasetH open_places(const char *name)
{
    static const char *const columns[][5] = {
        {"X_POSSIBLE_NAMES=*lon,*lng,*long,*longitude,lon_*",
         "Y_POSSIBLE_NAMES=*lat,*latitude,lat_*", "KEEP_GEOM_COLUMNS=NO", "HEADERS=YES"},
        {"X_POSSIBLE_NAMES=x", "Y_POSSIBLE_NAMES=y", "KEEP_GEOM_COLUMNS=NO", "HEADERS=YES"}};
    const unsigned flags = GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR;
    g_auto(GDALDatasetH) file = GDALOpenEx(name, flags, NULL, columns[0], NULL);
    OGRLayerH layer = file ? GDALDatasetGetLayer(file, 0) : NULL;
    return layer && OGR_L_GetGeomType(layer) == wkbNone
               ? GDALOpenEx(name, flags, NULL, columns[1], NULL)
               : g_steal_pointer(&file);
}

bool fell_serve_places(fell_gdal_request *request)
{
    g_autofree char *path = fell_gdal_absolute_path(request->path);
    g_autofree char *name =
        g_strconcat(fell_gdal_matches("\\.txt$", path) ? "CSV:" : "", path, NULL);
    g_auto(GDALDatasetH) file = open_places(name);
    if (!file)
        return FELL_GDAL_BLAME(request->path, "it is no list of places in CSV or GeoJSON");

    g_auto(OGRSpatialReferenceH) system = fell_crs_of(request->system);
    for (int i = 0; i < GDALDatasetGetLayerCount(file); i++)
        if (!read_layer(request, GDALDatasetGetLayer(file, i), system))
            return false;
    return true;
}
