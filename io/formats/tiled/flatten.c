/*
 * The layers are stacked on a draft, which is then copied to the map. So pairs that a higher layer
 * replaces stay out of the map's palette, and memory does not grow with the number of layers.
 */
#include "formats/tiled/flatten.h"

#include "formats/tiled/cells.h"

#include <fellmap/icons.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/tracking.h>
#include <fellmap/internal/work.h>

#include <jansson.h>
#include <string.h>

enum {
    BLOCK = 256, /* Cells along a side of what is copied at once. */
    BLOCKS = FELL_MAX_SIDE / BLOCK,
    OUTCOMES = 1 << 16,
};

/* What laying a tile on an entry of the draft gives. */
typedef struct outcome {
    uint32_t gid;
    uint16_t under, result;
    bool is_ground, covers, is_stray;
} outcome;

typedef struct flattener {
    const fell_context *ctx;
    fell_legend *legend;
    const fell_tiled *tiled;
    fell_flattening *flat;
    fell_rect frame;
    fell_map *draft_map;
    fell_edit *draft; /* Its entry 0 is a cell without a tile. */
    bool touched[BLOCKS][BLOCKS];
    outcome outcomes[OUTCOMES];         /* A cache. */
    uint32_t indices[FELL_MAX_PALETTE]; /* For each entry of the draft, 1 + the map's, or 0. */
    uint16_t cells[MAX(FELL_TILED_BAND, BLOCK *BLOCK)], turned[BLOCK * BLOCK];
} flattener;

static fell_palette_entry draft_entry(const flattener *f, uint16_t index)
{
    return index ? fell_view_palette_entry(fell_edit_view(f->draft), index)
                 : (fell_palette_entry){FELL_NO_TILE, "", "", .background = ""};
}

/* The lowest tile is the terrain and the highest the overlay. Returns whether one is lost. */
static bool lay(fell_palette_entry *entry, const fell_tile_meaning *tile)
{
    const char *over = *tile->entry.overlay ? tile->entry.overlay : tile->entry.terrain;
    if (tile->is_ground || !*entry->terrain) {
        *entry = tile->entry;
        return true;
    }
    if (!*tile->entry.overlay && strcmp(over, entry->terrain) == 0)
        return false;
    const bool covers = *entry->overlay && strcmp(over, entry->overlay) != 0;
    entry->overlay = over;
    return covers;
}

/* A tile of our corner layers speaks for the cell at its lower right. */
static bool covers_own_cell(const fell_tiled_parts *parts, const fell_palette_entry *entry,
                            uint32_t id)
{
    g_autofree char *name =
        g_strconcat(*entry->overlay ? "^" : entry->terrain, entry->overlay, NULL);
    const fell_terrain *terrain =
        parts->own_set ? fell_terrain_set_find(parts->own_set, name) : NULL;
    const fell_icon_sheet *sheet =
        terrain ? fell_terrain_set_sheet(parts->own_set, terrain, FELL_GRID_SQUARE) : NULL;
    if (!sheet || sheet->matching != FELL_MATCH_CORNERS)
        return false;

    size_t count;
    const uint32_t index =
        id - (uint32_t)parts->first_tiles[terrain - fell_terrain_set_list(parts->own_set, &count)];
    const uint32_t hidden = *terrain->sisters ? index / (uint32_t)sheet->count % 16 : 0;
    return sheet->labels[index % (uint32_t)sheet->count].mask & ~hidden & 2;
}

static fell_status work_out(flattener *f, const fell_tiled_piece *piece, outcome *o,
                            fell_error *err)
{
    const fell_tile_range *range = fell_tiled_range(f->tiled->parts, o->gid);
    o->result = o->under;
    if (!range && f->flat->is_forgiving)
        return FELL_OK;
    if (!range)
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, &f->tiled->source, piece->node->start,
                            "layer \"%.40s\" has tile %u, which is in no tileset",
                            fell_tiled_layer_at(f->tiled, piece->layer)->name,
                            o->gid & FELL_GID_MASK);
    const uint32_t id = (o->gid & FELL_GID_MASK) - range->first_gid;
    o->is_stray = !fell_tileset_may_have(range->tileset, id);
    if (f->flat->layer != FELL_NO_TILED_LAYER) {
        const fell_palette_entry entry = fell_legend_identify(f->legend, range, o->gid);
        return fell_edit_intern(f->draft, &entry, &o->result, err);
    }

    const fell_tile_meaning tile = fell_legend_explain(f->legend, range, id);
    if (range->tileset->is_for_corners && !covers_own_cell(f->tiled->parts, &tile.entry, id))
        return FELL_OK;
    fell_palette_entry entry = o->under ? draft_entry(f, o->under) : tile.entry;
    o->covers = o->under && lay(&entry, &tile);
    o->is_ground = tile.is_ground;
    return fell_edit_intern(f->draft, &entry, &o->result, err);
}

