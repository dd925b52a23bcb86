/* Turns the changed cells of someone else's map into tiles of its own tilesets. */
#include "formats/tiled/cells.h"
#include "formats/tiled/draft.h"
#include "formats/tiled/wang.h"

#include <fellmap/internal/rect.h>

typedef struct wang_source {
    const fell_tile_range *range;
    const fell_wang_set *set;
    size_t uses;
} wang_source;

/* What a name stands for: one tile, or a color of a Wang set. */
typedef struct tile_brush {
    bool is_known;
    uint32_t gid;
    const wang_source *source; /* NULL for a tile. */
    uint8_t color;
} tile_brush;

typedef struct layer_painter {
    const fell_tiled_draft *draft;
    fell_legend *legend;
    bool is_overlay;
    fell_gid_grid *cells;
    GArray *sources;     /* The likeliest first. */
    tile_brush *brushes; /* For each value of the view. */
} layer_painter;

/* In any letter case. 0 if the set lacks it. */
static unsigned find_color(const fell_wang_set *set, const char *name)
{
    unsigned found = 0;
    for (unsigned number = set->tiles->len ? set->colors->len : 0; number > 0; number--) {
        const fell_tiled_id id = fell_wang_color_id(set, number);
        if (strcmp(id.text, name) == 0 || (!found && g_ascii_strcasecmp(id.text, name) == 0))
            found = number;
    }
    return found;
}

static int by_uses(const void *a, const void *b)
{
    const size_t first = ((const wang_source *)a)->uses;
    const size_t second = ((const wang_source *)b)->uses;
    return (first < second) - (first > second);
}

/* Of a new map: how many of its terrains the set has. Else: how many of the layer's tiles. */
static size_t count_uses(const layer_painter *p, const wang_source *source)
{
    size_t uses = 0;
    for (size_t i = 0; p->draft->is_new && i < fell_view_palette_size(p->draft->view); i++)
        uses += find_color(source->set, fell_view_palette_entry(p->draft->view, i).terrain) != 0;

    const size_t count = (size_t)p->cells->area.width * (size_t)p->cells->area.height;
    for (size_t i = 0; i < count; i += count / 8192 + 1) {
        fell_wang_id sides;
        const uint32_t gid = p->cells->gids[i] & FELL_GID_MASK;
        uses += gid >= source->range->first_gid &&
                fell_wang_set_find(source->set, gid - source->range->first_gid, &sides);
    }
    return uses;
}

static void list_sources(const layer_painter *p)
{
    const fell_tiled *tiled = p->draft->tiled;
    for (guint i = 0; i < tiled->parts->ranges->len; i++) {
        const fell_tile_range *range = fell_tiled_range_at(tiled, i);
        for (guint k = 0; k < range->tileset->wang_sets->len; k++) {
            wang_source source = {range, range->tileset->wang_sets->pdata[k], 0};
            source.uses = count_uses(p, &source);
            g_array_append_val(p->sources, source);
        }
    }
    g_array_sort(p->sources, by_uses);
}

static fell_status refuse_name(const layer_painter *p, const char *name, fell_error *err)
{
    const fell_tiled *tiled = p->draft->tiled;
    g_autoptr(GString) offered = g_string_new(NULL);
    for (guint i = 0; i < p->sources->len; i++) {
        const fell_wang_set *set = g_array_index(p->sources, wang_source, i).set;
        for (unsigned number = 1; number <= set->colors->len && offered->len < 100; number++)
            g_string_append_printf(offered, "%s, ", fell_wang_color_id(set, number).text);
    }

    fell_error_set(err, FELL_ERROR_INPUT, "the map's tilesets have no Wang color or tile '%s'",
                   name);
    fell_error_set_code(err, FELL_CODE_UNKNOWN_TERRAIN);
    if (tiled->parts->ranges->len > 0)
        fell_error_hint(err, "use %s%sa tile such as %s_0, or " FELL_NO_TILE " to erase",
                        offered->str, offered->len ? "or " : "",
                        fell_tiled_range_at(tiled, 0)->stem);
    for (guint i = 0; i < tiled->parts->ranges->len; i++)
        if (fell_tiled_range_at(tiled, i)->tileset->is_missing)
            fell_error_hint(err, "the tileset %.160s is missing",
                            fell_tiled_range_at(tiled, i)->tileset->path);
    return FELL_ERROR_INPUT;
}

