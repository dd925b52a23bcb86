#include "formats/heightmap/raster.h"

#include "base/system.h"
#include "gdal/request.h"

#include <fellmap/internal/work.h>

#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>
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

fell_status fell_raster_bytes(fell_raster *raster, GBytes **bytes, fell_error *err)
{
    if (raster->memory) {
        *bytes = g_bytes_new_static(raster->memory->text, raster->memory->size);
        return FELL_OK;
    }

    FELL_TRY(fell_raster_make_seekable(raster, err));
    g_autoptr(GError) problem = NULL;
    g_autoptr(GMappedFile) file =
        g_mapped_file_new_from_fd(fileno(raster->stream), FALSE, &problem);
    if (!file)
        return FELL_FAIL(err, FELL_ERROR_IO, "cannot read it: %s", problem->message);
    *bytes = g_mapped_file_get_bytes(file);
    return FELL_OK;
}

bool fell_raster_has_side_file(const fell_raster *raster, bool replaces_suffix,
                               const char *suffixes)
{
    const char *dot = replaces_suffix ? strrchr(raster->path, '.') : NULL;
    g_auto(GStrv) list = g_strsplit(suffixes, " ", -1);
    for (char **suffix = list; !raster->memory && *suffix; suffix++) {
        g_autofree char *path = g_strdup_printf("%.*s%s", dot ? (int)(dot - raster->path) : INT_MAX,
                                                raster->path, *suffix);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return true;
    }
    return false;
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

static void warn_of_ignored_size(const fell_raster *raster)
{
    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "the size of a raw file is ignored, since this file states its own");
    fell_error_set_code(&warning, FELL_CODE_RAW_SIZE_IGNORED);
    fell_error_set_file(&warning, raster->name);
    fell_error_advise(&warning, FELL_HINT_RESAMPLE_INSTEAD,
                      "resampling gives the map another size");
    fell_context_warn(raster->ctx, &warning);
}

static fell_status read_header(fell_raster *raster, const fell_target *target, fell_error *err)
{
    const fell_import_options *options = raster->options;
    raster->starts_south = target->starts_south;
    raster->grays.has_sea = target->is_game;
    raster->has_nodata = options->has_nodata;
    raster->nodata = options->nodata;
    if (target->container != FELL_CONTAINER_RAW && (options->raw_width || options->raw_height) &&
        !raster->is_reread)
        warn_of_ignored_size(raster);

    const bool needs_places =
        fell_box_is_set(options->box) || (options->more_paths && *options->more_paths);
    if (needs_places && target->container == FELL_CONTAINER_RAW)
        return FELL_FAIL(
            err, FELL_ERROR_INPUT,
            "a raw heightmap does not say where it lies, so it cannot be joined or cut by degrees");
    if (target->container == FELL_CONTAINER_RAW)
        return fell_raster_start_raw(raster, err);
    if (target->container == FELL_CONTAINER_HGT)
        return fell_raster_start_hgt(raster, err);
    if (needs_places || target->container == FELL_CONTAINER_GDAL)
        return fell_raster_start_gdal(raster, NULL, err);
    if (target->container == FELL_CONTAINER_TIFF)
        return fell_raster_start_tiff(raster, err);

    const int first = ungetc(getc(raster->stream), raster->stream);
    if (first == 'B')
        return fell_raster_start_bmp(raster, err);
    return (first == 'P' ? fell_raster_start_pnm : fell_raster_start_png)(raster, err);
}

fell_status fell_raster_start(fell_raster *raster, const fell_target *target, fell_error *err)
{
    FELL_TRY(fell_raster_open(raster, err));
    return read_header(raster, target, err);
}

void fell_raster_forget(fell_raster *raster)
{
    if (raster->close)
        raster->close(raster->state);
    *raster = (fell_raster){.ctx = raster->ctx,
                            .path = raster->path,
                            .name = raster->name,
                            .options = raster->options,
                            .memory = raster->memory,
                            .model = raster->model,
                            .stream = raster->stream,
                            .is_reread = raster->is_reread};
}

fell_status fell_raster_restart(fell_raster *raster, const fell_target *target, fell_error *err)
{
    fell_raster_forget(raster);
    raster->is_reread = true;
    if (fell_system_seek(raster->stream, 0, SEEK_SET) != 0)
        return fail_to("read it again", err);
    return read_header(raster, target, err);
}