/* Returns through `laid` how many tiles the row has. */
static fell_status lay_row(flattener *f, const fell_tiled_piece *piece, const uint32_t *gids,
                           uint16_t *cells, size_t width, size_t *laid, fell_error *err)
{
    const uint32_t mask = f->flat->layer == FELL_NO_TILED_LAYER ? FELL_GID_MASK : UINT32_MAX;
    const bool is_stacked =
        f->tiled->version > 1 && fell_tiled_layer_at(f->tiled, piece->layer)->role;
    uint64_t *losses = f->flat->losses.counts;
    for (size_t i = 0; i < width; i++) {
        if ((gids[i] & FELL_GID_MASK) == 0)
            continue;
        const uint32_t gid = gids[i] & mask;
        outcome *o = &f->outcomes[(gid + (gid >> 16) + cells[i] * 40503U) % OUTCOMES];
        if (o->gid != gid || o->under != cells[i]) {
            *o = (outcome){.gid = gid, .under = cells[i]};
            FELL_TRY(work_out(f, piece, o, err));
        }
        cells[i] = o->result;
        ++*laid;
        if (G_UNLIKELY(gid != gids[i] || o->covers || o->is_stray)) {
            losses[FELL_LOSS_FLIPS] += gid != gids[i];
            losses[FELL_LOSS_COVERED_TILES] += o->covers && !(is_stacked && o->is_ground);
            losses[FELL_LOSS_STRAY_TILES] += o->is_stray;
        }
    }
    return FELL_OK;
}

static fell_status lay_band(void *user, const fell_tiled_piece *piece, fell_rect band,
                            const uint32_t *gids, fell_error *err)
{
    flattener *f = user;
    const size_t stride = (size_t)band.width;
    band = fell_rect_moved(fell_rect_intersection(band, f->frame), -f->frame.x, -f->frame.y);
    if (fell_rect_is_empty(band))
        return FELL_OK;
    const size_t width = (size_t)band.width;
    FELL_TRY(
        fell_view_read(fell_edit_view(f->draft), FELL_PLANE_TERRAIN, band, f->cells, width, err));

    size_t laid = 0;
    for (size_t y = 0; y < (size_t)band.height; y++)
        FELL_TRY(lay_row(f, piece, gids + y * stride, f->cells + y * width, width, &laid, err));
    if (laid == 0)
        return FELL_OK;

    for (int32_t y = band.y / BLOCK; y * BLOCK < band.y + band.height; y++)
        for (int32_t x = band.x / BLOCK; x * BLOCK < band.x + band.width; x++)
            f->touched[y][x] = true;
    return fell_edit_write(f->draft, FELL_PLANE_TERRAIN, band, f->cells, width, err);
}

static bool is_wanted(const fell_tiled_layer *layer)
{
    return layer->kind == FELL_LAYER_TILES && (!layer->is_hidden || layer->role);
}

/* Hidden layers mostly mark collisions and the like. They count if there is nothing else. */
static GArray *choose_pieces(const flattener *f)
{
    const fell_tiled *tiled = f->tiled;
    bool has_wanted = false;
    for (guint i = 0; i < tiled->layers->len; i++)
        has_wanted |= is_wanted(fell_tiled_layer_at(tiled, i)) &&
                      fell_tiled_layer_at(tiled, i)->piece_count > 0;

    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(fell_tiled_piece));
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        const bool is_taken = f->flat->layer == FELL_NO_TILED_LAYER
                                  ? is_wanted(layer) || !has_wanted
                                  : (int)i == f->flat->layer;
        if (layer->piece_count == 0)
            continue;
        if (is_taken)
            g_array_append_vals(pieces,
                                &g_array_index(tiled->pieces, fell_tiled_piece, layer->first_piece),
                                layer->piece_count);
        else
            f->flat->losses.counts[FELL_LOSS_HIDDEN_LAYERS]++;
    }
    return pieces;
}

static fell_status make_draft(flattener *f, fell_error *err)
{
    g_autoptr(GArray) pieces = choose_pieces(f);
    /* The fill is not UTF-8, so no tile has its name. */
    const fell_map_desc desc = {
        .width = f->frame.width, .height = f->frame.height, .fill.terrain = "\xFF"};
    FELL_TRY(fell_map_create(f->ctx, &desc, &f->draft_map, err));
    FELL_TRY(fell_edit_begin(f->draft_map, NULL, &f->draft, err));
    return fell_tiled_decode(f->ctx, f->tiled, (const void *)pieces->data, pieces->len, lay_band, f,
                             err);
}

