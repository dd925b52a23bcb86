/* Starts GDAL, sets it up for each request, and turns its complaints into our errors. */
#include "gdal/module.h"

#include <cpl_conv.h>

enum {
    CACHE_BYTES = 96 << 20
};

static _Thread_local fell_gdal_request *current;
static _Thread_local char complaint[256]; /* The first, since later ones only follow from it. */

static void CPL_STDCALL keep_complaint(CPLErr kind, CPLErrorNum number, const char *message)
{
    (void)number;
    if (kind >= CE_Failure && !*complaint)
        g_strlcpy(complaint, message, sizeof complaint);
}

bool fell_gdal_has_complained(void)
{
    return *complaint != '\0';
}

void fell_gdal_forget_complaint(void)
{
    *complaint = '\0';
}

void fell_gdal_fail(fell_status status, const char *file, const char *format, ...)
{
    fell_error *failure = &current->failure;
    *failure = (fell_error){.status = status};
    g_strlcpy(failure->file, file ? file : "", sizeof failure->file);

    va_list values;
    va_start(values, format);
    g_vsnprintf(failure->message, sizeof failure->message, format, values);
    va_end(values);
}

void fell_gdal_blame(const char *file, const char *what)
{
    if (g_regex_match_simple(
            "[a-z]://|/vsi(curl|s3|gs|az|adls|oss|swift|webhdfs)|curl|resolve|connect", complaint,
            G_REGEX_CASELESS | G_REGEX_RAW, 0))
        fell_gdal_fail(FELL_ERROR_INPUT, file,
                       "it names data on a network, and only local files are read");
    else
        fell_gdal_fail(FELL_ERROR_INPUT, file, "%s%s%s", what, *complaint ? ": " : "", complaint);
}

char *fell_gdal_scratch_folder(void)
{
    static int count;
    return g_strdup_printf("/vsimem/fellmap-%d", g_atomic_int_add(&count, 1));
}

/* A program that uses GDAL itself keeps its own settings. */
static void *start(void *unused)
{
    if (GDALGetDriverCount() > 0)
        return unused;
    if (!CPLGetConfigOption("GDAL_CACHEMAX", NULL))
        GDALSetCacheMax64(CACHE_BYTES);
    GDALAllRegister();
    return unused;
}

bool fell_gdal_serve(fell_gdal_request *request)
{
    static bool (*const servers[])(fell_gdal_request *) = {
        [FELL_GDAL_OPEN] = fell_serve_open,           [FELL_GDAL_READ] = fell_serve_read,
        [FELL_GDAL_CLOSE] = fell_serve_close,         [FELL_GDAL_TO_DEGREES] = fell_serve_points,
        [FELL_GDAL_FROM_DEGREES] = fell_serve_points, [FELL_GDAL_READ_PLACES] = fell_serve_places,
        [FELL_GDAL_MAKE_TIFF] = fell_serve_tiff,
    };
    static const char *const settings[][2] = {
        {"GDAL_VRT_ENABLE_PYTHON", "NO"},         /* A file does not run code. */
        {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"}, /* Reading leaves no file behind. */
        {"GDAL_NUM_THREADS", "1"}, /* A shared pool of threads would not be offline. */
        {"GDAL_HTTP_MAX_RETRY", "0"},
        {"GTIFF_REPORT_COMPD_CS", "YES"}, /* It holds the unit of the heights. */
        {"AAIGRID_DATATYPE", "Float32"},  /* Else the first part of the file decides. */
    };
    static GOnce started = G_ONCE_INIT;

    current = request;
    CPLPushErrorHandler(keep_complaint);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        CPLSetThreadLocalConfigOption(settings[i][0], settings[i][1]);
    if (request->task != FELL_GDAL_TO_DEGREES && request->task != FELL_GDAL_FROM_DEGREES)
        g_once(&started, start, NULL);

    fell_gdal_forget_complaint();
    const bool is_done = servers[request->task](request);
    CPLPopErrorHandler();
    return is_done;
}
