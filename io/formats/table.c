#include "formats/table.h"

#include <assert.h>
#include <string.h>

#define FORMAT(id) extern const fell_format fell_format_##id;
#include "formats/table.def"
#undef FORMAT

static const fell_format *const formats[] = {
#define FORMAT(id) &fell_format_##id,
#include "formats/table.def" // NOLINT(readability-duplicate-include)
#undef FORMAT
    NULL};

const fell_format *fell_format_at(size_t index)
{
    return index < G_N_ELEMENTS(formats) ? formats[index] : NULL;
}

const fell_format *fell_format_named(const char *name)
{
    const fell_format *const *at = formats;
    while (*at && g_ascii_strcasecmp(name, (*at)->name) != 0)
        at++;
    return *at;
}

const fell_format *fell_format_of_path(const char *path)
{
    const fell_format *const *at = formats;
    while (*at && !fell_format_has_suffix(*at, path))
        at++;
    return *at;
}

static fell_status refuse_name(const char *name, fell_error *err)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const fell_format *const *at = formats; *at; at++)
        g_string_append_printf(known, ", %s", (*at)->name);

    fell_error_set(err, FELL_ERROR_ARGUMENT, "there is no format '%s'", name);
    fell_error_hint(err, "the choices are %s", known->str + 2);
    return FELL_ERROR_ARGUMENT;
}

static fell_status refuse_suffix(const char *path, fell_error *err)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const fell_format *const *at = formats; *at; at++)
        for (const char *const *suffix = (*at)->suffixes; *suffix; suffix++)
            if (fell_format_of_path(*suffix) == *at)
                g_string_append_printf(known, ", %s", *suffix);

    fell_error_set(err, FELL_ERROR_ARGUMENT, "the extension is not that of a map format");
    fell_error_set_file(err, path);
    fell_error_hint(err, "the choices are %s", known->str + 2);
    return FELL_ERROR_ARGUMENT;
}

fell_status fell_format_find(const char *path, const char *name, const fell_format **format,
                             fell_error *err)
{
    if (name) {
        *format = fell_format_named(name);
        return *format ? FELL_OK : refuse_name(name, err);
    }
    *format = strcmp(path, "-") == 0 ? &fell_format_json : fell_format_of_path(path);
    return *format ? FELL_OK : refuse_suffix(path, err);
}

fell_status fell_format_to_save(const char *path, const fell_save_options *options,
                                const fell_format **format, fell_error *err)
{
    FELL_TRY(fell_format_find(path, options ? options->format : NULL, format, err));
    assert(*format);

    /* A .png is a picture, unless the options are about a heightmap. */
    const fell_export_options heights = options ? options->heights : (fell_export_options){0};
    if (*format == &fell_format_picture &&
        (heights.plane || heights.range.low != heights.range.high))
        *format = &fell_format_png16;
    if ((*format)->write)
        return FELL_OK;

    fell_error_set(err, FELL_ERROR_ARGUMENT, "the format %s can only be read", (*format)->name);
    if (fell_format_is_heightmap(*format))
        fell_error_hint(err, "a .tif or an .r16 keeps all heights");
    return FELL_ERROR_ARGUMENT;
}

const fell_format *fell_format_sniff(const fell_sniffing *sniffing, fell_confidence *match)
{
    const fell_format *best = sniffing->by_suffix;
    *match = best ? FELL_CONFIDENCE_POSSIBLE : FELL_CONFIDENCE_NONE;
    for (const fell_format *const *at = formats; *at && *match < FELL_CONFIDENCE_CERTAIN; at++) {
        const fell_confidence own = (*at)->sniff ? (*at)->sniff(sniffing) : FELL_CONFIDENCE_NONE;
        if (own > *match) {
            best = *at;
            *match = own;
        }
    }
    return best;
}
