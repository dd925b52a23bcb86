/* Saves a map as TMX or TMJ: into the Tiled file that it came from, or else as a new one. */
#include "assets/assets.h"
#include "formats/tiled/hooks.h"
#include "formats/tiled/print.h"
#include "formats/tiled/write.h"

#include <fellmap/internal/assets.h>

static fell_status print_draft(const fell_writing *writing, const fell_tiled_draft *draft,
                               bool as_xml, fell_error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FELL_TRY(fell_tiled_print(writing->ctx, draft->tiled, as_xml, text, err));
    return fell_output_write(writing->output, text->str, text->len, err);
}

/* A copy of our export gets a copy of its image, under its own name. */
static fell_status copy_image(const fell_writing *writing, const fell_tiled *tiled, fell_error *err)
{
    const fell_tileset *own = tiled->parts->own_range ? tiled->parts->own_range->tileset : NULL;
    fell_source image;
    if (!own || own->path || !own->image.path || fell_output_is_stream(writing->output) ||
        !g_file_test(own->image.path, G_FILE_TEST_IS_REGULAR) ||
        fell_file_read(writing->ctx, own->image.path, FELL_MAX_MAP_TEXT, &image, NULL) != FELL_OK)
        return FELL_OK;

    g_autofree char *bytes = (char *)image.text;
    g_autofree char *path = fell_tileset_choose_path(
        writing, &(fell_memory_file){.bytes = (uint8_t *)bytes, .size = image.size});
    g_autofree char *name = g_path_get_basename(path);
    const fell_node *child;
    FELL_EACH_CHILD (child, tiled->root)
        if ((fell_node_property(child, "fellmap.terrain") ||
             fell_node_property(child, "fellmap.corners")) &&
            fell_node_find(child, "image"))
            fell_node_set(fell_node_find(child, "image"), "source", name);
    return fell_output_write_companion(writing->output, path, bytes, image.size, err);
}

static fell_status write_in_place(const fell_writing *writing, const fell_tiled_draft *draft,
                                  bool as_xml, fell_error *err)
{
    const fell_tiled *tiled = draft->tiled;
    if (!writing->is_over_origin && !fell_output_is_stream(writing->output)) {
        g_autofree char *folder = g_path_get_dirname(writing->path);
        fell_tiled_rebase(tiled->root, tiled->parts->folder, folder);
        FELL_TRY(copy_image(writing, tiled, err));
    }
    return print_draft(writing, draft, as_xml, err);
}

static fell_status write_anew(const fell_writing *writing, bool as_xml, fell_error *err)
{
    const fell_render_options *picture = &writing->options->picture;
    const fell_tileset *tileset = fell_assets_tileset(writing->assets, picture->terrain);
    if (!tileset)
        return fell_tiled_export(writing, as_xml, err);

    g_auto(fell_tiled_draft) draft = {.ctx = writing->ctx,
                                      .view = writing->view,
                                      .is_lossy = writing->options->lossy,
                                      .seed = picture->seed};
    FELL_TRY(fell_tiled_draft_compose(&draft, tileset, writing->path, err));
    return print_draft(writing, &draft, as_xml, err);
}

/* Another terrain set, size of tiles or seed can only be had from a new export. */
static bool asks_for_other_art(const fell_writing *writing)
{
    const fell_render_options *picture = &writing->options->picture;
    return !writing->origin->shows_layer &&
           (writing->has_other_terrain || picture->cell || picture->seed);
}

static fell_status refuse_new_art(const fell_writing *writing, fell_error *err)
{
    fell_refuse_to_replace(writing->origin->source.name, err, "a copy with other art would lack %s",
                           writing->origin->extras);
    fell_error_advise(err, FELL_HINT_ALLOW_DROP, "allow the loss");
    return FELL_ERROR_INPUT;
}

static fell_status write_map(const fell_writing *writing, bool as_xml, fell_error *err)
{
    const fell_tiled_file *file = fell_tiled_file_of(writing->origin);
    const bool may_start_anew = !writing->origin->extras || writing->options->lossy;
    if (!file || (asks_for_other_art(writing) && may_start_anew))
        return write_anew(writing, as_xml, err);
    if (asks_for_other_art(writing) && !writing->is_edit)
        return refuse_new_art(writing, err);

    g_auto(fell_tiled_draft)
        draft = {.ctx = writing->ctx, .view = writing->view, .is_lossy = writing->options->lossy};
    fell_error problem;
    if (fell_tiled_draft_apply(&draft, writing->origin, &problem) == FELL_OK)
        return write_in_place(writing, &draft, as_xml, err);

    /* A new export has tiles for any terrain, but only the art that could be read. */
    const bool has_art = file->flat.losses.counts[FELL_LOSS_ICONS] == 0 || writing->options->lossy;
    if (problem.code == FELL_CODE_CANNOT_HOLD && file->tiled->version > 0 &&
        !writing->origin->shows_layer && may_start_anew && has_art)
        return write_anew(writing, as_xml, err);
    if (err)
        *err = problem;
    return problem.status;
}

fell_status fell_tmx_write(const fell_writing *writing, fell_error *err)
{
    return write_map(writing, true, err);
}

fell_status fell_tmj_write(const fell_writing *writing, fell_error *err)
{
    return write_map(writing, false, err);
}
