/* Chooses new icons in our own export, around the cells that have changed. All others stay. */
#include "formats/tiled/cells.h"
#include "formats/tiled/draft.h"
#include "formats/tiled/roles.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/tiles.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_tiler, fell_tiler_destroy)

typedef enum nearness {
    FAR,
    NEAR,
    CHANGED,
} nearness;

typedef struct map_retiler {
    const fell_tiled_draft *draft;
    fell_tiled *tiled;
    const fell_tiler *tiler;
    uint32_t *firsts;   /* For each run, 1 + the id of its first tile in the file, or 0. */
    uint8_t *near;      /* For each corner, and the cell at its lower right. */
    fell_rect area;     /* Around all that are near. */
    uint32_t *tiles;    /* As large as that. */
    GHashTable *layers; /* The nodes by their roles, until they have been filled. */
    fell_node *last;    /* The one that was filled last. */
} map_retiler;

static char *key_of(const fell_palette_entry *entry)
{
    return g_strdup_printf("%s\n%s\n%s\n%d", entry->terrain ? entry->terrain : "",
                           entry->overlay ? entry->overlay : "",
                           entry->texture ? entry->texture : "", entry->underground);
}

/* Each tile of the file says in its properties what it is of. */
static uint32_t *find_firsts(const fell_tiler *tiler, const fell_tileset *tileset)
{
    g_autoptr(GHashTable) by_entry = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter all;
    void *id;
    g_hash_table_iter_init(&all, tileset->tiles);
    for (const fell_tiled_tile *tile; g_hash_table_iter_next(&all, &id, (void **)&tile);) {
        char *key = key_of(&tile->entry);
        const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(by_entry, key));
        g_hash_table_insert(by_entry, key,
                            GUINT_TO_POINTER(MIN(known - 1, GPOINTER_TO_UINT(id)) + 1));
    }

    size_t count;
    const fell_tile_run *runs = fell_tiler_runs(tiler, &count);
    uint32_t *firsts = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *key = key_of(&runs[i].entry);
        firsts[i] = GPOINTER_TO_UINT(g_hash_table_lookup(by_entry, key));
    }
    return firsts;
}

static uint8_t *near_at(const map_retiler *r, fell_point at)
{
    return &r->near[(size_t)at.y * (size_t)(r->draft->size.x + 1) + (size_t)at.x];
}

/* After a resize, the map's edge has other neighbors too. */
static void mark_near(map_retiler *r)
{
    const fell_tiled_draft *draft = r->draft;
    const fell_rect corners = {0, 0, draft->size.x + 1, draft->size.y + 1};
    const uint8_t *change = draft->changes;
    for (fell_point at = {0, 0}; at.y < draft->size.y; at.y++) {
        for (at.x = 0; at.x < draft->size.x; at.x++, change++) {
            const bool is_edge =
                at.x == 0 || at.y == 0 || at.x == draft->size.x - 1 || at.y == draft->size.y - 1;
            if (!*change && !(is_edge && draft->is_reshaped))
                continue;
            const fell_rect around = fell_rect_intersection(
                corners, fell_rect_padded((fell_rect){at.x, at.y, 1, 1}, FELL_TILING_REACH));
            for (fell_point to = {0, around.y}; to.y < around.y + around.height; to.y++)
                for (to.x = around.x; to.x < around.x + around.width; to.x++)
                    *near_at(r, to) = MAX(*near_at(r, to), NEAR);
            *near_at(r, at) = *change ? CHANGED : NEAR;
            r->area = fell_rect_union(r->area, around);
        }
    }
}

/* Variants of one shape give the same. */
static uint32_t shape_of(const fell_tile_run *run, uint32_t index)
{
    if (!run->sheet)
        return 0;
    const uint32_t icons = (uint32_t)run->sheet->count;
    if (run->sheet->labels)
        return index / icons << 8 | run->sheet->labels[index % icons].mask;
    if (run->terrain->graphic == FELL_GRAPHIC_OTHER)
        return 0;
    return fell_graphic_joins(run->terrain->graphic) ? index / 2 : index;
}

static fell_status update_gid(const map_retiler *r, const fell_tile_range *range, uint32_t tile,
                              bool is_changed, uint32_t *gid, fell_error *err)
{
    const bool is_foreign = *gid && fell_tiled_range(r->tiled->parts, *gid) != range;
    if (is_foreign && !is_changed)
        return FELL_OK;
    if (tile == 0) {
        *gid = 0;
        return FELL_OK;
    }

    size_t count;
    const fell_tile_run *run = fell_tiler_run_of_tile(r->tiler, tile);
    const uint32_t number = r->firsts[run - fell_tiler_runs(r->tiler, &count)];
    if (number == 0 && !is_changed)
        return FELL_OK;
    if (number == 0 || !range) {
        fell_error_set(err, FELL_ERROR_INPUT, "the map's tileset has no tile for '%s%s'",
                       *run->entry.overlay ? "^" : run->entry.terrain, run->entry.overlay);
        fell_error_set_code(err, FELL_CODE_CANNOT_HOLD);
        fell_error_advise(err, FELL_HINT_ALLOW_DROP,
                          "export it anew, which drops what was added in Tiled");
        return FELL_ERROR_INPUT;
    }

    const uint32_t first = range->first_gid + number - 1;
    const bool fits = *gid >= first && *gid - first < run->count &&
                      shape_of(run, *gid - first) == shape_of(run, tile - run->first);
    *gid = fits ? *gid : first + tile - run->first;
    return FELL_OK;
}

