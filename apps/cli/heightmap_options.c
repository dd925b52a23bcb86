/* The options about heightmaps. */
#include "options.h"

#include <math.h>

/* Reads numbers that commas join. */
static bool option_reals(arguments *args, option which, const char *form, size_t count,
                         double *numbers)
{
    const char *text = option_text(args, which);
    const char *at = text;
    for (size_t i = 0; text && i < count; i++) {
        char *end;
        numbers[i] = g_ascii_strtod(at, &end);
        if (end == at || *end != (i + 1 < count ? ',' : '\0') ||
            !(fabs(numbers[i]) < (which == OPTION_NODATA ? INFINITY : 1e9))) {
            arguments_refuse(args, "--%s, not '%s'", form, text);
            return false;
        }
        at = end + 1;
    }
    return text != NULL;
}

static fell_height_range option_range(arguments *args, option which, const char *form)
{
    double ends[2] = {0};
    if (option_reals(args, which, form, 2, ends) && ends[0] == ends[1])
        arguments_refuse(args, "a range needs two different heights");
    return (fell_height_range){ends[0], ends[1]};
}

static fell_box option_box(arguments *args)
{
    double sides[4] = {0};
    if (option_reals(args, OPTION_BOX, "box is four numbers of degrees, as in 1.2,41.5,1.9,42", 4,
                     sides) &&
        sides[1] >= sides[3])
        arguments_refuse(
            args, "--box is WEST,SOUTH,EAST,NORTH, so its second number is less than its last");
    return (fell_box){sides[0], sides[1], sides[2], sides[3]};
}

static void option_size(arguments *args, option which, int32_t *width, int32_t *height)
{
    int32_t size[2] = {0};
    if (option_numbers(args, which, "x", size) && MIN(size[0], size[1]) < 1)
        arguments_refuse(args, "the sides of %dx%d must be at least 1", size[0], size[1]);
    *width = size[0];
    *height = size[1];
}

/* For choices whose first is the default. */
static int choice_or_first(arguments *args, option which)
{
    const int choice = option_choice(args, which);
    return MAX(choice, 0);
}

fell_import_options option_importing(arguments *args)
{
    fell_import_options options = {
        .units = (fell_units)(option_choice(args, OPTION_UNITS) + 1),
        .range = option_range(args, OPTION_RANGE, "range is two heights in meters, as in 0,400"),
        .voids = (fell_voids)choice_or_first(args, OPTION_VOIDS),
        .repair = (fell_repair)choice_or_first(args, OPTION_REPAIR),
        .sea = (fell_sea)choice_or_first(args, OPTION_SEA),
        .no_height_warning = args->flags[OPTION_NO_HEIGHT_WARNING],
        .has_sea = option_given(args, OPTION_SEA),
        .has_repair = option_given(args, OPTION_REPAIR),
        .box = option_box(args),
        .water_mask = option_text(args, OPTION_WATER_MASK),
        .no_lakes = args->flags[OPTION_NO_LAKES],
    };
    options.has_nodata =
        option_reals(args, OPTION_NODATA, "nodata is a number, as in -9999", 1, &options.nodata);
    if (options.water_mask && options.no_lakes)
        arguments_refuse(args, "give --water-mask or --no-lakes, not both");

    option_size(args, OPTION_RAW_SIZE, &options.raw_width, &options.raw_height);
    option_size(args, OPTION_RESAMPLE, &options.width, &options.height);
    if (option_reals(args, OPTION_Z_SCALE, "z-scale is a number, as in 0.5", 1, &options.z_scale) &&
        options.z_scale <= 0)
        arguments_refuse(args, "--z-scale must be above 0");
    option_reals(args, OPTION_SEA_RISE, "sea-rise is a number of meters, as in -2.5", 1,
                 &options.sea_rise);
    if (options.units && option_given(args, OPTION_RANGE))
        arguments_refuse(args, "give --units or --range, not both");
    return options;
}

fell_export_options option_exporting(arguments *args)
{
    return (fell_export_options){
        .plane = (fell_export_plane)(option_choice(args, OPTION_PLANE) + 1),
        .range =
            option_range(args, OPTION_TO_RANGE, "to-range is two heights in meters, as in 0,400"),
        .climate = (fell_climate)choice_or_first(args, OPTION_CLIMATE),
        .tile_side = option_positive(args, OPTION_TILES),
    };
}
