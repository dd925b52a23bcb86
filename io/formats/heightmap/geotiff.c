#include "formats/heightmap/geotiff.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEYS = 34735,
    TAG_KEY_TEXTS = 34737,
    TAG_METADATA = 42112,
    TAG_NODATA = 42113,

    KEY_MODEL = 1024,
    KEY_GEOGRAPHIC_SYSTEM = 2048,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_LINEAR_UNIT = 3076,
    KEY_VERTICAL_UNIT = 4099,

    MODEL_PROJECTED = 1,
    MODEL_GEOGRAPHIC = 2,
    UNIT_FOOT = 9002,
    UNIT_SURVEY_FOOT = 9003,
    UNIT_KILOMETER = 9036,
    WEB_MERCATOR = 3857,
    OLD_WEB_MERCATOR = 3785,
    WORLD_MERCATOR = 3395,
};

#define EARTH_RADIUS 6378137.0

/* How a tag is fetched depends on whether this libtiff, or the host program, has defined it. */
static const void *get_tag(TIFF *file, uint32_t tag, TIFFDataType type, uint32_t *count)
{
    const TIFFField *field = TIFFFindField(file, tag, type);
    const void *values = NULL;
    uint16_t few = 0;
    *count = 0;
    if (field && !TIFFFieldPassCount(field) && type == TIFF_ASCII)
        *count = TIFFGetField(file, tag, &values) ? (uint32_t)strlen(values) : 0;
    else if (field && TIFFFieldPassCount(field) && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(file, tag, count, &values);
    else if (field && TIFFFieldPassCount(field) && TIFFGetField(file, tag, &few, &values))
        *count = few;
    return values;
}

static char *get_text(TIFF *file, uint32_t tag)
{
    uint32_t count;
    const char *text = get_tag(file, tag, TIFF_ASCII, &count);
    return g_strndup(text ? text : "", count);
}

static const double *get_numbers(TIFF *file, uint32_t tag, uint32_t min)
{
    uint32_t count;
    const double *numbers = get_tag(file, tag, TIFF_DOUBLE, &count);
    return count >= min ? numbers : NULL;
}

/* After a header, each key is four shorts: its number, 0, 1 and its value. */
static unsigned get_key(TIFF *file, unsigned key)
{
    uint32_t count;
    const uint16_t *keys = get_tag(file, TAG_KEYS, TIFF_SHORT, &count);
    for (uint32_t i = 4; keys && i + 4 <= count; i += 4)
        if (keys[i] == key && keys[i + 1] == 0)
            return keys[i + 3];
    return 0;
}

static unsigned get_model(TIFF *file)
{
    const unsigned model = get_key(file, KEY_MODEL);
    return model == MODEL_PROJECTED || model == MODEL_GEOGRAPHIC ? model
           : get_key(file, KEY_PROJECTED_SYSTEM)                 ? MODEL_PROJECTED
           : get_key(file, KEY_GEOGRAPHIC_SYSTEM)                ? MODEL_GEOGRAPHIC
                                                                 : 0;
}

static bool is_mercator(TIFF *file)
{
    const unsigned system = get_key(file, KEY_PROJECTED_SYSTEM);
    g_autofree char *names = get_text(file, TAG_KEY_TEXTS);
    return system == WEB_MERCATOR || system == OLD_WEB_MERCATOR || system == WORLD_MERCATOR ||
           strstr(names, "Pseudo-Mercator") || strstr(names, "Web_Mercator");
}

static void read_spacing(TIFF *file, fell_raster *raster)
{
    const double *scale = get_numbers(file, TAG_PIXEL_SCALE, 2);
    const double *tie = get_numbers(file, TAG_TIE_POINTS, 6);
    const double *matrix = get_numbers(file, TAG_TRANSFORMATION, 16);
    if (!scale && !matrix)
        return;

    const double east = scale ? fabs(scale[0]) : hypot(matrix[0], matrix[4]);
    const double south = scale ? fabs(scale[1]) : hypot(matrix[1], matrix[5]);
    const double climb = scale ? -scale[1] : matrix[5]; /* Northward, from a row to the next. */
    const double top = !scale ? matrix[7] : tie ? tie[4] - tie[1] * climb : 0;
    const double middle = top + climb * raster->height / 2;
    const unsigned model = get_model(file);
    const unsigned unit = get_key(file, KEY_LINEAR_UNIT);
    /* Without a coordinate system, 1 is a mere default and a tiny spacing must be in degrees. */
    if (!model && east == 1 && south == 1)
        return;

    raster->starts_south = climb > 0;
    if (model == MODEL_GEOGRAPHIC || (!model && south < 0.1 && fabs(middle) < 90)) {
        fell_raster_set_degrees(raster, east, south, middle);
        return;
    }

    const double meters = (unit == UNIT_FOOT || unit == UNIT_SURVEY_FOOT ? FELL_FOOT
                           : unit == UNIT_KILOMETER                      ? 1000
                                                                         : 1) /
                          (is_mercator(file) ? cosh(middle / EARTH_RADIUS) : 1);
    raster->east_spacing = east * meters;
    raster->south_spacing = south * meters;
}

/* The text of the first band's item, as in <Item name="SCALE" sample="0" role="scale">0.1</Item>.
 */
static const char *item_in(const char *metadata, const char *role)
{
    g_autofree char *opening = g_strdup_printf("sample=\"0\" role=\"%s\">", role);
    const char *found = strstr(metadata, opening);
    return found ? found + strlen(opening) : "";
}

static void read_units(TIFF *file, fell_raster *raster)
{
    g_autofree char *metadata = get_text(file, TAG_METADATA);
    raster->scale = g_ascii_strtod(item_in(metadata, "scale"), NULL);
    raster->offset = g_ascii_strtod(item_in(metadata, "offset"), NULL);

    const char *unit = item_in(metadata, "unittype");
    const unsigned key = get_key(file, KEY_VERTICAL_UNIT);
    const bool is_plain = raster->number == FELL_NUMBER_UNSIGNED && raster->bytes <= 2;
    /* Our own files hold heights and not elevations, so their sea level stays dry. */
    if (is_plain && raster->scale != 0 && strstr(metadata, ">fellmap<") && raster->bytes == 2)
        raster->grays.range =
            (fell_height_range){FELL_SEA_METERS + raster->offset,
                                FELL_SEA_METERS + raster->offset + raster->scale * UINT16_MAX};
    if (key == UNIT_FOOT || key == UNIT_SURVEY_FOOT || g_ascii_tolower(*unit) == 'f' ||
        g_str_has_prefix(unit, "US survey"))
        raster->units = FELL_UNITS_FEET;
    else if (!is_plain || *unit || raster->scale != 0 || (raster->bytes == 2 && get_model(file)))
        raster->units = FELL_UNITS_METERS;
}

void fell_geotiff_read(TIFF *file, fell_raster *raster)
{
    raster->is_on_earth = get_model(file) != 0;
    read_spacing(file, raster);
    read_units(file, raster);
    g_autofree char *text = get_text(file, TAG_NODATA);
    char *end;
    const double nodata = g_ascii_strtod(text, &end);
    const bool is_single = raster->number == FELL_NUMBER_FLOAT && raster->bytes == 4;
    /* SRTM's void often comes without the tag. */
    raster->has_nodata = end > text || raster->number == FELL_NUMBER_SIGNED;
    raster->nodata = end == text                            ? INT16_MIN
                     : is_single && fabs(nodata) <= FLT_MAX ? (float)nodata
                                                            : nodata;
}

void fell_geotiff_write(TIFF *file, const fell_height_range *range)
{
    static const TIFFFieldInfo fields[] = {
        {TAG_PIXEL_SCALE, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "scale"},
        {TAG_TIE_POINTS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ties"},
        {TAG_METADATA, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "metadata"},
    };
    TIFFMergeFieldInfo(file, fields, G_N_ELEMENTS(fields));
    TIFFSetField(file, TAG_PIXEL_SCALE, 3, (const double[]){FELL_TILE_METERS, FELL_TILE_METERS, 0});
    TIFFSetField(file, TAG_TIE_POINTS, 6, (const double[6]){0});
    if (!range)
        return;

    char scale[G_ASCII_DTOSTR_BUF_SIZE];
    char offset[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *metadata = g_strdup_printf(
        "<GDALMetadata><Item name=\"WRITER\">fellmap</Item>"
        "<Item name=\"OFFSET\" sample=\"0\" role=\"offset\">%s</Item>"
        "<Item name=\"SCALE\" sample=\"0\" role=\"scale\">%s</Item>"
        "<Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">m</Item></GDALMetadata>",
        g_ascii_formatd(offset, sizeof offset, "%.12g", range->low - FELL_SEA_METERS),
        g_ascii_formatd(scale, sizeof scale, "%.12g", (range->high - range->low) / UINT16_MAX));
    TIFFSetField(file, TAG_METADATA, metadata);
}
