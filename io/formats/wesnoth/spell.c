#include "formats/wesnoth/spell.h"

#include "assets/wesnoth/eras.h"

#include <fellmap/paint.h>

#include <string.h>

enum {
    LISTED_CELLS = 8
};

/* Cells that share one trouble. */
typedef struct roll {
    size_t count;
    fell_point first[LISTED_CELLS];
} roll;

static size_t index_of(const fell_speller *s, fell_point cell)
{
    return (size_t)cell.y * (size_t)s->all.width + (size_t)cell.x;
}

static fell_palette_entry entry_at(const fell_speller *s, fell_point cell)
{
    return fell_view_palette_entry(s->view, s->cells[index_of(s, cell)]);
}

static bool is_written(const fell_speller *s, fell_point cell)
{
    const fell_rect area = s->written;
    return cell.x >= area.x && cell.y >= area.y && cell.x < area.x + area.width &&
           cell.y < area.y + area.height;
}

static void enroll(roll *cells, fell_point cell)
{
    if (cells->count < LISTED_CELLS)
        cells->first[cells->count] = cell;
    cells->count++;
}

static void report(fell_speller *s, bool refuses, const roll *cells, const char *format, ...)
    FELL_PRINTF(4, 5);

static void report(fell_speller *s, bool refuses, const roll *cells, const char *format, ...)
{
    if (cells->count == 0)
        return;
    g_autoptr(GString) message = g_string_new(fell_dialect_name(s->style->dialect));
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(g_string_append_c(message, ' '), format, args);
    va_end(args);
    for (size_t i = 0; i < MIN(cells->count, LISTED_CELLS); i++)
        g_string_append_printf(message, "%s %d,%d",
                               i                  ? ""
                               : cells->count > 1 ? ": hexes"
                                                  : ": hex",
                               cells->first[i].x, cells->first[i].y);

    if (cells->count > LISTED_CELLS)
        g_string_append_printf(message, " and %zu more", cells->count - LISTED_CELLS);
    refuses &= !s->style->lossy;
    s->refusals += refuses;

    fell_error problem;
    fell_error_set(&problem, refuses ? FELL_ERROR_INPUT : FELL_OK, "%s", message->str);
    fell_error_set_cell(&problem, cells->first[0].x, cells->first[0].y);
    fell_context_warn(s->ctx, &problem);
}

/* Whether the text would come back as it is. */
static bool is_plain(const fell_speller *s, const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text <= ' ' || strchr(s->style->embedded ? ",\"{}$" : ",", *text) ||
            (s->style->embedded && g_str_has_prefix(text, "<<")))
            return false;
    return true;
}

static bool is_code(const fell_speller *s, const fell_palette_entry *entry)
{
    return g_str_is_ascii(fell_entry_join(entry).text) && strlen(entry->terrain) <= 4 &&
           strlen(entry->overlay) <= 4 && !strchr(entry->terrain, '^') &&
           is_plain(s, entry->terrain) && is_plain(s, entry->overlay);
}

/* Returns whether `code` stands for the entry exactly. Otherwise it is the nearest there is. */
static bool spell_entry(const fell_speller *s, const fell_palette_entry *entry, char code[10])
{
    const fell_entry_text joined = fell_entry_join(entry);
    const char *exact = is_code(s, entry) ? joined.text : NULL;
    const char *nearest = "Gg";
    const char letter[2] = {fell_code_letter(s->style->letters, joined.text), '\0'};
    if (s->style->dialect == FELL_DIALECT_LETTERS) {
        exact = *letter && (!s->style->embedded || !strchr("\"{}$", *letter)) ? letter : NULL;
        nearest = entry->terrain[0] == 'K' ? "K" : fell_spelling_nearest(fell_letters, entry);
        nearest = nearest ? nearest : strchr("_X", entry->terrain[0]) ? "W" : "g";
    } else if (s->style->dialect == FELL_DIALECT_UNLAYERED && exact) {
        const char *old = fell_spelling_old(fell_unlayered_codes, joined.text);
        exact = old                                                                 ? old
                : *entry->overlay || fell_spelling_now(fell_unlayered_codes, exact) ? NULL
                                                                                    : exact;
        old = fell_spelling_nearest(fell_unlayered_codes, entry);
        nearest = old ? old : *entry->terrain ? entry->terrain : nearest;
    }
    g_strlcpy(code, exact ? exact : nearest, 10);
    return exact != NULL;
}

static void spell_palette(fell_speller *s)
{
    const size_t entries = fell_view_palette_size(s->view);
    g_autofree roll *rolls = g_new0(roll, entries);
    for (fell_point at = {0, s->written.y}; at.y < s->written.y + s->written.height; at.y++)
        for (at.x = s->written.x; at.x < s->written.x + s->written.width; at.x++)
            enroll(&rolls[s->cells[index_of(s, at)]], at);
    for (size_t i = 0; i < entries; i++) {
        const fell_palette_entry entry = fell_view_palette_entry(s->view, i);
        if (!spell_entry(s, &entry, s->codes[i]))
            report(s, true, &rolls[i], "cannot hold '%s'%s%s%s", fell_entry_join(&entry).text,
                   s->style->lossy ? ", which becomes '" : "", s->style->lossy ? s->codes[i] : "",
                   s->style->lossy ? "'" : "");
        else if (*entry.texture || entry.underground)
            report(s, false, &rolls[i], "drops the texture and underground flag of '%s'",
                   fell_entry_join(&entry).text);
    }
}

