#include "format.h"

#include "formats/clonk/bitmap.h"
#include "formats/heightmap/heightmap.h"
#include "formats/json/json.h"
#include "formats/rows/rows.h"
#include "formats/tiled/read.h"
#include "formats/tiled/write.h"
#include "formats/world/world.h"

#include <fellmap/internal/code.h>

#include <string.h>

#define HEIGHTMAP                                                                \
    .family = FELL_FAMILY_HEIGHTS, .streams = true, .read = fell_heightmap_read, \
    .write = fell_heightmap_write

static const fell_format formats[] = {
    {"fell",
     {".fell"},
     FELL_FAMILY_WORLD,
     .streams = true,
     .read = fell_world_read,
     .write = fell_world_write},
    {"json", {".json"}, FELL_FAMILY_JSON, .read = fell_json_read, .write = fell_json_write},
    {"png",
     {".png"},
     FELL_FAMILY_PICTURE,
     .streams = true,
     .read = fell_heightmap_read,
     .write = fell_view_draw},
    {"csv", {".csv"}, FELL_FAMILY_ROWS, .read = fell_csv_read, .write = fell_csv_write},
    {"text",
     {".txt"},
     FELL_FAMILY_ROWS,
     .has_letters = true,
     .read = fell_text_read,
     .write = fell_text_write},
    {"tmx", {".tmx"}, FELL_FAMILY_TILED, .read = fell_tmx_read, .write = fell_tmx_write},
    {"tmj", {".tmj"}, FELL_FAMILY_TILED, .read = fell_tmj_read, .write = fell_tmj_write},
    {"bmp",
     {".bmp"},
     FELL_FAMILY_CLONK,
     .read = fell_static_map_read,
     .write = fell_static_map_write},
    {"wesnoth", {".map", ".mask", ".cfg"}, FELL_FAMILY_WESNOTH, .dialect = FELL_DIALECT_CURRENT},
    {"wesnoth-1.12", .family = FELL_FAMILY_WESNOTH, .dialect = FELL_DIALECT_HEADER},
    {"wesnoth-1.3.2", .family = FELL_FAMILY_WESNOTH, .dialect = FELL_DIALECT_LAYERED},
    {"wesnoth-1.3.1", .family = FELL_FAMILY_WESNOTH, .dialect = FELL_DIALECT_UNLAYERED},
    {"wesnoth-letters", .family = FELL_FAMILY_WESNOTH, .dialect = FELL_DIALECT_LETTERS},
    {"r16", {".r16", ".raw"}, HEIGHTMAP},
    {"png16", HEIGHTMAP},
    {"png8", HEIGHTMAP},
    {"tiff", {".tif", ".tiff"}, HEIGHTMAP},
    {"ppm", {".ppm", ".pnm"}, HEIGHTMAP},
    {"pgm", {".pgm"}, HEIGHTMAP},
    {"hgt", {".hgt"}, FELL_FAMILY_HEIGHTS, .streams = true, .read = fell_heightmap_read},
    {"glb", {".glb"}, FELL_FAMILY_HEIGHTS, .write = fell_heightmap_write},
    {"openttd", HEIGHTMAP},
    {"simutrans", HEIGHTMAP},
    {"unity", HEIGHTMAP},
    {"unreal", HEIGHTMAP},
    {"godot", HEIGHTMAP},
};

const fell_format *fell_format_of_contents(const fell_source *source)
{
    if (strcmp(source->text, "SQLite format 3") == 0)
        return fell_format_of("", "fell");
    const char *text = source->text + fell_file_start(source);
    text += strspn(text, " \t\r\n");
    const bool is_json = *text == '{' && strchr("\"}", text[1 + strspn(text + 1, " \t\r\n")]);
    if (is_json)
        return fell_format_of("", fell_tmj_is_likely(source) ? "tmj" : "json");
    return fell_tmx_is_likely(source) ? fell_format_of("", "tmx") : NULL;
}

