#include "formats/tiled/read.h"

#include "formats/tiled/additions.h"
#include "formats/tiled/elements.h"
#include "formats/tiled/flatten.h"

#include <string.h>

#define MAX_TILESET_BYTES ((size_t)256 << 20)

static fell_status read_tileset(fell_tiled *tiled, fell_tileset *tileset, fell_error *err)
{
    if (!g_file_test(tileset->path, G_FILE_TEST_IS_REGULAR)) {
        fell_tiled_warn(tiled,
                        "the tileset %.160s is missing, so its tiles are named by their numbers "
                        "and not by their terrain",
                        tileset->path);
        return FELL_OK;
    }

    fell_source source;
    FELL_TRY(fell_file_read(tiled->ctx, tileset->path, MAX_TILESET_BYTES, &source, err));
    const char *text = source.text + fell_file_start(&source);
    fell_tiled_parser *parse =
        text[strspn(text, " \t\r\n")] == '{' ? fell_tiled_parse_json : fell_tiled_parse_xml;
    const fell_status status = fell_tiled_build(tiled, parse, tileset->path, &source, tileset, err);

    /* A map may name any file, whose text is not for its author to see in a message. */
    if (status == FELL_ERROR_INPUT && !strstr(text, "<tileset") && !strstr(text, "\"tilewidth\"") &&
        !strstr(text, "\"tileset\"") && fell_file_refuse_utf16(&source, err) == FELL_OK) {
        fell_error_set(err, status, "this is no Tiled tileset");
        fell_error_set_file(err, tileset->path);
    }
    fell_file_release(&source);
    return status;
}

static void note_parts(const fell_tileset *tileset, fell_origin *origin)
{
    if (tileset->path)
        fell_origin_add_part(origin, tileset->path);
    if (tileset->image.path)
        fell_origin_add_part(origin, tileset->image.path);

    GHashTableIter all;
    g_hash_table_iter_init(&all, tileset->tiles);
    for (const fell_tiled_tile *tile; g_hash_table_iter_next(&all, NULL, (void **)&tile);)
        if (tile->image.path)
            fell_origin_add_part(origin, tile->image.path);
}

static fell_status read_map(fell_tiled *tiled, fell_tiled_parser *parse, fell_reading *reading,
                            fell_error *err)
{
    FELL_TRY(fell_tiled_build(tiled, parse, reading->path, reading->source, NULL, err));
    for (guint i = 0; i < tiled->tilesets->len; i++) {
        fell_tileset *tileset = tiled->tilesets->pdata[i];
        if (tileset->path)
            FELL_TRY(read_tileset(tiled, tileset, err));
    }

    fell_tiled_index_tilesets(tiled);
    g_auto(fell_legend) legend = fell_legend_start(tiled);
    FELL_TRY(fell_tiled_flatten(&legend, &reading->map, err));
    if (!tiled->borrows_terrain || tiled->tilesets->len > 1)
        FELL_TRY(fell_legend_make_set(&legend, fell_map_view(reading->map),
                                      &reading->origin->terrain, err));
    fell_tiled_report_losses(tiled);
    reading->origin->extras = fell_tiled_list_additions(tiled);
    reading->origin->is_plain = !reading->origin->extras;
    if (!reading->origin->extras && tiled->losses[FELL_LOSS_ICONS] > 0)
        reading->origin->extras = g_strconcat("its ", fell_loss_name(FELL_LOSS_ICONS), NULL);
    reading->origin->is_partial = reading->origin->extras != NULL;
    for (guint i = 0; i < tiled->tilesets->len; i++)
        note_parts(tiled->tilesets->pdata[i], reading->origin);
    return FELL_OK;
}

static fell_status read_with(fell_tiled_parser *parse, fell_reading *reading, fell_error *err)
{
    fell_tiled tiled = fell_tiled_start(reading->ctx, reading->source);
    fell_status status = read_map(&tiled, parse, reading, err);
    /* What the map model refuses is the file's fault. */
    status = status == FELL_ERROR_ARGUMENT ? FELL_ERROR_INPUT : status;
    if ((status == FELL_ERROR_INPUT || status == FELL_ERROR_LIMIT) && err && !err->file[0]) {
        err->status = status;
        fell_error_locate(err, reading->source, tiled.offset);
    }
    fell_tiled_release(&tiled);
    return status;
}

fell_status fell_tmx_read(fell_reading *reading, fell_error *err)
{
    return read_with(fell_tiled_parse_xml, reading, err);
}

fell_status fell_tmj_read(fell_reading *reading, fell_error *err)
{
    return read_with(fell_tiled_parse_json, reading, err);
}