static bool find_tile(const fell_tiled *tiled, const char *name, uint32_t *gid)
{
    if (!fell_tiled_find_tile(tiled, name, gid))
        return false;
    const fell_tile_range *range = fell_tiled_range(tiled->parts, *gid);
    g_autoptr(fell_image_store) images = fell_image_store_create();
    return fell_image_store_may_have(images, range->tileset,
                                     (*gid & FELL_GID_MASK) - range->first_gid);
}

static fell_status find_brush(const layer_painter *p, fell_palette_entry entry, tile_brush *brush,
                              fell_error *err)
{
    const fell_tiled *tiled = p->draft->tiled;
    const char *name = p->is_overlay ? entry.overlay : entry.terrain;
    brush->is_known = true;
    if (*entry.overlay && p->draft->flat.layer != FELL_NO_TILED_LAYER && !p->draft->is_lossy) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "a Tiled layer has one tile in a cell, so it cannot hold the overlay ^%s",
                       entry.overlay);
        fell_error_set_code(err, FELL_CODE_CANNOT_HOLD);
        fell_error_advise(err, FELL_HINT_ALLOW_DROP, "allow the loss");
        return FELL_ERROR_INPUT;
    }
    if (!*name || strcmp(name, FELL_NO_TILE) == 0 ||
        (!p->is_overlay && fell_tiled_find_tile(tiled, entry.texture, &brush->gid)))
        return FELL_OK;

    for (guint i = 0; i < p->sources->len; i++) {
        const wang_source *source = &g_array_index(p->sources, wang_source, i);
        brush->color = (uint8_t)find_color(source->set, name);
        brush->source = brush->color ? source : NULL;
        if (brush->color && i > 0 && p->draft->is_new) {
            const fell_wang_set *main = g_array_index(p->sources, wang_source, 0).set;
            return FELL_FAIL(err, FELL_ERROR_INPUT,
                             "no transition joins %s, of the Wang set \"%.40s\", to the colors of "
                             "\"%.40s\", such as %s",
                             name, source->set->name, main->name,
                             main->colors->len ? fell_wang_color_id(main, 1).text : "none");
        }
        if (brush->color)
            return FELL_OK;
    }
    if (find_tile(tiled, name, &brush->gid))
        return FELL_OK;
    brush->gid = fell_legend_find_named(p->legend, name);
    return brush->gid ? FELL_OK : refuse_name(p, name, err);
}

/* NULL unless the cell has changed, and is one of Tiled's. */
static uint32_t *changed_gid(const layer_painter *p, size_t index)
{
    const fell_tiled_draft *draft = p->draft;
    if (!(draft->changes[index] & (p->is_overlay ? FELL_CHANGED_OVERLAY : FELL_CHANGED_GROUND)))
        return NULL;
    const fell_point cell =
        fell_cell_to_tiled(&draft->flat, (fell_point){(int32_t)(index % (size_t)draft->size.x),
                                                      (int32_t)(index / (size_t)draft->size.x)});
    return fell_rect_has_point(p->cells->area, cell) ? fell_gid_at(p->cells, cell) : NULL;
}

static fell_status paint_colors(const layer_painter *p, const wang_source *source, fell_error *err)
{
    const fell_tiled_draft *draft = p->draft;
    g_autofree uint8_t *colors =
        g_malloc0((size_t)p->cells->area.width * (size_t)p->cells->area.height);
    for (size_t i = 0; i < (size_t)draft->size.x * (size_t)draft->size.y; i++) {
        const uint32_t *gid = changed_gid(p, i);
        if (gid && p->brushes[draft->values[i]].source == source)
            colors[gid - p->cells->gids] = p->brushes[draft->values[i]].color;
    }
    const fell_wang_painting painting = {
        draft->ctx, &draft->tiled->grid, source->range, source->set, p->cells, colors, draft->seed};
    return fell_wang_paint(&painting, err);
}

