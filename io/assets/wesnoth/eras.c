#include "assets/wesnoth/eras.h"

#include <fellmap/internal/code.h>
#include <fellmap/internal/error.h>

#include <glib.h>
#include <string.h>

const fell_spelling fell_letters[] = {
    {" ", "_s"},      {"&", "Mm^Xm"},  {"'", "Uu^Ii"},  {"/", "Ww^Bw/"}, {"\\", "Ww^Bw\\"},
    {"|", "Ww^Bw|"},  {"?", "Gg^Fet"}, {"[", "Uh"},     {"]", "Uu^Uf"},  {"~", "_f"},
    {"A", "Ha^Vhha"}, {"B", "Dd^Vda"}, {"C", "Ch"},     {"D", "Uu^Vu"},  {"E", "Rd"},
    {"F", "Aa^Fpa"},  {"G", "Gs"},     {"H", "Ha"},     {"I", "Dd"},     {"J", "Hd"},
    {"L", "Gs^Vht"},  {"M", "Md"},     {"N", "Chr"},    {"P", "Dd^Do"},  {"Q", "Chw"},
    {"R", "Rr"},      {"S", "Aa"},     {"T", "Gs^Ft"},  {"U", "Dd^Vdt"}, {"V", "Aa^Vha"},
    {"W", "Xu"},      {"X", "Qxu"},    {"Y", "Ss^Vhs"}, {"Z", "Ww^Vm"},  {"a", "Hh^Vhh"},
    {"b", "Mm^Vhh"},  {"c", "Ww"},     {"d", "Ds"},     {"e", "Aa^Vea"}, {"f", "Gs^Fp"},
    {"g", "Gg"},      {"h", "Hh"},     {"i", "Ai"},     {"k", "Wwf"},    {"l", "Ql"},
    {"m", "Mm"},      {"n", "Ce"},     {"o", "Cud"},    {"p", "Uu^Vud"}, {"q", "Chs"},
    {"r", "Re"},      {"s", "Wo"},     {"t", "Gg^Ve"},  {"u", "Uu"},     {"v", "Gg^Vh"},
    {"w", "Ss"},      {NULL, NULL},
};

const fell_spelling fell_unlayered_codes[] = {
    {"Bww|", "Ww^Bw|"},   {"Bww/", "Ww^Bw/"},   {"Bww\\", "Ww^Bw\\"}, {"Bwo|", "Wo^Bw|"},
    {"Bwo/", "Wo^Bw/"},   {"Bwo\\", "Wo^Bw\\"}, {"Bss|", "Ss^Bw|"},   {"Bss/", "Ss^Bw/"},
    {"Bss\\", "Ss^Bw\\"}, {"Dc", "Dd^Dc"},      {"Dr", "Dd^Dr"},      {"Do", "Dd^Do"},
    {"Fa", "Aa^Fpa"},     {"Fet", "Gg^Fet"},    {"Ff", "Gs^Fp"},      {"Ft", "Gs^Ft"},
    {"Rfvs", "Re^Gvs"},   {"Uf", "Uu^Uf"},      {"Uui", "Uu^Ii"},     {"Uhi", "Uh^Ii"},
    {"Vda", "Dd^Vda"},    {"Vdt", "Dd^Vdt"},    {"Vea", "Aa^Vea"},    {"Veg", "Gg^Ve"},
    {"Vha", "Aa^Vha"},    {"Vhg", "Gg^Vh"},     {"Vhh", "Hh^Vhh"},    {"Vhha", "Ha^Vhha"},
    {"Vhm", "Mm^Vhh"},    {"Vht", "Gs^Vht"},    {"Vu", "Uu^Vu"},      {"Vud", "Uu^Vud"},
    {"Vwm", "Ww^Vm"},     {"Vs", "Ss^Vhs"},     {"Vsm", "Ss^Vm"},     {"Xm", "Mm^Xm"},
    {NULL, NULL},
};

/* Single layers. One that became a pair gives up its overlay to a cell that has its own. */
static const fell_spelling retired_layers[] = {
    {"^Voha", "^Voa"}, {"^Voh", "^Vo"}, {"^Vhms", "^Vhha"}, {"^Vhm", "^Vhh"},
    {"^Vcha", "^Vca"}, {"^Vch", "^Vc"}, {"^Vcm", "^Vc"},    {"Qv", "Mv"},
    {"Ggf", "Gg^Efm"}, {"Mdy", "Mdd"},  {NULL, NULL},
};

/* These still load. The mushroom floor keeps the costs as they were. */
static const fell_spelling deprecated_layers[] = {
    {"Ior", "Iwo"},     {"Icn", "Iwc"},  {"Irs", "Isr"},   {"Ias", "Isa"},     {"Icr", "Isc"},
    {"Xol", "Xos^Efs"}, {"Xuce", "Xue"}, {"^Uf", "Tb^Tf"}, {"^Ufi", "Tb^Tfi"}, {NULL, NULL},
};

const char *fell_spelling_now(const fell_spelling *table, const char *old)
{
    while (table->old && strcmp(table->old, old) != 0)
        table++;
    return table->now;
}

const char *fell_spelling_old(const fell_spelling *table, const char *now)
{
    while (table->old && strcmp(table->now, now) != 0)
        table++;
    return table->old;
}

