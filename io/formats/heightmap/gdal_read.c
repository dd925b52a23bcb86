/* A raster whose rows come from GDAL. */
#include "formats/heightmap/gdal_module.h"
#include "formats/heightmap/raster.h"

#include <string.h>

enum {
    /* Of the source, in one request. Canceling waits for it. */
    REQUEST_SAMPLES = 1 << 22
};

typedef struct gdal_reader {
    fell_gdal_request request;
    int32_t source_width;
} gdal_reader;

static void close_reader(void *state)
{
    gdal_reader *r = state;
    r->request.task = FELL_GDAL_CLOSE;
    if (r->request.mosaic)
        fell_gdal_ask(&r->request, NULL);
    g_free(r->request.rows.values);
    g_free(r);
}

static fell_status read_ahead(const fell_raster *raster, gdal_reader *r, fell_error *err)
{
    fell_mosaic_rows *rows = &r->request.rows;
    const int32_t room = MAX(REQUEST_SAMPLES / r->source_width / rows->step.y, 1);
    rows->first = raster->row;
    rows->count = MIN(room, raster->height - raster->row);
    if (!rows->values)
        rows->values = g_new(float, (size_t)rows->count *(size_t)raster->width);
    r->request.task = FELL_GDAL_READ;
    return fell_gdal_ask(&r->request, err);
}

static fell_status next_row(fell_raster *raster, void *row, fell_error *err)
{
    gdal_reader *r = raster->state;
    const fell_mosaic_rows *rows = &r->request.rows;
    if (raster->row == rows->first + rows->count)
        FELL_TRY(read_ahead(raster, r, err));

    const size_t width = (size_t)raster->width;
    const float *values = rows->values + (size_t)(raster->row - rows->first) * width;
    if (!raster->is_color) {
        memcpy(row, values, width * sizeof *values);
        return FELL_OK;
    }
    for (size_t x = 0; x < width; x++) {
        const uint32_t rgba =
            isnan(values[x]) ? 0 : GUINT32_TO_BE((uint32_t)values[x] << 8 | UINT8_MAX);
        memcpy((uint32_t *)row + x, &rgba, sizeof rgba);
    }
    return FELL_OK;
}

/* The samples that are left over at the east and south are dropped. */
static void shrink(fell_raster *raster, fell_point step)
{
    const fell_affine to_source =
        fell_affine_of_grid((step.x - 1) / 2.0, (step.y - 1) / 2.0, step.x, step.y);
    ((gdal_reader *)raster->state)->request.rows.step = step;
    raster->width /= step.x;
    raster->height /= step.y;
    raster->east_spacing *= step.x;
    raster->south_spacing *= step.y;
    raster->place.transform = fell_affine_then(&to_source, &raster->place.transform);
}

static void take_facts(fell_raster *raster, const fell_mosaic_facts *facts)
{
    raster->width = facts->width;
    raster->height = facts->height;
    raster->place = facts->place;
    raster->east_spacing = facts->east_spacing;
    raster->south_spacing = facts->south_spacing;
    raster->white = facts->white;
    raster->is_exported = facts->is_ours;
    raster->units = facts->is_elevation ? FELL_UNITS_METERS : FELL_UNITS_OF_FILE;
    raster->has_nodata = false; /* The module has seen to it. */

    raster->is_color = raster->has_alpha = facts->is_color;
    raster->number = facts->is_color ? FELL_NUMBER_UNSIGNED : FELL_NUMBER_FLOAT;
    raster->bytes = facts->is_color ? 1 : sizeof(float);
    raster->channels = facts->is_color ? 4 : 1;
    raster->next = next_row;
    raster->shrink = facts->is_color ? NULL : shrink;
}

static fell_status list_paths(const fell_raster *raster, const char *first, GPtrArray *paths,
                              fell_error *err)
{
    g_ptr_array_add(paths, (void *)first);
    for (const char *const *more = raster->options->more_paths; more && *more; more++) {
        g_auto(fell_raster) other = {.path = *more};
        const fell_status status = fell_raster_open(&other, err);
        if (status != FELL_OK) {
            fell_error_set_file(err, *more);
            return status;
        }
        g_ptr_array_add(paths, (void *)*more);
    }
    g_ptr_array_add(paths, NULL);
    return FELL_OK;
}

fell_status fell_raster_start_gdal(fell_raster *raster, const char *alias, fell_error *err)
{
    const fell_import_options *options = raster->options;
    FELL_TRY(fell_gdal_load(err));
    g_autoptr(GBytes) bytes = NULL;
    if (alias || raster->memory || !g_file_test(raster->path, G_FILE_TEST_IS_REGULAR) ||
        strcmp(raster->path, "-") == 0)
        FELL_TRY(fell_raster_bytes(raster, &bytes, err));
    if (bytes && options->more_paths && *options->more_paths)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "only files with their usual names can be joined");

    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FELL_TRY(list_paths(raster, alias ? alias : raster->name, paths, err));
    const fell_mosaic_desc desc = {
        .paths = (const char *const *)paths->pdata,
        .bytes = bytes,
        .box = options->box,
        .grid = raster->model && raster->model->place.system ? &raster->model->place : NULL,
        .width = raster->model ? raster->model->width : 0,
        .height = raster->model ? raster->model->height : 0,
        .is_raw = options->units == FELL_UNITS_STEPS || fell_range_is_set(options->range),
        .ignores_unit = options->units != FELL_UNITS_OF_FILE,
        .has_nodata = options->has_nodata,
        .nodata = options->nodata};

    gdal_reader *r = raster->state = g_new0(gdal_reader, 1);
    raster->close = close_reader;
    r->request = (fell_gdal_request){.task = FELL_GDAL_OPEN, .desc = &desc, .rows.step = {1, 1}};
    const fell_status status = fell_gdal_ask(&r->request, err);
    r->request.desc = NULL;
    FELL_TRY(status);

    take_facts(raster, &r->request.facts);
    r->source_width = raster->width;
    if (r->request.facts.is_clipped && !raster->is_reread)
        fell_heightmap_warn(raster->ctx, raster->name, FELL_HINT_NONE,
                            "the box reaches past the data, and is cut back to it%s",
                            options->box.west > options->box.east
                                ? "; with its west above its east, it crosses the date line"
                                : "");
    return FELL_OK;
}
