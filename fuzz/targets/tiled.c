/* A Tiled map in XML or JSON, which is drawn, edited, saved and merged. The second part is the
 * tileset that it may name, and the third another version of it. */
#include "fuzz.h"

#include <fellmap/internal/level.h>

#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_document, fell_document_destroy)

/* Tiled's files may name any path. This finds each spelling of ".." and of a leading '/'. */
static bool may_leave_folder(fuzz_bytes bytes)
{
    static GRegex *way_out;
    if (!way_out)
        way_out = g_regex_new("\\.\\.|[\"']/[^>]|\\\\/|\\\\u002[ef]|&#x?0*(4[67]|2[ef])|\\x00",
                              G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    return g_regex_match_full(way_out, bytes.text, (gssize)bytes.size, 0, 0, NULL, NULL);
}

static void ignore_change(void *user, const fell_level_change *change)
{
    (void)user;
    (void)change;
}

/* What can be saved must open again. NULL if it cannot be saved. */
static fell_document *save_as(const fell_context *ctx, const fell_document *document,
                              const char *name)
{
    const char *path = fuzz_vacant_path(name);
    const fell_save_options options = {.lossy = true};
    fell_document *again = NULL;
    if (fuzz_ok(fell_document_save(ctx, document, path, &options, &fuzz_error)) &&
        fell_document_open(NULL, path, NULL, &again, &fuzz_error) == FELL_ERROR_INPUT)
        g_error("what was saved does not open: %s", fuzz_error.message);
    return again;
}

static void draw_level(const fell_context *ctx, const fell_document *document)
{
    static uint32_t pixels[64 * 64];
    fell_level *level;
    if (!fuzz_ok(fell_level_create(ctx, document, fell_map_view(fell_document_map(document)),
                                   &level, &fuzz_error)))
        return;
    fell_level_draw(level, 1, (fell_rect){0, 0, 64, 64}, pixels, 64);
    fell_level_destroy(level);
}

/* Paints a cell of its ground, and resizes or flips it. NULL if that is refused. */
static fell_document *edit_copy(const fell_context *ctx, const char *path, size_t choice)
{
    g_autoptr(fell_document) document = NULL;
    fell_edit *edit;
    if (!fuzz_ok(fell_document_open(ctx, path, &(fell_open_options){.load.layer = ""}, &document,
                                    &fuzz_error)) ||
        !fuzz_ok(fell_edit_begin(fell_document_map(document), "fuzz", &edit, &fuzz_error)))
        return NULL;

    const fell_view *view = fell_edit_view(edit);
    const fell_brush brush = {fell_view_palette_entry(view, fell_view_palette_size(view) - 1),
                              FELL_LAYERS_BOTH};
    const fell_reshaping reshapings[] = {{.margins = {.left = 2, .bottom = -1}},
                                         {.flip = FELL_FLIP_HORIZONTAL}};
    fuzz_ok(fell_edit_paint(edit, &brush, (fell_point){0, 0}, 1, &fuzz_error));
    if (choice < G_N_ELEMENTS(reshapings))
        fuzz_ok(fell_edit_reshape(ctx, edit, &reshapings[choice], &fuzz_error));
    if (!fuzz_ok(fell_edit_commit(edit, &fuzz_error)))
        return NULL;
    return save_as(ctx, document, choice % 2 ? "edited.tmj" : "edited.tmx");
}

/* Their side is the third part, or else the map in the other syntax. */
static void merge_copies(const fuzz_input *input, const fell_document *base, const char *path,
                         bool is_json)
{
    const fell_context *ctx = input->ctx;
    g_autoptr(fell_document) ours = edit_copy(ctx, path, input->whole.size % 4);
    g_autoptr(fell_document) theirs = save_as(ctx, base, is_json ? "other.tmx" : "other.tmj");
    if (input->parts[2].size) {
        g_clear_pointer(&theirs, fell_document_destroy);
        fuzz_ok(fell_document_open(ctx, fuzz_write("theirs.tmx", input->parts[2]), NULL, &theirs,
                                   &fuzz_error));
    }
    if (!ours || !theirs || !fuzz_is_small(fell_map_view(fell_document_map(theirs))))
        return;

    bool has_cells;
    uint64_t conflicts;
    g_autoptr(fell_document) merged = NULL;
    fuzz_ok(
        fell_document_diff_levels(ctx, ours, theirs, ignore_change, NULL, &has_cells, &fuzz_error));
    if (fuzz_ok(fell_document_merge(ctx, base, ours, theirs, input->whole.size % 3 == 0, &merged,
                                    &conflicts, &fuzz_error)))
        fell_document_destroy(save_as(ctx, merged, "merged.tmx"));
}

static void run(const fuzz_input *input)
{
    if (may_leave_folder(input->whole))
        return;
    const bool is_json = input->parts[0].size && *input->parts[0].text == '{';
    const char *path = fuzz_write(is_json ? "a.tmj" : "a.tmx", input->parts[0]);
    fuzz_write_if_any("terr.tsx", input->parts[1]);
    fuzz_write_image("terr.png", 24, 12);
    fell_document *document;
    if (!fuzz_ok(
            fell_document_open(input->ctx, path, &(fell_open_options){0}, &document, &fuzz_error)))
        return;
    const fell_view *view = fell_map_view(fell_document_map(document));
    const fell_terrain_set *terrain = fell_document_terrain(document);
    fuzz_look_at(input->ctx, view, terrain);
    if (terrain) {
        fuzz_use_terrain(terrain);
        fuzz_draw(input->ctx, view,
                  &(fell_render_options){FELL_STYLE_ICONS, 6, .terrain = terrain});
    }
    if (fuzz_is_small(view)) {
        draw_level(input->ctx, document);
        merge_copies(input, document, path, is_json);
    }
    fell_document_destroy(document);
}

const fuzz_target fuzz_tiled = {"tiled", run, .variants = 1};
