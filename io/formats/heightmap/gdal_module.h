/* The way to GDAL. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_GDAL_MODULE_H
#define FELL_IO_FORMATS_HEIGHTMAP_GDAL_MODULE_H

#include "gdal/request.h"

/* Refuses a box that is none. */
fell_status fell_box_check(fell_box box, fell_error *err);

/* Loads the module, unless that has been done. Fails with FELL_CODE_NEEDS_GDAL. */
fell_status fell_gdal_load(fell_error *err);
fell_status fell_gdal_ask(fell_gdal_request *request, fell_error *err);

#endif