/* `r->tiles` are for `area`. */
static fell_status fill_layer(const map_retiler *r, fell_node *layer, fell_rect area,
                              bool on_corners, fell_error *err)
{
    const fell_tile_range *range =
        on_corners ? r->tiled->parts->corner_range : r->tiled->parts->own_range;
    const uint32_t *tile = r->tiles;
    for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++) {
        for (at.x = area.x; at.x < area.x + area.width; at.x++, tile++) {
            const fell_point cell = fell_cell_to_tiled(&r->draft->flat, at);
            if (*near_at(r, at) == FAR || !fell_rect_has_point(layer->cells->area, cell))
                continue;
            uint32_t *gid = fell_gid_at(layer->cells, cell);
            const uint32_t old = *gid;
            FELL_TRY(update_gid(r, range, *tile, *near_at(r, at) == CHANGED, gid, err));
            layer->cells->is_changed |= *gid != old;
        }
    }
    return FELL_OK;
}

static fell_node *add_layer(const map_retiler *r, const char *role, bool on_corners)
{
    fell_rect area = r->tiled->area;
    area.width += on_corners && !r->tiled->is_infinite;
    area.height += on_corners && !r->tiled->is_infinite;
    g_autofree char *name = fell_tiled_name_of_role(role);
    fell_node *layer = fell_tiled_make_layer(r->tiled, name, area, r->last);
    fell_node_set_property(layer, "fellmap.layer", role);
    return r->last ? fell_node_insert(r->last->parent, fell_node_index(r->last) + 1, layer)
                   : fell_node_insert(r->tiled->root, G_MAXUINT, layer);
}

static bool has_near_tile(const map_retiler *r, fell_rect area)
{
    for (int32_t i = 0; i < area.width * area.height; i++)
        if (r->tiles[i] &&
            *near_at(r, (fell_point){area.x + i % area.width, area.y + i / area.width}))
            return true;
    return false;
}

static fell_status fill_role(map_retiler *r, const char *role, fell_rect area, bool on_corners,
                             fell_error *err)
{
    fell_node *layer = g_hash_table_lookup(r->layers, role);
    g_hash_table_remove(r->layers, role);
    if (!layer && !has_near_tile(r, area))
        return FELL_OK;
    r->last = layer ? layer : add_layer(r, role, on_corners);
    return fill_layer(r, r->last, area, on_corners, err);
}

static fell_status fill_all(map_retiler *r, fell_error *err)
{
    const bool is_stacked = r->tiled->version > 1;
    const fell_rect cells =
        fell_rect_intersection(r->area, (fell_rect){0, 0, r->draft->size.x, r->draft->size.y});
    if (is_stacked && g_hash_table_contains(r->layers, FELL_ROLE_TERRAIN)) {
        FELL_TRY(fell_tiler_choose_own(r->tiler, false, cells, r->tiles, (size_t)cells.width, err));
        FELL_TRY(fill_role(r, FELL_ROLE_TERRAIN, cells, false, err));
    }

    size_t count;
    const fell_tile_layer *layers = fell_tiler_layers(r->tiler, &count);
    for (size_t i = 0; i < count; i++) {
        const fell_rect area = layers[i].on_corners ? r->area : cells;
        g_autofree char *role = fell_tiled_role_of(&layers[i], is_stacked);
        FELL_TRY(fell_tiler_choose(r->tiler, i, area, r->tiles, (size_t)area.width, err));
        FELL_TRY(fill_role(r, role, area, layers[i].on_corners, err));
    }

    /* The palette has no use for the others. */
    memset(r->tiles, 0, (size_t)r->area.width * (size_t)r->area.height * sizeof *r->tiles);
    GHashTableIter rest;
    g_hash_table_iter_init(&rest, r->layers);
    for (fell_node *layer; g_hash_table_iter_next(&rest, NULL, (void **)&layer);)
        FELL_TRY(fill_layer(r, layer, r->area, layer->cells->area.width > r->draft->size.x, err));
    return FELL_OK;
}

fell_status fell_tiled_retile(const fell_tiled_draft *draft, fell_error *err)
{
    fell_tiled *tiled = draft->tiled;
    g_autoptr(GHashTable) layers = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = tiled->layers->len; i-- > 0;) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        if (!layer->role)
            continue;
        FELL_TRY(fell_tiled_decode_layer(draft->ctx, tiled, i, err));
        g_hash_table_insert(layers, (void *)layer->role, layer->node);
    }

    g_autoptr(fell_tiler) tiler = NULL;
    FELL_TRY(fell_tiler_create(draft->ctx, draft->view, tiled->parts->own_set, draft->seed, &tiler,
                               err));
    g_autofree uint32_t *firsts = find_firsts(tiler, tiled->parts->own_range->tileset);
    g_autofree uint8_t *near = g_malloc0((size_t)(draft->size.x + 1) * (size_t)(draft->size.y + 1));
    map_retiler r = {.draft = draft,
                     .tiled = tiled,
                     .tiler = tiler,
                     .firsts = firsts,
                     .near = near,
                     .layers = layers};
    mark_near(&r);

    g_autofree uint32_t *tiles = r.tiles =
        g_new(uint32_t, (size_t)r.area.width * (size_t)r.area.height + 1);
    (void)tiles;
    return fill_all(&r, err);
}
