#include "formats/heightmap/grays.h"

#include <fellmap/internal/water.h>

#include <glib.h>
#include <math.h>
#include <string.h>

#define NOTE "fellmap range "
#define SEA_NOTE ", black is sea"

double fell_gray_height(const fell_grays *grays, double gray, double white)
{
    const fell_height_range range = grays->range;
    const double share = grays->has_sea ? (gray - 1) / MAX(white - 1, 1) : gray / white;
    const double height = FELL_STEPS_PER_METER * (range.low + share * (range.high - range.low));
    return !grays->has_sea ? height : gray <= 0 ? FELL_SHALLOWS : MAX(height, FELL_SEA_LEVEL);
}

uint16_t fell_gray_of(const fell_grays *grays, double height, uint16_t white)
{
    const fell_height_range range = grays->range;
    const bool is_sea = height < FELL_SEA_LEVEL;
    const double exact = (height / FELL_STEPS_PER_METER - range.low) / (range.high - range.low);
    const double share = CLAMP(exact, 0, 1);
    if (grays->has_sea)
        return is_sea ? 0 : (uint16_t)(1 + lround(share * (white - 1)));
    long gray = lround(share * white);
    if ((round(fell_gray_height(grays, (double)gray, white)) < FELL_SEA_LEVEL) != is_sea)
        gray += is_sea == (range.low < range.high) ? -1 : 1;
    return (uint16_t)CLAMP(gray, 0, white);
}

char *fell_grays_note(const fell_grays *grays)
{
    char low[G_ASCII_DTOSTR_BUF_SIZE];
    char high[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strconcat(NOTE, g_ascii_formatd(low, sizeof low, "%.10g", grays->range.low), " ",
                       g_ascii_formatd(high, sizeof high, "%.10g", grays->range.high),
                       grays->has_sea ? SEA_NOTE : "", NULL);
}

void fell_grays_parse(const char *text, fell_grays *grays)
{
    text += strspn(text, " ");
    if (!g_str_has_prefix(text, NOTE))
        return;
    char *end;
    const double low = g_ascii_strtod(text + strlen(NOTE), &end);
    const double high = g_ascii_strtod(end, &end);
    if (isfinite(high - low))
        *grays = (fell_grays){{low, high}, g_str_has_prefix(end, SEA_NOTE)};
}
