/* Spells changed cells as their layer's old ones were spelled. */
#include "formats/tiled/cells.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <zlib.h>
#include <zstd.h>

#define SPACE " \t\r\n"

enum {
    CHUNK_SIDE = 16
};

typedef struct cell_encoder {
    const fell_context *ctx;
    const fell_tiled *tiled;
    const fell_tiled_layer *layer;
    const fell_gid_grid *cells;
    fell_error *err;
} cell_encoder;

static const uint32_t *row_of(const cell_encoder *e, fell_rect area, int32_t y)
{
    return fell_gid_at(e->cells, (fell_point){area.x, area.y + y});
}

static void append_number(GString *out, uint32_t number)
{
    char digits[10];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    g_string_append_len(out, digits + start, (gssize)(sizeof digits - start));
}

/* Each number takes the place of an old one, so that any layout stays. */
static void replace_numbers(const cell_encoder *e, fell_rect area, const char *old, GString *out)
{
    for (int32_t y = 0; y < area.height; y++) {
        for (int32_t x = 0; x < area.width; x++) {
            const size_t gap = strspn(old, SPACE ",");
            g_string_append_len(out, old, (gssize)gap);
            append_number(out, row_of(e, area, y)[x]);
            old += gap + strcspn(old + gap, SPACE ",");
        }
    }
    g_string_append(out, old);
}

/* What stands before the number with this index, or `otherwise` if there is none. */
static char *gap_before(const char *text, int64_t index, const char *otherwise)
{
    for (; index > 0 && *text; index--) {
        text += strspn(text, SPACE ",");
        text += strcspn(text, SPACE ",");
    }
    const size_t length = strspn(text, SPACE ",");
    return text[length] ? g_strndup(text, length) : g_strdup(otherwise);
}

/* In the style of `model`, whose rows had `model_width` cells. */
static void spell_numbers(const cell_encoder *e, fell_rect area, const char *model,
                          int32_t model_width, GString *out)
{
    g_autofree char *row_gap = gap_before(model, model_width, strchr(model, '\n') ? ",\n" : ",");
    g_autofree char *cell_gap = model_width > 1 ? gap_before(model, 1, ",") : g_strdup(",");
    g_string_append_len(out, model, (gssize)strspn(model, SPACE));
    for (int32_t y = 0; y < area.height; y++) {
        for (int32_t x = 0; x < area.width; x++) {
            if (x > 0 || y > 0)
                g_string_append(out, x > 0 ? cell_gap : row_gap);
            append_number(out, row_of(e, area, y)[x]);
        }
    }

    const char *end = model + strlen(model);
    while (end > model && strchr(SPACE, end[-1]))
        end--;
    g_string_append(out, end);
}

