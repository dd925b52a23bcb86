#include "formats/tiled/legend.h"

#include <fellmap/icons.h>
#include <fellmap/internal/entry.h>

#include <stdlib.h>

enum {
    MAX_OFFERED_TILES = 1 << 17
};

typedef struct look {
    const char *name;
    const fell_tileset *tileset;
    uint32_t tile;
    uint32_t color; /* For want of an image, or 0. */
} look;

static const struct {
    char letter;
    uint32_t bit;
} flips[] = {{'h', FELL_GID_HORIZONTAL},
             {'v', FELL_GID_VERTICAL},
             {'d', FELL_GID_DIAGONAL},
             {'r', FELL_GID_HEX_120}};

fell_legend fell_legend_start(const fell_tiled *tiled)
{
    return (fell_legend){tiled, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                         g_string_chunk_new(1024)};
}

void fell_legend_release(fell_legend *legend)
{
    g_hash_table_unref(legend->looks);
    g_string_chunk_free(legend->strings);
}

static const char *note_look(fell_legend *legend, const char *id, look seen)
{
    id = g_string_chunk_insert_const(legend->strings, id);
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

const char *fell_legend_spell(fell_legend *legend, const fell_tile_range *range, uint32_t gid)
{
    char name[FELL_MAX_NAME + 1];
    size_t length = (size_t)g_snprintf(name, sizeof name - 8, "%s_%u", range->stem,
                                       (gid & FELL_GID_MASK) - range->first_gid);
    length = MIN(length, sizeof name - 9);
    if (gid & ~FELL_GID_MASK)
        name[length++] = '/';
    for (size_t i = 0; i < G_N_ELEMENTS(flips); i++)
        if (gid & flips[i].bit)
            name[length++] = flips[i].letter;
    name[length] = '\0';
    return g_string_chunk_insert_const(legend->strings, name);
}

bool fell_tiled_find_tile(const fell_tiled *tiled, const char *name, uint32_t *gid)
{
    const char *number = strrchr(name, '_');
    if (!number || !g_ascii_isdigit(number[1]))
        return false;
    char *rest;
    const uint64_t id = g_ascii_strtoull(number + 1, &rest, 10);
    if (*rest && (*rest != '/' || rest[1 + strspn(rest + 1, "hvdr")]))
        return false;

    /* The exact spelling wins over another letter case. */
    const size_t length = (size_t)(number - name);
    const fell_tile_range *found = NULL;
    for (guint i = tiled->parts->ranges->len; i-- > 0;) {
        const fell_tile_range *range = fell_tiled_range_at(tiled, i);
        if (g_ascii_strncasecmp(range->stem, name, length) == 0 && !range->stem[length] &&
            (!found || strncmp(range->stem, name, length) == 0))
            found = range;
    }
    if (!found || id > FELL_GID_MASK - found->first_gid)
        return false;

    *gid = found->first_gid + (uint32_t)id;
    for (size_t k = 0; k < G_N_ELEMENTS(flips); k++)
        *gid |= strchr(rest, flips[k].letter) ? flips[k].bit : 0;
    return fell_tiled_range(tiled->parts, *gid) == found;
}

static const char *name_color(fell_legend *legend, const fell_tileset *tileset,
                              const fell_wang_color *color, uint32_t id)
{
    return note_look(
        legend, fell_tiled_make_id(color->name).text,
        (look){color->name, tileset, color->tile < 0 ? id : (uint32_t)color->tile, color->color});
}

/* For a tile whose properties name no terrain. */
static const char *derive_id(fell_legend *legend, const fell_tile_range *range, uint32_t id)
{
    const fell_tiled_tile *tile = fell_tileset_tile(range->tileset, id);
    const fell_wang_color *color = main_color(tile);
    if (tile->type)
        return note_look(legend, fell_tiled_make_id(tile->type).text,
                         (look){tile->type, range->tileset, id, 0});
    if (color && color->name)
        return name_color(legend, range->tileset, color, id);
    return note_look(legend, fell_legend_spell(legend, range, range->first_gid + id),
                     (look){NULL, range->tileset, id, color ? color->color : 0});
}

fell_tile_meaning fell_legend_explain(fell_legend *legend, const fell_tile_range *range,
                                      uint32_t id)
{
    const fell_tileset *tileset = range->tileset;
    const bool is_ours = tileset->terrain || tileset->is_for_corners;
    const fell_palette_entry *given = &fell_tileset_tile(tileset, id)->entry;
    fell_palette_entry entry = {.terrain = given->terrain ? given->terrain : "",
                                .overlay = given->overlay ? given->overlay : "",
                                .texture = given->texture ? given->texture : "",
                                .underground = given->underground};
    if (!given->terrain && !given->overlay) {
        entry.terrain = derive_id(legend, range, id);
    } else if (!is_ours) {
        const char *caret = given->overlay ? NULL : strchr(entry.terrain, '^');
        g_autofree char *base = g_strndup(entry.terrain, caret ? (size_t)(caret - entry.terrain)
                                                               : strlen(entry.terrain));
        entry.terrain = note_look(legend, base, (look){NULL, tileset, id, 0});
        entry.overlay =
            note_look(legend, caret ? caret + 1 : entry.overlay, (look){NULL, tileset, id, 0});
    }
    return (fell_tile_meaning){entry,
                               *entry.terrain && (*entry.overlay || (given->terrain && is_ours))};
}

fell_palette_entry fell_legend_identify(fell_legend *legend, const fell_tile_range *range,
                                        uint32_t gid)
{
    const fell_tileset *tileset = range->tileset;
    const uint32_t id = (gid & FELL_GID_MASK) - range->first_gid;
    const bool is_plain =
        gid <= FELL_GID_MASK && fell_tileset_tile(tileset, id)->probability >= 0.5;
    for (guint i = 0; is_plain && i < tileset->wang_sets->len; i++) {
        const fell_wang_color *color = fell_wang_set_solid_color(tileset->wang_sets->pdata[i], id);
        if (color && color->name)
            return (fell_palette_entry){
                .terrain = name_color(legend, tileset, color, id), .overlay = "", .texture = ""};
    }

    const fell_palette_entry meaning = fell_legend_explain(legend, range, id).entry;
    const char *name = *meaning.terrain ? meaning.terrain : meaning.overlay;
    const char *exact = fell_legend_spell(legend, range, gid);
    return (fell_palette_entry){
        .terrain = name, .overlay = "", .texture = strcmp(name, exact) == 0 ? "" : exact};
}

uint32_t fell_legend_find_named(fell_legend *legend, const char *id)
{
    for (guint i = 0; i < legend->tiled->parts->ranges->len; i++) {
        const fell_tile_range *range = fell_tiled_range_at(legend->tiled, i);
        uint32_t first = UINT32_MAX;
        GHashTableIter all;
        g_hash_table_iter_init(&all, range->tileset->tiles);
        for (void *tile; g_hash_table_iter_next(&all, &tile, NULL);) {
            const fell_palette_entry entry =
                fell_legend_explain(legend, range, GPOINTER_TO_UINT(tile)).entry;
            if (strcmp(*entry.terrain ? entry.terrain : entry.overlay, id) == 0)
                first = MIN(first, GPOINTER_TO_UINT(tile));
        }
        if (first != UINT32_MAX)
            return range->first_gid + first;
    }
    return 0;
}

typedef struct set_maker {
    const fell_context *ctx;
    fell_legend *legend;
    fell_image_store *images;
    fell_terrain_set *set;
    fell_error *err;
} set_maker;

/* The tiles from `first` on as one row of icons, or NULL. Free it with g_free. */
static uint32_t *cut_icons(const set_maker *m, const fell_tileset *tileset, uint32_t first,
                           int32_t count)
{
    const size_t width = (size_t)tileset->tile_width;
    const size_t height = (size_t)tileset->tile_height;
    if (!fell_image_store_tile(m->ctx, m->images, tileset, first + (uint32_t)count - 1,
                               FELL_ART_BUDGET)
             .pixels ||
        (double)width * (double)height * count > FELL_ART_BUDGET / 4.0)
        return NULL;

    g_autofree uint32_t *row = g_new(uint32_t, width * height * (size_t)count);
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        const fell_tile_pixels tile =
            fell_image_store_tile(m->ctx, m->images, tileset, first + i, FELL_ART_BUDGET);
        if (!tile.pixels || tile.width != tileset->tile_width ||
            tile.height != tileset->tile_height)
            return NULL;
        for (size_t y = 0; y < height; y++)
            memcpy(row + (y * (size_t)count + i) * width, tile.pixels + y * tile.stride,
                   width * sizeof *row);
    }
    return g_steal_pointer(&row);
}