static const char *why_not(const fell_speller *s, const fell_location *location, bool has_company)
{
    const fell_dialect dialect = s->style->dialect;
    const int32_t side = fell_location_side(location->name);
    if (!is_plain(s, location->name))
        return "for the characters in its name";
    if (!is_written(s, location->cell))
        return "on the border";
    if (dialect != FELL_DIALECT_CURRENT && (side == 0 || has_company))
        return side ? "beside another start" : "as it has only numbered starts";
    if (dialect == FELL_DIALECT_LETTERS &&
        (side > 9 || s->codes[s->cells[index_of(s, location->cell)]][0] != 'K'))
        return side > 9 ? "as it has only 9 sides" : "off a keep";
    return NULL;
}

static void spell_locations(fell_speller *s)
{
    size_t count;
    for (const fell_location *at = fell_view_locations(s->view, &count); count > 0; count--, at++) {
        uint16_t *key = &s->cells[index_of(s, at->cell)];
        const char *earlier = g_hash_table_lookup(s->names, key);
        const char *trouble = why_not(s, at, earlier != NULL);
        if (trouble)
            report(s, true, &(roll){1, {at->cell}}, "cannot hold location '%.60s' %s", at->name,
                   trouble);
        else
            g_hash_table_insert(s->names, key,
                                g_strconcat(earlier ? earlier : "", at->name, " ", NULL));
    }
}

/* These change without a word when the text is read again. */
static void note_what_is_derived(fell_speller *s)
{
    roll border = {0};
    roll keeps = {0};
    const fell_rect area = s->written;
    for (fell_point at = {0, 0}; at.y < s->all.height; at.y++) {
        for (at.x = 0; at.x < s->all.width; at.x++) {
            if (is_written(s, at)) {
                if (s->style->dialect == FELL_DIALECT_LETTERS &&
                    s->codes[s->cells[index_of(s, at)]][0] == 'K' &&
                    strcmp(entry_at(s, at).terrain, fell_keep_style(s->view, s->cells, at)) != 0)
                    enroll(&keeps, at);
                continue;
            }
            const fell_palette_entry edge =
                entry_at(s, (fell_point){CLAMP(at.x, area.x, area.x + area.width - 1),
                                         CLAMP(at.y, area.y, area.y + area.height - 1)});
            const fell_palette_entry actual = entry_at(s, at);
            fell_entry_text storage;
            const fell_palette_entry derived = s->style->is_mask ? fell_entry_split("_f", &storage)
                                                                 : fell_border_for(&edge, &storage);
            if (!fell_entry_equal(&actual, &derived))
                enroll(&border, at);
        }
    }
    report(s, false, &border, "drops the border, which here is more than a copy of the edge");
    report(s, false, &keeps, "drops a keep's style where it is not that of the castles around it");
}

fell_status fell_speller_start(fell_speller *speller, const fell_context *ctx,
                               const fell_view *view, const fell_map_style *style, bool bare,
                               fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    fell_speller *s = speller;
    *s = (fell_speller){ctx, view, style, all, .written = bare ? fell_view_playable(view) : all};
    if ((int64_t)all.width * all.height > FELL_WESNOTH_MAX_CELLS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a Wesnoth map is written with at most %lld cells",
                         (long long)FELL_WESNOTH_MAX_CELLS);
    if (s->written.width == 0 || s->written.height == 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the map is all border, and %s has none",
                         fell_dialect_name(style->dialect));

    s->cells = g_new(uint16_t, (size_t)all.width * (size_t)all.height);
    s->codes = g_malloc0_n(fell_view_palette_size(view), sizeof *s->codes);
    s->names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, all, s->cells, (size_t)all.width, err));
    spell_palette(s);
    spell_locations(s);
    if (s->refusals > 0) {
        fell_error_set(err, FELL_ERROR_INPUT, "nothing is written, since %s cannot hold this map",
                       fell_dialect_name(style->dialect));
        fell_error_set_code(err, FELL_CODE_CANNOT_HOLD);
        fell_error_advise(
            err, FELL_HINT_ALLOW_LOSS,
            "a lossy save writes the nearest terrain instead, and leaves out such locations");
        return FELL_ERROR_INPUT;
    }

    if (bare)
        note_what_is_derived(s);
    if (MAX(all.width, all.height) > FELL_WESNOTH_MAX_SIDE) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "the game loads at most %d hexes a side",
                       FELL_WESNOTH_MAX_SIDE - 2);
        fell_context_warn(ctx, &warning);
    }
    return FELL_OK;
}

void fell_speller_release(fell_speller *speller)
{
    g_free(speller->cells);
    g_free(speller->codes);
    g_clear_pointer(&speller->names, g_hash_table_unref);
}

static const uint16_t *value_in_text(const fell_speller *s, int32_t x, int32_t y)
{
    return &s->cells[index_of(s, (fell_point){s->written.x + x, s->written.y + y})];
}

const char *fell_speller_code(const fell_speller *speller, int32_t x, int32_t y)
{
    return speller->codes[*value_in_text(speller, x, y)];
}

const char *fell_speller_names(const fell_speller *speller, int32_t x, int32_t y)
{
    const char *names = g_hash_table_lookup(speller->names, value_in_text(speller, x, y));
    return names ? names : "";
}

char fell_speller_letter(const fell_speller *speller, int32_t x, int32_t y)
{
    const char *names = fell_speller_names(speller, x, y);
    return *(*names ? names : fell_speller_code(speller, x, y));
}
