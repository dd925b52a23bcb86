#include "database/sample.h"

#include "base/widgets.h"

#include <fellmap/edit.h>

enum {
    WIDTH = 10,
    HEIGHT = 6,
    CELL = 32,
    MAX_SISTERS = 4,
    MAX_BASES = 16, /* A faulty database may have a ring of them. */
};

/* '#' is the terrain, a digit is one of its sisters and '.' is a terrain that it does not join. */
static const char *const field_plan[HEIGHT] = {
    "11........", "11###...#.", ".1####....", "..#####222", "33###.##42", "33#.....44",
};
static const char *const frame_plan[HEIGHT] = {
    "##########", "#11..1..1#", "#11.....1#", "#1.....1.#", "#11..111.#", "##########",
};

struct sample {
    GtkWidget *widget, *pictures[2], *caption;
    fell_terrain_set *set;
    const fell_terrain *terrain, *unrelated, *sisters[MAX_SISTERS];
    int sister_count;
};

sample *sample_create(void)
{
    static const char *const names[] = {"Preview on squares", "Preview on hexes"};
    sample *s = g_new0(sample, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        s->pictures[i] = widget_describe(
            g_object_new(GTK_TYPE_PICTURE, "can-shrink", FALSE, "halign", GTK_ALIGN_CENTER, NULL),
            names[i]);
    s->caption = paragraph_new("", "dim-label");
    s->widget = COLUMN(10, s->pictures[0], s->pictures[1], s->caption);
    gtk_widget_set_size_request(s->widget, WIDTH * CELL, -1);
    return s;
}

void sample_destroy(sample *s)
{
    fell_terrain_set_destroy(s->set);
    g_free(s);
}

GtkWidget *sample_widget(const sample *s)
{
    return s->widget;
}

static bool is_ground(const fell_terrain *terrain)
{
    return *terrain->id != '^' && !fell_is_mandatory_id(terrain->id);
}

/* Of equal ranks, the sheets decide. */
static bool covers_terrain(sample *s, const fell_database *database, const fell_terrain *other)
{
    if (other->rank == s->terrain->rank)
        fell_database_load_sheet(database, other->id, FELL_GRID_SQUARE, s->set, NULL);
    return fell_terrain_is_beneath(s->set, s->terrain, other);
}

/* Its base, or else the first ground that is not among `sisters` and leaves its outline in sight.
 */
static const fell_terrain *find_stranger(sample *s, const fell_database *database,
                                         const char *const *sisters)
{
    const fell_terrain *base = fell_terrain_set_find(s->set, s->terrain->base);
    if (base && is_ground(base) && !g_strv_contains(sisters, base->id))
        return base;

    size_t count;
    const fell_terrain *all = fell_terrain_set_list(s->set, &count);
    const fell_terrain *backdrop = all + count - 1;
    for (const fell_terrain *other = all; other < backdrop; other++)
        if (other != s->terrain && is_ground(other) && !other->no_spread &&
            !g_strv_contains(sisters, other->id) && !covers_terrain(s, database, other))
            return other;
    return backdrop;
}

/* A frame has no use for sisters, but it looks different beside water. */
static void choose_sea(sample *s)
{
    size_t count;
    const fell_terrain *all = fell_terrain_set_list(s->set, &count);
    for (const fell_terrain *other = all; other < all + count && !s->sister_count; other++)
        if (other->graphic == FELL_GRAPHIC_WATER && is_ground(other))
            s->sisters[s->sister_count++] = other;
}

static void choose_neighbors(sample *s, const fell_database *database)
{
    g_auto(GStrv) ids = g_strsplit(s->terrain->sisters, ",", 0);
    s->sister_count = 0;
    if (s->terrain->graphic == FELL_GRAPHIC_EDGE)
        choose_sea(s);
    for (char **id = ids; *id; id++) {
        const fell_terrain *sister = fell_terrain_set_find(s->set, g_strstrip(*id));
        if (sister && !fell_is_mandatory_id(*id) && s->sister_count < MAX_SISTERS)
            s->sisters[s->sister_count++] = sister;
    }
    s->unrelated = find_stranger(s, database, (const char *const *)ids);
}

static const fell_terrain *terrain_for(const sample *s, char symbol)
{
    if (symbol == '#')
        return s->terrain;
    return symbol == '.' || !s->sister_count ? s->unrelated
                                             : s->sisters[(symbol - '1') % s->sister_count];
}

static fell_status paint(const sample *s, fell_edit *edit)
{
    const char *const *plan = s->terrain->graphic == FELL_GRAPHIC_EDGE ? frame_plan : field_plan;
    uint16_t cells[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const char *id = terrain_for(s, plan[i / WIDTH][i % WIDTH])->id;
        const fell_palette_entry entry = {*id == '^' ? s->unrelated->id : id,
                                          .overlay = *id == '^' ? id + 1 : NULL};
        FELL_TRY(fell_edit_intern(edit, &entry, &cells[i], NULL));
    }
    return fell_edit_write(edit, FELL_PLANE_TERRAIN, (fell_rect){0, 0, WIDTH, HEIGHT}, cells, WIDTH,
                           NULL);
}

static GdkTexture *draw(const sample *s, fell_grid grid)
{
    g_autoptr(fell_map) map = NULL;
    fell_edit *edit;
    const fell_map_desc desc = {.grid = grid, .width = WIDTH, .height = HEIGHT};
    if (fell_map_create(NULL, &desc, &map, NULL) != FELL_OK ||
        fell_edit_begin(map, NULL, &edit, NULL) != FELL_OK || paint(s, edit) != FELL_OK)
        return NULL;
    const fell_render_options options = {
        .style = FELL_STYLE_ICONS, .cell = CELL, .terrain = s->set};
    GdkTexture *picture = texture_render(fell_edit_view(edit), &options);
    return grid == FELL_GRID_SQUARE ? texture_on_checkerboard(picture) : picture;
}

static void explain(const sample *s)
{
    static const char *const lacks[2][2] = {
        {"It has no sheets, so its color shows. ", "It has no square sheet. "},
        {"It has no hex sheet. ", ""}};
    g_autoptr(GString) text = g_string_new(
        lacks[sample_sheet(s, FELL_GRID_SQUARE) != NULL][sample_sheet(s, FELL_GRID_HEX) != NULL]);
    if (s->terrain->graphic == FELL_GRAPHIC_EDGE) {
        label_printf(s->caption, "%sShown as the frame of a map.", text->str);
        return;
    }

    g_string_append_printf(text, "Shown on %s", s->unrelated->id);
    for (int i = 0; i < s->sister_count; i++)
        g_string_append_printf(text, "%s%s",
                               i > 0                  ? ", "
                               : s->sister_count == 1 ? ", beside its sister "
                                                      : ", beside its sisters ",
                               s->sisters[i]->id);
    label_printf(s->caption, "%s.", text->str);
}

static void load_bases(sample *s, const fell_database *database, const fell_terrain *terrain)
{
    for (int i = 0; i < MAX_BASES && (terrain = fell_terrain_set_find(s->set, terrain->base)); i++)
        fell_database_load_sheet(database, terrain->id, FELL_GRID_SQUARE, s->set, NULL);
}

/* Only the few sheets in sight are decoded, so that this keeps up with typing. */
static void load_neighbor(sample *s, const fell_database *database, const fell_terrain *terrain)
{
    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++)
        if (!fell_terrain_set_sheet(s->set, terrain, grid))
            fell_database_load_sheet(database, terrain->id, grid, s->set, NULL);
    load_bases(s, database, terrain);
}

