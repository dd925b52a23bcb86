#include "formats/heightmap/geotiff.h"

#include "base/system.h"
#include "formats/heightmap/gdal_module.h"
#include "formats/heightmap/tiff_file.h"

#include <string.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEYS = 34735,
    TAG_KEY_NUMBERS = 34736,
    TAG_KEY_TEXTS = 34737,
    TAG_METADATA = 42112,
    TAG_NODATA = 42113,
};

static const TIFFFieldInfo fields[] = {
    {TAG_PIXEL_SCALE, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "scale"},
    {TAG_TIE_POINTS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ties"},
    {TAG_TRANSFORMATION, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "matrix"},
    {TAG_KEYS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "keys"},
    {TAG_KEY_NUMBERS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "numbers"},
    {TAG_KEY_TEXTS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "texts"},
    {TAG_METADATA, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "metadata"},
    {TAG_NODATA, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "nodata"},
};

/* GDAL would put a line end before the item, so a file that starts like this is as we wrote it. */
#define METADATA_START "<GDALMetadata><Item name=\"WRITER\">%s</Item>"

static const char *const writers[] = {[FELL_TIFF_HEIGHTS] = "fellmap",
                                      [FELL_TIFF_ELEVATIONS] = "fellmap, elevations",
                                      [FELL_TIFF_COUNTS] = "fellmap, counts"};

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

static double number_after(const char *text, const char *opening)
{
    const char *found = strstr(text, opening);
    return found ? g_ascii_strtod(found + strlen(opening), NULL) : 0;
}

fell_geotiff fell_geotiff_read(TIFF *file)
{
    fell_geotiff tags = {.has_more = !TIFFLastDirectory(file)};
    for (const TIFFFieldInfo *at = fields; at < fields + G_N_ELEMENTS(fields); at++) {
        uint32_t count;
        get_tag(file, at->field_tag, at->field_type, &count);
        tags.has_system |= count > 0 && at->field_tag == TAG_KEYS;
        tags.has_more |= count > 0;
    }

    g_autofree char *metadata = get_text(file, TAG_METADATA);
    for (fell_tiff_contents kind = FELL_TIFF_HEIGHTS; kind <= FELL_TIFF_COUNTS; kind++) {
        g_autofree char *start = g_strdup_printf(METADATA_START, writers[kind]);
        tags.contents = g_str_has_prefix(metadata, start) ? kind : tags.contents;
    }

    const double low = FELL_SEA_METERS + number_after(metadata, "role=\"offset\">");
    tags.range =
        (fell_height_range){low, low + UINT16_MAX * number_after(metadata, "role=\"scale\">")};
    return tags;
}

static void write_metadata(TIFF *file, const fell_geotiff *tags)
{
    char scale[G_ASCII_DTOSTR_BUF_SIZE];
    char offset[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(GString) metadata = g_string_new(NULL);
    g_string_printf(metadata, METADATA_START, writers[tags->contents]);
    if (tags->contents != FELL_TIFF_COUNTS)
        g_string_append_printf(
            metadata,
            "<Item name=\"OFFSET\" sample=\"0\" role=\"offset\">%s</Item>"
            "<Item name=\"SCALE\" sample=\"0\" role=\"scale\">%s</Item>"
            "<Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">m</Item>",
            g_ascii_formatd(offset, sizeof offset, "%.12g", tags->range.low - FELL_SEA_METERS),
            g_ascii_formatd(scale, sizeof scale, "%.12g",
                            (tags->range.high - tags->range.low) / UINT16_MAX));
    g_string_append(metadata, "</GDALMetadata>");
    TIFFSetField(file, TAG_METADATA, metadata->str);
}

/* `t` is that of the pixels' corners. */
static void write_transform(TIFF *file, fell_affine t)
{
    if (t.across.x > 0 && t.down.y < 0 && t.across.y == 0 && t.down.x == 0) {
        TIFFSetField(file, TAG_PIXEL_SCALE, 3, (const double[]){t.across.x, -t.down.y, 0});
        TIFFSetField(file, TAG_TIE_POINTS, 6, (const double[6]){[3] = t.origin.x, t.origin.y});
    } else {
        const double matrix[16] = {t.across.x, t.down.x, 0,          t.origin.x, t.across.y,
                                   t.down.y,   0,        t.origin.y, [15] = 1};
        TIFFSetField(file, TAG_TRANSFORMATION, 16, matrix);
    }
}

static void copy_keys(TIFF *from, TIFF *to)
{
    uint32_t count;
    const void *keys = get_tag(from, TAG_KEYS, TIFF_SHORT, &count);
    if (count > 0)
        TIFFSetField(to, TAG_KEYS, (int)count, keys);
    const void *numbers = get_tag(from, TAG_KEY_NUMBERS, TIFF_DOUBLE, &count);
    if (count > 0)
        TIFFSetField(to, TAG_KEY_NUMBERS, (int)count, numbers);
    g_autofree char *texts = get_text(from, TAG_KEY_TEXTS);
    if (*texts)
        TIFFSetField(to, TAG_KEY_TEXTS, texts);
}

/* GDAL knows how the keys spell each system, so they are copied from a TIFF that it makes. */
static fell_status write_system(TIFF *file, const char *system, fell_error *err)
{
    fell_gdal_request request = {.task = FELL_GDAL_MAKE_TIFF, .system = system};
    FELL_TRY(fell_gdal_ask(&request, err));

    size_t size;
    g_autoptr(GBytes) bytes = request.tiff;
    const void *data = g_bytes_get_data(bytes, &size);
    FILE *stream = fell_system_memory_stream(data, size);
    fell_tiff model = {0};
    if (stream && fell_tiff_open_input(&model, stream)) {
        copy_keys(model.file, file);
        TIFFClose(model.file);
    }
    if (stream)
        fclose(stream);
    return model.file ? FELL_OK
                      : FELL_FAIL(err, FELL_ERROR_IO, "GDAL cannot spell its coordinate system");
}

fell_status fell_geotiff_write(const fell_context *ctx, TIFF *file, const char *name,
                               const fell_geotiff *tags, const fell_georeference *place,
                               fell_error *err)
{
    TIFFMergeFieldInfo(file, fields, G_N_ELEMENTS(fields));
    write_metadata(file, tags);

    const bool has_system = place->system && *place->system;
    const bool lacks_gdal = has_system && fell_gdal_load(NULL) != FELL_OK;
    if (lacks_gdal)
        fell_heightmap_warn(ctx, name, FELL_HINT_NONE,
                            "without GDAL, this drops the map's place on Earth");
    if (!place->system || lacks_gdal) {
        write_transform(file, fell_affine_of_grid(0, 0, FELL_TILE_METERS, -FELL_TILE_METERS));
        return FELL_OK;
    }

    const fell_affine to_center = fell_affine_of_grid(-0.5, -0.5, 1, 1);
    write_transform(file, fell_affine_then(&to_center, &place->transform));
    return has_system ? write_system(file, place->system, err) : FELL_OK;
}
