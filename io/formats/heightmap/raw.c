/* Files of bare 16-bit samples: r16 with its sidecar, and SRTM's .hgt. */
#include "formats/heightmap/export.h"
#include "formats/heightmap/raster.h"
#include "gdal/request.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

enum {
    MAX_SIDECAR_BYTES = 1 << 20
};

char *fell_sidecar_path(const char *path)
{
    return g_strconcat(path, ".json", NULL);
}

fell_status fell_sidecar_guard(const char *path, fell_error *err)
{
    g_autofree char *sidecar = fell_sidecar_path(path);
    if (!fell_path_has_contents(sidecar))
        return FELL_OK;

    fell_source source;
    json_auto_t *root = NULL;
    if (fell_file_read(NULL, sidecar, MAX_SIDECAR_BYTES, &source, NULL) == FELL_OK)
        root = json_loads(source.text + fell_file_start(&source), 0, NULL);
    fell_file_release(&source);

    json_t *value;
    if (json_unpack(root, "{so so s?o s?o s?o !}", "width", &value, "height", &value, "byte_order",
                    &value, "first_row", &value, "range", &value) == 0)
        return FELL_OK;
    return fell_refuse_to_replace(
        sidecar, err, "the heightmap's sidecar would take its place, and lose what it holds");
}

static fell_status next_row(fell_raster *raster, void *row, fell_error *err)
{
    FELL_TRY(fell_raster_next_plain(raster, row, err));
    if (raster->row + 1 == raster->height && getc(raster->stream) != EOF)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "it goes on after %dx%d samples", raster->width,
                         raster->height);
    return FELL_OK;
}

static fell_status take_square(fell_raster *raster, fell_error *err)
{
    FELL_TRY(fell_raster_make_seekable(raster, err));
    const int64_t length = fell_raster_length(raster);
    const int64_t side = llround(sqrt((double)length / 2));
    if (2 * side * side == length)
        return fell_raster_set_size(raster, (uint64_t)side, (uint64_t)side, err);
    fell_error_set(err, FELL_ERROR_INPUT, "its %" PRId64 " bytes are no square of 16-bit samples",
                   length);
    fell_error_advise(err, FELL_HINT_GIVE_RAW_SIZE, "if the file is whole, give its size");
    return FELL_ERROR_INPUT;
}

/* The size is that in the options, or else `known`, or else a square. */
static fell_status start(fell_raster *raster, fell_size known, fell_error *err)
{
    const fell_size asked = {raster->options->raw_width, raster->options->raw_height};
    const fell_size size = asked.width || asked.height ? asked : known;
    raster->bytes = 2;
    raster->channels = 1;
    raster->next = next_row;
    if (!size.width && !size.height)
        return take_square(raster, err);
    FELL_TRY(fell_raster_set_size(raster, (uint64_t)MAX(size.width, 0),
                                  (uint64_t)MAX(size.height, 0), err));
    const int64_t length = fell_raster_length(raster);
    const int64_t needed = (int64_t)2 * size.width * size.height;
    if (length < 0 || length == needed)
        return FELL_OK;

    fell_error_set(err, FELL_ERROR_INPUT,
                   "it has %" PRId64 " bytes, but the %dx%d %s need %" PRId64, length, size.width,
                   size.height, asked.width ? "that were given" : "of its sidecar", needed);
    if (asked.width) {
        fell_error_set_code(err, FELL_CODE_RAW_SIZE_WRONG);
        fell_error_add_value(err, "bytes", "%" PRId64, length);
        fell_error_add_value(err, "raw_size", "%dx%d", size.width, size.height);
        fell_error_add_value(err, "needed", "%" PRId64, needed);
    }
    return FELL_ERROR_INPUT;
}

static fell_status read_side(const json_t *root, const char *name, int32_t *side, fell_error *err)
{
    const json_t *value = json_object_get(root, name);
    const double number = json_number_value(value);
    if (!json_is_number(value) || number != floor(number) || number < 0 || number > INT32_MAX)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "this sidecar is malformed: \"%s\" must be a whole number", name);
    *side = (int32_t)number;
    return FELL_OK;
}

/* `is_second` becomes true for the second of the two words, and stays if the field is missing. */
static fell_status read_choice(const json_t *root, const char *name, const char *first,
                               const char *second, bool *is_second, fell_error *err)
{
    const json_t *value = json_object_get(root, name);
    const char *word = json_is_string(value) ? json_string_value(value) : "";
    if (!value)
        return FELL_OK;
    *is_second = g_ascii_strcasecmp(word, second) == 0;
    if (*is_second || g_ascii_strcasecmp(word, first) == 0)
        return FELL_OK;
    return FELL_FAIL(err, FELL_ERROR_INPUT, "this sidecar is malformed: \"%s\" is %s or %s", name,
                     first, second);
}

