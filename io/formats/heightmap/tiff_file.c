#include "formats/heightmap/tiff_file.h"

#include "base/system.h"
#include "formats/heightmap/raster.h"

static int keep_problem(TIFF *file, void *user, const char *module, const char *format,
                        va_list values) G_GNUC_PRINTF(4, 0);

static int keep_problem(TIFF *file, void *user, const char *module, const char *format,
                        va_list values)
{
    (void)file;
    (void)module;
    fell_tiff *tiff = user;
    if (tiff && !*tiff->problem)
        g_vsnprintf(tiff->problem, sizeof tiff->problem, format, values);
    return 1;
}

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    const fell_tiff *tiff = handle;
    return tiff->input ? (tmsize_t)fread(bytes, 1, (size_t)size, tiff->input) : 0;
}

static tmsize_t write_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    const fell_tiff *tiff = handle;
    return tiff->output && fell_output_write(tiff->output, bytes, (size_t)size, NULL) == FELL_OK
               ? size
               : -1;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    const fell_tiff *tiff = handle;
    return (toff_t)(tiff->input ? fell_system_seek(tiff->input, (int64_t)offset, whence)
                                : fell_output_seek(tiff->output, (int64_t)offset, whence));
}

static toff_t measure(thandle_t handle)
{
    const toff_t position = seek(handle, 0, SEEK_CUR);
    const toff_t size = seek(handle, 0, SEEK_END);
    seek(handle, position, SEEK_SET);
    return size;
}

static int leave_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

static bool open_with_mode(fell_tiff *tiff, const char *mode)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (options && seek(tiff, 0, SEEK_SET) == 0) {
        TIFFOpenOptionsSetMaxSingleMemAlloc(options, FELL_MAX_RASTER_BUFFER);
        TIFFOpenOptionsSetErrorHandlerExtR(options, keep_problem, tiff);
        TIFFOpenOptionsSetWarningHandlerExtR(options, keep_problem, NULL);
        tiff->file = TIFFClientOpenExt("TIFF", mode, tiff, read_bytes, write_bytes, seek,
                                       leave_open, measure, NULL, NULL, options);
    }
    TIFFOpenOptionsFree(options);
    return tiff->file != NULL;
}

bool fell_tiff_open_input(fell_tiff *tiff, FILE *input)
{
    *tiff = (fell_tiff){.input = input};
    return open_with_mode(tiff, "rm");
}

bool fell_tiff_open_output(fell_tiff *tiff, fell_output *output, bool is_big)
{
    *tiff = (fell_tiff){.output = output};
    return open_with_mode(tiff, is_big ? "w8" : "w");
}