/* Tiled uses zlib itself, so cells that are put back as they were get their old bytes. */
static bool deflate_bytes(const GByteArray *raw, bool is_gzip, int level, GByteArray *packed)
{
    z_stream stream = {.next_in = raw->data, .avail_in = raw->len};
    if (deflateInit2(&stream, CLAMP(level, -1, 9), Z_DEFLATED, MAX_WBITS + 16 * is_gzip, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    g_byte_array_set_size(packed, (guint)deflateBound(&stream, raw->len));
    stream.next_out = packed->data;
    stream.avail_out = packed->len;
    const bool is_done = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    g_byte_array_set_size(packed, (guint)stream.total_out);
    deflateEnd(&stream);
    return is_done;
}

static bool compress_bytes(const cell_encoder *e, const GByteArray *raw, GByteArray *packed)
{
    const double stated = fell_node_number(e->tiled->root, "compressionlevel", -1);
    const int level = (int)CLAMP(stated, -1, 22);
    if (e->layer->packing != FELL_PACKING_ZSTD)
        return deflate_bytes(raw, e->layer->packing == FELL_PACKING_GZIP, level, packed);

    g_byte_array_set_size(packed, (guint)ZSTD_compressBound(raw->len));
    const size_t size =
        ZSTD_compress(packed->data, packed->len, raw->data, raw->len, level < 0 ? 6 : level);
    g_byte_array_set_size(packed, ZSTD_isError(size) ? 0 : (guint)size);
    return !ZSTD_isError(size);
}

static fell_status spell_base64(const cell_encoder *e, fell_rect area, const char *model,
                                GString *out)
{
    g_autoptr(GByteArray) raw = g_byte_array_new();
    g_autoptr(GByteArray) packed = g_byte_array_new();
    g_byte_array_set_size(raw, (guint)area.width * (guint)area.height * (guint)sizeof(uint32_t));
    uint32_t *to = (void *)raw->data;
    for (int32_t y = 0; y < area.height; y++)
        for (int32_t x = 0; x < area.width; x++)
            *to++ = GUINT32_TO_LE(row_of(e, area, y)[x]);

    const bool is_packed = e->layer->packing != FELL_PACKING_BASE64;
    if (is_packed && !compress_bytes(e, raw, packed))
        return FELL_FAIL_MEMORY(e->err);
    const GByteArray *bytes = is_packed ? packed : raw;
    g_autofree char *text = g_base64_encode(bytes->data, bytes->len);

    const char *end = model + strlen(model);
    while (end > model && strchr(SPACE, end[-1]))
        end--;
    g_string_append_len(out, model, end > model ? (gssize)strspn(model, SPACE) : 0);
    g_string_append(out, text);
    g_string_append(out, end);
    return FELL_OK;
}

/* `model` is the piece's old self, or another piece to take the style from, or NULL. */
static fell_status spell(const cell_encoder *e, fell_node *node, fell_rect area,
                         const fell_tiled_piece *model)
{
    if (fell_context_canceled(e->ctx))
        return FELL_FAIL_CANCELED(e->err);
    const char *style = model && model->node->text ? model->node->text : "";
    if (!*style && e->layer->packing == FELL_PACKING_NUMBERS)
        style = "\n0\n";

    g_autoptr(GString) text = g_string_new(NULL);
    if (e->layer->packing != FELL_PACKING_NUMBERS)
        FELL_TRY(spell_base64(e, area, style, text));
    else if (model && style == model->node->text && model->area.width == area.width &&
             model->area.height == area.height)
        replace_numbers(e, area, style, text);
    else
        spell_numbers(e, area, style, model ? model->area.width : 1, text);

    node->has_tile_elements = e->tiled->document->is_xml &&
                              !fell_read_text(fell_node_find(e->layer->node, "data"), "encoding");
    fell_node_set_text(node, text->str);
    return FELL_OK;
}

typedef struct piece_comparison {
    const fell_gid_grid *cells;
    bool differs;
} piece_comparison;

static fell_status compare_band(void *user, const fell_tiled_piece *piece, fell_rect band,
                                const uint32_t *gids, fell_error *err)
{
    (void)piece;
    (void)err;
    piece_comparison *c = user;
    for (int32_t y = 0; y < band.height && !c->differs; y++, gids += band.width)
        c->differs = memcmp(gids, fell_gid_at(c->cells, (fell_point){band.x, band.y + y}),
                            (size_t)band.width * sizeof *gids) != 0;
    return FELL_OK;
}

static void set_chunk_area(fell_node *chunk, fell_rect area)
{
    fell_node_set_number(chunk, "x", area.x);
    fell_node_set_number(chunk, "y", area.y);
    fell_node_set_number(chunk, "width", area.width);
    fell_node_set_number(chunk, "height", area.height);
}

static fell_status update_piece(const cell_encoder *e, const fell_tiled_piece *piece,
                                fell_rect area)
{
    piece_comparison comparison = {e->cells, memcmp(&area, &piece->area, sizeof area) != 0 ||
                                                 !piece->node->text};
    if (!comparison.differs)
        FELL_TRY(fell_tiled_decode(NULL, e->tiled, piece, 1, compare_band, &comparison, e->err));
    if (fell_node_is(piece->node, "chunk"))
        set_chunk_area(piece->node, area);
    return comparison.differs ? spell(e, piece->node, area, piece) : FELL_OK;
}

static int32_t floor_to_chunk(int32_t at)
{
    return at - (at % CHUNK_SIDE + CHUNK_SIDE) % CHUNK_SIDE;
}

/* `covered` has a byte for each cell of the layer. */
static bool needs_chunk(const cell_encoder *e, fell_rect area, const uint8_t *covered)
{
    for (int32_t y = 0; y < area.height; y++)
        for (const uint32_t *gid = row_of(e, area, y); gid < row_of(e, area, y) + area.width; gid++)
            if (*gid && !covered[gid - e->cells->gids])
                return true;
    return false;
}

/* The chunk of Tiled's that has the cell, as far as it lies on the map. */
static fell_rect chunk_at(const cell_encoder *e, fell_point cell)
{
    return fell_rect_intersection(
        e->cells->area,
        (fell_rect){floor_to_chunk(cell.x), floor_to_chunk(cell.y), CHUNK_SIDE, CHUNK_SIDE});
}

static fell_status add_chunk(const cell_encoder *e, fell_rect area)
{
    fell_node *data = fell_node_find(e->layer->node, "data");
    if (!data)
        fell_node_set(data = fell_node_add(e->layer->node, "data"), "encoding", "csv");
    fell_node *chunk = fell_node_add(data, "chunk");
    set_chunk_area(chunk, area);
    return spell(e, chunk, area, NULL);
}

/* `reach` grows by the area of each chunk. */
static fell_status encode_chunks(const cell_encoder *e, fell_rect *reach)
{
    const fell_rect all = e->cells->area;
    g_autofree uint8_t *covered = g_malloc0((size_t)all.width * (size_t)all.height);
    for (guint i = 0; i < e->layer->piece_count; i++) {
        const fell_tiled_piece *piece =
            &g_array_index(e->tiled->pieces, fell_tiled_piece, e->layer->first_piece + i);
        const fell_rect area = fell_rect_intersection(all, piece->area);
        if (!fell_node_is(piece->node, "chunk")) {
            fell_node_set_text(piece->node, NULL);
        } else if (fell_rect_is_empty(area)) {
            fell_node_destroy(fell_node_detach(piece->node));
        } else {
            FELL_TRY(update_piece(e, piece, area));
            *reach = fell_rect_union(*reach, area);
            for (int32_t y = 0; y < area.height; y++)
                memset(covered + (row_of(e, area, y) - e->cells->gids), 1, (size_t)area.width);
        }
    }

    for (fell_point at = {0, floor_to_chunk(all.y)}; at.y < all.y + all.height;
         at.y += CHUNK_SIDE) {
        for (at.x = floor_to_chunk(all.x); at.x < all.x + all.width; at.x += CHUNK_SIDE) {
            if (!needs_chunk(e, chunk_at(e, at), covered))
                continue;
            FELL_TRY(add_chunk(e, chunk_at(e, at)));
            *reach = fell_rect_union(*reach, chunk_at(e, at));
        }
    }
    return FELL_OK;
}

/* An infinite map is as large as its chunks reach, so its corners may need empty ones. */
static fell_status mark_corners(const cell_encoder *e, fell_rect reach)
{
    const fell_rect all = e->cells->area;
    const fell_point corners[] = {{all.x, all.y}, {all.x + all.width - 1, all.y + all.height - 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        if (fell_rect_has_point(reach, corners[i]))
            continue;
        FELL_TRY(add_chunk(e, chunk_at(e, corners[i])));
        reach = fell_rect_union(reach, chunk_at(e, corners[i]));
    }
    return FELL_OK;
}

fell_status fell_tiled_encode(const fell_context *ctx, fell_tiled *tiled, fell_error *err)
{
    fell_rect reach = {0};
    cell_encoder first = {0};
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        const fell_tiled_piece *pieces =
            layer->piece_count ? &g_array_index(tiled->pieces, fell_tiled_piece, layer->first_piece)
                               : NULL;
        const cell_encoder e = {ctx, tiled, layer, layer->node->cells, err};
        if (!e.cells || !e.cells->is_changed) {
            for (guint k = 0; pieces && k < layer->piece_count; k++)
                reach = fell_rect_union(reach, pieces[k].area);
            continue;
        }

        first = first.cells ? first : e;
        if (tiled->is_infinite || !pieces || fell_node_is(pieces->node, "chunk")) {
            FELL_TRY(encode_chunks(&e, &reach));
        } else {
            /* The text is still of the size that the layer had when it was decoded. */
            fell_tiled_piece old = *pieces;
            old.area = e.cells->text_area;
            FELL_TRY(update_piece(&e, &old, e.cells->area));
        }
    }
    return tiled->is_infinite && first.cells ? mark_corners(&first, reach) : FELL_OK;
}

fell_node *fell_tiled_make_layer(fell_tiled *tiled, const char *name, fell_rect area,
                                 const fell_node *model)
{
    fell_node *layer = fell_node_create("layer");
    fell_tiled_give_id(tiled->root, layer, "nextlayerid");
    fell_node_set(layer, "name", name);
    fell_node_set_number(layer, "width", area.width);
    fell_node_set_number(layer, "height", area.height);

    const fell_node *style = fell_node_find(model, "data");
    fell_node *data = fell_node_add(layer, "data");
    fell_node_set(data, "encoding", style ? fell_node_get(style, "encoding") : "csv");
    fell_node_set(data, "compression", fell_node_get(style, "compression"));
    layer->cells = fell_gid_grid_create(area);
    layer->cells->is_changed = true;
    return layer;
}
