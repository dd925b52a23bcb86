#include "formats/heightmap/targets.h"

#include "format.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum {
    UNREAL_COMPONENTS = 32, /* The most along a side that its guide recommends. */
};

static int32_t power_near(int32_t side, int32_t min, int32_t max)
{
    const int32_t power = 1 << lround(log2(MAX(side, 1)));
    return CLAMP(power, min, max);
}

static fell_size fit_openttd(fell_size size)
{
    return (fell_size){power_near(size.width, 64, 4096), power_near(size.height, 64, 4096)};
}

static fell_size fit_unity(fell_size size)
{
    const int32_t side = power_near(MAX(size.width, size.height) - 1, 32, 4096) + 1;
    return (fell_size){side, side};
}

static int32_t components_in(int32_t side, int32_t quads)
{
    return MAX((side - 2 + quads / 2) / quads, 1);
}

/* A landscape is equal square components, each of 1 or 2 sections of 2^n - 1 quads a side. */
static fell_size fit_unreal(fell_size size)
{
    static const int32_t allowed[] = {7, 14, 15, 30, 31, 62, 63, 126, 127, 254, 255, 510};
    const int32_t longer = MAX(size.width, size.height);
    for (size_t i = 0; i < G_N_ELEMENTS(allowed); i++)
        if ((size.width - 1) % allowed[i] == 0 && (size.height - 1) % allowed[i] == 0 &&
            longer - 1 <= UNREAL_COMPONENTS * allowed[i])
            return size;
    const int32_t quads = components_in(longer, 63) <= UNREAL_COMPONENTS    ? 63
                          : components_in(longer, 126) <= UNREAL_COMPONENTS ? 126
                                                                            : 254;
    return (fell_size){components_in(size.width, quads) * quads + 1,
                       components_in(size.height, quads) * quads + 1};
}

static void advise_openttd(const fell_setup *setup, fell_error *advice)
{
    fell_error_set(advice, FELL_OK,
                   "in OpenTTD, choose the size %dx%d, counter clockwise rotation and a highest "
                   "peak of %d",
                   setup->size.width, setup->size.height, setup->peak);
}

static void advise_simutrans(const fell_setup *setup, fell_error *advice)
{
    fell_error_set(
        advice, FELL_OK,
        "in Simutrans, keep the water level of -2 and the linear load mode; the map is %dx%d",
        setup->size.width, setup->size.height);
}

static void advise_unity(const fell_setup *setup, fell_error *advice)
{
    fell_error_set(advice, FELL_OK,
                   "in Unity's Import Raw, choose 16 bits, resolution %d, Windows byte order, no "
                   "flip and the terrain size X %.0f, Y %g, Z %.0f; the sea is at Y %g",
                   setup->size.width, setup->east_meters, setup->range.high - setup->range.low,
                   setup->south_meters, FELL_SEA_METERS - setup->range.low);
}

/* Unreal's height in cm is (value - 32768) / 128 times the Z scale. */
static void advise_unreal(const fell_setup *setup, fell_error *advice)
{
    const double step = 100 * (setup->range.high - setup->range.low) / UINT16_MAX;
    fell_error_set(advice, FELL_OK,
                   "in Unreal, import %dx%d with the scale X %g, Y %g, Z %g; the location Z %.0f "
                   "puts the sea at 0",
                   setup->size.width, setup->size.height,
                   100 * setup->east_meters / (setup->size.width - 1),
                   100 * setup->south_meters / (setup->size.height - 1), 128 * step,
                   32768 * step + 100 * (setup->range.low - FELL_SEA_METERS));
}

static void advise_godot(const fell_setup *setup, fell_error *advice)
{
    fell_error_set(advice, FELL_OK,
                   "in Terrain3D's importer, give the R16 size %dx%d and the range %g to %g, which "
                   "puts the sea at 0, and set the vertex spacing to %g",
                   setup->size.width, setup->size.height, setup->range.low - FELL_SEA_METERS,
                   setup->range.high - FELL_SEA_METERS,
                   setup->east_meters / (setup->size.width - 1));
}

#define OPENTTD                                                                \
    .is_game = true, .keeps_grid = true, .fit = fit_openttd, .max_side = 4096, \
    .sizes = "OpenTTD's sides are powers of two from 64 to 4096"

