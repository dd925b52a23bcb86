/* A Tiled map in XML or JSON. The second part is the tileset that it may name. */
#include "fuzz.h"

#include <string.h>

/* Tiled's files may name any path. This finds each spelling of ".." and of a leading '/'. */
static bool may_leave_folder(fuzz_bytes bytes)
{
    static GRegex *way_out;
    if (!way_out)
        way_out = g_regex_new("\\.\\.|[\"']/[^>]|\\\\/|\\\\u002[ef]|&#x?0*(4[67]|2[ef])|\\x00",
                              G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    return g_regex_match_full(way_out, bytes.text, (gssize)bytes.size, 0, 0, NULL, NULL);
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
    fell_document_destroy(document);
}

const fuzz_target fuzz_tiled = {"tiled", run, .variants = 1};
