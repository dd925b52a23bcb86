/* What a format says of itself. */
#include "format.h"

#include "base/file.h"
#include "base/system.h"

#include <fellmap/internal/blocks.h>

#include <inttypes.h>
#include <string.h>

const char *fell_format_name(const fell_format *format)
{
    return format->name;
}

const char *fell_format_title(const fell_format *format)
{
    return format->title;
}

const char *fell_format_suffix(const fell_format *format, size_t index)
{
    return index < G_N_ELEMENTS(format->suffixes) ? format->suffixes[index] : NULL;
}

const char *fell_format_game(const fell_format *format)
{
    return format->game;
}

const fell_format *fell_format_root(const fell_format *format)
{
    return format && format->parent ? format->parent : format;
}

bool fell_format_has(const fell_format *format, unsigned capabilities)
{
    if (!format)
        return false;
    const unsigned own = format->capabilities | (format->read ? FELL_CAN_READ : 0U) |
                         (format->write ? FELL_CAN_WRITE : 0U);
    return (own & capabilities) == capabilities;
}

bool fell_format_is_heightmap(const fell_format *format)
{
    return fell_format_has(format, FELL_HOLDS_HEIGHTS) &&
           !fell_format_has(format, FELL_HOLDS_TERRAIN);
}

bool fell_format_is_flat(const fell_format *format)
{
    return fell_format_has(format, FELL_HOLDS_TERRAIN) &&
           !fell_format_has(format, FELL_HOLDS_HEIGHTS);
}

bool fell_format_has_suffix(const fell_format *format, const char *path)
{
    for (const char *const *suffix = format->suffixes; *suffix; suffix++)
        if (fell_path_ends_in(path, *suffix))
            return true;
    return false;
}

fell_status fell_format_check_size(const fell_format *format, int64_t width, int64_t height,
                                   fell_error *err)
{
    if (!format || !format->max_cells || MAX(width, 0) * MAX(height, 0) <= format->max_cells)
        return FELL_OK;
    return FELL_FAIL(err, FELL_ERROR_LIMIT,
                     "%" PRId64 "x%" PRId64 " is past the limit of %" PRId64 " cells for a %s map",
                     width, height, format->max_cells, format->title);
}

fell_status fell_refuse_to_replace(const char *path, fell_error *err, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fell_error_vset(err, FELL_ERROR_INPUT, format, values);
    va_end(values);

    fell_error_set_code(err, FELL_CODE_WOULD_LOSE);
    fell_error_set_file(err, path);
    fell_error_advise(err, FELL_HINT_FORCE,
                      "write to another file, or allow this one to be replaced");
    return FELL_ERROR_INPUT;
}

bool fell_path_has_contents(const char *path)
{
    fell_file_info info;
    g_autofree char *target = strcmp(path, "-") != 0 ? fell_path_follow(path) : NULL;
    return target && fell_system_descriptor_named(target) < 0 && fell_system_stat(target, &info) &&
           info.is_regular && info.size > 0;
}

fell_status fell_view_placement_moves(const fell_view *view, char **moves, fell_error *err)
{
    fell_bytes bytes;
    *moves = NULL;
    FELL_TRY(fell_view_record(view, FELL_RECORD_MOVES, &bytes, err));
    *moves = g_strndup(bytes.size ? (const char *)bytes.data : "", bytes.size);
    fell_view_release_record(view, &bytes);
    return FELL_OK;
}

void fell_origin_add_part(fell_origin *origin, const char *path)
{
    if (!origin->parts)
        origin->parts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(origin->parts, g_strdup(path));
}

fell_status fell_origin_motion(const fell_origin *origin, const fell_view *view,
                               fell_motion *motion, fell_error *err)
{
    fell_motion tracked;
    FELL_TRY(fell_view_motion(view, &tracked, err));
    fell_motion offset = origin->offset;
    offset.grid = tracked.grid;
    const fell_motion back = fell_motion_inverse(&offset);
    *motion = fell_motion_then(&back, &tracked);
    return FELL_OK;
}
