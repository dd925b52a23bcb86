#include "database/preview.h"

#include "base/widgets.h"

#include <fellmap/edit.h>

enum {
    WIDTH = 10,
    HEIGHT = 6,
    CELL = 32,
    MOST_SISTERS = 4,
};

/* '#' is the terrain, a digit is one of its sisters and '.' is a terrain that it does not join. */
static const char *const field_plan[HEIGHT] = {
    "11........", "11###...#.", ".1####....", "..#####222", "33###.##42", "33#.....44",
};
static const char *const frame_plan[HEIGHT] = {
    "##########", "#11..1..1#", "#11.....1#", "#1.....1.#", "#11..111.#", "##########",
};

struct preview {
    GtkWidget *widget, *pictures[2], *caption;
    fell_terrain_set *set;
    const fell_terrain *terrain, *stranger, *sisters[MOST_SISTERS];
    int sister_count;
};

preview *preview_create(void)
{
    static const char *const names[] = {"Preview on squares", "Preview on hexes"};
    preview *p = g_new0(preview, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        p->pictures[i] = widget_describe(
            g_object_new(GTK_TYPE_PICTURE, "can-shrink", FALSE, "halign", GTK_ALIGN_CENTER, NULL),
            names[i]);
    p->caption = paragraph_new("", "dim-label");
    p->widget = COLUMN(10, p->pictures[0], p->pictures[1], p->caption);
    gtk_widget_set_size_request(p->widget, WIDTH * CELL, -1);
    return p;
}

void preview_destroy(preview *p)
{
    fell_terrain_set_destroy(p->set);
    g_free(p);
}

GtkWidget *preview_widget(const preview *p)
{
    return p->widget;
}

static bool is_ground(const fell_terrain *terrain)
{
    return *terrain->id != '^' && !fell_is_mandatory_id(terrain->id);
}

/* The first other ground that is not among `sisters`. */
static const fell_terrain *find_stranger(const preview *p, const char *const *sisters)
{
    size_t count;
    const fell_terrain *all = fell_terrain_set_list(p->set, &count);
    for (const fell_terrain *other = all; other < all + count; other++)
        if (other != p->terrain && is_ground(other) && !g_strv_contains(sisters, other->id))
            return other;
    return NULL;
}

/* A frame has no use for sisters, but it looks different beside water. */
static void choose_sea(preview *p)
{
    size_t count;
    const fell_terrain *all = fell_terrain_set_list(p->set, &count);
    for (const fell_terrain *other = all; other < all + count && !p->sister_count; other++)
        if (other->graphic == FELL_GRAPHIC_WATER && is_ground(other))
            p->sisters[p->sister_count++] = other;
}

static void choose_neighbors(preview *p)
{
    g_auto(GStrv) ids = g_strsplit(p->terrain->sisters, ",", 0);
    p->sister_count = 0;
    if (p->terrain->graphic == FELL_GRAPHIC_EDGE)
        choose_sea(p);
    for (char **id = ids; *id; id++) {
        const fell_terrain *sister = fell_terrain_set_find(p->set, g_strstrip(*id));
        if (sister && !fell_is_mandatory_id(*id) && p->sister_count < MOST_SISTERS)
            p->sisters[p->sister_count++] = sister;
    }
    p->stranger = find_stranger(p, (const char *const *)ids);
}

static const fell_terrain *terrain_for(const preview *p, char symbol)
{
    if (symbol == '#')
        return p->terrain;
    return symbol == '.' || !p->sister_count ? p->stranger
                                             : p->sisters[(symbol - '1') % p->sister_count];
}

static fell_status paint(const preview *p, fell_edit *edit)
{
    const char *const *plan = p->terrain->graphic == FELL_GRAPHIC_EDGE ? frame_plan : field_plan;
    uint16_t cells[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const char *id = terrain_for(p, plan[i / WIDTH][i % WIDTH])->id;
        const fell_palette_entry entry = {*id == '^' ? p->stranger->id : id,
                                          .overlay = *id == '^' ? id + 1 : NULL};
        FELL_TRY(fell_edit_intern(edit, &entry, &cells[i], NULL));
    }
    return fell_edit_write(edit, FELL_PLANE_TERRAIN, (fell_rect){0, 0, WIDTH, HEIGHT}, cells, WIDTH,
                           NULL);
}

static GdkTexture *draw(const preview *p, fell_grid grid)
{
    g_autoptr(fell_map) map = NULL;
    fell_edit *edit;
    const fell_map_desc desc = {.grid = grid, .width = WIDTH, .height = HEIGHT};
    if (fell_map_create(NULL, &desc, &map, NULL) != FELL_OK ||
        fell_edit_begin(map, NULL, &edit, NULL) != FELL_OK || paint(p, edit) != FELL_OK)
        return NULL;
    const fell_render_options options = {
        .style = FELL_STYLE_ICONS, .cell = CELL, .terrain = p->set};
    return texture_render(fell_edit_view(edit), &options);
}

static void explain(const preview *p)
{
    static const char *const lacks[2][2] = {
        {"It has no sheets, so its color shows. ", "It has no square sheet. "},
        {"It has no hex sheet. ", ""}};
    g_autoptr(GString) text = g_string_new(
        lacks[preview_sheet(p, FELL_GRID_SQUARE) != NULL][preview_sheet(p, FELL_GRID_HEX) != NULL]);
    if (p->terrain->graphic == FELL_GRAPHIC_EDGE) {
        label_printf(p->caption, "%sShown as the frame of a map.", text->str);
        return;
    }
    g_string_append_printf(text, "Shown on %s", p->stranger->id);
    for (int i = 0; i < p->sister_count; i++)
        g_string_append_printf(text, "%s%s",
                               i > 0                  ? ", "
                               : p->sister_count == 1 ? ", beside its sister "
                                                      : ", beside its sisters ",
                               p->sisters[i]->id);
    label_printf(p->caption, "%s.", text->str);
}

/* Only the few sheets in sight are decoded, so that this keeps up with typing. */
static fell_status load_sheets(preview *p, const fell_database *database, fell_grid grid,
                               fell_error *err)
{
    fell_database_load_sheet(database, p->stranger->id, grid, p->set, NULL);
    for (int i = 0; i < p->sister_count; i++)
        fell_database_load_sheet(database, p->sisters[i]->id, grid, p->set, NULL);
    fell_error fault;
    if (fell_database_load_sheet(database, p->terrain->id, grid, p->set, &fault) == FELL_OK)
        return FELL_OK;
    return FELL_FAIL(err, fault.status, "%s sheet: %s", grid == FELL_GRID_HEX ? "hex" : "square",
                     fault.message);
}

static bool read_terrain(preview *p, const fell_database *database, const char *id)
{
    /* It comes last, for a database that has no other stranger. No real id has a space. */
    static const fell_terrain backdrop = {"plain gray", .color = 0xFF909090};
    g_clear_pointer(&p->set, fell_terrain_set_destroy);
    fell_error fault;
    const bool is_read =
        fell_database_terrain(database, FELL_USE_WITHOUT_ICONS, &p->set, &fault) == FELL_OK &&
        fell_terrain_set_put(p->set, &backdrop, &fault) == FELL_OK;
    p->terrain = is_read ? fell_terrain_set_find(p->set, id) : NULL;
    if (!is_read)
        label_printf(p->caption, "There is no preview until this is mended: %s.", fault.message);
    return p->terrain != NULL;
}

fell_status preview_show(preview *p, const fell_database *database, const char *id, fell_error *err)
{
    const bool is_read = read_terrain(p, database, id);
    fell_status status = FELL_OK;
    if (is_read)
        choose_neighbors(p);
    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++) {
        if (is_read && load_sheets(p, database, grid, err) != FELL_OK)
            status = FELL_ERROR_INPUT;
        g_autoptr(GdkTexture) picture = is_read ? draw(p, grid) : NULL;
        gtk_picture_set_paintable(GTK_PICTURE(p->pictures[grid]), GDK_PAINTABLE(picture));
    }
    if (is_read)
        explain(p);
    return status;
}

const fell_icon_sheet *preview_sheet(const preview *p, fell_grid grid)
{
    return p->terrain ? fell_terrain_set_sheet(p->set, p->terrain, grid) : NULL;
}

GdkTexture *texture_of_icons(const fell_icon_sheet *sheet, int first, int count)
{
    const size_t width = (size_t)count * (size_t)sheet->width;
    const size_t stride = (size_t)sheet->count * (size_t)sheet->width;
    const uint32_t *start = sheet->pixels + (size_t)first * (size_t)sheet->width;
    uint32_t *pixels = g_new(uint32_t, width * (size_t)sheet->height);
    for (size_t y = 0; y < (size_t)sheet->height; y++)
        memcpy(pixels + y * width, start + y * stride, width * sizeof *pixels);
    return texture_take(pixels, (int)width, sheet->height);
}
