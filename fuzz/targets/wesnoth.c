/* Wesnoth's maps in all dialects, as masks and in scenarios: read, saved as they are, and changed.
 */
#include "fuzz.h"

#include <string.h>

static const struct {
    const char *name, *format;
} variants[] = {
    {"a.map", NULL},
    {"a.mask", NULL},
    {"a", NULL},
    {"a.map", "wesnoth"},
    {"a.map", "wesnoth-1.12"},
    {"a.map", "wesnoth-1.3.2"},
    {"a.map", "wesnoth-1.3.1"},
    {"a.map", "wesnoth-letters"},
};

static void require_same_bytes(const fuzz_input *input, const fell_document *document)
{
    const char *path = fuzz_vacant_path("same");
    if (!fuzz_ok(fell_document_save(input->ctx, document, path, NULL, &fuzz_error)))
        return;
    g_autofree char *text = NULL;
    gsize size;
    FUZZ_REQUIRE(g_file_get_contents(path, &text, &size, NULL));
    FUZZ_REQUIRE(size == input->whole.size && memcmp(text, input->whole.text, size) == 0);
}

static void change(fell_map *map, bool resizes)
{
    fell_edit *edit;
    uint16_t hills;
    FUZZ_REQUIRE(fell_edit_begin(map, NULL, &edit, NULL) == FELL_OK);
    const fell_rect all = fell_view_bounds(fell_map_view(map), FELL_PLANE_TERRAIN);
    const fell_point middle = {all.width / 2, all.height / 2};
    fuzz_ok(fell_edit_intern(edit, &(fell_palette_entry){.terrain = "Hh"}, &hills, &fuzz_error));
    fuzz_ok(fell_edit_fill(edit, FELL_PLANE_TERRAIN, (fell_rect){middle.x, middle.y, 1, 1}, hills,
                           &fuzz_error));
    fuzz_ok(fell_edit_set_location(edit, "2", &middle, &fuzz_error));
    if (resizes)
        fuzz_ok(fell_edit_resize(edit, (fell_margins){.left = 2, .bottom = 1}, hills, &fuzz_error));
    fuzz_ok(fell_edit_commit(edit, &fuzz_error));
}

static void save_changed(const fuzz_input *input, fell_document *document)
{

    fuzz_ok(fell_document_upgrade(input->ctx, document, true, &fuzz_error));
    change(fell_document_map(document), input->whole.size / G_N_ELEMENTS(variants) % 2);
    const fell_save_options lossy = {.lossy = true};
    fuzz_ok(
        fell_document_save(input->ctx, document, fuzz_vacant_path("changed"), &lossy, &fuzz_error));
    const fell_save_options other = {variants[3 + input->whole.size % 5].format, .lossy = true};
    fuzz_ok(
        fell_document_save(input->ctx, document, fuzz_vacant_path("other"), &other, &fuzz_error));
}

static void run(const fuzz_input *input)
{
    static fell_assets *assets;
    if (!assets)
        FUZZ_REQUIRE(
            fell_assets_create(NULL, &(fell_assets_desc){.game_data = "none", .terrain = "wesnoth"},
                               &assets, NULL) == FELL_OK);
    /* Without an extension it could pass for a Tiled map, which may name any file. */
    if (!strchr(variants[input->variant].name, '.') &&
        (memchr(input->whole.text, '<', input->whole.size) ||
         memchr(input->whole.text, '{', input->whole.size)))
        return;
    const char *path = fuzz_write(variants[input->variant].name, input->whole);
    const fell_open_options options = {
        {variants[input->variant].format, .letters = (const char *[]){"x=Gg^Vh", NULL}},
        .assets = assets};
    size_t count;
    fuzz_ok(fell_paths_check(input->ctx, (const char *[]){path, NULL},
                             &(fell_check_options){.open = options}, &count, &fuzz_error));
    fell_document *document;
    if (fuzz_ok(fell_document_open(input->ctx, path, &options, &document, &fuzz_error))) {
        if (fell_format_game(fell_document_format(document)) &&
            strcmp(fell_document_path(document), path) == 0)
            require_same_bytes(input, document);
        save_changed(input, document);
        fell_document_destroy(document);
    }
    fuzz_vacant_path(variants[input->variant].name);
}

const fuzz_target fuzz_wesnoth = {"wesnoth", run, .variants = G_N_ELEMENTS(variants)};