static const fell_target targets[] = {
    {.name = "png16", .container = FELL_CONTAINER_PNG},
    {.name = "png8", .container = FELL_CONTAINER_PNG, .is_8_bit = true},
    {.name = "r16", .container = FELL_CONTAINER_RAW},
    {.name = "hgt", .container = FELL_CONTAINER_HGT},
    {.name = "gdal", .container = FELL_CONTAINER_GDAL},
    {.name = "tiff", .container = FELL_CONTAINER_TIFF, .keeps_grid = true},
    {.name = "pgm", .container = FELL_CONTAINER_PNM},
    {.name = "ppm", .container = FELL_CONTAINER_PNM, .is_8_bit = true},
    {.name = "glb", .container = FELL_CONTAINER_MESH},
    {.name = "openttd",
     .container = FELL_CONTAINER_PNG,
     .is_8_bit = true,
     OPENTTD,
     .advise = advise_openttd},
    {.name = "openttd-scenario", .container = FELL_CONTAINER_SCENARIO, OPENTTD},
    {.name = "simutrans",
     .container = FELL_CONTAINER_PNM,
     .is_8_bit = true,
     .is_game = true,
     .keeps_grid = true,
     .advise = advise_simutrans},
    {.name = "unity",
     .container = FELL_CONTAINER_RAW,
     .starts_south = true,
     .keeps_grid = true,
     .fit = fit_unity,
     .sizes = "Unity takes a square of 2^n+1 from 33 to 4097",
     .max_side = 4097,
     .advise = advise_unity},
    {.name = "unreal",
     .container = FELL_CONTAINER_PNG,
     .keeps_grid = true,
     .fit = fit_unreal,
     .sizes = "Unreal takes whole components, as in 1009x1009",
     .advise = advise_unreal},
    {.name = "godot", .container = FELL_CONTAINER_RAW, .keeps_grid = true, .advise = advise_godot},
};

fell_target fell_target_of(const char *path, const char *format)
{
    fell_target target = targets[0]; /* For "png", which is also the picture's format. */
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (strcmp(targets[i].name, format) == 0)
            target = targets[i];

    if (strcmp(target.name, "unreal") == 0 &&
        (fell_path_ends_in(path, ".r16") || fell_path_ends_in(path, ".raw")))
        target.container = FELL_CONTAINER_RAW;
    if (strcmp(target.name, "simutrans") == 0 && fell_path_ends_in(path, ".png"))
        target.container = FELL_CONTAINER_PNG;
    return target;
}

void fell_heightmap_warn(const fell_context *ctx, const char *file, fell_hint_code hint,
                         const char *format, ...)
{
    static const char *const hints[] = {
        [FELL_HINT_VOIDS_TO_SEA] = "if they are water, have them made sea",
        [FELL_HINT_EXPORT_HEIGHTS] = "a heightmap is gray; export the heights, not a picture",
        [FELL_HINT_CHECK_UNITS] = "scale the heights down, or say what the numbers mean",
        [FELL_HINT_GIVE_RANGE] = "if 0 is black and 1 is white, give their heights",
        [FELL_HINT_FLATTEN] = "scaling the heights down flattens the land",
        [FELL_HINT_NAME_TILE] = "name it as in N44W072.hgt, or give a size to resample it to",
        [FELL_HINT_CROP_INSTEAD] =
            "resizing crops a world with its water, and replacing clears terrain",
        [FELL_HINT_CHOOSE_SIZE] = "a size of your own takes its place",
        [FELL_HINT_ZERO_IS_NODATA] = "if they are, name 0 as the value for no data",
        [FELL_HINT_ZERO_IS_SEA] = "if they are the sea, say which land is under water",
        [FELL_HINT_WRITE_SCENARIO] = "an OpenTTD scenario (.scn) keeps them",
        [FELL_HINT_WRITE_TILES] = "written as tiles, it keeps all its detail",
        [FELL_HINT_MAKE_RIVERS] = "give the world rivers first, if it is to have some",
    };
    assert(!hint || (hint < G_N_ELEMENTS(hints) && hints[hint]));

    fell_error warning;
    va_list values;
    va_start(values, format);
    fell_error_vset(&warning, FELL_OK, format, values);
    va_end(values);
    if (file)
        fell_error_set_file(&warning, file);
    if (hint)
        fell_error_advise(&warning, hint, "%s", hints[hint]);
    fell_context_warn(ctx, &warning);
}