static fell_rect on_map(const flattener *f, fell_rect area)
{
    return f->flat->is_transposed ? (fell_rect){area.y, area.x, area.height, area.width} : area;
}

/* Turns the draft's indices in `cells` into the map's. */
static fell_status translate(flattener *f, size_t count, fell_edit *edit, fell_error *err)
{
    for (uint16_t *cell = f->cells; cell < f->cells + count; cell++) {
        if (!f->indices[*cell]) {
            const fell_palette_entry entry = draft_entry(f, *cell);
            uint16_t index;
            FELL_TRY(fell_edit_intern(edit, &entry, &index, err));
            f->indices[*cell] = index + 1U;
        }
        *cell = (uint16_t)(f->indices[*cell] - 1);
    }
    return FELL_OK;
}

static fell_status copy_block(flattener *f, fell_rect area, fell_edit *edit, fell_error *err)
{
    const size_t width = (size_t)area.width;
    const size_t height = (size_t)area.height;
    if (!f->touched[area.y / BLOCK][area.x / BLOCK]) {
        f->cells[0] = 0;
        FELL_TRY(translate(f, 1, edit, err));
        return fell_edit_fill(edit, FELL_PLANE_TERRAIN, on_map(f, area), f->cells[0], err);
    }

    FELL_TRY(
        fell_view_read(fell_edit_view(f->draft), FELL_PLANE_TERRAIN, area, f->cells, width, err));
    FELL_TRY(translate(f, width * height, edit, err));
    if (!f->flat->is_transposed)
        return fell_edit_write(edit, FELL_PLANE_TERRAIN, area, f->cells, width, err);

    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            f->turned[x * height + y] = f->cells[y * width + x];
    return fell_edit_write(edit, FELL_PLANE_TERRAIN, on_map(f, area), f->turned, height, err);
}

static fell_status copy_draft(flattener *f, fell_edit *edit, fell_error *err)
{
    for (int32_t y = 0; y < f->frame.height; y += BLOCK) {
        if (fell_context_canceled(f->ctx))
            return FELL_FAIL_CANCELED(err);
        for (int32_t x = 0; x < f->frame.width; x += BLOCK) {
            const fell_rect area = {x, y, MIN(f->frame.width - x, BLOCK),
                                    MIN(f->frame.height - y, BLOCK)};
            FELL_TRY(copy_block(f, area, edit, err));
        }
    }
    return FELL_OK;
}

static fell_status unpack_entry(json_t *palette, size_t index, fell_palette_entry *entry,
                                fell_error *err)
{
    *entry = (fell_palette_entry){0};
    int underground = 0;
    json_error_t problem;
    if (json_unpack_ex(json_array_get(palette, index), &problem, 0, "{s:s, s?s, s?s, s?b}",
                       "terrain", &entry->terrain, "overlay", &entry->overlay, "texture",
                       &entry->texture, "underground", &underground))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "\"fellmap.palette\", entry %zu: %s", index,
                         problem.text);
    entry->underground = underground;
    return FELL_OK;
}

/* The palette starts as our export lists it, or else with the first cell. */
static fell_status start_map(flattener *f, fell_map **map, fell_edit **edit, fell_error *err)
{
    const fell_tiled *tiled = f->tiled;
    json_error_t problem;
    const char *listed = fell_property_value(fell_node_property(tiled->root, "fellmap.palette"));
    json_auto_t *palette =
        json_loads(listed && f->flat->layer == FELL_NO_TILED_LAYER ? listed : "[]", 0, &problem);
    if (!json_is_array(palette))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "\"fellmap.palette\" is no JSON list: %s",
                         palette ? "it is an object" : problem.text);

    FELL_TRY(fell_view_read(fell_edit_view(f->draft), FELL_PLANE_TERRAIN, (fell_rect){0, 0, 1, 1},
                            f->cells, 1, err));
    const fell_rect size = on_map(f, f->frame);
    fell_map_desc desc = {f->flat->grid, size.width, size.height, tiled->border,
                          .fill = draft_entry(f, f->cells[0])};
    if (json_array_size(palette) > 0)
        FELL_TRY(unpack_entry(palette, 0, &desc.fill, err));
    FELL_TRY(fell_map_create(f->ctx, &desc, map, err));
    FELL_TRY(fell_edit_begin(*map, NULL, edit, err));
    for (size_t i = 1; i < json_array_size(palette); i++) {
        fell_palette_entry entry;
        uint16_t index;
        FELL_TRY(unpack_entry(palette, i, &entry, err));
        FELL_TRY(fell_edit_intern(*edit, &entry, &index, err));
    }
    return FELL_OK;
}

