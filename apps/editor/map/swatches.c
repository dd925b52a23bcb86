#include "map/swatches.h"

#include "base/preferences.h"
#include "base/widgets.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/wesnoth.h>
#include <fellmap/internal/work.h>

enum {
    BATCH = 32,
    MAX_FROM_MAP = 1024,
    MAX_CELLS_SEARCHED = 1 << 26,
};

struct swatches {
    map_session *session;
    GPtrArray *list;
    GHashTable *by_key;
    GStringChunk *names;
    void (*changed)(void *data);
    void *data;
    uint8_t used[FELL_MAX_PALETTE]; /* The background reader's result. */

    worker *painter;
    fell_render_options render_options;
    const fell_terrain_set *described; /* The set that the titles and themes come from. */
    const fell_art *art;
    fell_grid grid;
    const char *ground;
    guint painted, batch_size, wakeup;
    fell_palette_entry batch[BATCH];
    GdkTexture *pictures[BATCH];
};

static char *code_of(const fell_palette_entry *entry)
{
    return g_strconcat(fell_entry_join(entry).text, *entry->texture ? "-" : "", entry->texture,
                       NULL);
}

char *entry_title(const fell_terrain_set *set, const fell_palette_entry *entry)
{
    const fell_terrain_facts facts = fell_terrain_set_describe(set, entry);
    const char *base = facts.base ? facts.base->name : "";
    const char *overlay = facts.overlay ? facts.overlay->name : "";
    g_autofree char *name = set && !facts.known
                                ? g_strdup("Unknown terrain")
                                : g_strconcat(base, *base && *overlay ? ", " : "", overlay, NULL);
    g_autofree char *code = code_of(entry);
    const char *place = entry->underground ? ", underground" : "";
    g_autofree char *title = *name && !g_str_equal(name, code)
                                 ? g_strdup_printf("%s (%s)%s", name, code, place)
                                 : g_strconcat(code, place, NULL);
    return g_utf8_make_valid(title, -1);
}

/* A terrain among others like it, and an overlay, a castle or a wall alone on plain ground. */
static fell_status lay_sample(const swatches *all, fell_palette_entry entry, fell_map **map)
{
    const fell_terrain_facts facts = fell_terrain_set_describe(all->render_options.terrain, &entry);
    if (!*entry.terrain)
        entry.terrain = facts.overlay && *facts.overlay->default_base ? facts.overlay->default_base
                                                                      : all->ground;
    fell_map_desc desc = {all->grid, 5, 5, .border = all->art != NULL, .fill = entry};
    desc.fill.overlay = "";
    const bool is_wall = all->art && facts.base && strstr(facts.base->themes, "obstacle");
    desc.fill.terrain = is_wall || facts.traits & FELL_TRAIT_CASTLE ? all->ground : entry.terrain;
    FELL_TRY(fell_map_create(NULL, &desc, map, NULL));
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(*map, NULL, &edit, NULL));
    FELL_TRY(fell_edit_paint(edit, &(fell_brush){.entry = entry}, (fell_point){3, 2}, 0, NULL));
    return fell_edit_commit(edit, NULL);
}

static fell_status paint_batch(const fell_context *ctx, void *data, fell_error *err G_GNUC_UNUSED)
{
    swatches *all = data;
    for (guint i = 0; i < all->batch_size && !fell_context_canceled(ctx); i++) {
        g_autoptr(fell_map) map = NULL;
        fell_terrain_graphics *graphics = NULL;
        if (lay_sample(all, all->batch[i], &map) != FELL_OK ||
            (all->art && fell_terrain_graphics_create(NULL, all->art, fell_map_view(map), &graphics,
                                                      NULL) != FELL_OK))
            continue;
        fell_render_options render_options = all->render_options;
        render_options.art = graphics ? fell_terrain_graphics_art(graphics) : render_options.art;
        all->pictures[i] = texture_of_cell(fell_map_view(map), render_options, (fell_point){3, 2});
        if (all->grid == FELL_GRID_SQUARE)
            all->pictures[i] = texture_on_checkerboard(all->pictures[i]);
        fell_terrain_graphics_destroy(graphics);
    }
    return FELL_OK;
}

static void drop_batch(swatches *all)
{
    worker_stop(all->painter);
    for (guint i = 0; i < BATCH; i++)
        g_clear_object(&all->pictures[i]);
}

static gboolean paint_more(void *data);

