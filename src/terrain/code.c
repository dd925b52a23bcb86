#include "base/text.h"

#include <fellmap/internal/code.h>

#include <string.h>

static uint32_t pack(const char *text, size_t length)
{
    uint32_t layer = 0;
    for (size_t i = 0; i < length; i++)
        layer |= (uint32_t)(unsigned char)text[i] << (24 - 8 * i);
    return layer;
}

bool fell_code_parse(const char *text, size_t length, fell_code *code)
{
    size_t base = 0;
    while (base < length && text[base] != '^')
        base++;
    const size_t overlay = base < length ? length - base - 1 : 0;
    if (base > 4 || overlay > 4)
        return false;
    *code = (fell_code){pack(text, base), pack(text + length - overlay, overlay)};
    return code->base != 0 || code->overlay != 0;
}

void fell_code_unpack(uint32_t layer, char name[5])
{
    for (size_t i = 0; i < 4; i++)
        name[i] = (char)(layer >> (24 - 8 * i));
    name[4] = '\0';
}

fell_naming fell_code_naming(uint32_t layer)
{
    char name[5];
    fell_code_unpack(layer, name);
    bool regular = fell_lower(name[0]) != name[0] && name[1];
    for (const char *at = name; *at; at++) {
        const bool direction = strchr("/|\\", *at) != NULL;
        if (!fell_is_letter(*at) && !direction && !(at == name ? *at == '_' : fell_is_digit(*at)))
            return FELL_NAMING_RESERVED;
        regular &= at == name || direction || (*at >= 'a' && *at <= 'z');
    }
    if (name[0] == '_')
        return FELL_NAMING_INTERNAL;
    if (strpbrk(name, "YyZz"))
        return FELL_NAMING_CUSTOM;
    return regular ? FELL_NAMING_OFFICIAL : FELL_NAMING_IRREGULAR;
}
