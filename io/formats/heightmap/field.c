#include "formats/heightmap/field.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/history.h>
#include <fellmap/internal/work.h>

fell_status fell_heightfield_start(const fell_context *ctx, fell_heightfield *field, int32_t width,
                                   int32_t height, const fell_palette_entry *fill, fell_error *err)
{
    *field = (fell_heightfield){.width = width, .height = height, .gauge = FELL_WORLD_GAUGE};
    const fell_map_desc desc = {FELL_GRID_SQUARE, MAX(width, FELL_MIN_VERTEX_SIDE) - 1,
                                MAX(height, FELL_MIN_VERTEX_SIDE) - 1,
                                .fill = fill ? *fill : (fell_palette_entry){.terrain = "Grass"}};
    FELL_TRY(fell_map_create_spilling(ctx, &desc, &field->map, err));
    return fell_edit_begin(field->map, NULL, &field->edit, err);
}

void fell_heightfield_release(fell_heightfield *field)
{
    fell_map_destroy(field->map);
    *field = (fell_heightfield){0};
}

fell_surface fell_heightfield_surface(const fell_heightfield *field, fell_plane plane)
{
    return fell_surface_of(fell_edit_view(field->edit), plane,
                           (fell_rect){0, 0, field->width, field->height});
}

typedef struct pouring {
    const fell_surface *surface;
    fell_plane plane;
    fell_blocks blocks;
    uint16_t *chunks; /* One for each worker. */
} pouring;

static fell_status pour_block(void *user, fell_batch *batch, size_t block, int worker,
                              fell_error *err)
{
    const pouring *p = user;
    uint16_t *chunk = p->chunks + (size_t)worker * FELL_CHUNK_VALUES;
    fell_rect area = fell_block_at(&p->blocks, block);
    area.width = MIN(area.width, p->surface->width - area.x);
    area.height = MIN(area.height, p->surface->height - area.y);
    FELL_TRY(p->surface->read(p->surface, area, chunk, FELL_CHUNK_SIDE, err));
    return fell_batch_put(batch, p->plane, chunk, FELL_CHUNK_SIDE, err);
}

fell_status fell_heightfield_pour(const fell_context *ctx, fell_heightfield *field,
                                  fell_plane plane, const fell_surface *surface,
                                  const fell_rect *area, fell_error *err)
{
    g_autofree uint16_t *chunks =
        g_try_new0(uint16_t, (size_t)fell_context_workers(ctx) * FELL_CHUNK_VALUES);
    if (!chunks)
        return FELL_FAIL_MEMORY(err);
    pouring p = {surface, plane,
                 fell_view_blocks(fell_edit_view(field->edit), plane, FELL_CHUNK_SIDE, area),
                 chunks};
    return fell_edit_pass(ctx, field->edit,
                          &(fell_pass){p.blocks, pour_block, &p, area ? NULL : "shaping"}, err);
}
