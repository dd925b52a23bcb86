/* Tells pictures, heightmaps and other files apart before one is replaced, without importing it. */
#include "formats/heightmap/color_codes.h"
#include "formats/heightmap/export.h"
#include "formats/heightmap/heightmap.h"
#include "formats/heightmap/raster.h"
#include "formats/tiled/image_name.h"
#include "image/png.h"

#include <glib/gstdio.h>
#include <string.h>

typedef enum image_kind {
    IMAGE_GRAY,
    IMAGE_CODED, /* Its colors are elevations. */
    IMAGE_PICTURE,
} image_kind;

static bool has_color(const fell_raster *raster, const uint8_t *row)
{
    const size_t sample = raster->bytes;
    for (const uint8_t *at = row; at < row + fell_raster_row_bytes(raster);
         at += sample * raster->channels)
        if (memcmp(at, at + sample, 2 * sample) != 0)
            return true;
    return false;
}

/* Stops at the first row that only a picture can have. */
static image_kind classify(fell_raster *raster)
{
    g_autofree uint8_t *row = raster->is_color ? g_try_malloc(fell_raster_row_bytes(raster)) : NULL;
    fell_color_survey colors = {0};
    bool is_colored = false;
    for (; row && raster->row < raster->height && !fell_context_canceled(raster->ctx);
         raster->row++) {
        if (raster->next(raster, row, NULL) != FELL_OK)
            break;
        is_colored = is_colored || has_color(raster, row);
        if (raster->bytes == 1)
            fell_color_survey_add(&colors, row, (size_t)raster->width, raster->channels,
                                  raster->has_alpha);
        if (is_colored &&
            (raster->bytes > 1 || MAX(colors.terrain_rgb, colors.terrarium) < colors.pixels))
            return IMAGE_PICTURE;
    }
    if (!is_colored)
        return IMAGE_GRAY;
    return fell_color_survey_encoding(&colors) ? IMAGE_CODED : IMAGE_PICTURE;
}

static fell_status start(fell_raster *raster, const fell_writing *writing,
                         const fell_target *target, const char *kind, fell_error *err)
{
    static const fell_import_options defaults = {0};
    *raster = (fell_raster){
        .ctx = writing->ctx, .path = writing->path, .name = writing->path, .options = &defaults};
    bool is_on_earth = false;
    fell_status status;
    if (target->container != FELL_CONTAINER_TIFF)
        status = fell_raster_start(raster, target, err);
    else if ((status = fell_raster_open(raster, err)) == FELL_OK)
        status = fell_raster_start_tiff_image(raster, &is_on_earth, err);

    if (is_on_earth)
        return fell_refuse_to_replace(writing->path, err,
                                      "replacing it would lose its place on Earth");
    if (status == FELL_ERROR_INPUT || status == FELL_ERROR_LIMIT)
        return fell_refuse_to_replace(writing->path, err,
                                      "it is not replaced, since it cannot be read as %s", kind);
    if (status != FELL_OK)
        fell_error_set_file(err, writing->path);
    return status;
}

/* A tileset's image looks like any other, but its map would lose its art. */
static fell_status check_unused(const char *path, fell_error *err)
{
    g_autofree char *image = fell_path_follow(path);
    g_autofree char *user = image ? fell_tiled_find_image_user(image, NULL) : NULL;
    return user ? fell_refuse_to_replace(path, err, "replacing it would lose the art of %s", user)
                : FELL_OK;
}

fell_status fell_picture_guard(const fell_writing *writing, bool *is_settled, fell_error *err)
{
    if (*is_settled)
        return FELL_OK;
    *is_settled = true;
    FELL_TRY(check_unused(writing->path, err));
    if (fell_png_is_our_picture(writing->path))
        return FELL_OK;

    g_auto(fell_raster) raster = {0};
    const fell_target target = fell_target_of(writing->path, "png16");
    FELL_TRY(start(&raster, writing, &target, "a picture", err));
    if (classify(&raster) == IMAGE_PICTURE)
        return FELL_OK;
    return fell_refuse_to_replace(
        writing->path, err, "it is a heightmap, so a picture in its place would lose its heights");
}

/* The JSON at the start of a mesh names the program that wrote it. */
static bool is_our_mesh(const char *path)
{
    enum {
        JSON_OFFSET = 20
    };
    char head[256] = "";
    FILE *file = g_fopen(path, "rbe");
    const bool is_read = file && fread(head, 1, sizeof head - 1, file) > JSON_OFFSET;
    if (file)
        fclose(file);
    return is_read && g_str_has_prefix(head, "glTF") && strstr(head + JSON_OFFSET, "\"fellmap\"");
}

/* Any file whose size is twice a square reads as raw heights. */
static bool is_other_than_raw(fell_raster *raster)
{
    g_autofree char *sidecar = fell_sidecar_path(raster->path);
    char head[512] = "";
    const size_t size = fread(head, 1, sizeof head - 1, raster->stream);
    return !fell_path_has_contents(sidecar) &&
           (g_str_has_prefix(head, "\x89PNG") || g_str_has_prefix(head, "SQLite") ||
            (strlen(head) == size && g_str_is_ascii(head) && strchr(head, '\n')));
}

fell_status fell_heightmap_guard(const fell_writing *writing, bool *is_settled, fell_error *err)
{
    const fell_target target = fell_target_to_write(writing);
    if (target.container == FELL_CONTAINER_PNG &&
        writing->options->heights.plane == FELL_EXPORT_TERRAIN)
        return fell_picture_guard(writing, is_settled, err);

    const bool has_contents = !*is_settled;
    *is_settled = true;
    if (target.container == FELL_CONTAINER_RAW)
        FELL_TRY(fell_sidecar_guard(writing->path, err));
    if (!has_contents)
        return FELL_OK;

    if (target.container == FELL_CONTAINER_MESH)
        return is_our_mesh(writing->path)
                   ? FELL_OK
                   : fell_refuse_to_replace(writing->path, err,
                                            "it is not replaced, since it is no mesh of fellmap's");

    g_auto(fell_raster) raster = {0};
    FELL_TRY(start(&raster, writing, &target, "a heightmap", err));
    if (target.container == FELL_CONTAINER_RAW && is_other_than_raw(&raster))
        return fell_refuse_to_replace(writing->path, err,
                                      "it is not replaced, since it is no raw heightmap");

    const image_kind kind =
        fell_png_is_our_picture(writing->path) ? IMAGE_PICTURE : classify(&raster);
    if (kind == IMAGE_CODED)
        return fell_refuse_to_replace(writing->path, err,
                                      "replacing it would lose the elevations in its colors");
    if (kind == IMAGE_PICTURE)
        return fell_refuse_to_replace(writing->path, err,
                                      "it is a picture, which a heightmap in its place would lose");
    return check_unused(writing->path, err);
}
