/* A picture or raster that says where the water is. */
#include "formats/heightmap/import.h"

#include "format.h"

/* Masks have 0 and 1, or 0 and 255 with grays along the shores. */
static void threshold(const void *user, uint16_t *values, const uint16_t *others, size_t count)
{
    (void)others;
    const uint16_t brightest = *(const uint16_t *)user;
    for (size_t i = 0; i < count; i++)
        values[i] = 2 * (values[i] - FELL_SEA_LEVEL) > brightest - FELL_SEA_LEVEL ? UINT16_MAX : 0;
}

static const char *format_of(const char *path)
{
    static const char *const images[] = {".png", ".bmp", ".pgm", ".ppm", ".pnm"};
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++)
        if (fell_path_ends_in(path, images[i]))
            return "png16";
    return fell_path_ends_in(path, ".tif") || fell_path_ends_in(path, ".tiff") ? "tiff" : "gdal";
}

static fell_status read_mask(const fell_raster *model, const char *path, fell_heightfield *mask,
                             fell_error *err)
{
    static const fell_import_options options = {.units = FELL_UNITS_METERS,
                                                .voids = FELL_VOIDS_SEA};
    const fell_target target = fell_target_of(path, format_of(path));
    g_auto(fell_raster) raster = {
        .ctx = model->ctx, .path = path, .name = path, .options = &options, .model = model};
    FELL_TRY(fell_raster_start(&raster, &target, err));
    FELL_TRY(fell_raster_set_size(&raster, (uint64_t)raster.width, (uint64_t)raster.height, err));

    fell_decoding found;
    FELL_TRY(fell_heightfield_start(model->ctx, mask, raster.width, raster.height, NULL, err));
    FELL_TRY(fell_raster_decode(&raster, mask, &found, err));
    if (found.extremes.highest <= FELL_SEA_LEVEL)
        fell_heightmap_warn(model->ctx, path, FELL_HINT_NONE,
                            "the water mask is black all over this land");

    const fell_surface samples = fell_heightfield_surface(mask, FELL_PLANE_HEIGHT);
    const fell_surface marks =
        fell_surface_mixed(&samples, NULL, threshold, &found.extremes.highest);
    return fell_heightfield_pour(model->ctx, mask, FELL_PLANE_HEIGHT, &marks, NULL, err);
}

fell_status fell_water_mask_read(const fell_raster *model, const char *path, fell_heightfield *mask,
                                 fell_error *err)
{
    const fell_status status = read_mask(model, path, mask, err);
    if (status != FELL_OK)
        fell_error_set_file(err, path);
    return status;
}
