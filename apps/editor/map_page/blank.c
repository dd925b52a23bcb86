/* The form for a new map. */
#include "map_page/map_page.h"

#include "base/dialogs.h"
#include "base/preferences.h"
#include "base/widgets.h"
#include "map/parts.h"

#include <fellmap/internal/database.h>

enum {
    LARGE_SIDE = 8192,
    LAND_HEIGHT = 500,
    FIRST_TILE_KIND = 2, /* Those before it are Wesnoth's, and take no database. */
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
    GStrv databases; /* The folders of the sets after the first. */
    bool had_heights;
} new_map_form;

static void release(void *data)
{
    g_strfreev(((new_map_form *)data)->databases);
    g_free(data);
}

/* A database becomes a recent file when it is opened, or first saved. */
static GStrv recent_databases(void)
{
    g_auto(GStrv) recent = preferences_list("recent");
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (char **path = recent; *path; path++)
        if (fell_path_is_database(*path))
            g_strv_builder_add(found, *path);
    return g_strv_builder_end(found);
}

static GStrv titles_of_sets(char *const *databases)
{
    g_autoptr(GStrvBuilder) titles = g_strv_builder_new();
    g_autofree char *preferred = preferred_assets.terrain
                                     ? g_filename_display_basename(preferred_assets.terrain)
                                     : g_strdup("Built in");
    g_strv_builder_add(titles, preferred);

    for (char *const *path = databases; *path; path++) {
        g_autofree char *name = g_filename_display_basename(*path);
        g_strv_builder_add(titles, name);
    }
    return g_strv_builder_end(titles);
}

static void follow_set(GtkDropDown *sets, GParamSpec *property G_GNUC_UNUSED, GtkDropDown *kind)
{
    if (gtk_drop_down_get_selected(sets) > 0 && gtk_drop_down_get_selected(kind) < FIRST_TILE_KIND)
        gtk_drop_down_set_selected(kind, FIRST_TILE_KIND);
}

static void follow_kind(GtkDropDown *kind, GParamSpec *property G_GNUC_UNUSED, GtkDropDown *sets)
{
    if (gtk_drop_down_get_selected(kind) < FIRST_TILE_KIND)
        gtk_drop_down_set_selected(sets, 0);
}

static const char *terrain_in(const form *f, const new_map_form *a)
{
    const guint chosen = form_choice(f, "Terrain set");
    return chosen ? a->databases[chosen - 1] : preferred_assets.terrain;
}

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
    if (is_too_small) {
        form_note(f, "Land has at least 128 vertices a side.");
    } else if (MAX(size.x, size.y) > LARGE_SIDE) {
        form_note(f, "Over 8,192 a side, work on the whole map is slow.");
    } else if (kind == kinds) {
        form_note(f, "%s", map_size_warning(size));
    } else if (form_choice(f, "Terrain set") > 0) {
        g_autofree char *folder = folder_title(terrain_in(f, a));
        form_note(f, "The set is in %s.", folder);
    }
    return !is_too_small;
}

static fell_status make(const struct kind *kind, fell_point size, const char *terrain,
                        fell_map **map, fell_error *err)
{
    /* A database need not have the ground that a blank map has otherwise. */
    g_autoptr(fell_terrain_set) set = NULL;
    if (kind >= kinds + FIRST_TILE_KIND && terrain && fell_path_is_database(terrain))
        FELL_TRY(
            fell_database_load_terrain(NULL, terrain, fell_use_with_icons(kind->grid), &set, err));
    const fell_terrain *ground = set ? fell_terrain_set_ground(set) : NULL;

    const fell_blank_desc desc = {.path = kind->name,
                                  .width = size.x,
                                  .height = size.y,
                                  .has_grid = true,
                                  .grid = kind->grid,
                                  .fill = ground ? ground->id : kind->fill,
                                  .has_heights = kind->has_heights,
                                  .land_height = LAND_HEIGHT,
                                  .assets_desc = preferred_assets_with(terrain)};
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
    if (make(kind, size_in(f), terrain_in(f, a), &map, &err) != FELL_OK)
        dialog_error(a->parent, "Cannot Make That Map", &err);
    else
        a->made(a->data, map_page_new(g_steal_pointer(&map), kind->name, terrain_in(f, a)));
}

void map_page_ask_new(GtkWidget *parent, void (*made)(void *data, EditorPage *page), void *data)
{
    const char *titles[G_N_ELEMENTS(kinds) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        titles[i] = kinds[i].title;

    form *f = form_new(parent, "New Map", NULL, "C_reate");
    new_map_form a = {made, data, .parent = parent, .databases = recent_databases()};
    a.sides[0] = form_add_number(f, "Width", 30, 1, FELL_MAX_SIDE, 1);
    a.sides[1] = form_add_number(f, "Height", 24, 1, FELL_MAX_SIDE, 1);

    g_auto(GStrv) set_titles = titles_of_sets(a.databases);
    GtkWidget *kind = form_add_choice(f, "Kind", titles, 0);
    GtkWidget *sets = form_add_choice(f, "Terrain set", (const char *const *)set_titles, 0);
    g_signal_connect_object(kind, "notify::selected", G_CALLBACK(follow_kind), sets, 0);
    g_signal_connect_object(sets, "notify::selected", G_CALLBACK(follow_set), kind, 0);
    form_show(f, (form_handler){create, check, g_memdup2(&a, sizeof a), release});
}