static fell_status place_objects(const flattener *f, fell_edit *edit, fell_error *err)
{
    g_autoptr(GArray) named = fell_tiled_name_objects(f->tiled, f->flat);
    uint64_t *losses = f->flat->losses.counts;
    size_t placed = 0;
    for (guint i = 0; i < named->len; i++) {
        const fell_named_object *at = &g_array_index(named, fell_named_object, i);
        if (fell_context_canceled(f->ctx))
            return FELL_FAIL_CANCELED(err);
        if (at->is_on_map && placed == FELL_MAX_LOCATIONS) {
            losses[FELL_LOSS_SURPLUS_OBJECTS]++;
            continue;
        }
        placed += at->is_on_map;
        if (at->is_on_map)
            FELL_TRY(fell_edit_set_location(edit, at->name, &at->cell, err));
        losses[FELL_LOSS_OUTSIDE_OBJECTS] += !at->is_on_map;
        losses[FELL_LOSS_OBJECT_NAMES] +=
            at->is_on_map &&
            strcmp(at->name, fell_tiled_object_at(f->tiled, at->object)->name) != 0;
    }
    return FELL_OK;
}

static fell_status restore_origin(const fell_tiled *tiled, fell_edit *edit, fell_error *err)
{
    const char *text = fell_property_value(fell_node_property(tiled->root, "fellmap.origin"));
    json_auto_t *pair = text ? json_loads(text, 0, NULL) : NULL;
    fell_point origin = {0, 0};
    if (text && json_unpack(pair, "[ii!]", &origin.x, &origin.y) != 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "\"fellmap.origin\" must be [column, row]");
    return fell_edit_set_origin(edit, origin, err);
}

static fell_status flatten(flattener *f, fell_map **map, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(make_draft(f, err));
    FELL_TRY(start_map(f, map, &edit, err));
    FELL_TRY(copy_draft(f, edit, err));
    g_clear_pointer(&f->draft_map, fell_map_destroy);
    if (f->flat->layer == FELL_NO_TILED_LAYER)
        FELL_TRY(place_objects(f, edit, err));
    FELL_TRY(restore_origin(f->tiled, edit, err));
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(*map, err);
}

fell_status fell_tiled_flatten(const fell_context *ctx, fell_legend *legend, fell_flattening *flat,
                               fell_map **map, fell_error *err)
{
    g_autofree flattener *f = g_new0(flattener, 1);
    f->ctx = ctx;
    f->legend = legend;
    f->tiled = legend->tiled;
    f->flat = flat;
    f->frame = flat->frame;
    *map = NULL;
    fell_status status = flatten(f, map, err);
    fell_map_destroy(f->draft_map);

    /* What the map model refuses is the file's fault. */
    status = status == FELL_ERROR_ARGUMENT ? FELL_ERROR_INPUT : status;
    if ((status == FELL_ERROR_INPUT || status == FELL_ERROR_LIMIT) && err && !err->file[0]) {
        err->status = status;
        fell_error_locate(err, &f->tiled->source, f->tiled->root->start);
    }
    return status;
}

fell_status fell_flattening_plan(const fell_tiled *tiled, int layer, fell_flattening *flat,
                                 fell_error *err)
{
    const fell_tiled_grid *grid = &tiled->grid;
    const bool is_hex =
        grid->orientation == FELL_HEXAGONAL && (layer == FELL_NO_TILED_LAYER || tiled->version > 0);
    *flat = (fell_flattening){.layer = layer,
                              .grid = is_hex ? FELL_GRID_HEX : FELL_GRID_SQUARE,
                              .frame = tiled->area,
                              .is_transposed = is_hex && grid->staggers_rows};

    /* Our first column is a low one. */
    int32_t *first = flat->is_transposed ? &flat->frame.y : &flat->frame.x;
    flat->has_new_column = is_hex && (*first & 1) != grid->staggers_odd;
    *first -= flat->has_new_column;
    *(flat->is_transposed ? &flat->frame.height : &flat->frame.width) += flat->has_new_column;
    if (MAX(flat->frame.width, flat->frame.height) > FELL_MAX_SIDE)
        return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, &tiled->source, tiled->root->start,
                            "a map is 1 to %d cells a side, not %dx%d", FELL_MAX_SIDE,
                            flat->frame.width, flat->frame.height);
    return FELL_OK;
}