static fell_status load_own_sheets(sample *s, const fell_database *database, fell_error *err)
{
    fell_status status = FELL_OK;
    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++) {
        fell_error fault;
        if (fell_database_load_sheet(database, s->terrain->id, grid, s->set, &fault) != FELL_OK)
            status = FELL_FAIL(err, fault.status, "%s sheet: %s",
                               grid == FELL_GRID_HEX ? "hex" : "square", fault.message);
    }
    load_bases(s, database, s->terrain);
    return status;
}

/* It comes last, for a database that has no other stranger. No real id has a space. */
static fell_status add_backdrop(fell_terrain_set *set, const char *id, fell_error *err)
{
    const fell_terrain *shown = fell_terrain_set_find(set, id);
    const fell_terrain backdrop = {"plain gray", .color = 0xFF909090,
                                   .rank = shown ? shown->rank : 0};
    return fell_terrain_set_put(set, &backdrop, err);
}

static bool read_terrain(sample *s, const fell_database *database, const char *id)
{
    g_clear_pointer(&s->set, fell_terrain_set_destroy);
    fell_error fault;
    const bool is_read =
        fell_database_terrain(database, FELL_USE_WITHOUT_ICONS, &s->set, &fault) == FELL_OK &&
        add_backdrop(s->set, id, &fault) == FELL_OK;
    s->terrain = is_read ? fell_terrain_set_find(s->set, id) : NULL;
    if (!is_read)
        label_printf(s->caption, "There is no preview until this is mended: %s.", fault.message);
    return s->terrain != NULL;
}

fell_status sample_show(sample *s, const fell_database *database, const char *id, fell_error *err)
{
    fell_status status = FELL_OK;
    if (read_terrain(s, database, id)) {
        status = load_own_sheets(s, database, err);
        choose_neighbors(s, database);
        load_neighbor(s, database, s->unrelated);
        for (int i = 0; i < s->sister_count; i++)
            load_neighbor(s, database, s->sisters[i]);
        explain(s);
    }

    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++) {
        g_autoptr(GdkTexture) picture = s->terrain ? draw(s, grid) : NULL;
        gtk_picture_set_paintable(GTK_PICTURE(s->pictures[grid]), GDK_PAINTABLE(picture));
    }
    return status;
}

const fell_icon_sheet *sample_sheet(const sample *s, fell_grid grid)
{
    return s->terrain ? fell_terrain_set_sheet(s->set, s->terrain, grid) : NULL;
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
