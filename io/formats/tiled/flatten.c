/*
 * The layers are stacked on a draft, which is then copied to the map. So pairs that a higher layer
 * replaces stay out of the map's palette, and memory does not grow with the number of layers.
 */
#include "formats/tiled/flatten.h"

#include "formats/tiled/cells.h"
#include "formats/tiled/frame.h"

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
    bool covers, is_stray;
} outcome;

typedef struct flattening {
    fell_legend *legend;
    fell_tiled *tiled;
    fell_rect frame;
    fell_map *draft_map;
    fell_edit *draft; /* Its entry 0 is a cell without a tile. */
    bool touched[BLOCKS][BLOCKS];
    outcome outcomes[OUTCOMES];         /* A cache. */
    uint32_t indices[FELL_MAX_PALETTE]; /* For each entry of the draft, 1 + the map's, or 0. */
    uint16_t cells[MAX(FELL_TILED_BAND, BLOCK *BLOCK)], turned[BLOCK * BLOCK];
} flattening;

static fell_palette_entry draft_entry(const flattening *f, uint16_t index)
{
    return index ? fell_view_palette_entry(fell_edit_view(f->draft), index)
                 : (fell_palette_entry){"Unexplored", "", "", .background = ""};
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

static fell_status work_out(flattening *f, const fell_tiled_piece *piece, outcome *o,
                            fell_error *err)
{
    const fell_tile_range *range = fell_tiled_range(f->tiled, o->gid);
    if (!range)
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, f->tiled->source, piece->offset,
                            "layer \"%.40s\" has tile %u, which is in no tileset", piece->layer,
                            o->gid);
    const fell_tile_meaning tile =
        fell_legend_explain(f->legend, range->tileset, o->gid - range->first_gid);
    fell_palette_entry entry = o->under ? draft_entry(f, o->under) : tile.entry;
    o->covers = o->under && lay(&entry, &tile);
    o->is_stray = tile.is_stray;
    return fell_edit_intern(f->draft, &entry, &o->result, err);
}

static fell_status lay_band(void *user, const fell_tiled_piece *piece, fell_rect band,
                            const uint32_t *gids, fell_error *err)
{
    flattening *f = user;
    const size_t width = (size_t)band.width;
    band.x -= f->frame.x;
    band.y -= f->frame.y;
    FELL_TRY(
        fell_view_read(fell_edit_view(f->draft), FELL_PLANE_TERRAIN, band, f->cells, width, err));

    size_t laid = 0;
    for (size_t i = 0; i < width * (size_t)band.height; i++) {
        const uint32_t gid = gids[i] & FELL_GID_MASK;
        if (gid == 0)
            continue;
        const uint16_t under = f->cells[i];
        outcome *o = &f->outcomes[(gid + under * 40503U) % OUTCOMES];
        if (o->gid != gid || o->under != under) {
            *o = (outcome){gid, .under = under};
            FELL_TRY(work_out(f, piece, o, err));
        }
        f->cells[i] = o->result;
        laid++;
        if (G_UNLIKELY(gid != gids[i] || o->covers || o->is_stray)) {
            f->tiled->losses[FELL_LOSS_FLIPS] += gid != gids[i];
            f->tiled->losses[FELL_LOSS_COVERED_TILES] += o->covers;
            f->tiled->losses[FELL_LOSS_STRAY_TILES] += o->is_stray;
        }
    }
    if (laid == 0)
        return FELL_OK;

    for (int32_t y = band.y / BLOCK; y * BLOCK < band.y + band.height; y++)
        for (int32_t x = band.x / BLOCK; x * BLOCK < band.x + band.width; x++)
            f->touched[y][x] = true;
    return fell_edit_write(f->draft, FELL_PLANE_TERRAIN, band, f->cells, width, err);
}

static bool is_wanted(const fell_tiled *tiled, const fell_tiled_piece *piece)
{
    return !piece->hidden || (tiled->is_ours && (strcmp(piece->layer, "terrain") == 0 ||
                                                 strcmp(piece->layer, "overlay") == 0));
}