static fell_status put_own_sheets(const set_maker *m, fell_grid grid, uint64_t *lost)
{
    const fell_tiled_parts *parts = m->legend->tiled->parts;
    const fell_tileset *tileset = parts->own_range->tileset;
    size_t count;
    const fell_terrain *terrains = fell_terrain_set_list(parts->own_set, &count);
    double spent = 0;
    for (size_t i = 0; i < count; i++) {
        const fell_icon_sheet *blank = fell_terrain_set_sheet(parts->own_set, &terrains[i], grid);
        if (!blank)
            continue;
        spent += (double)tileset->tile_width * tileset->tile_height * blank->count;
        g_autofree uint32_t *pixels =
            spent <= FELL_ART_BUDGET / 4.0
                ? cut_icons(m, tileset, (uint32_t)parts->first_tiles[i], blank->count)
                : NULL;
        const fell_icon_sheet sheet = {tileset->tile_width, tileset->tile_height,
                                       blank->count,        pixels,
                                       blank->matching,     blank->labels};
        *lost += !pixels;
        if (pixels)
            FELL_TRY(fell_terrain_set_put_sheet(m->set, terrains[i].id, grid, &sheet, m->err));
    }
    return FELL_OK;
}

/* The image comes before the Wang color, which is only a marker and often red for grass. */
static uint32_t color_of(const set_maker *m, const look *seen, bool is_overlay)
{
    const uint32_t named = fell_palette_entry_color(&(fell_palette_entry){.terrain = seen->name});
    const fell_tile_pixels tile =
        fell_image_store_tile(m->ctx, m->images, seen->tileset, seen->tile, FELL_COLOR_BUDGET);
    const uint32_t color = tile.pixels ? fell_tile_pixels_color(&tile)
                                       : (seen->color ? seen->color : named) & 0xC0FFFFFF;
    return is_overlay ? color : color | 0xFF000000;
}

