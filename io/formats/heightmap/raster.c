#include "formats/heightmap/raster.h"
#include "base/system.h"

#include <fellmap/internal/work.h>

#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static fell_status fail_to(const char *verb, fell_error *err)
{
    return FELL_FAIL(err, FELL_ERROR_IO, "cannot %s: %s", verb, g_strerror(errno));
}

fell_status fell_raster_open(fell_raster *raster, fell_error *err)
{
    if (raster->memory)
        raster->stream = fell_system_memory_stream(raster->memory->text, raster->memory->size);
    else
        raster->stream = strcmp(raster->path, "-") == 0 ? stdin : g_fopen(raster->path, "rbe");

    const int first = raster->stream ? getc(raster->stream) : EOF;
    if (first != EOF && ungetc(first, raster->stream) != EOF)
        return FELL_OK;
    return raster->stream && feof(raster->stream) ? FELL_FAIL(err, FELL_ERROR_INPUT, "it is empty")
                                                  : fail_to("read it", err);
}

static void close_stream(const fell_raster *raster)
{
    if (raster->stream && raster->stream != stdin)
        fclose(raster->stream);
}

void fell_raster_release(fell_raster *raster)
{
    if (raster->close)
        raster->close(raster->state);
    close_stream(raster);
}

int64_t fell_raster_length(const fell_raster *raster)
{
    if (raster->memory)
        return (int64_t)raster->memory->size - fell_system_seek(raster->stream, 0, SEEK_CUR);
    return fell_system_bytes_left(raster->stream);
}

static fell_status copy_stream(const fell_raster *raster, FILE *to, fell_error *err)
{
    char bytes[1 << 16];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, raster->stream)) > 0;) {
        if (fell_context_canceled(raster->ctx))
            return FELL_FAIL_CANCELED(err);
        if (fwrite(bytes, 1, count, to) != count)
            return fail_to("write a temporary file", err);
    }
    if (ferror(raster->stream))
        return fell_raster_fail(raster, err);
    return fell_system_seek(to, 0, SEEK_SET) == 0 ? FELL_OK
                                                  : fail_to("write a temporary file", err);
}

fell_status fell_raster_make_seekable(fell_raster *raster, fell_error *err)
{
    if (fell_raster_length(raster) >= 0)
        return FELL_OK;
    FILE *copy = fell_system_stream(fell_system_create_scratch(), "w+b");
    if (!copy)
        return fail_to("make a temporary file", err);
    const fell_status status = copy_stream(raster, copy, err);
    close_stream(raster);
    raster->stream = copy;
    return status;
}

fell_status fell_raster_fail(const fell_raster *raster, fell_error *err)
{
    if (fell_context_canceled(raster->ctx))
        return FELL_FAIL_CANCELED(err);
    if (ferror(raster->stream))
        return fail_to("read it", err);
    return raster->height ? FELL_FAIL(err, FELL_ERROR_INPUT, "it ends after %d of its %d rows",
                                      raster->row, raster->height)
                          : FELL_FAIL(err, FELL_ERROR_INPUT, "it ends inside its header");
}

fell_status fell_raster_set_size(fell_raster *raster, uint64_t width, uint64_t height,
                                 fell_error *err)
{
    if (MIN(width, height) < 1 || MAX(width, height) > FELL_MAX_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "its size %" PRIu64 "x%" PRIu64
                         " is outside the limit of 1 to %d samples a side",
                         width, height, FELL_MAX_SIDE);
    raster->width = (int32_t)width;
    raster->height = (int32_t)height;
    return FELL_OK;
}

/* By the radii of curvature of the WGS 84 ellipsoid. */
void fell_raster_set_degrees(fell_raster *raster, double east, double south, double latitude)
{
    const double radian = G_PI / 180;
    const double eccentricity_squared = 0.00669438;
    const double squeeze = 1 - eccentricity_squared * pow(sin(latitude * radian), 2);
    const double degree = 6378137 * radian / sqrt(squeeze);
    raster->east_spacing = east * degree * cos(latitude * radian);
    raster->south_spacing = south * degree * (1 - eccentricity_squared) / squeeze;
}

size_t fell_raster_row_bytes(const fell_raster *raster)
{
    return (size_t)raster->width * raster->channels * raster->bytes;
}

fell_status fell_raster_next_plain(fell_raster *raster, void *row, fell_error *err)
{
    return fread(row, fell_raster_row_bytes(raster), 1, raster->stream) == 1
               ? FELL_OK
               : fell_raster_fail(raster, err);
}
