/* The form for a new map. */
#include "map_page/map_page.h"

#include "base/dialogs.h"
#include "base/preferences.h"
#include "map/parts.h"

enum {
    LARGE_SIDE = 8192,
    LAND_HEIGHT = 500,
};

static const struct kind {
    const char *title, *name;
    const char *fill; /* NULL for the default. */
    fell_grid grid;
    bool has_heights;
} kinds[] = {
    {"Wesnoth map", "Untitled.map", NULL, .grid = FELL_GRID_HEX},
    {"Wesnoth mask", "Untitled.mask", "_f", .grid = FELL_GRID_HEX},
    {"Square tiles", "Untitled.tmx", NULL, .grid = FELL_GRID_SQUARE},
    {"Hex tiles", "Untitled.tmx", NULL, .grid = FELL_GRID_HEX},
    {"Land with heights", "Untitled.fell", NULL, FELL_GRID_SQUARE, .has_heights = true},
};

typedef struct new_map_form {
    void (*made)(void *data, EditorPage *page);
    void *data;
    GtkWidget *parent, *sides[2];
    bool had_heights;
} new_map_form;

static fell_point size_in(const form *f)
{
    return (fell_point){(int32_t)form_number(f, "Width"), (int32_t)form_number(f, "Height")};
}

static bool check(form *f, void *data)
{
    new_map_form *a = data;
    const struct kind *kind = &kinds[form_choice(f, "Kind")];
    if (kind->has_heights != a->had_heights) {
        a->had_heights = kind->has_heights;
        for (int i = 0; i < 2; i++)
            gtk_spin_button_set_value(GTK_SPIN_BUTTON(a->sides[i]), kind->has_heights ? 256 : 30);
    }

    const fell_point size = size_in(f);
    const bool is_too_small = kind->has_heights && MIN(size.x, size.y) < FELL_MIN_VERTEX_SIDE;
    form_note(f, "%s",
              is_too_small ? "Land has at least 128 vertices a side."
              : MAX(size.x, size.y) > LARGE_SIDE
                  ? "Over 8,192 a side, work on the whole map is slow."
              : kind == kinds ? map_size_warning(size)
                              : "");
    return !is_too_small;
}

static fell_status make(const struct kind *kind, fell_point size, fell_map **map, fell_error *err)
{
    const fell_blank_desc desc = {.path = kind->name,
                                  .width = size.x,
                                  .height = size.y,
                                  .has_grid = true,
                                  .grid = kind->grid,
                                  .fill = kind->fill,
                                  .has_heights = kind->has_heights,
                                  .land_height = LAND_HEIGHT,
                                  .assets_desc = preferred_assets};
    fell_document *document;
    FELL_TRY(fell_document_create(NULL, &desc, &document, err));
    *map = fell_document_take_map(document);
    return FELL_OK;
}

static void create(form *f, void *data)
{
    const new_map_form *a = data;
    const struct kind *kind = &kinds[form_choice(f, "Kind")];
    g_autoptr(fell_map) map = NULL;
    fell_error err;
    if (make(kind, size_in(f), &map, &err) != FELL_OK)
        dialog_error(a->parent, "Cannot Make That Map", &err);
    else
        a->made(a->data, map_page_new(g_steal_pointer(&map), kind->name, preferred_assets.terrain));
}

void map_page_ask_new(GtkWidget *parent, void (*made)(void *data, EditorPage *page), void *data)
{
    const char *titles[G_N_ELEMENTS(kinds) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        titles[i] = kinds[i].title;

    form *f = form_new(parent, "New Map", NULL, "C_reate");
    new_map_form a = {made, data, .parent = parent};
    a.sides[0] = form_add_number(f, "Width", 30, 1, FELL_MAX_SIDE, 1);
    a.sides[1] = form_add_number(f, "Height", 24, 1, FELL_MAX_SIDE, 1);
    form_add_choice(f, "Kind", titles, 0);
    form_show(f, (form_handler){create, check, g_memdup2(&a, sizeof a), g_free});
}
