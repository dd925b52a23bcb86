#include "formats/tiled/legend.h"

#include "formats/tiled/art.h"

#include <fellmap/icons.h>
#include <fellmap/internal/database.h>
#include <fellmap/internal/entry.h>

#include <jansson.h>
#include <string.h>

/* In pixels. Icons are part of our own maps; for others, images only give colors. */
enum {
    ICON_BUDGET = 1 << 26,
    COLOR_BUDGET = 1 << 23,
};

typedef struct look {
    const char *name;
    const fell_tileset *tileset;
    uint32_t tile;
    uint32_t color; /* For want of an image, or 0. */
} look;

fell_legend fell_legend_start(fell_tiled *tiled)
{
    return (fell_legend){tiled, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
}

void fell_legend_release(fell_legend *legend)
{
    g_hash_table_unref(legend->looks);
}

static const char *note_look(fell_legend *legend, const char *id, look seen)
{
    id = g_string_chunk_insert_const(legend->tiled->strings, id);
    seen.name = seen.name ? seen.name : id;
    if (*id && !g_hash_table_contains(legend->looks, id))
        g_hash_table_insert(legend->looks, (void *)id, g_memdup2(&seen, sizeof seen));
    return id;
}

/*
 * The color on most sides, or of equals the one that is rarer in the set. Edges alone draw roads
 * and rivers over a common ground, so there rarity comes first: the end of a road is still road.
 */
static const fell_wang_color *main_color(const fell_tiled_tile *tile)
{
    const fell_wang_color *const *sides = tile->sides;
    const bool has_corners = sides[1] || sides[3] || sides[5] || sides[7];
    const fell_wang_color *best = NULL;
    int max = 0;
    for (size_t i = 0; i < FELL_WANG_SIDES; i++) {
        if (!sides[i])
            continue;
        int count = 0;
        for (size_t k = 0; k < FELL_WANG_SIDES; k++)
            count += sides[k] == sides[i];
        if (!best || (count != max && (has_corners || sides[i]->uses == best->uses)
                          ? count > max
                          : sides[i]->uses < best->uses)) {
            best = sides[i];
            max = count;
        }
    }
    return best;
}

/* For a tile whose properties name no terrain. */
static const char *derive_id(fell_legend *legend, const fell_tileset *tileset, uint32_t id)
{
    fell_tiled *tiled = legend->tiled;
    const fell_tiled_tile *tile = fell_tileset_tile(tileset, id);
    const fell_wang_color *color = main_color(tile);
    if (tile->type)
        return note_look(legend, fell_tiled_make_id(tiled, tile->type),
                         (look){tile->type, tileset, id, 0});
    if (color && color->name)
        return note_look(legend, fell_tiled_make_id(tiled, color->name),
                         (look){color->name, tileset, color->tile < 0 ? id : (uint32_t)color->tile,
                                color->color});
    char numbered[FELL_MAX_NAME + 1];
    g_snprintf(numbered, sizeof numbered, "%s_%u", tileset->stem, id);
    return note_look(legend, numbered, (look){NULL, tileset, id, color ? color->color : 0});
}

fell_tile_meaning fell_legend_explain(fell_legend *legend, const fell_tileset *tileset, uint32_t id)
{
    const fell_tiled_tile *tile = fell_tileset_tile(tileset, id);
    const fell_palette_entry *given = &tile->entry;
    fell_tile_meaning meaning = {
        {given->terrain ? given->terrain : "", given->overlay ? given->overlay : "",
         given->texture ? given->texture : "", .underground = given->underground},
        .is_stray = tileset->image.path && tileset->count > 0 && id >= (uint32_t)tileset->count};
    fell_palette_entry *entry = &meaning.entry;
    if (!given->terrain && !given->overlay) {
        entry->terrain = derive_id(legend, tileset, id);
    } else if (!tileset->terrain) {
        const char *caret = given->overlay ? NULL : strchr(entry->terrain, '^');
        g_autofree char *base = g_strndup(entry->terrain, caret ? (size_t)(caret - entry->terrain)
                                                                : strlen(entry->terrain));
        entry->terrain = note_look(legend, base, (look){NULL, tileset, id, 0});
        entry->overlay =
            note_look(legend, caret ? caret + 1 : entry->overlay, (look){NULL, tileset, id, 0});
    }

    meaning.is_ground =
        *entry->terrain && (*entry->overlay || (given->terrain && tileset->terrain));
    return meaning;
}

static fell_status put_sheet(fell_tiled *tiled, fell_terrain_set *set, const fell_terrain *terrain,
                             fell_tile_art *art, const fell_tileset *tileset, int first,
                             fell_error *err)
{
    const int32_t count = fell_icon_count(terrain, tiled->grid);
    g_autofree uint32_t *pixels =
        first >= 0 && count > 0 ? fell_tile_art_row(art, tileset, (uint32_t)first, count) : NULL;
    const fell_icon_sheet sheet = {.width = tileset->tile_width,
                                   .height = tileset->tile_height,
                                   .count = count,
                                   .pixels = pixels};
    tiled->losses[FELL_LOSS_ICONS] += first >= 0 && !pixels;
    return pixels ? fell_terrain_set_put_sheet(set, terrain->id, tiled->grid, &sheet, err)
                  : FELL_OK;
}

static fell_status put_own_terrain(fell_tiled *tiled, fell_terrain_set *set, fell_tile_art *art,
                                   const fell_tileset *tileset, fell_error *err)
{
    json_error_t problem;
    json_auto_t *list = json_loads(tileset->terrain, 0, &problem);
    if (!json_is_array(list))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "\"fellmap.terrain\" is no JSON list: %s",
                         list ? "it is an object" : problem.text);

    for (size_t i = 0; i < json_array_size(list); i++) {
        fell_terrain terrain = {0};
        const char *letter = "";
        const char *color = NULL;
        const char *type = fell_graphic_name(FELL_GRAPHIC_NONE);
        int first = -1;
        if (json_unpack_ex(json_array_get(list, i), &problem, 0,
                           "{s:s, s?s, s?s, s?s, s?s, s?s, s?s, s?i, s?i}", "id", &terrain.id,
                           "name", &terrain.name, "letter", &letter, "color", &color, "type", &type,
                           "sisters", &terrain.sisters, "themes", &terrain.themes, "icons",
                           &terrain.icon_count, "tile", &first))
            return FELL_FAIL(err, FELL_ERROR_INPUT, "\"fellmap.terrain\", entry %zu: %s", i,
                             problem.text);
        terrain.letter = *letter;
        terrain.color = fell_tiled_parse_color(color);
        while (strcmp(type, fell_graphic_name(terrain.graphic)) != 0)
            if (++terrain.graphic > FELL_GRAPHIC_EDGE)
                return FELL_FAIL(err, FELL_ERROR_INPUT,
                                 "\"fellmap.terrain\", entry %zu: there is no type '%.40s'", i,
                                 type);
        FELL_TRY(fell_terrain_set_put(set, &terrain, err));
        FELL_TRY(put_sheet(tiled, set, &terrain, art, tileset, first, err));
    }
    return FELL_OK;
}

