#include "formats/tiled/draft.h"

#include "formats/tiled/cells.h"
#include "formats/tiled/print.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/stroke.h>

/*
 * A layer is chosen or an object moved by keeping the whole draft as FELL_RECORD_LEVEL, where undo
 * covers it. The record is a line with the shown layer and the map's motion at the time, and then
 * the file's text.
 */
#define SNAPSHOT_HEAD "%d %d %d %d %d\n"

void fell_tiled_file_release(void *state)
{
    fell_tiled_file *file = state;
    fell_tiled_release(file->tiled);
    fell_image_store_destroy(file->images);
    g_free(file);
}

const fell_tiled_file *fell_tiled_file_of(const fell_origin *origin)
{
    return origin && origin->format && origin->format->release == fell_tiled_file_release
               ? origin->state
               : NULL;
}

void fell_tiled_draft_release(fell_tiled_draft *draft)
{
    g_clear_pointer(&draft->tiled, fell_tiled_release);
    g_clear_pointer(&draft->values, g_free);
    g_clear_pointer(&draft->changes, g_free);
}

/* What the view's cells are compared with. */
typedef struct draft_base {
    fell_tiled *tiled;
    int layer;
    fell_motion motion; /* From its cells to the view's. */
} draft_base;

static void release_base(draft_base *base)
{
    fell_tiled_release(base->tiled);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(draft_base, release_base)

static fell_status read_text(const fell_context *ctx, const char *path, char *text,
                             fell_tiled **tiled, fell_error *err)
{
    return fell_tiled_read(ctx, path, &(fell_source){path, text, strlen(text)}, true,
                           fell_parse_tiled, tiled, err);
}

static fell_status read_snapshot(const fell_tiled_draft *draft, const fell_origin *origin,
                                 const char *record, draft_base *base, fell_error *err)
{
    int32_t numbers[5];
    char *rest = (char *)record;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        numbers[i] = (int32_t)(g_ascii_strtoll(rest, &rest, 10) % (1 << 24));
    const fell_grid grid = fell_view_grid(draft->view);
    const fell_motion then = {
        grid, numbers[1] != 0, ABS(numbers[2]) % fell_grid_sides(grid), {numbers[3], numbers[4]}};
    const fell_motion back = fell_motion_inverse(&then);

    fell_motion now;
    FELL_TRY(fell_view_motion(draft->view, &now, err));
    base->motion = fell_motion_then(&back, &now);
    FELL_TRY(
        read_text(draft->ctx, origin->path, g_strdup(rest + (*rest == '\n')), &base->tiled, err));
    const bool is_layer =
        numbers[0] >= 0 && (guint)numbers[0] < base->tiled->layers->len &&
        fell_tiled_layer_at(base->tiled, (guint)numbers[0])->kind == FELL_LAYER_TILES;
    base->layer = is_layer ? numbers[0] : FELL_NO_TILED_LAYER;
    return FELL_OK;
}

static fell_status find_base(const fell_tiled_draft *draft, const fell_origin *origin,
                             draft_base *base, fell_error *err)
{
    fell_bytes bytes;
    FELL_TRY(fell_view_record(draft->view, FELL_RECORD_LEVEL, &bytes, err));
    g_autofree char *record = bytes.size ? g_strndup((const char *)bytes.data, bytes.size) : NULL;
    fell_view_release_record(draft->view, &bytes);
    if (record)
        return read_snapshot(draft, origin, record, base, err);

    const fell_tiled_file *file = fell_tiled_file_of(origin);
    base->tiled = fell_tiled_share(file->tiled);
    base->layer = file->flat.layer;
    return fell_origin_motion(origin, draft->view, &base->motion, err);
}

static fell_status flatten(const fell_context *ctx, const fell_tiled *tiled, int layer,
                           fell_flattening *flat, fell_map **map, fell_error *err)
{
    g_auto(fell_legend) legend = fell_legend_start(tiled);
    FELL_TRY(fell_flattening_plan(tiled, layer, flat, err));
    return fell_tiled_flatten(ctx, &legend, flat, map, err);
}

static fell_status read_cells(const fell_view *view, uint16_t **values, fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if ((int64_t)all.width * all.height > FELL_TILED_MAX_CELLS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "a Tiled map is drawn and edited with up to %d cells",
                         FELL_TILED_MAX_CELLS);
    *values = g_new(uint16_t, (size_t)all.width * (size_t)all.height);
    return fell_view_read(view, FELL_PLANE_TERRAIN, all, *values, (size_t)all.width, err);
}

static fell_status start_changes(fell_tiled_draft *draft, uint8_t changes, fell_error *err)
{
    const fell_rect all = fell_view_bounds(draft->view, FELL_PLANE_TERRAIN);
    const size_t count = (size_t)all.width * (size_t)all.height;
    draft->size = (fell_point){all.width, all.height};
    FELL_TRY(read_cells(draft->view, &draft->values, err));
    draft->changes = memset(g_malloc(count), changes, count);
    return FELL_OK;
}

static uint8_t compare_entries(fell_palette_entry a, fell_palette_entry b)
{
    const bool is_same_ground = strcmp(a.terrain, b.terrain) == 0 &&
                                strcmp(a.texture, b.texture) == 0 && a.underground == b.underground;
    return (uint8_t)((is_same_ground ? 0 : FELL_CHANGED_GROUND) |
                     (strcmp(a.overlay, b.overlay) ? FELL_CHANGED_OVERLAY : 0));
}

/* Returns through `has_changes` whether any cell has one. */
static fell_status find_changes(fell_tiled_draft *draft, const fell_view *before,
                                const fell_motion *motion, bool *has_changes, fell_error *err)
{
    g_autofree uint16_t *old = NULL;
    FELL_TRY(read_cells(before, &old, err));
    FELL_TRY(start_changes(draft, 0, err));

    /* For each old value, 1 + the new one that it was last found equal to. */
    g_autofree uint32_t *equals = g_new0(uint32_t, fell_view_palette_size(before));
    const fell_rect was = fell_view_bounds(before, FELL_PLANE_TERRAIN);
    const fell_motion back = fell_motion_inverse(motion);
    const bool is_moved = !fell_motion_is_identity(motion);
    size_t i = 0;
    for (fell_point at = {0, 0}; at.y < draft->size.y; at.y++) {
        for (at.x = 0; at.x < draft->size.x; at.x++, i++) {
            const fell_point from = is_moved ? fell_motion_of_cell(&back, at) : at;
            const bool is_old = fell_rect_has_point(was, from);
            const uint16_t value =
                is_old ? old[(size_t)from.y * (size_t)was.width + (size_t)from.x] : 0;
            if (is_old && equals[value] == draft->values[i] + 1U)
                continue;
            draft->changes[i] =
                is_old ? compare_entries(fell_view_palette_entry(before, value),
                                         fell_view_palette_entry(draft->view, draft->values[i]))
                       : FELL_CHANGED_GROUND | FELL_CHANGED_OVERLAY;
            if (draft->changes[i])
                *has_changes = true;
            else
                equals[value] = draft->values[i] + 1U;
        }
    }
    return FELL_OK;
}

static fell_status keep_origin(const fell_tiled_draft *draft, const fell_view *before,
                               fell_error *err)
{
    fell_point old;
    fell_point now;
    FELL_TRY(fell_view_origin(before, &old, err));
    FELL_TRY(fell_view_origin(draft->view, &now, err));
    g_autofree char *pair = now.x || now.y ? g_strdup_printf("[%d, %d]", now.x, now.y) : NULL;
    if (draft->tiled->version > 0 && !fell_point_equal(old, now))
        fell_node_set_property(draft->tiled->root, "fellmap.origin", pair);
    return FELL_OK;
}

fell_status fell_tiled_draft_apply(fell_tiled_draft *draft, const fell_origin *origin,
                                   fell_error *err)
{
    const fell_context *ctx = draft->ctx;
    g_auto(draft_base) base = {0};
    g_autoptr(fell_map) map = NULL;
    FELL_TRY(find_base(draft, origin, &base, err));
    FELL_TRY(flatten(ctx, base.tiled, base.layer, &draft->flat, &map, err));
    FELL_TRY(fell_tiled_copy(ctx, base.tiled, &draft->tiled, err));

    const fell_view *before = fell_map_view(map);
    bool has_changes = false;
    if (fell_view_grid(before) != fell_view_grid(draft->view))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the map no longer has the grid of its Tiled file");
    FELL_TRY(find_changes(draft, before, &base.motion, &has_changes, err));

    const fell_rect was = fell_view_bounds(before, FELL_PLANE_TERRAIN);
    draft->is_reshaped = !fell_motion_is_identity(&base.motion) || was.width != draft->size.x ||
                         was.height != draft->size.y;
    if (draft->is_reshaped)
        FELL_TRY(fell_tiled_move(ctx, draft->tiled, &draft->flat, &base.motion, draft->size,
                                 draft->is_lossy, err));

    const bool is_our_terrain = draft->tiled->version > 0 && draft->tiled->parts->own_set &&
                                base.layer == FELL_NO_TILED_LAYER;
    if (is_our_terrain && (base.motion.mirrored || base.motion.turns))
        memset(draft->changes, FELL_CHANGED_GROUND, (size_t)draft->size.x * (size_t)draft->size.y);
    if (has_changes || (is_our_terrain && draft->is_reshaped))
        FELL_TRY((is_our_terrain ? fell_tiled_retile : fell_tiled_paint)(draft, err));

    FELL_TRY(fell_tiled_index(ctx, draft->tiled, err));
    fell_tiled_apply_locations(draft->tiled, &draft->flat, before, draft->view);
    FELL_TRY(keep_origin(draft, before, err));
    return fell_tiled_index(ctx, draft->tiled, err);
}

/* A map that names the tileset, and has no layer yet. */
static fell_status start_blank(const fell_tiled_draft *draft, const fell_tileset *tileset,
                               const char *path, fell_tiled **blank, fell_error *err)
{
    const bool is_hex = fell_view_grid(draft->view) == FELL_GRID_HEX;
    const fell_node *grid = fell_node_find(fell_node_root(tileset->document), "grid");
    const double width = fell_node_number(grid, "width", MAX(tileset->tile_width, 1));
    g_autoptr(fell_node) document = fell_node_create(FELL_NODE_DOCUMENT);
    fell_node *map = fell_node_add(document, "map");
    fell_node_set(map, "version", "1.8");
    fell_node_set(map, "orientation",
                  is_hex                  ? "hexagonal"
                  : tileset->is_isometric ? "isometric"
                                          : "orthogonal");
    fell_node_set(map, "renderorder", "right-down");
    fell_node_set_number(map, "width", draft->size.x);
    fell_node_set_number(map, "height", draft->size.y);
    fell_node_set_number(map, "tilewidth", width);
    fell_node_set_number(map, "tileheight",
                         fell_node_number(grid, "height", MAX(tileset->tile_height, 1)));
    fell_node_set(map, "infinite", "0");
    if (is_hex) {
        fell_node_set_number(map, "hexsidelength", (int32_t)CLAMP(width / 2, 0, FELL_GID_MASK));
        fell_node_set(map, "staggeraxis", "x");
        fell_node_set(map, "staggerindex", "even");
    }
    fell_node_set(map, "nextlayerid", "1");
    fell_node_set(map, "nextobjectid", "1");
    fell_node_set_property(map, "fellmap.generated", "true");

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *source = fell_path_from_folder(folder, tileset->path);
    fell_node *named = fell_node_add(map, "tileset");
    fell_node_set(named, "firstgid", "1");
    fell_node_set(named, "source", source);

    g_autoptr(GString) text = g_string_new(NULL);
    FELL_TRY(fell_print_tiled_xml(document, text, err));
    return read_text(draft->ctx, path, g_strdup(text->str), blank, err);
}

fell_status fell_tiled_draft_compose(fell_tiled_draft *draft, const fell_tileset *tileset,
                                     const char *path, fell_error *err)
{
    g_autoptr(fell_tiled) blank = NULL;
    g_autoptr(fell_map) empty = NULL;
    FELL_TRY(start_changes(draft, FELL_CHANGED_GROUND, err));
    FELL_TRY(start_blank(draft, tileset, path, &blank, err));
    FELL_TRY(fell_tiled_copy(draft->ctx, blank, &draft->tiled, err));

    fell_tiled *tiled = draft->tiled;
    fell_node_insert(tiled->root, G_MAXUINT,
                     fell_tiled_make_layer(tiled, "Ground", tiled->area, NULL));
    FELL_TRY(fell_tiled_index(draft->ctx, tiled, err));
    FELL_TRY(fell_flattening_plan(tiled, 0, &draft->flat, err));
    draft->is_new = true;
    FELL_TRY(fell_tiled_paint(draft, err));

    FELL_TRY(fell_map_create(draft->ctx, &(fell_map_desc){.width = 1, .height = 1}, &empty, err));
    fell_tiled_apply_locations(tiled, &draft->flat, fell_map_view(empty), draft->view);
    return fell_tiled_index(draft->ctx, tiled, err);
}

fell_status fell_tiled_draft_keep(fell_tiled_draft *draft, const fell_origin *origin, int layer,
                                  fell_edit *edit, fell_error *err)
{
    fell_motion motion;
    FELL_TRY(fell_view_motion(fell_edit_view(edit), &motion, err));
    g_autoptr(GString) record = g_string_new(NULL);
    g_string_printf(record, SNAPSHOT_HEAD, layer, motion.mirrored, motion.turns, motion.shift.x,
                    motion.shift.y);
    const size_t head = record->len;
    FELL_TRY(
        fell_tiled_print(draft->ctx, draft->tiled, draft->tiled->document->is_xml, record, err));

    g_autoptr(fell_tiled) kept = NULL;
    g_autoptr(fell_map) map = NULL;
    fell_flattening flat;
    FELL_TRY(read_text(draft->ctx, origin->path, g_strdup(record->str + head), &kept, err));
    FELL_TRY(flatten(draft->ctx, kept, layer, &flat, &map, err));
    if (flat.grid != fell_view_grid(fell_edit_view(edit)) ||
        flat.is_transposed != draft->flat.is_transposed)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a map of flattened hexes cannot show one layer; open that instead");

    FELL_TRY(fell_edit_assign(draft->ctx, edit, fell_map_view(map), err));
    return fell_edit_set_record(edit, FELL_RECORD_LEVEL, record->str, record->len, err);
}