static fell_status parse_sidecar(fell_raster *raster, const fell_source *source, fell_size *size,
                                 fell_error *err)
{
    FELL_TRY(fell_file_refuse_utf16(source, err));
    json_error_t problem;
    json_auto_t *root = json_loads(source->text + fell_file_start(source), 0, &problem);
    if (!root)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "this sidecar is malformed: %s", problem.text);

    FELL_TRY(read_side(root, "width", &size->width, err));
    FELL_TRY(read_side(root, "height", &size->height, err));
    FELL_TRY(read_choice(root, "byte_order", "little", "big", &raster->is_big_endian, err));
    FELL_TRY(read_choice(root, "first_row", "north", "south", &raster->starts_south, err));

    fell_height_range *range = &raster->grays.range;
    if (json_unpack(root, "{s?[FF]}", "range", &range->low, &range->high) != 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "this sidecar is malformed: \"range\" is two numbers");
    return FELL_OK;
}

static fell_status read_sidecar(fell_raster *raster, const char *path, fell_size *size,
                                fell_error *err)
{
    fell_source source;
    FELL_TRY(fell_file_read(raster->ctx, path, MAX_SIDECAR_BYTES, &source, err));
    const fell_status status = parse_sidecar(raster, &source, size, err);
    if (status != FELL_OK)
        fell_error_set_file(err, path);
    fell_file_release(&source);
    return status;
}

fell_status fell_raster_start_raw(fell_raster *raster, fell_error *err)
{
    g_autofree char *sidecar = fell_sidecar_path(raster->path);
    fell_size size = {0};
    if (raster->stream != stdin && g_file_test(sidecar, G_FILE_TEST_EXISTS))
        FELL_TRY(read_sidecar(raster, sidecar, &size, err));
    return start(raster, size, err);
}

/* Only its name tells where such a tile lies, and GDAL wants that part of it first. */
fell_status fell_raster_start_hgt(fell_raster *raster, fell_error *err)
{
    const fell_import_options *options = raster->options;
    g_autofree char *name = g_path_get_basename(raster->path);
    g_auto(GStrv) parts = g_regex_split_simple("([NS][0-8][0-9][EW][01][0-9][0-9])", name,
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (g_strv_length(parts) >= 3) {
        g_autofree char *alias = g_strconcat(parts[1], ".hgt", NULL);
        const bool is_usual = !*parts[0] && !strchr(name, ' ') && fell_path_ends_in(name, ".hgt");
        return fell_raster_start_gdal(raster, is_usual ? NULL : alias, err);
    }
    if (fell_box_is_set(options->box) || (options->more_paths && *options->more_paths))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "its name does not say where it lies, as N44W072.hgt does");

    FELL_TRY(start(raster, (fell_size){0}, err));
    raster->number = FELL_NUMBER_SIGNED;
    raster->is_big_endian = true;
    raster->units = FELL_UNITS_METERS;
    if (!options->width && !raster->is_reread)
        fell_heightmap_warn(raster->ctx, raster->name, FELL_HINT_NAME_TILE,
                            "its name does not tell its latitude, so each sample becomes a vertex");
    return FELL_OK;
}

static fell_status write_band(void *user, uint16_t *values, fell_rect band, fell_error *err)
{
    const size_t count = (size_t)band.width * (size_t)band.height;
    for (size_t i = 0; i < count; i++)
        values[i] = GUINT16_TO_LE(values[i]);
    return fell_output_write(user, values, count * sizeof *values, err);
}

fell_status fell_export_raw(const fell_export *export, fell_error *err)
{
    fell_output *output = export->output;
    FELL_TRY(fell_surface_scan(export->ctx, &export->samples, "writing", write_band, output, err));
    if (fell_output_is_stream(output))
        return FELL_OK;

    json_t *root = json_pack("{si si ss ss s[ff]}", "width", export->samples.width, "height",
                             export->samples.height, "byte_order", "little", "first_row",
                             export->target.starts_south ? "south" : "north", "range",
                             export->grays.range.low, export->grays.range.high);
    g_autofree char *text = json_dumps(root, JSON_REAL_PRECISION(10));
    json_decref(root);
    g_autoptr(GString) line = g_string_append_c(g_string_new(text), '\n');
    g_autofree char *path = fell_sidecar_path(export->writing->path);
    return fell_output_write_companion(output, path, line->str, line->len, err);
}
