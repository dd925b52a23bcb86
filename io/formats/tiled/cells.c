#include "formats/tiled/cells.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <inttypes.h>
#include <isa-l/igzip_lib.h>
#include <string.h>
#include <zstd.h>

/*
 * Deflate packs at most 258 cells into a byte. Zstandard packs so many more that a small file could
 * keep us busy for minutes, so past a generous start it is held to the same.
 */
#define FREE_ZSTD_CELLS (UINT64_C(1) << 28)
#define ZSTD_CELLS_PER_BYTE 258

typedef struct cell_decoder {
    const fell_context *ctx;
    const fell_tiled *tiled;
    fell_error *err;
    const fell_tiled_piece *piece;
    const char *text;
    guchar *bytes; /* What base64 has given. The text is then these. */
    size_t at, size;
    uint64_t done, total; /* Cells in all pieces. */
    ZSTD_DCtx *zstd;
    size_t zstd_wants; /* 0 at the end of a frame. */
    /* These are large, and need no zeroing. */
    struct inflate_state inflater;
    uint32_t gids[FELL_TILED_BAND];
} cell_decoder;

#define REFUSE(d, offset, format, ...)                                      \
    FELL_FAIL_AT((d)->err, FELL_ERROR_INPUT, &(d)->tiled->source, (offset), \
                 "layer \"%.40s\" " format,                                 \
                 fell_tiled_layer_at((d)->tiled, (d)->piece->layer)->name, __VA_ARGS__)

/* The start of the file's line that holds the text's byte `at`. XML has changed the line ends. */
static size_t line_in_file(const cell_decoder *d)
{
    const char *file = d->tiled->source.text;
    size_t offset = d->piece->node->start;
    for (size_t i = 0; i < d->at; i++) {
        if (d->text[i] != '\n')
            continue;
        offset += strcspn(file + offset, "\r\n");
        offset += file[offset] == '\r' && file[offset + 1] == '\n' ? 2 : file[offset] != '\0';
    }
    return offset;
}

static fell_status refuse_text(const cell_decoder *d, const char *expected)
{
    const char *text = d->text + d->at;
    const char *end;
    g_utf8_validate(text, (gssize)MIN(1 + strcspn(text + 1, ",\r\n"), 20), &end);
    return REFUSE(d, line_in_file(d), "has '%.*s' where %s belongs", (int)(end - text), text,
                  expected);
}

static const char *skip_space(const char *text)
{
    while (g_ascii_isspace(*text))
        text++;
    return text;
}

/* Like Tiled, it accepts a comma after the last. */
static fell_status read_numbers(cell_decoder *d, size_t wanted, size_t *count)
{
    const char *at = skip_space(d->text + d->at);
    size_t done = 0;
    for (; done < wanted && *at; done++) {
        const char *start = at;
        uint64_t gid = 0;
        while (*at >= '0' && *at <= '9' && gid <= UINT32_MAX)
            gid = gid * 10 + (uint64_t)(*at++ - '0');
        const bool is_number = at > start && gid <= UINT32_MAX;
        if (at[0] == '.' && at[1] == '0')
            at += 1 + strspn(at + 1, "0");
        at = skip_space(at);
        if (!is_number || (*at && *at != ',')) {
            d->at = (size_t)((is_number ? at : start) - d->text);
            return refuse_text(d, is_number ? "a comma" : "the number of a tile");
        }
        d->gids[done] = (uint32_t)gid;
        at = skip_space(at + (*at == ','));
    }

    d->at = (size_t)(at - d->text);
    *count = done;
    return FELL_OK;
}

static fell_status inflate_bytes(cell_decoder *d, size_t wanted, size_t *size)
{
    struct inflate_state *state = &d->inflater;
    state->next_out = (uint8_t *)d->gids;
    state->avail_out = (uint32_t)wanted;
    if (state->block_state != ISAL_BLOCK_FINISH && isal_inflate(state) != ISAL_DECOMP_OK)
        return REFUSE(d, d->piece->node->start, "has %s data", "damaged zlib or gzip");
    if (state->avail_out > 0 && state->block_state != ISAL_BLOCK_FINISH)
        return REFUSE(d, d->piece->node->start, "has %s data that ends early", "zlib or gzip");
    *size = wanted - state->avail_out;
    return FELL_OK;
}

