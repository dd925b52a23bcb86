#include "diff_picture.h"

#include <string.h>

enum {
    GAP = 24
};

#define DIMMED 0x98202226U
#define CHANGED 0xFFFF2BD6U
#define ADDED 0x8020D040U
#define REMOVED 0x80E02020U

typedef struct half {
    const fell_view *view, *other;
    fell_offset offset;
    bool is_after;
    fell_styling styling;
    fell_renderer *renderer;
    fell_rect place;
} half;

static bool entry_at(const fell_view *view, fell_point cell, fell_palette_entry *entry)
{
    uint16_t value = 0;
    const bool inside = fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){cell.x, cell.y, 1, 1},
                                       &value, 1, NULL) == FELL_OK;
    *entry = fell_view_palette_entry(view, value);
    return inside;
}

static const char *name_at(const fell_view *view, fell_point cell)
{
    size_t count;
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++)
        if (at->cell.x == cell.x && at->cell.y == cell.y)
            return at->name;
    return "";
}

static fell_highlight highlight_cell(void *user, fell_point cell)
{
    const half *h = user;
    const fell_point there = (h->is_after ? fell_offset_undo : fell_offset_apply)(h->offset, cell);
    fell_palette_entry entries[2];
    entry_at(h->view, cell, &entries[0]);
    if (!entry_at(h->other, there, &entries[1]))
        return (fell_highlight){.tint = h->is_after ? ADDED : REMOVED};
    const bool same = fell_entry_equal(&entries[0], &entries[1]) &&
                      strcmp(name_at(h->view, cell), name_at(h->other, there)) == 0;
    return same ? (fell_highlight){.tint = DIMMED} : (fell_highlight){.ring = CHANGED};
}

static fell_status draw_halves(const void *source, fell_rect area, void *pixels, size_t stride,
                               fell_error *err)
{
    for (int32_t y = 0; y < area.height; y++)
        memset((uint32_t *)pixels + (size_t)y * stride, 0, (size_t)area.width * sizeof(uint32_t));
    for (const half *h = source; h < (const half *)source + 2; h++) {
        const int32_t left = MAX(area.x, h->place.x);
        const fell_rect part = {left - h->place.x, area.y,
                                MIN(area.x + area.width, h->place.x + h->place.width) - left,
                                MIN(area.height, h->place.height - area.y)};
        if (part.width > 0 && part.height > 0)
            FELL_TRY(fell_renderer_draw(h->renderer, part, (uint32_t *)pixels + (left - area.x),
                                        stride, err));
    }
    return FELL_OK;
}

fell_status save_diff_picture(session *run, const arguments *args,
                              fell_document *const documents[2], fell_offset offset,
                              fell_render_options options, fell_error *err)
{
    half halves[2] = {0};
    fell_picture picture = {.width = -GAP, .draw = draw_halves, .source = halves};
    fell_status status = FELL_OK;

    options.highlight = highlight_cell;
    options.locations = true;
    for (int i = 0; i < 2 && status == FELL_OK; i++) {
        halves[i] = (half){fell_map_view(fell_document_map(documents[i])),
                           fell_map_view(fell_document_map(documents[!i])), offset, .is_after = i};
        fell_render_options own = options;
        own.user = &halves[i];
        /* Changes are easier to spot on flat colors. */
        if (own.style == FELL_STYLE_AUTO && !fell_view_has_plane(halves[i].view, FELL_PLANE_HEIGHT))
            own.style = FELL_STYLE_COLOR;
        status = fell_document_apply_style(run->ctx, documents[i], halves[i].view, &own,
                                           &halves[i].styling, err);
        if (status == FELL_OK)
            status = fell_renderer_create(run->ctx, halves[i].view, &own, &halves[i].renderer, err);

        halves[i].place =
            status == FELL_OK ? fell_renderer_bounds(halves[i].renderer) : (fell_rect){0};
        halves[i].place.x = picture.width + GAP;
        picture.width = halves[i].place.x + halves[i].place.width;
        picture.height = MAX(picture.height, halves[i].place.height);
    }
    if (status == FELL_OK)
        status = save_picture(run, args, &picture, err);
    for (int i = 0; i < 2; i++) {
        fell_renderer_destroy(halves[i].renderer);
        fell_styling_release(&halves[i].styling);
    }
    return status;
}