static fell_status paint_layer(const fell_tiled_draft *draft, guint layer, bool is_overlay,
                               fell_error *err)
{
    FELL_TRY(fell_tiled_decode_layer(draft->ctx, draft->tiled, layer, err));
    g_auto(fell_legend) legend = fell_legend_start(draft->tiled);
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(wang_source));
    g_autofree tile_brush *brushes = g_new0(tile_brush, fell_view_palette_size(draft->view));
    const layer_painter p = {draft,      &legend,
                             is_overlay, fell_tiled_layer_at(draft->tiled, layer)->node->cells,
                             sources,    brushes};
    list_sources(&p);

    /* The single tiles come first, so that the colors are fitted to them. */
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    for (size_t i = 0; i < (size_t)draft->size.x * (size_t)draft->size.y; i++) {
        uint32_t *gid = changed_gid(&p, i);
        tile_brush *brush = &brushes[draft->values[i]];
        if (gid && !brush->is_known) {
            FELL_TRY(
                find_brush(&p, fell_view_palette_entry(draft->view, draft->values[i]), brush, err));
            if (brush->source && !g_ptr_array_find(used, brush->source, NULL))
                g_ptr_array_add(used, (void *)brush->source);
        }
        if (gid && !brush->source) {
            *gid = brush->gid;
            p.cells->is_changed = true;
        }
    }

    for (guint i = 0; i < used->len; i++)
        FELL_TRY(paint_colors(&p, used->pdata[i], err));
    return FELL_OK;
}

static bool is_upper_layer(const fell_tiled *tiled, guint index, int ground)
{
    const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, index);
    return (int)index > ground && layer->kind == FELL_LAYER_TILES && !layer->is_hidden;
}

/* In a flattened map, a new overlay takes the place of all tiles above the ground. */
static fell_status paint_overlays(const fell_tiled_draft *draft, int ground, fell_error *err)
{
    fell_tiled *tiled = draft->tiled;
    bool has_changes = false;
    bool has_overlay = false;
    for (size_t i = 0; i < (size_t)draft->size.x * (size_t)draft->size.y; i++) {
        if (draft->changes[i] & FELL_CHANGED_OVERLAY) {
            has_changes = true;
            has_overlay |= *fell_view_palette_entry(draft->view, draft->values[i]).overlay != '\0';
        }
    }

    int top = FELL_NO_TILED_LAYER;
    for (guint layer = 0; has_changes && layer < tiled->layers->len; layer++) {
        if (!is_upper_layer(tiled, layer, ground))
            continue;
        FELL_TRY(fell_tiled_decode_layer(draft->ctx, tiled, layer, err));
        const layer_painter p = {.draft = draft,
                                 .is_overlay = true,
                                 .cells = fell_tiled_layer_at(tiled, layer)->node->cells};
        for (size_t i = 0; i < (size_t)draft->size.x * (size_t)draft->size.y; i++) {
            uint32_t *gid = changed_gid(&p, i);
            if (gid)
                *gid = 0;
        }
        p.cells->is_changed = true;
        top = (int)layer;
    }

    if (has_overlay && top == FELL_NO_TILED_LAYER)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the map has no layer above its ground to hold an overlay");
    return has_overlay ? paint_layer(draft, (guint)top, true, err) : FELL_OK;
}

fell_status fell_tiled_paint(const fell_tiled_draft *draft, fell_error *err)
{
    const bool is_flattened = draft->flat.layer == FELL_NO_TILED_LAYER;
    const int layer = is_flattened ? fell_tiled_ground_layer(draft->tiled) : draft->flat.layer;
    if (layer == FELL_NO_TILED_LAYER) {
        for (size_t i = 0; i < (size_t)draft->size.x * (size_t)draft->size.y; i++)
            if (draft->changes[i] &&
                strcmp(fell_view_palette_entry(draft->view, draft->values[i]).terrain,
                       FELL_NO_TILE) != 0)
                return FELL_FAIL(err, FELL_ERROR_INPUT, "the map has no tile layer to paint on");
        return FELL_OK;
    }

    FELL_TRY(paint_layer(draft, (guint)layer, false, err));
    return is_flattened ? paint_overlays(draft, layer, err) : FELL_OK;
}
