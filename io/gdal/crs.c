/* Coordinate systems. */
#include "gdal/module.h"

#include <cpl_conv.h>
#include <cpl_vsi.h>

#define EARTH_RADIUS 6378137.0
/* Projections such as UTM are a little off true scale, and their pixels are still meant as round.
 */
#define NOMINAL_TOLERANCE 0.01

static OGRSpatialReferenceH east_first(OGRSpatialReferenceH system)
{
    if (system)
        OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

OGRSpatialReferenceH fell_crs_of(const char *wkt)
{
    return *wkt ? east_first(OSRNewSpatialReference(wkt)) : NULL;
}

char *fell_crs_text(OGRSpatialReferenceH system)
{
    g_auto(OGRSpatialReferenceH) flat = system ? OSRClone(system) : NULL;
    char *wkt = NULL;
    if (flat && OSRIsCompound(flat))
        OSRDemoteTo2D(flat, NULL);
    if (flat)
        OSRExportToWktEx(flat, &wkt, (const char *[]){"FORMAT=WKT2_2018", NULL});

    char *text = g_strdup(wkt ? wkt : "");
    CPLFree(wkt);
    return text;
}

OGRSpatialReferenceH fell_crs_in_degrees(OGRSpatialReferenceH system)
{
    if (!system || !(OSRIsGeographic(system) || OSRIsProjected(system)))
        return NULL;
    const bool is_earth = fabs(OSRGetSemiMajor(system, NULL) / EARTH_RADIUS - 1) < 0.01;
    return is_earth ? fell_crs_of(SRS_WKT_WGS84_LAT_LONG) : east_first(OSRCloneGeogCS(system));
}

static void transform_points(OGRSpatialReferenceH from, OGRSpatialReferenceH to,
                             fell_coordinates *points, size_t count)
{
    g_auto(OGRCoordinateTransformationH) way =
        from && to ? OCTNewCoordinateTransformation(from, to) : NULL;
    for (fell_coordinates *at = points; at < points + count; at++)
        if (!way || !OCTTransform(way, 1, &at->x, &at->y, NULL))
            *at = (fell_coordinates){NAN, NAN};
}

/* Between two points nearby, by the ellipsoid's radii of curvature. */
static double meters_between(OGRSpatialReferenceH degrees, fell_coordinates a, fell_coordinates b)
{
    const double radian = G_PI / 180;
    const double radius = OSRGetSemiMajor(degrees, NULL);
    const double eccentricity_squared = 1 - pow(OSRGetSemiMinor(degrees, NULL) / radius, 2);
    const double latitude = (a.y + b.y) / 2 * radian;
    const double squeeze = 1 - eccentricity_squared * pow(sin(latitude), 2);
    const double degree = radius * radian / sqrt(squeeze);
    return hypot(remainder(b.x - a.x, 360) * degree * cos(latitude),
                 (b.y - a.y) * degree * (1 - eccentricity_squared) / squeeze);
}

static double nominal_if_near(double measured, double nominal)
{
    return fabs(measured / nominal - 1) > NOMINAL_TOLERANCE ? measured : nominal;
}

fell_coordinates fell_crs_spacing(OGRSpatialReferenceH system, const fell_affine *transform,
                                  double x, double y)
{
    const double unit = system ? OSRGetLinearUnits(system, NULL) : 1;
    const fell_coordinates nominal = {unit * fabs(transform->across.x),
                                      unit * fabs(transform->down.y)};
    g_auto(OGRSpatialReferenceH) degrees = fell_crs_in_degrees(system);
    if (!degrees)
        return nominal;

    fell_coordinates points[] = {
        fell_affine_apply(transform, x - 0.5, y), fell_affine_apply(transform, x + 0.5, y),
        fell_affine_apply(transform, x, y - 0.5), fell_affine_apply(transform, x, y + 0.5)};
    transform_points(system, degrees, points, G_N_ELEMENTS(points));
    const fell_coordinates measured = {meters_between(degrees, points[0], points[1]),
                                       meters_between(degrees, points[2], points[3])};
    if (OSRIsGeographic(system))
        return measured;
    return (fell_coordinates){nominal_if_near(measured.x, nominal.x),
                              nominal_if_near(measured.y, nominal.y)};
}

bool fell_serve_points(fell_gdal_request *request)
{
    g_auto(OGRSpatialReferenceH) system = fell_crs_of(request->system);
    g_auto(OGRSpatialReferenceH) degrees = fell_crs_in_degrees(system);
    if (request->task == FELL_GDAL_TO_DEGREES)
        transform_points(system, degrees, request->points, request->count);
    else
        transform_points(degrees, system, request->points, request->count);
    return true;
}

bool fell_serve_tiff(fell_gdal_request *request)
{
    g_autofree char *folder = fell_gdal_scratch_folder();
    g_autofree char *path = g_strconcat(folder, "/keys.tif", NULL);
    GDALDriverH driver = GDALGetDriverByName("GTiff");
    GDALDatasetH image = driver ? GDALCreate(driver, path, 1, 1, 1, GDT_Byte, NULL) : NULL;
    if (!image)
        return FELL_GDAL_BLAME(NULL, "GDAL cannot make a GeoTIFF");

    GDALSetProjection(image, request->system);
    GDALClose(image);
    vsi_l_offset size = 0;
    const void *bytes = VSIGetMemFileBuffer(path, &size, FALSE);
    request->tiff = g_bytes_new(bytes, (size_t)size);
    VSIRmdirRecursive(folder);
    return true;
}
