/* Which file an export's tileset image goes to. It never takes the place of another map's art. */
#include "formats/tiled/image_name.h"

#include "formats/tiled/write.h"
#include "image/png.h"

#include <string.h>

/* Whether the map at `path` names the image, in TMX or in JSON. */
static bool names_image(const char *path, const char *image)
{
    g_autoptr(GMappedFile) file =
        fell_path_has_contents(path) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file)
        return false;

    g_autofree char *name = g_path_get_basename(image);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *in_xml = g_markup_printf_escaped("\"%s\"", valid);
    json_auto_t *string = json_string(valid);
    g_autofree char *in_json = json_dumps(string, JSON_ENCODE_ANY);
    const char *text = g_mapped_file_get_contents(file);
    const size_t size = g_mapped_file_get_length(file);
    return memmem(text, size, in_xml, strlen(in_xml)) ||
           (in_json && memmem(text, size, in_json, strlen(in_json)));
}

char *fell_tiled_find_image_user(const char *image, const char *except)
{
    static const char *const suffixes[] = {".tmx", ".tmj", ".tsx", ".tsj"};
    g_autofree char *folder = g_path_get_dirname(image);
    g_autoptr(GPtrArray) paths = NULL;
    fell_folder_list(folder, &paths, NULL);
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        bool is_tiled = false;
        for (size_t s = 0; s < G_N_ELEMENTS(suffixes); s++)
            is_tiled |= fell_path_ends_in(path, suffixes[s]);
        if (is_tiled && !(except && fell_path_is_same_file(path, except)) &&
            names_image(path, image))
            return g_path_get_basename(path);
    }
    return NULL;
}

/* Another map in the folder may be a twin in the other format, or a copy. */
static bool is_shared(const fell_writing *writing, const char *image)
{
    g_autofree char *user = fell_tiled_find_image_user(image, writing->path);
    return user != NULL;
}

static bool can_take(const fell_writing *writing, const char *image, const fell_memory_file *png)
{
    if (!fell_path_has_contents(image))
        return true;
    if (fell_file_has_bytes(image, png->bytes, png->size))
        return true;

    /* What someone has painted on the image is in the new one only if the map took its art from
     * here. */
    const bool keeps_paint = writing->is_over_origin && !writing->borrows_terrain;
    return (keeps_paint || fell_png_is_our_picture(image)) && names_image(writing->path, image) &&
           !is_shared(writing, image);
}

char *fell_tileset_choose_path(const fell_writing *writing, const fell_memory_file *png)
{
    char *image = g_strconcat(writing->stem, ".tiles.png", NULL);
    for (int number = 2; !writing->output->finished && !can_take(writing, image, png); number++) {
        g_free(image);
        image = g_strdup_printf("%s.tiles-%d.png", writing->stem, number);
    }
    return image;
}