static void take_batch(void *data, fell_status status G_GNUC_UNUSED,
                       const fell_error *err G_GNUC_UNUSED)
{
    swatches *all = data;
    for (guint i = 0; i < all->batch_size; i++) {
        swatch *s = all->list->pdata[all->painted++];
        g_clear_object(&s->picture);
        s->picture = g_steal_pointer(&all->pictures[i]);
    }
    all->changed(all->data);
    paint_more(all);
}

static gboolean paint_more(void *data)
{
    swatches *all = data;
    g_clear_handle_id(&all->wakeup, g_source_remove);
    if (worker_is_busy(all->painter) || all->painted == all->list->len)
        return G_SOURCE_REMOVE;
    all->batch_size = MIN(BATCH, all->list->len - all->painted);
    for (guint i = 0; i < all->batch_size; i++)
        all->batch[i] = ((swatch *)all->list->pdata[all->painted + i])->entry;
    worker_start(all->painter, (job){paint_batch, take_batch, .data = all});
    return G_SOURCE_REMOVE;
}

static const char *keep(swatches *all, const char *name)
{
    return g_string_chunk_insert_const(all->names, name ? name : "");
}

static void describe(const swatches *all, swatch *s)
{
    const fell_terrain_facts facts = fell_terrain_set_describe(all->described, &s->entry);
    const fell_terrain *top = facts.overlay ? facts.overlay : facts.base;
    g_free(s->title);
    g_strfreev(s->themes);
    s->title = entry_title(all->described, &s->entry);
    s->themes = g_strsplit_set(top ? top->themes : "", ", ", -1);
}

swatch *swatches_get(swatches *all, const fell_palette_entry *entry)
{
    fell_palette_entry own = *entry;
    own.terrain = keep(all, entry->terrain);
    own.overlay = keep(all, entry->overlay);
    own.texture = keep(all, entry->texture);
    own.background = keep(all, entry->background);

    g_autofree char *key =
        g_strdup_printf("%s\n%s\n%s\n%s\n%d %d %d", own.terrain, own.overlay, own.texture,
                        own.background, own.underground, own.index, own.background_index);
    swatch *s = g_hash_table_lookup(all->by_key, key);
    if (s)
        return s;

    const bool is_known = fell_terrain_set_describe(all->described, &own).known;
    s = g_memdup2(&(swatch){own, code_of(&own), .is_listed = !is_known}, sizeof *s);
    describe(all, s);
    g_ptr_array_add(all->list, s);
    g_hash_table_insert(all->by_key, g_steal_pointer(&key), s);
    if (!all->wakeup && all->render_options.cell)
        all->wakeup = g_idle_add(paint_more, all);
    return s;
}

swatch *swatches_get_code(swatches *all, const char *code)
{
    for (guint i = 0; i < all->list->len; i++)
        if (g_str_equal(((swatch *)all->list->pdata[i])->code, code))
            return all->list->pdata[i];
    fell_entry_text storage;
    const fell_palette_entry entry = fell_entry_split(code, &storage);
    return swatches_get(all, &entry);
}

const GPtrArray *swatches_list(const swatches *all)
{
    return all->list;
}

/* On a huge map, all that its palette holds counts as used. */
static fell_status find_used(const fell_context *ctx, void *data, fell_error *err)
{
    swatches *all = data;
    const fell_view *view = fell_map_view(all->session->draft.map);
    const bool is_huge = view_cells(view) > MAX_CELLS_SEARCHED;
    memset(all->used, is_huge, sizeof all->used);

    const fell_blocks blocks = fell_view_blocks(view, FELL_PLANE_TERRAIN, FELL_CHUNK_SIDE, NULL);
    g_autofree uint16_t *values = g_new(uint16_t, FELL_CHUNK_VALUES);
    for (size_t i = 0; !is_huge && i < fell_blocks_count(&blocks); i++) {
        fell_rect block = fell_block_at(&blocks, i);
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        if (fell_view_is_uniform(view, FELL_PLANE_TERRAIN, block, values))
            block.width = block.height = 1;
        FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, block, values, (size_t)block.width, err));
        for (int32_t at = 0; at < block.width * block.height; at++)
            all->used[values[at]] = true;
    }
    return FELL_OK;
}