static fell_status unzstd_bytes(cell_decoder *d, size_t wanted, size_t *size)
{
    ZSTD_inBuffer in = {d->text, d->size, d->at};
    ZSTD_outBuffer out = {d->gids, wanted, 0};
    while (out.pos < wanted && (in.pos < in.size || d->zstd_wants)) {
        d->zstd_wants = ZSTD_decompressStream(d->zstd, &out, &in);
        if (ZSTD_isError(d->zstd_wants))
            return REFUSE(d, d->piece->node->start, "has damaged zstd data: %s",
                          ZSTD_getErrorName(d->zstd_wants));
        if (d->zstd_wants && in.pos == in.size && out.pos < wanted)
            return REFUSE(d, d->piece->node->start, "has %s data that ends early", "zstd");
    }
    d->at = in.pos;
    *size = out.pos;
    return FELL_OK;
}

/* Gives fewer than `wanted` only at the end. */
static fell_status read_cells(cell_decoder *d, size_t wanted, size_t *count)
{
    size_t size = wanted * sizeof *d->gids;
    switch (d->piece->packing) {
    case FELL_PACKING_NUMBERS:
        return read_numbers(d, wanted, count);
    case FELL_PACKING_BASE64:
        size = MIN(size, d->size - d->at);
        memcpy(d->gids, d->text + d->at, size);
        d->at += size;
        break;
    case FELL_PACKING_ZLIB:
    case FELL_PACKING_GZIP:
        FELL_TRY(inflate_bytes(d, size, &size));
        break;
    case FELL_PACKING_ZSTD:
        FELL_TRY(unzstd_bytes(d, size, &size));
        break;
    }
    if (size % sizeof *d->gids != 0)
        return REFUSE(d, d->piece->node->start, "ends in the middle of a cell, which has %zu bytes",
                      sizeof *d->gids);

    *count = size / sizeof *d->gids;
    for (size_t i = 0; i < *count; i++)
        d->gids[i] = GUINT32_FROM_LE(d->gids[i]);
    return FELL_OK;
}

