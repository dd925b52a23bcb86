/* A world's copy of its terrain set: JSON in one record, and the sheets' pixels in another. */
#include "assets/terrdb/look.h"
#include "assets/wesnoth/conventions.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/database.h>
#include <fellmap/internal/entry.h>
#include <fellmap/internal/error.h>
#include <fellmap/world.h>

#include <glib.h>
#include <jansson.h>
#include <string.h>

/* Both ways use this one format, so they cannot drift apart. */
#define TERRAIN_FORMAT \
    "{s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:I, s:i, s:i, s:i, s:i, s:f, s:f, s:f}"
#define TERRAIN_FIELDS(t, numbers, at)                                                            \
    "id", at(t).id, "key", at(t).key, "name", at(t).name, "themes", at(t).themes, "move_aliases", \
        at(t).move_aliases, "defense_aliases", at(t).defense_aliases, "default_base",             \
        at(t).default_base, "description", at(t).description, "sisters", at(t).sisters,           \
        "buildings", at(t).buildings, "color", at(numbers).color, "traits", at(numbers).traits,   \
        "letter", at(numbers).letter, "type", at(numbers).type, "icons", at(t).icon_count,        \
        "cut_rate", at(t).cut_rate, "fill_rate", at(t).fill_rate, "clearing_rate",                \
        at(t).clearing_rate

typedef struct terrain_numbers {
    json_int_t color;
    int traits, letter, type;
} terrain_numbers;

static json_t *describe_terrain(const fell_terrain *terrain, const fell_icon_sheet *sheet)
{
    const terrain_numbers numbers = {terrain->color, (int)terrain->traits, terrain->letter,
                                     (int)terrain->graphic};
    json_t *object = json_pack(TERRAIN_FORMAT, TERRAIN_FIELDS(*terrain, numbers, ));
    if (object && json_object_update_new(object, fell_look_to_json(terrain, sheet)))
        g_clear_pointer(&object, json_decref);
    return object;
}

/* Terrains may share a key, and with it their rates. */
static GPtrArray *distinct_keys(const fell_terrain *terrains, size_t count)
{
    GPtrArray *keys = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        if (g_hash_table_add(seen, (void *)terrains[i].key))
            g_ptr_array_add(keys, (void *)terrains[i].key);
    return keys;
}

static json_t *describe(const fell_terrain_set *set, fell_grid grid)
{
    size_t count;
    const fell_terrain *terrains = fell_terrain_set_list(set, &count);
    json_t *list = json_array();
    json_t *rates = json_array();
    for (size_t i = 0; list && i < count; i++)
        if (json_array_append_new(
                list,
                describe_terrain(&terrains[i], fell_terrain_set_sheet(set, &terrains[i], grid))))
            g_clear_pointer(&list, json_decref);

    g_autoptr(GPtrArray) keys = distinct_keys(terrains, count);
    const char *movement;
    for (size_t m = 0; (movement = fell_terrain_set_movement(set, m)) != NULL; m++) {
        for (guint i = 0; i < 2 * keys->len; i++) {
            const char *key = keys->pdata[i / 2];
            int32_t value;
            if (fell_terrain_set_find_rate(set, movement, key, (fell_rate)(i % 2), &value))
                json_array_append_new(rates,
                                      json_pack("[ssii]", movement, key, (int)(i % 2), value));
        }
    }
    return json_pack("{s:o, s:o}", "terrains", list, "rates", rates);
}

/* Each sheet is its terrain's place in the list, a width, a height and the pixels. */
static GArray *pack_sheets(const fell_terrain_set *set, fell_grid grid)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    size_t count;
    const fell_terrain *terrains = fell_terrain_set_list(set, &count);
    for (uint32_t i = 0; i < count; i++) {
        const fell_icon_sheet *sheet = fell_terrain_set_sheet(set, &terrains[i], grid);
        if (sheet)
            g_array_append_vals(
                g_array_append_vals(
                    words, (uint32_t[]){i, (uint32_t)sheet->width, (uint32_t)sheet->height}, 3),
                sheet->pixels, (guint)sheet->width * (guint)sheet->height * (guint)sheet->count);
    }

    for (guint i = 0; i < words->len; i++)
        g_array_index(words, uint32_t, i) = GUINT32_TO_LE(g_array_index(words, uint32_t, i));
    return words;
}

fell_status fell_world_set_terrain(fell_edit *edit, const fell_terrain_set *set, fell_error *err)
{
    json_t *described = describe(set, fell_view_grid(fell_edit_view(edit)));
    g_autofree char *text = json_dumps(described, JSON_COMPACT);
    json_decref(described);
    if (!text)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the terrain set has a text that is not UTF-8");
    g_autoptr(GArray) sheets = pack_sheets(set, fell_view_grid(fell_edit_view(edit)));
    FELL_TRY(fell_edit_set_record(edit, FELL_RECORD_TERRAIN, text, strlen(text), err));
    return fell_edit_set_record(edit, FELL_RECORD_SHEETS, sheets->data,
                                sheets->len * sizeof(uint32_t), err);
}

static fell_status refuse(fell_error *err)
{
    return FELL_FAIL(err, FELL_ERROR_INPUT, "the world is damaged: its terrain set makes no sense");
}

/* The record does not name a game, but only Wesnoth's sets have its movement types. */
static bool is_wesnoths(const fell_terrain_set *set)
{
    const char *movement;
    for (size_t i = 0; (movement = fell_terrain_set_movement(set, i)) != NULL; i++)
        if (strcmp(movement, "smallfoot") == 0)
            return true;
    return false;
}

