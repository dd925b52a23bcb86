/* A picture or raster that says where the water is. */
#include "formats/heightmap/import.h"

#include "format.h"

/* The samples are read as meters. */
enum {
    ONE = FELL_SEA_LEVEL + 10,
    MAX_CLASS = FELL_SEA_LEVEL + 150,
    FILL = FELL_SEA_LEVEL + 2550,
};

typedef struct mask_survey {
    uint16_t brightest;
    uint64_t ones, grays; /* The others between 0 and the brightest. */
} mask_survey;

static fell_status count_samples(void *user, uint16_t *values, fell_rect band, fell_error *err)
{
    (void)err;
    mask_survey *s = user;
    for (size_t i = 0; i < (size_t)band.width * (size_t)band.height; i++) {
        s->ones += values[i] == ONE;
        s->grays += values[i] > ONE && values[i] < s->brightest;
    }
    return FELL_OK;
}

/* A mask has black and white with grays along the shores, or it numbers kinds of water from 1. */
static void threshold(const void *user, uint16_t *values, const uint16_t *others, size_t count)
{
    (void)others;
    const mask_survey *s = user;
    const bool has_classes =
        s->brightest > ONE && (s->brightest <= MAX_CLASS || s->ones > s->grays);
    const int32_t low = has_classes ? ONE : (s->brightest + FELL_SEA_LEVEL) / 2 + 1;
    const int32_t high = has_classes ? FILL - 1 : UINT16_MAX;
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] >= MAX(low, FELL_SEA_LEVEL + 1) && values[i] <= high ? UINT16_MAX : 0;
}

static const char *format_of(const fell_raster *mask)
{
    static const char *const images[] = {".png", ".bmp", ".pgm", ".ppm", ".pnm"};
    const bool is_placed =
        mask->model->place.system &&
        (fell_raster_has_side_file(mask, true, ".pgw .PGW .pngw .bpw .BPW .wld .WLD") ||
         fell_raster_has_side_file(mask, false, ".aux.xml"));
    for (size_t i = 0; !is_placed && i < G_N_ELEMENTS(images); i++)
        if (fell_path_ends_in(mask->path, images[i]))
            return "png16";
    return fell_path_ends_in(mask->path, ".tif") || fell_path_ends_in(mask->path, ".tiff") ? "tiff"
                                                                                           : "gdal";
}

static fell_status read_mask(const fell_raster *model, const char *path, fell_heightfield *mask,
                             fell_error *err)
{
    static const fell_import_options options = {.units = FELL_UNITS_METERS,
                                                .voids = FELL_VOIDS_SEA};
    g_auto(fell_raster) raster = {
        .ctx = model->ctx, .path = path, .name = path, .options = &options, .model = model};
    const fell_target target = fell_target_of(path, format_of(&raster));
    FELL_TRY(fell_raster_start(&raster, &target, err));
    FELL_TRY(fell_raster_set_size(&raster, (uint64_t)raster.width, (uint64_t)raster.height, err));

    fell_decoding found;
    FELL_TRY(fell_heightfield_start(model->ctx, mask, raster.width, raster.height, NULL, err));
    FELL_TRY(fell_raster_decode(&raster, mask, &found, err));
    if (found.extremes.highest <= FELL_SEA_LEVEL)
        fell_heightmap_warn(model->ctx, path, FELL_HINT_NONE,
                            "the water mask is black all over this land");

    const fell_surface samples = fell_heightfield_surface(mask, FELL_PLANE_HEIGHT);
    mask_survey survey = {.brightest = found.extremes.highest};
    FELL_TRY(fell_surface_scan(model->ctx, &samples, "measuring", count_samples, &survey, err));
    const fell_surface marks = fell_surface_mixed(&samples, NULL, threshold, &survey);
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
