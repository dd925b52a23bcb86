/* A map: its palette, locations, records and planes, and perhaps its terrain set. */
#include "map/header.h"
#include "pack/pack.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/work.h>

#include <string.h>

/* The others belong to the file that a map came from. */
static const fell_record records[] = {FELL_RECORD_OBJECTS, FELL_RECORD_ROUTES,
                                      FELL_RECORD_WATERS,  FELL_RECORD_GEOREFERENCE,
                                      FELL_RECORD_GRAYS,   FELL_RECORD_PAST_MOTION};

static bool is_smooth(fell_plane plane)
{
    return plane == FELL_PLANE_HEIGHT || plane == FELL_PLANE_EARTHWORK;
}

/* Room for a band of the widest plane, after the row above it. */
static uint16_t *alloc_band(const fell_allocator *allocator, const fell_view *view)
{
    const fell_rect cells = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    return fell_alloc(allocator,
                      (size_t)(cells.width + 1) *
                          (size_t)(fell_min(cells.height + 1, FELL_CHUNK_SIDE) + 1),
                      sizeof(uint16_t));
}

static void pack_palette(fell_record_packer *out, const fell_view *view)
{
    fell_pack_number(out, (int32_t)fell_view_palette_size(view));
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        fell_pack_text(out, entry.terrain);
        fell_pack_text(out, entry.overlay);
        fell_pack_text(out, entry.texture);
        fell_pack_text(out, entry.background);
        fell_pack_number(out, entry.underground << 16 | entry.background_index << 8 | entry.index);
    }
}

static fell_palette_entry unpack_entry(fell_record_unpacker *in)
{
    fell_palette_entry entry = {0};
    entry.terrain = fell_unpack_text(in);
    entry.overlay = fell_unpack_text(in);
    entry.texture = fell_unpack_text(in);
    entry.background = fell_unpack_text(in);
    const int32_t bits = fell_unpack_number(in, 0, (1 << 17) - 1);
    entry.underground = bits >> 16;
    entry.background_index = (uint8_t)(bits >> 8);
    entry.index = (uint8_t)bits;
    return entry;
}

static void pack_locations(fell_record_packer *out, const fell_view *view)
{
    size_t count;
    const fell_location *locations = fell_view_locations(view, &count);
    fell_pack_number(out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        fell_pack_text(out, locations[i].name);
        fell_pack_number(out, locations[i].cell.x);
        fell_pack_number(out, locations[i].cell.y);
    }
}

static fell_status unpack_locations(fell_record_unpacker *in, fell_edit *edit, fell_error *err)
{
    for (size_t count = fell_unpack_count(in, FELL_MAX_LOCATIONS); count > 0; count--) {
        const char *name = fell_unpack_text(in);
        const int32_t x = fell_unpack_any(in);
        const int32_t y = fell_unpack_any(in);
        FELL_TRY(fell_frame_check(in, false, err));
        FELL_TRY(fell_edit_set_location(edit, name, &(fell_point){x, y}, err));
    }
    return FELL_OK;
}

static fell_status pack_records(fell_record_packer *out, const fell_view *view, fell_error *err)
{
    for (size_t i = 0; i < FELL_COUNT(records); i++) {
        fell_bytes bytes;
        FELL_TRY(fell_view_record(view, records[i], &bytes, err));
        fell_pack_number(out, (int32_t)bytes.size);
        fell_pack_bytes(out, bytes.data, bytes.size);
        fell_view_release_record(view, &bytes);
    }
    return FELL_OK;
}

static fell_status unpack_records(fell_record_unpacker *in, fell_edit *edit, fell_error *err)
{
    for (size_t i = 0; i < FELL_COUNT(records); i++) {
        const size_t size = fell_unpack_count(in, INT32_MAX);
        in->failed |= size > in->left;
        FELL_TRY(fell_frame_check(in, false, err));
        FELL_TRY(fell_edit_set_record(edit, records[i], in->at, size, err));
        in->at += size;
        in->left -= size;
    }
    return FELL_OK;
}

/* Packs the plane of `view` into `out`, or else unpacks it from `in` into `edit`. */
typedef struct plane_coder {
    const fell_context *ctx;
    const fell_view *view;
    fell_record_packer *out;
    fell_record_unpacker *in;
    fell_edit *edit;
    uint16_t *band;
} plane_coder;

static fell_status code_plane(const plane_coder *c, fell_plane plane, fell_error *err)
{
    const fell_rect all = fell_view_bounds(c->view, plane);
    const size_t width = (size_t)all.width;
    uint16_t *rows = c->band + width;
    memset(c->band, 0, width * sizeof *rows);
    for (int32_t top = 0; top < all.height; top += FELL_CHUNK_SIDE) {
        const fell_rect area = {0, top, all.width, fell_min(all.height - top, FELL_CHUNK_SIDE)};
        const uint16_t *end = rows + (size_t)area.height * width;
        if (fell_context_canceled(c->ctx))
            return FELL_FAIL_CANCELED(err);

        if (c->out) {
            FELL_TRY(fell_view_read(c->view, plane, area, rows, width, err));
            for (const uint16_t *row = rows; row < end; row += width)
                fell_pack_row(c->out, row - width, row, width, is_smooth(plane));
        } else {
            for (uint16_t *row = rows; row < end; row += width)
                fell_unpack_row(c->in, row - width, row, width, is_smooth(plane));
            FELL_TRY(fell_frame_check(c->in, false, err));
            FELL_TRY(fell_edit_write(c->edit, plane, area, rows, width, err));
        }
        memcpy(c->band, end - width, width * sizeof *rows);
    }
    return FELL_OK;
}