static fell_status rebuild(json_t *described, fell_terrain_set *set, fell_error *err)
{
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(described, "terrains"), i, item) {
        fell_terrain terrain = {0};
        terrain_numbers numbers;
        if (json_unpack(item, TERRAIN_FORMAT, TERRAIN_FIELDS(terrain, numbers, &)) != 0 ||
            numbers.type < 0 || numbers.type > FELL_GRAPHIC_EDGE ||
            !fell_look_from_json(item, &terrain))
            return refuse(err);
        terrain.color = (uint32_t)numbers.color;
        terrain.traits = (unsigned)numbers.traits;
        terrain.letter = (char)numbers.letter;
        terrain.graphic = (fell_graphic)numbers.type;
        FELL_TRY(fell_terrain_set_put(set, &terrain, err));
    }
    json_array_foreach (json_object_get(described, "rates"), i, item) {
        const char *movement;
        const char *key;
        int rate;
        int value;
        if (json_unpack(item, "[ssii]", &movement, &key, &rate, &value) != 0)
            return refuse(err);
        FELL_TRY(fell_terrain_set_put_rate(set, movement, key,
                                           rate ? FELL_RATE_EXPOSURE : FELL_RATE_COST, value, err));
    }
    if (!fell_terrain_set_has_costs(set) && is_wesnoths(set))
        fell_terrain_set_follow(set, &fell_wesnoth_conventions);
    return described ? FELL_OK : refuse(err);
}

static fell_status unpack_sheets(const json_t *described, fell_terrain_set *set, fell_grid grid,
                                 uint32_t *words, size_t size, fell_error *err)
{
    size_t count;
    const fell_terrain *terrains = fell_terrain_set_list(set, &count);
    for (size_t i = 0; i < size; i++)
        words[i] = GUINT32_FROM_LE(words[i]);
    while (size > 0) {
        if (size < 3 || words[0] >= count || MAX(words[1], words[2]) > UINT16_MAX)
            return refuse(err);
        fell_icon_sheet sheet = {.width = (int32_t)words[1],
                                 .height = (int32_t)words[2],
                                 .count = fell_icon_count(&terrains[words[0]], grid),
                                 .pixels = words + 3};
        g_autofree fell_icon_label *labels = fell_labels_from_json(
            json_array_get(json_object_get(described, "terrains"), words[0]), &sheet);
        (void)labels;
        const uint64_t used = 3 + (uint64_t)words[1] * words[2] * (uint64_t)sheet.count;
        if (used > size)
            return refuse(err);
        FELL_TRY(fell_terrain_set_put_sheet(set, terrains[words[0]].id, grid, &sheet, err));
        words += used;
        size -= (size_t)used;
    }
    return FELL_OK;
}

/* The built-in art is not copied into each world. It comes with the way that it stacks and joins.
 */
static fell_status borrow_sheets(const fell_context *ctx, fell_terrain_set *set, fell_grid grid,
                                 fell_error *err)
{
    fell_terrain_set *builtin;
    fell_status status = fell_database_load_terrain(ctx, FELL_DEFAULT_DATABASE,
                                                    fell_use_with_icons(grid), &builtin, err);
    size_t count;
    fell_terrain_set_list(set, &count);
    for (size_t i = 0; status == FELL_OK && i < count; i++) {
        fell_terrain terrain = fell_terrain_set_list(set, &count)[i];
        const fell_terrain *same = fell_terrain_set_find(builtin, terrain.id);
        const fell_icon_sheet *sheet = same ? fell_terrain_set_sheet(builtin, same, grid) : NULL;
        if (!sheet || same->graphic != terrain.graphic ||
            fell_icon_count(same, grid) != fell_icon_count(&terrain, grid))
            continue;

        terrain.layout = same->layout;
        terrain.sisters = same->sisters;
        terrain.hex_sisters = same->hex_sisters;
        terrain.base = same->base;
        terrain.rank = same->rank;
        terrain.no_spread = same->no_spread;
        status = fell_terrain_set_put(set, &terrain, err);
        if (status == FELL_OK)
            status = fell_terrain_set_put_sheet(set, terrain.id, grid, sheet, err);
    }
    fell_terrain_set_destroy(builtin);
    return status;
}

static fell_status add_sheets(const fell_context *ctx, const fell_view *view,
                              const json_t *described, fell_terrain_set *set, fell_error *err)
{
    fell_bytes bytes;
    FELL_TRY(fell_view_record(view, FELL_RECORD_SHEETS, &bytes, err));
    const fell_status status =
        bytes.size ? unpack_sheets(described, set, fell_view_grid(view), (void *)bytes.data,
                                   bytes.size / sizeof(uint32_t), err)
                   : borrow_sheets(ctx, set, fell_view_grid(view), err);
    fell_view_release_record(view, &bytes);
    return status;
}

fell_status fell_world_terrain(const fell_context *ctx, const fell_view *view, bool with_sheets,
                               fell_terrain_set **set, fell_error *err)
{
    fell_bytes bytes;
    *set = NULL;
    FELL_TRY(fell_view_record(view, FELL_RECORD_TERRAIN, &bytes, err));
    if (!bytes.data)
        return FELL_OK;

    json_t *described = json_loadb((const char *)bytes.data, bytes.size, 0, NULL);
    fell_view_release_record(view, &bytes);
    fell_status status = fell_terrain_set_create(ctx, NULL, set, err);
    if (status == FELL_OK)
        status = rebuild(described, *set, err);
    if (status == FELL_OK && with_sheets)
        status = add_sheets(ctx, view, described, *set, err);
    json_decref(described);
    if (status != FELL_OK)
        g_clear_pointer(set, fell_terrain_set_destroy);
    return status;
}
