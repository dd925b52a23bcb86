/* What the files of the module share. A function that fails has said why, and gives false or NULL.
 */
#ifndef FELL_IO_GDAL_MODULE_H
#define FELL_IO_GDAL_MODULE_H

#include "gdal/request.h"

#include <gdal.h>
#include <ogr_srs_api.h>

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(GDALDatasetH, GDALClose, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(OGRSpatialReferenceH, OSRRelease, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(OGRCoordinateTransformationH, OCTDestroyCoordinateTransformation,
                                NULL)

/* Sets the failure of the thread's request. `file` may be NULL. */
void fell_gdal_fail(fell_status status, const char *file, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* The same for a call of GDAL's, with the reason that it gave after `what`. */
void fell_gdal_blame(const char *file, const char *what);
#define FELL_GDAL_FAIL(...) (fell_gdal_fail(__VA_ARGS__), false)
#define FELL_GDAL_BLAME(file, what) (fell_gdal_blame((file), (what)), false)
/* Whether GDAL has reported an error. Some of its calls succeed all the same. */
bool fell_gdal_has_complained(void);
void fell_gdal_forget_complaint(void);

/* A new folder in GDAL's memory. Free the name with g_free. */
char *fell_gdal_scratch_folder(void);

/* Adds the names by which GDAL opens the rasters in a file: one, or several in an archive. */
bool fell_gdal_list_rasters(const char *path, const char *scratch, GPtrArray *names);
/* `file` is for messages. */
GDALDatasetH fell_gdal_open_raster(const char *name, const char *file);

/* Coordinate systems, which all count east first. NULL for "". */
OGRSpatialReferenceH fell_crs_of(const char *wkt);
/* Without its heights. Free it with g_free. */
char *fell_crs_text(OGRSpatialReferenceH system);
/* That of WGS 84, or for another planet its own. NULL for a local system. */
OGRSpatialReferenceH fell_crs_in_degrees(OGRSpatialReferenceH system);
/* The meters on the ground from a sample at x,y to the next ones. */
fell_coordinates fell_crs_spacing(OGRSpatialReferenceH system, const fell_affine *transform,
                                  double x, double y);

bool fell_serve_open(fell_gdal_request *request);
bool fell_serve_read(fell_gdal_request *request);
bool fell_serve_close(fell_gdal_request *request);
bool fell_serve_points(fell_gdal_request *request);
bool fell_serve_places(fell_gdal_request *request);
bool fell_serve_tiff(fell_gdal_request *request);

/* Whether a regular expression is found in the text, in any letter case. */
bool fell_gdal_matches(const char *pattern, const char *text);
/* GDAL takes some relative names for addresses, or for the name of a driver. Free it with g_free.
 */
char *fell_gdal_absolute_path(const char *path);

#endif
