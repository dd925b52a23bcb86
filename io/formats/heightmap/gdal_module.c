/*
 * A file can make GDAL fetch data in many ways: through a .vrt, a WMS description, a database or
 * netCDF's own client. No list of them would stay complete, so each request runs on a thread that
 * the system keeps off the network.
 */
#include "formats/heightmap/gdal_module.h"

#include "base/system.h"

#include <fellmap/internal/error.h>

#include <errno.h>
#include <string.h>

typedef struct loaded_module {
    bool (*serve)(fell_gdal_request *request);
    char problem[256];
} loaded_module;

static loaded_module module;

fell_status fell_box_check(fell_box box, fell_error *err)
{
    if (box.south < box.north && box.south >= -90 && box.north <= 90 && box.west != box.east &&
        fabs(box.west) <= 360 && fabs(box.east) <= 360)
        return FELL_OK;
    return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                     "%g,%g,%g,%g is no box; give its west, south, east and north in degrees",
                     box.west, box.south, box.east, box.north);
}

static void *load(void *unused)
{
    const char *problem;
    void *function = fell_system_load(FELL_GDAL_MODULE, "fell_gdal_serve", &problem);
    memcpy(&module.serve, &function, sizeof function);
    g_strlcpy(module.problem, problem ? problem : "", sizeof module.problem);
    return unused;
}

fell_status fell_gdal_load(fell_error *err)
{
    static GOnce loaded = G_ONCE_INIT;
    g_once(&loaded, load, NULL);
    if (module.serve)
        return FELL_OK;

    fell_error_set(err, FELL_ERROR_IO, "this needs GDAL, which cannot be loaded: %s",
                   module.problem);
    fell_error_set_code(err, FELL_CODE_NEEDS_GDAL);
    fell_error_hint(err, "install the package libgdal-dev, and build fellmap again");
    return FELL_ERROR_IO;
}

static void *serve_offline(void *data)
{
    fell_gdal_request *request = data;
    if (fell_system_go_offline())
        return module.serve(request) ? request : NULL;

    fell_error_set(&request->failure, FELL_ERROR_IO,
                   "GDAL is not run, since the system cannot keep it off the network: %s",
                   g_strerror(errno));
    return NULL;
}

fell_status fell_gdal_ask(fell_gdal_request *request, fell_error *err)
{
    FELL_TRY(fell_gdal_load(err));
    GThread *thread = g_thread_try_new("fellmap-gdal", serve_offline, request, NULL);
    if (!thread)
        return FELL_FAIL_MEMORY(err);
    if (g_thread_join(thread))
        return FELL_OK;

    const fell_error *failure = &request->failure;
    fell_error_set(err, failure->status, "%s", failure->message);
    if (*failure->file)
        fell_error_set_file(err, failure->file);
    return failure->status;
}