/* The image comes before the Wang color, which is only a marker and often red for grass. */
static uint32_t color_of(fell_tile_art *art, const look *seen, bool is_overlay)
{
    const uint32_t named = fell_palette_entry_color(&(fell_palette_entry){.terrain = seen->name});
    uint32_t color = (seen->color ? seen->color : named) & 0xC0FFFFFF;
    fell_tile_art_color(art, seen->tileset, seen->tile, &color);
    return is_overlay ? color : color | 0xFF000000;
}

/* What our export had no terrain for stays unknown. An empty cell is no fault. */
static fell_status put_layer(const fell_legend *legend, fell_terrain_set *set, fell_tile_art *art,
                             const char *id, bool is_overlay, fell_error *err)
{
    g_autofree char *spelled = g_strconcat(is_overlay ? "^" : "", id, NULL);
    const look *seen = g_hash_table_lookup(legend->looks, id);
    if ((!seen && strcmp(spelled, "Unexplored") != 0) || strlen(spelled) > FELL_MAX_NAME ||
        fell_terrain_set_find(set, spelled))
        return FELL_OK;
    const fell_terrain terrain = {spelled, .name = seen ? seen->name : id,
                                  .color = seen ? color_of(art, seen, is_overlay) : 0};
    return fell_terrain_set_put(set, &terrain, err);
}

fell_status fell_legend_make_set(const fell_legend *legend, const fell_view *view,
                                 fell_terrain_set **set, fell_error *err)
{
    fell_tiled *tiled = legend->tiled;
    FELL_TRY(fell_terrain_set_create(tiled->ctx, NULL, set, err));
    g_auto(fell_tile_art) art = fell_tile_art_start(tiled->ctx, ICON_BUDGET);
    for (guint i = 0; i < tiled->tilesets->len; i++) {
        const fell_tileset *tileset = tiled->tilesets->pdata[i];
        if (tileset->terrain)
            FELL_TRY(put_own_terrain(tiled, *set, &art, tileset, err));
    }

    art.budget = COLOR_BUDGET;
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        if (fell_terrain_set_knows(*set, &entry))
            continue;
        FELL_TRY(put_layer(legend, *set, &art, entry.terrain, false, err));
        FELL_TRY(put_layer(legend, *set, &art, entry.overlay, true, err));
    }
    return FELL_OK;
}