static fell_status start_piece(cell_decoder *d, const fell_tiled_piece *piece)
{
    d->piece = piece;
    d->text = piece->node->text ? piece->node->text : "";
    d->at = d->size = 0;
    if (piece->packing == FELL_PACKING_NUMBERS)
        return FELL_OK;

    /* GLib would pass over what is not base64. */
    d->at = strspn(d->text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/= \t\r\n");
    if (d->text[d->at])
        return refuse_text(d, "base64");
    g_free(d->bytes);
    d->bytes = g_base64_decode(d->text, &d->size);
    d->text = (const char *)d->bytes;
    d->at = 0;
    if (piece->packing == FELL_PACKING_ZLIB || piece->packing == FELL_PACKING_GZIP) {
        isal_inflate_init(&d->inflater);
        d->inflater.crc_flag = d->text[0] == '\x1F' ? ISAL_GZIP : ISAL_ZLIB;
        d->inflater.next_in = d->bytes;
        d->inflater.avail_in = (uint32_t)d->size;
    }

    if (piece->packing == FELL_PACKING_ZSTD && !d->zstd)
        d->zstd = ZSTD_createDCtx();
    return piece->packing != FELL_PACKING_ZSTD || d->zstd ? FELL_OK : FELL_FAIL_MEMORY(d->err);
}

static uint64_t cells_in(fell_rect area)
{
    return (uint64_t)area.width * (uint64_t)area.height;
}

static fell_status decode_piece(cell_decoder *d, fell_band_taker *take, void *user)
{
    const fell_rect area = d->piece->area;
    const int32_t rows = FELL_TILED_BAND / MAX(area.width, 1);
    size_t count = 0;
    for (int32_t y = 0; y < area.height; y += rows) {
        if (fell_context_canceled(d->ctx))
            return FELL_FAIL_CANCELED(d->err);
        const fell_rect band = {area.x, area.y + y, area.width, MIN(rows, area.height - y)};
        FELL_TRY(read_cells(d, cells_in(band), &count));
        if (count < cells_in(band))
            return REFUSE(d, d->piece->node->start,
                          "has too few cells: %" PRIu64 ", where %dx%d needs %" PRIu64,
                          (uint64_t)y * (uint64_t)area.width + count, area.width, area.height,
                          cells_in(area));
        FELL_TRY(take(user, d->piece, band, d->gids, d->err));
        fell_context_progress(d->ctx, "reading", d->done += count, d->total);
    }

    FELL_TRY(read_cells(d, 1, &count));
    if (count > 0)
        return REFUSE(d, d->piece->node->start, "has too many cells: %dx%d needs only %" PRIu64,
                      area.width, area.height, cells_in(area));
    return FELL_OK;
}

static fell_status decode_all(cell_decoder *d, const fell_tiled_piece *pieces, size_t count,
                              fell_band_taker *take, void *user)
{
    const fell_source *source = &d->tiled->source;
    const uint64_t max = FREE_ZSTD_CELLS + (uint64_t)source->size * ZSTD_CELLS_PER_BYTE;
    uint64_t packed = 0;
    for (size_t i = 0; i < count; i++) {
        d->total += cells_in(pieces[i].area);
        packed += pieces[i].packing == FELL_PACKING_ZSTD ? cells_in(pieces[i].area) : 0;
        if (packed > max)
            return FELL_FAIL_AT(d->err, FELL_ERROR_LIMIT, source, pieces[i].node->start,
                                "the zstd layers claim more than %" PRIu64
                                " cells, the limit for a file of this size",
                                max);
    }

    for (size_t i = 0; i < count; i++) {
        FELL_TRY(start_piece(d, &pieces[i]));
        FELL_TRY(decode_piece(d, take, user));
    }
    return FELL_OK;
}

fell_status fell_tiled_decode(const fell_context *ctx, const fell_tiled *tiled,
                              const fell_tiled_piece *pieces, size_t count, fell_band_taker *take,
                              void *user, fell_error *err)
{
    g_autofree cell_decoder *d = g_malloc(sizeof *d);
    memset(d, 0, offsetof(cell_decoder, inflater));
    d->ctx = ctx;
    d->tiled = tiled;
    d->err = err;
    const fell_status status = decode_all(d, pieces, count, take, user);
    ZSTD_freeDCtx(d->zstd);
    g_free(d->bytes);
    return status;
}

static fell_status keep_band(void *user, const fell_tiled_piece *piece, fell_rect band,
                             const uint32_t *gids, fell_error *err)
{
    (void)piece;
    (void)err;
    const fell_gid_grid *grid = user;
    const fell_rect kept = fell_rect_intersection(band, grid->area);
    for (int32_t y = kept.y; !fell_rect_is_empty(kept) && y < kept.y + kept.height; y++)
        memcpy(fell_gid_at(grid, (fell_point){kept.x, y}),
               gids + (size_t)(y - band.y) * (size_t)band.width + (kept.x - band.x),
               (size_t)kept.width * sizeof *gids);
    return FELL_OK;
}

static fell_status refuse_size(fell_error *err)
{
    return FELL_FAIL(err, FELL_ERROR_LIMIT,
                     "a Tiled map is drawn and edited with up to %d cells in all its layers",
                     FELL_TILED_MAX_CELLS);
}

fell_status fell_tiled_decode_layer(const fell_context *ctx, fell_tiled *tiled, guint layer,
                                    fell_error *err)
{
    const fell_tiled_layer *at = fell_tiled_layer_at(tiled, layer);
    if (at->kind != FELL_LAYER_TILES || at->node->cells)
        return FELL_OK;
    if (cells_in(at->area) > FELL_TILED_MAX_CELLS)
        return refuse_size(err);

    at->node->cells = fell_gid_grid_create(at->area);
    if (at->piece_count == 0)
        return FELL_OK;
    return fell_tiled_decode(ctx, tiled,
                             &g_array_index(tiled->pieces, fell_tiled_piece, at->first_piece),
                             at->piece_count, keep_band, at->node->cells, err);
}

fell_status fell_tiled_decode_all(const fell_context *ctx, fell_tiled *tiled, bool with_hidden,
                                  fell_error *err)
{
    uint64_t total = 0;
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        if (layer->kind == FELL_LAYER_TILES && (with_hidden || !layer->is_hidden))
            total += cells_in(layer->area);
    }
    if (total > FELL_TILED_MAX_CELLS)
        return refuse_size(err);

    for (guint i = 0; i < tiled->layers->len; i++)
        if (with_hidden || !fell_tiled_layer_at(tiled, i)->is_hidden)
            FELL_TRY(fell_tiled_decode_layer(ctx, tiled, i, err));
    return FELL_OK;
}