/* Hidden layers mostly mark collisions and the like. They count if there is nothing else. */
static void drop_hidden_layers(fell_tiled *tiled)
{
    fell_tiled_piece *pieces = (void *)tiled->pieces->data;
    guint kept = 0;
    uint64_t dropped = 0;
    const char *last = NULL;
    for (guint i = 0; i < tiled->pieces->len; i++) {
        if (is_wanted(tiled, &pieces[i]))
            pieces[kept++] = pieces[i];
        else
            dropped += pieces[i].layer != last;
        last = pieces[i].layer;
    }

    if (kept > 0) {
        g_array_set_size(tiled->pieces, kept);
        tiled->losses[FELL_LOSS_HIDDEN_LAYERS] = dropped;
    }
}

static fell_status make_draft(flattening *f, fell_error *err)
{
    drop_hidden_layers(f->tiled);
    FELL_TRY(fell_tiled_frame(f->tiled, &f->frame, err));
    /* The fill is not UTF-8, so no tile has its name. */
    const fell_map_desc desc = {
        .width = f->frame.width, .height = f->frame.height, .fill.terrain = "\xFF"};
    FELL_TRY(fell_map_create(f->tiled->ctx, &desc, &f->draft_map, err));
    FELL_TRY(fell_edit_begin(f->draft_map, NULL, &f->draft, err));
    return fell_tiled_decode(f->tiled, lay_band, f, err);
}

static fell_rect on_map(const flattening *f, fell_rect area)
{
    return f->tiled->staggers_rows ? (fell_rect){area.y, area.x, area.height, area.width} : area;
}

/* Turns the draft's indices in `cells` into the map's. */
static fell_status translate(flattening *f, size_t count, fell_edit *edit, fell_error *err)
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

static fell_status copy_block(flattening *f, fell_rect area, fell_edit *edit, fell_error *err)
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
    if (!f->tiled->staggers_rows)
        return fell_edit_write(edit, FELL_PLANE_TERRAIN, area, f->cells, width, err);

    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            f->turned[x * height + y] = f->cells[y * width + x];
    return fell_edit_write(edit, FELL_PLANE_TERRAIN, on_map(f, area), f->turned, height, err);
}

static fell_status copy_draft(flattening *f, fell_edit *edit, fell_error *err)
{
    for (int32_t y = 0; y < f->frame.height; y += BLOCK) {
        if (fell_context_canceled(f->tiled->ctx))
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
static fell_status start_map(flattening *f, fell_map **map, fell_edit **edit, fell_error *err)
{
    const fell_tiled *tiled = f->tiled;
    json_error_t problem;
    json_auto_t *palette = json_loads(tiled->palette ? tiled->palette : "[]", 0, &problem);
    if (!json_is_array(palette))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "\"fellmap.palette\" is no JSON list: %s",
                         palette ? "it is an object" : problem.text);

    FELL_TRY(fell_view_read(fell_edit_view(f->draft), FELL_PLANE_TERRAIN, (fell_rect){0, 0, 1, 1},
                            f->cells, 1, err));
    const fell_rect size = on_map(f, f->frame);
    fell_map_desc desc = {tiled->grid, size.width, size.height, tiled->border,
                          .fill = draft_entry(f, f->cells[0])};
    if (json_array_size(palette) > 0)
        FELL_TRY(unpack_entry(palette, 0, &desc.fill, err));
    FELL_TRY(fell_map_create(tiled->ctx, &desc, map, err));
    FELL_TRY(fell_edit_begin(*map, NULL, edit, err));
    for (size_t i = 1; i < json_array_size(palette); i++) {
        fell_palette_entry entry;
        uint16_t index;
        FELL_TRY(unpack_entry(palette, i, &entry, err));
        FELL_TRY(fell_edit_intern(*edit, &entry, &index, err));
    }
    return FELL_OK;
}

static fell_status flatten(flattening *f, fell_map **map, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(make_draft(f, err));
    FELL_TRY(start_map(f, map, &edit, err));
    FELL_TRY(copy_draft(f, edit, err));
    g_clear_pointer(&f->draft_map, fell_map_destroy);
    FELL_TRY(fell_tiled_place_objects(f->tiled, f->frame, edit, err));
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(*map, err);
}

fell_status fell_tiled_flatten(fell_legend *legend, fell_map **map, fell_error *err)
{
    g_autofree flattening *f = g_new0(flattening, 1);
    f->legend = legend;
    f->tiled = legend->tiled;
    const fell_status status = flatten(f, map, err);
    fell_map_destroy(f->draft_map);
    return status;
}