static fell_status code_planes(plane_coder c, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(c.ctx);
    c.band = alloc_band(&allocator, c.view);
    fell_status status = c.band ? FELL_OK : FELL_FAIL_MEMORY(err);
    for (fell_plane plane = 0; plane < FELL_PLANE_COUNT && status == FELL_OK; plane++) {
        const bool has_plane =
            c.out ? plane == FELL_PLANE_TERRAIN || fell_view_has_plane(c.view, plane)
                  : fell_unpack_number(c.in, 0, 1);
        if (c.out)
            fell_pack_number(c.out, has_plane);
        if (has_plane)
            status = code_plane(&c, plane, err);
    }
    fell_free(&allocator, c.band);
    return status;
}

static fell_status check_size(int32_t width, int32_t height, fell_error *err)
{
    return (int64_t)width * height <= FELL_MAX_PACKED_CELLS
               ? FELL_OK
               : FELL_FAIL(err, FELL_ERROR_LIMIT,
                           "a packed map has at most %d cells, as in 16384x16384",
                           FELL_MAX_PACKED_CELLS);
}

static fell_status pack_map(const fell_context *ctx, fell_record_packer *out, const fell_view *view,
                            const fell_terrain_set *terrain, fell_error *err)
{
    const fell_rect cells = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    FELL_TRY(check_size(cells.width, cells.height, err));
    const int32_t head[] = {(int32_t)fell_view_grid(view), cells.width, cells.height,
                            fell_view_border(view)};
    for (size_t i = 0; i < FELL_COUNT(head); i++)
        fell_pack_number(out, head[i]);

    pack_palette(out, view);
    pack_locations(out, view);
    FELL_TRY(pack_records(out, view, err));
    FELL_TRY(code_planes((plane_coder){.ctx = ctx, .view = view, .out = out}, err));
    fell_pack_number(out, terrain != NULL);
    return terrain ? fell_pack_set(out, terrain, 1U << fell_view_grid(view), err) : FELL_OK;
}

fell_status fell_view_pack(const fell_context *ctx, const fell_view *view,
                           const fell_terrain_set *terrain, fell_packed *packed, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_record_packer out = {.allocator = &allocator};
    fell_frame_start(&out, FELL_PACK_MAP);
    return fell_frame_finish(&out, pack_map(ctx, &out, view, terrain, err), packed, err);
}

static fell_status unpack_map(const fell_context *ctx, fell_record_unpacker *in, fell_map **map,
                              fell_error *err)
{
    fell_map_desc desc = {.grid =
                              (fell_grid)fell_unpack_number(in, FELL_GRID_SQUARE, FELL_GRID_HEX)};
    desc.width = fell_unpack_any(in);
    desc.height = fell_unpack_any(in);
    desc.border = fell_unpack_any(in);
    const size_t entries = fell_unpack_count(in, FELL_MAX_PALETTE);
    desc.fill = unpack_entry(in);
    FELL_TRY(fell_frame_check(in, false, err));
    FELL_TRY(check_size(desc.width, desc.height, err));

    fell_edit *edit;
    FELL_TRY(fell_map_create(ctx, &desc, map, err));
    FELL_TRY(fell_edit_begin(*map, NULL, &edit, err));
    for (size_t i = 1; i < entries && !in->failed; i++) {
        const fell_palette_entry entry = unpack_entry(in);
        uint16_t index;
        FELL_TRY(fell_edit_intern(edit, &entry, &index, err));
        in->failed |= index != i;
    }

    FELL_TRY(unpack_locations(in, edit, err));
    FELL_TRY(unpack_records(in, edit, err));
    FELL_TRY(code_planes(
        (plane_coder){.ctx = ctx, .view = fell_edit_view(edit), .in = in, .edit = edit}, err));
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(*map, err);
}

fell_status fell_map_unpack(const fell_context *ctx, const void *bytes, size_t size, fell_map **map,
                            fell_terrain_set **terrain, fell_error *err)
{
    fell_record_unpacker in;
    fell_terrain_set *set = NULL;
    *map = NULL;
    fell_status status = fell_frame_open(bytes, size, FELL_PACK_MAP, &in, err);
    if (status == FELL_OK)
        status = unpack_map(ctx, &in, map, err);
    const bool has_set = status == FELL_OK && fell_unpack_number(&in, 0, 1);
    if (has_set && terrain)
        status = fell_unpack_set(ctx, &in, &set, err);
    if (status == FELL_OK)
        status = fell_frame_check(&in, terrain || !has_set, err);

    if (status != FELL_OK) {
        fell_map_destroy(*map);
        fell_terrain_set_destroy(set);
        *map = NULL;
    }
    if (terrain)
        *terrain = status == FELL_OK ? set : NULL;
    return fell_blame_packed_data(status, err);
}