static void mark_used(void *data, fell_status status, const fell_error *err G_GNUC_UNUSED)
{
    swatches *all = data;
    const fell_view *view = fell_map_view(all->session->draft.map);
    for (guint i = 0; i < all->list->len; i++)
        ((swatch *)all->list->pdata[i])->is_used = false;
    for (size_t i = 0, count = 0; status == FELL_OK && i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        if (all->used[i] && count++ < MAX_FROM_MAP)
            swatches_get(all, &entry)->is_used = true;
    }
    all->changed(all->data);
}

static void add_remembered(swatches *all)
{
    g_auto(GStrv) favorites = preferences_list("favorites");
    for (char **code = favorites; *code; code++)
        if (**code)
            swatches_get_code(all, *code)->is_favorite = true;
    const draft *d = &all->session->draft;
    g_autofree char *path =
        d->is_wesnoth ? fell_assets_preferences(fell_document_assets(d->document)) : NULL;
    g_auto(GStrv) met = NULL;
    if (path && fell_encountered(NULL, path, NULL, &met, NULL) == FELL_OK)
        for (char **code = met; *code; code++)
            swatches_get_code(all, *code)->is_encountered = true;
}

static void list_terrain(swatches *all)
{
    const draft *d = &all->session->draft;
    all->described = d->terrain;
    all->ground = keep(all, d->is_wesnoth ? fell_terrain_set_conventions(d->terrain)->ground
                                          : draft_blank(d).terrain);

    size_t count = 0;
    const fell_terrain *terrains = d->terrain ? fell_terrain_set_list(d->terrain, &count) : NULL;
    for (const fell_terrain *t = terrains; count-- > 0; t++) {
        const bool is_veil = g_str_equal(t->id, "_f") || g_str_equal(t->id, "_s");
        if (is_veil || (!(t->traits & (FELL_TRAIT_HIDDEN | FELL_TRAIT_DEPRECATED)) &&
                        t->graphic != FELL_GRAPHIC_EDGE))
            swatches_get_code(all, t->id)->is_listed = true;
    }
}

/* A terrain that the set has lost stays on offer only while the map holds it. */
static void follow_terrain(swatches *all)
{
    list_terrain(all);
    for (guint i = 0; i < all->list->len; i++) {
        swatch *s = all->list->pdata[i];
        describe(all, s);
        s->is_listed &= fell_terrain_set_describe(all->described, &s->entry).known;
    }
    all->changed(all->data);
}

static void follow_style(void *data, session_event event)
{
    swatches *all = data;
    const map_session *session = all->session;
    const fell_style style = session->render_options.style == FELL_STYLE_RELIEF
                                 ? FELL_STYLE_COLOR
                                 : session->render_options.style;
    const bool has_new_terrain = all->described != session->draft.terrain;
    if (event != SESSION_RESTYLED || (style == all->render_options.style && !has_new_terrain))
        return;

    drop_batch(all);
    if (has_new_terrain)
        follow_terrain(all);
    all->render_options = (fell_render_options){
        style, SWATCH_PIXELS, .terrain = session->render_options.terrain, .label = fell_label_draw};
    all->art = style == FELL_STYLE_GAME ? session->art : NULL;
    all->painted = 0;
    paint_more(all);
}

static void destroy(void *data)
{
    swatches *all = data;
    drop_batch(all);
    worker_destroy(all->painter);
    g_clear_handle_id(&all->wakeup, g_source_remove);
    for (guint i = 0; i < all->list->len; i++) {
        swatch *s = all->list->pdata[i];
        g_clear_object(&s->picture);
        g_strfreev(s->themes);
        g_free(s->title);
        g_free(s->code);
    }

    g_ptr_array_unref(all->list);
    g_hash_table_unref(all->by_key);
    g_string_chunk_free(all->names);
    g_free(all);
}

swatches *swatches_new(map_session *session, void (*changed)(void *data), void *data)
{
    swatches *all = session_own(session, g_new0(swatches, 1), destroy);
    all->session = session;
    all->list = g_ptr_array_new_with_free_func(g_free);
    all->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    all->names = g_string_chunk_new(4096);
    all->changed = changed;
    all->data = data;
    all->painter = worker_create();
    all->grid = fell_view_grid(fell_map_view(session->draft.map));
    list_terrain(all);

    const guint own = all->list->len;
    add_remembered(all);
    /* Another game's favorites are not this map's terrain. */
    for (guint i = own; i < all->list->len; i++)
        ((swatch *)all->list->pdata[i])->is_listed = false;
    session_listen(session, follow_style, all);
    session_add_reader(session, (job){find_used, mark_used, .data = all});
    return all;
}