static int shared_start(const char *a, const char *b)
{
    int length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

const char *fell_spelling_nearest(const fell_spelling *table, const fell_palette_entry *entry)
{
    static const char *const plainest[] = {"Gs^Fp", "Gg^Vh", NULL};
    const char *best = NULL;
    const char *direction = strpbrk(entry->overlay, "|/\\");
    for (int max = 0; table->old; table++) {
        fell_entry_text storage;
        const fell_palette_entry candidate = fell_entry_split(table->now, &storage);
        const int overlay = shared_start(entry->overlay, candidate.overlay);
        const int base = shared_start(entry->terrain, candidate.terrain);
        /* One great tree is no stand-in for a forest. */
        const bool is_rarity = strcmp(candidate.overlay, "Fet") == 0 && overlay < 3;
        if (*candidate.overlay &&
            (overlay == 0 || is_rarity || (direction && !strchr(candidate.overlay, *direction))))
            continue;
        /* A village or a forest matters more than what it stands on. */
        const int score = (overlay ? 100 + 4 * overlay : 0) + 8 * base -
                          (base && candidate.terrain[base]) +
                          (overlay && g_strv_contains(plainest, table->now));
        if (score > max) {
            max = score;
            best = table->old;
        }
    }
    return best;
}

const char *fell_letter_code(const char *const *campaign, char letter)
{
    for (; campaign && *campaign; campaign++)
        if ((*campaign)[0] == letter)
            return *campaign + 2;
    return letter == 'K' ? "Kh" : fell_spelling_now(fell_letters, (char[]){letter, '\0'});
}

char fell_code_letter(const char *const *campaign, const char *code)
{
    const char *standard = g_strv_contains((const char *[]){"Kh", "Ke", "Kud", NULL}, code)
                               ? "K"
                               : fell_spelling_old(fell_letters, code);
    for (; campaign && *campaign; campaign++) {
        if (strcmp(*campaign + 2, code) == 0)
            return **campaign;
        standard = standard && *standard == **campaign ? NULL : standard;
    }
    return (char)(standard ? *standard : '\0');
}

const char *fell_keep_style(const fell_view *view, const uint16_t *cells, fell_point cell)
{
    static const char styles[] = "heu";
    static const char *const keeps[] = {"Kh", "Ke", "Kud"};
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const int32_t ring = fell_view_border(view);
    const int32_t slant = cell.x & 1 ? -1 : 1;
    const fell_point steps[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, slant}, {1, slant}};
    int scores[3] = {0};
    for (int i = 0; i < 6; i++) {
        const fell_point at = {cell.x + steps[i].x, cell.y + steps[i].y};
        if (MIN(at.x, at.y) < ring || at.x >= all.width - ring || at.y >= all.height - ring)
            continue;
        const char *base =
            fell_view_palette_entry(view, cells[(size_t)at.y * (size_t)all.width + (size_t)at.x])
                .terrain;
        const char *style = base[0] == 'C' && base[1] ? strchr(styles, base[1]) : NULL;
        /* Of two styles that are equally common, the one met first wins. */
        if (style)
            scores[style - styles] += 8 + (scores[style - styles] ? 0 : 6 - i);
    }
    return keeps[scores[2] > MAX(scores[0], scores[1]) ? 2 : scores[1] > scores[0]];
}

fell_palette_entry fell_border_for(const fell_palette_entry *edge, fell_entry_text *storage)
{
    const fell_entry_text code = fell_entry_join(edge);
    fell_palette_entry entry =
        fell_entry_split(strcmp(code.text, "Gg^Fet") == 0 ? "Gs^Fp" : code.text, storage);
    if (entry.overlay[0] == 'V' && *entry.terrain)
        entry.overlay = "";
    if (entry.terrain[0] == 'K')
        storage->text[0] = 'C';
    return entry;
}

bool fell_code_is_retired(const char *code)
{
    const char *overlay = code + strcspn(code, "^");
    g_autofree char *base = g_strndup(code, (size_t)(overlay - code));
    return fell_spelling_now(retired_layers, base) || fell_spelling_now(retired_layers, overlay);
}

static bool rename_layer(const fell_terrain_set *set, const char *id, bool deprecated,
                         fell_entry_text *code)
{
    const fell_terrain *known = fell_terrain_set_find(set, id);
    const char *now = fell_spelling_now(known ? deprecated_layers : retired_layers, id);
    if (!now || (known && !(deprecated && known->traits & FELL_TRAIT_DEPRECATED)))
        return false;
    fell_entry_text storage[2];
    const fell_palette_entry fresh = fell_entry_split(now, &storage[0]);
    fell_palette_entry entry = fell_entry_split(code->text, &storage[1]);
    if (!fell_terrain_set_knows(set, &fresh))
        return false;
    entry.terrain = *fresh.terrain ? fresh.terrain : entry.terrain;
    entry.overlay = *id == '^' || !*entry.overlay ? fresh.overlay : entry.overlay;
    *code = fell_entry_join(&entry);
    return true;
}

bool fell_entry_rename(const fell_terrain_set *set, const fell_palette_entry *entry,
                       bool deprecated, fell_entry_text *renamed)
{
    *renamed = fell_entry_join(entry);
    const fell_entry_text overlay =
        fell_entry_join(&(fell_palette_entry){.overlay = entry->overlay});
    const bool base_renamed = rename_layer(set, entry->terrain, deprecated, renamed);
    return rename_layer(set, overlay.text, deprecated, renamed) || base_renamed;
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
