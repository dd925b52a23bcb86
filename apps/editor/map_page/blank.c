/* The form for a new map. */
#include "map_page/map_page.h"

#include "base/dialogs.h"
#include "base/preferences.h"
#include "map/parts.h"

#include <fellmap/internal/recipes.h>

enum {
    LARGE_SIDE = 8192,
    LAND_HEIGHT = 500,
};

static const struct kind {
    const char *title, *name, *fill;
    fell_grid grid;
    bool has_heights;
} kinds[] = {
    {"Wesnoth map", "Untitled.map", "Gg", .grid = FELL_GRID_HEX},
    {"Wesnoth mask", "Untitled.mask", "_f", .grid = FELL_GRID_HEX},
    {"Square tiles", "Untitled.tmx", "Grass", .grid = FELL_GRID_SQUARE},
    {"Hex tiles", "Untitled.tmx", "Grass", .grid = FELL_GRID_HEX},
    {"Land with heights", "Untitled.fell", "Grass", FELL_GRID_SQUARE, .has_heights = true},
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
    const bool is_hex = kind->grid == FELL_GRID_HEX;
    const int32_t extra = is_hex ? 2 : kind->has_heights ? -1 : 0;
    const fell_map_desc desc = {kind->grid, size.x + extra, size.y + extra, is_hex,
                                .fill.terrain = kind->fill};
    FELL_TRY(fell_map_create_roomy(NULL, &desc, map, err));
    if (!kind->has_heights)
        return FELL_OK;

    fell_edit *edit;
    FELL_TRY(fell_edit_begin(*map, NULL, &edit, err));
    FELL_TRY(fell_edit_fill(edit, FELL_PLANE_HEIGHT,
                            fell_view_bounds(fell_map_view(*map), FELL_PLANE_HEIGHT), LAND_HEIGHT,
                            err));
    FELL_TRY(fell_land_flood(NULL, edit, FELL_SEA_ALL, err));
    return fell_edit_commit(edit, err);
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
        a->made(a->data, map_page_new(g_steal_pointer(&map), kind->name, preferred_game.terrain));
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