/* What our export had no terrain for stays unknown. An empty cell is no fault. */
static fell_status put_layer(const set_maker *m, const char *id, bool is_overlay)
{
    g_autofree char *spelled = g_strconcat(is_overlay ? "^" : "", id, NULL);
    const look *seen = g_hash_table_lookup(m->legend->looks, id);
    if ((!seen && strcmp(spelled, FELL_NO_TILE) != 0) || strlen(spelled) > FELL_MAX_NAME ||
        fell_terrain_set_find(m->set, spelled))
        return FELL_OK;
    const fell_terrain terrain = {.id = spelled,
                                  .name = seen ? seen->name : id,
                                  .color = seen ? color_of(m, seen, is_overlay) : 0};
    return fell_terrain_set_put(m->set, &terrain, m->err);
}

static fell_status put_hidden(const set_maker *m, const char *id)
{
    const fell_terrain terrain = {.id = id, .name = id, .traits = FELL_TRAIT_HIDDEN};
    return !*id || fell_terrain_set_find(m->set, id)
               ? FELL_OK
               : fell_terrain_set_put(m->set, &terrain, m->err);
}

static fell_status put_offered(const set_maker *m)
{
    const fell_tiled *tiled = m->legend->tiled;
    FELL_TRY(put_layer(m, FELL_NO_TILE, false));
    uint32_t room = MAX_OFFERED_TILES;
    for (guint i = 0; i < tiled->parts->ranges->len; i++) {
        const fell_tile_range *range = fell_tiled_range_at(tiled, i);
        FELL_TRY(fell_tileset_put_colors(m->ctx, range->tileset, m->images, m->set, m->err));
        const uint32_t span = fell_tileset_span(range->tileset);
        for (uint32_t id = 0; id < span && room > 0; id++, room--) {
            if (!fell_tileset_may_have(range->tileset, id))
                continue;
            FELL_TRY(put_hidden(m, fell_legend_spell(m->legend, range, range->first_gid + id)));
            FELL_TRY(put_hidden(m, fell_legend_explain(m->legend, range, id).entry.terrain));
        }
    }
    return FELL_OK;
}

fell_status fell_legend_make_set(const fell_context *ctx, fell_legend *legend,
                                 const fell_view *view, fell_image_store *images, bool for_painting,
                                 fell_terrain_set **set, uint64_t *lost_sheets, fell_error *err)
{
    const fell_tiled_parts *parts = legend->tiled->parts;
    FELL_TRY(fell_terrain_set_create(ctx, parts->own_set, set, err));
    const set_maker m = {ctx, legend, images, *set, err};
    if (parts->own_set)
        FELL_TRY(put_own_sheets(&m, fell_view_grid(view), lost_sheets));

    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        if (fell_terrain_set_knows(*set, &entry))
            continue;
        FELL_TRY(put_layer(&m, entry.terrain, false));
        FELL_TRY(put_layer(&m, entry.overlay, true));
    }
    return for_painting ? put_offered(&m) : FELL_OK;
}