void fell_format_hint_at_contents(const fell_source *source, fell_error *err)
{
    static const char *const packed = "it is compressed; unpack it first";
    static const char *const tiff = "it looks like a TIFF; say so with --from tiff";
    static const char *const foreign =
        "if it is a heightmap, 'gdal_translate IN OUT.tif' makes one that fellmap reads";
    const char *const signs[][2] = {
        {"\x1F\x8B", packed},
        {"\xFD"
         "7zXZ",
         packed},
        {"PK\3\4", packed},
        {"BZh9", packed},
        {"\x28\xB5\x2F\xFD", packed},
        {"\x89PNG", "it looks like a PNG; say so with --from png"},
        {"II*", tiff},
        {"II+", tiff},
        {"\xFF\xD8\xFF", foreign},
        {"v/1\1", foreign},
        {"EHFA_", foreign},
        {"ncols ", foreign},
        {"NCOLS ", foreign},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_str_has_prefix(source->text, signs[i][0]))
            fell_error_hint(err, "%s", signs[i][1]);
}

const fell_format *fell_format_of(const char *path, const char *name)
{
    for (const fell_format *at = formats; at < formats + G_N_ELEMENTS(formats); at++) {
        bool fits = name && g_ascii_strcasecmp(name, at->name) == 0;
        for (const char *const *extension = at->extensions; !name && *extension; extension++)
            fits |= fell_path_ends_in(path, *extension);
        if (fits)
            return at;
    }
    return NULL;
}

fell_status fell_format_find(const char *path, const char *name, const fell_format **format,
                             fell_error *err)
{
    *format = fell_format_of(path, name ? name : strcmp(path, "-") == 0 ? "json" : NULL);
    if (*format)
        return FELL_OK;
    g_autoptr(GString) known = g_string_new(NULL);
    for (const fell_format *at = formats; at < formats + G_N_ELEMENTS(formats); at++) {
        if (name)
            g_string_append_printf(known, ", %s", at->name);
        for (const char *const *extension = at->extensions; !name && *extension; extension++)
            g_string_append_printf(known, ", %s", *extension);
    }
    if (name) {
        fell_error_set(err, FELL_ERROR_ARGUMENT, "there is no format '%s'", name);
    } else {
        fell_error_set(err, FELL_ERROR_ARGUMENT, "the extension is not that of a map format");
        fell_error_set_file(err, path);
    }
    fell_error_hint(err, "the choices are %s", known->str + 2);
    return FELL_ERROR_ARGUMENT;
}

fell_status fell_format_find_to_save(const char *path, const fell_save_options *options,
                                     const fell_format **format, fell_error *err)
{
    FELL_TRY(fell_format_find(path, options ? options->format : NULL, format, err));
    if ((*format)->family == FELL_FAMILY_PICTURE && options &&
        (options->heights.plane || options->heights.range.low != options->heights.range.high))
        *format = fell_format_of(path, "png16");
    if ((*format)->write || !(*format)->read)
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_ARGUMENT, "the format %s can only be read", (*format)->name);
    fell_error_hint(err, "a .tif or an .r16 keeps all heights");
    return FELL_ERROR_ARGUMENT;
}

bool fell_format_is_heightmap(const char *format)
{
    const fell_format *found = fell_format_of("", format);
    return found && found->family == FELL_FAMILY_HEIGHTS;
}

bool fell_path_is_heightmap(const char *path)
{
    const fell_format *found = fell_format_of(path, NULL);
    return found && found->read == fell_heightmap_read;
}

fell_status fell_save_format(const char *path, const fell_save_options *options,
                             const char **format, fell_error *err)
{
    const fell_format *found;
    FELL_TRY(fell_format_find_to_save(path, options, &found, err));
    *format = found->name;
    return FELL_OK;
}

fell_status fell_letters_check(const char *const *letters, fell_error *err)
{
    for (fell_code code; letters && *letters; letters++)
        if (!g_ascii_isprint((*letters)[0]) || g_ascii_isdigit((*letters)[0]) ||
            (*letters)[1] != '=' || strpbrk(*letters + 2, ", \t\r\n") ||
            !fell_code_parse(*letters + 2, strlen(*letters + 2), &code))
            return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a letter is given as x=Code, not '%s'",
                             *letters);
    return FELL_OK;
}
