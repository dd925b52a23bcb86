/* What a format says of itself. */
#include "format.h"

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
