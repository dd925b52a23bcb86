#include "assets/wesnoth/graphics/image_cache.h"

#include "assets/wesnoth/graphics/functions.h"
#include "assets/wesnoth/graphics/names.h"
#include "image/decode.h"

#include <string.h>

enum {
    MAX_FILE_BYTES = 256 << 20,
    CACHE_BYTES = 32 << 20,
    MAX_PATH_BYTES = 4096, /* This also bounds the nesting. */
};

struct fell_image_cache {
    GPtrArray *folders;
    GHashTable *palettes, *ranges;
    GMutex lock; /* For all below. */
    /* The folders that `files` covers. Most names have no file, so listing them saves calls. */
    GHashTable *listed;
    GHashTable *files; /* From a name to its whole path. */
    GHashTable *frames;
    GHashTable *images; /* The last ones made, since several hexes are cut from each. */
    size_t image_bytes;
};

fell_image *fell_image_wrap(int32_t width, int32_t height, uint32_t *pixels)
{
    fell_image *image = g_atomic_rc_box_new(fell_image);
    image->width = width;
    image->height = height;
    image->pixels = pixels;
    image->work = 0;
    return image;
}

static void free_pixels(void *image)
{
    g_free(((fell_image *)image)->pixels);
}

void fell_image_release(fell_image *image)
{
    g_atomic_rc_box_release_full(image, free_pixels);
}

fell_image_cache *fell_image_cache_create(GPtrArray *folders, GHashTable *palettes,
                                          GHashTable *ranges)
{
    fell_image_cache *cache = g_new(fell_image_cache, 1);
    *cache = (fell_image_cache){
        .folders = folders,
        .palettes = palettes,
        .ranges = ranges,
        .listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                        (GDestroyNotify)fell_image_release),
    };
    g_mutex_init(&cache->lock);
    return cache;
}

void fell_image_cache_destroy(fell_image_cache *cache)
{
    if (!cache)
        return;
    g_mutex_clear(&cache->lock);
    g_ptr_array_unref(cache->folders);
    g_hash_table_unref(cache->palettes);
    g_hash_table_unref(cache->ranges);
    g_hash_table_unref(cache->listed);
    g_hash_table_unref(cache->files);
    g_hash_table_unref(cache->frames);
    g_hash_table_unref(cache->images);
    g_free(cache);
}

static void list_folder(fell_image_cache *cache, const char *folder)
{
    for (size_t i = cache->folders->len; i-- > 0;) {
        g_autofree char *whole = g_build_filename(cache->folders->pdata[i], folder, NULL);
        g_autoptr(GDir) listing = g_dir_open(whole, 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing)) != NULL;)
            g_hash_table_replace(cache->files, g_strconcat(folder, name, NULL),
                                 g_strconcat(whole, name, NULL));
    }
}

/* The whole path of a path's file, or NULL. No ".." leads out of the folders. */
static const char *find_file(fell_image_cache *cache, const char *path)
{
    g_autofree char *given = g_strchomp(g_strndup(path, strcspn(path, "~")));
    g_autofree char *name = g_canonicalize_filename(given, "/");
    g_autofree char *folder = g_strndup(name, (size_t)(strrchr(name, '/') + 1 - name));

    g_mutex_lock(&cache->lock);
    if (!g_hash_table_contains(cache->listed, folder)) {
        list_folder(cache, folder);
        g_hash_table_add(cache->listed, g_steal_pointer(&folder));
    }
    const char *file = g_hash_table_lookup(cache->files, name);
    g_mutex_unlock(&cache->lock);
    return strlen(path) < MAX_PATH_BYTES ? file : NULL;
}

const fell_frame *fell_image_cache_frame(fell_image_cache *cache, const char *path,
                                         fell_slice origin)
{
    if (!find_file(cache, path))
        return NULL;
    g_mutex_lock(&cache->lock);
    fell_frame *frame = g_hash_table_lookup(cache->frames, path);
    if (!frame) {
        frame = g_memdup2(&(fell_frame){g_strdup(path), origin}, sizeof *frame);
        g_hash_table_insert(cache->frames, frame->path, frame);
    }
    g_mutex_unlock(&cache->lock);
    return frame;
}

/* Moves past the next function of a path. Its `arguments` are NULL if it has no brackets. */
static bool next_function(const char **rest, char **name, char ***arguments)
{
    const char *start = *rest + strcspn(*rest, "~");
    if (!*start++)
        return false;

    *rest = fell_find_outside_brackets(start, '~');
    g_autofree char *call = g_strchomp(g_strndup(start, (size_t)(*rest - start)));
    char *close = strrchr(call, ')');
    *name = g_strndup(call, strcspn(call, "("));
    if (!close || close < call + strlen(*name))
        return true;

    *close = '\0';
    GPtrArray *list = g_ptr_array_new();
    for (const char *at = call + strlen(*name); *at && at[1];) {
        const char *end = fell_find_outside_brackets(++at, ',');
        g_ptr_array_add(list, g_strstrip(g_strndup(at, (size_t)(end - at))));
        at = end;
    }
    g_ptr_array_add(list, NULL);
    *arguments = (char **)g_ptr_array_free(list, FALSE);
    return true;
}

/* Swaps "from>to" for two lists of colors. A list may stand for its own name. */
static fell_status look_up_colors(const fell_image_cache *cache,
                                  const fell_image_function *function, char ***arguments,
                                  fell_error *err)
{
    g_autofree char *whole = g_strjoinv(",", *arguments);
    g_strfreev(*arguments);
    char **sides = *arguments = g_strsplit(whole, ">", 2);
    if (g_strv_length(sides) != 2)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "this function is written ~%s(from>to)",
                         function->name);

    for (int i = 0; i < 2; i++) {
        const bool is_range = i == 1 && function->operand == FELL_TAKES_RANGE;
        g_autofree char *name = g_strstrip(g_steal_pointer(&sides[i]));
        const char *known = g_hash_table_lookup(is_range ? cache->ranges : cache->palettes, name);
        sides[i] = g_strdup(known ? known : name);
        if (!known && (strlen(name) < 6 || name[strspn(name, "0123456789abcdefABCDEF,")]))
            return FELL_FAIL(err, FELL_ERROR_INPUT, "there is no %s '%s'",
                             is_range ? "color range" : "palette", name);
    }
    return FELL_OK;
}

/* Fails if the call cannot be made. */
static fell_status find_function(const fell_image_cache *cache, const char *name, char ***arguments,
                                 const fell_image_function **function, fell_error *err)
{
    const fell_image_function *found = *function = fell_image_function_find(name);
    if (!found)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "~%s is not drawn, so the image shows without it",
                         name);
    if (!*arguments)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "this function is written ~%s(...)", name);
    if (g_strv_length(*arguments) < found->min_arguments)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "~%s takes at least %u argument%s", name,
                         found->min_arguments, found->min_arguments > 1 ? "s" : "");
    return found->operand == FELL_TAKES_PALETTES || found->operand == FELL_TAKES_RANGE
               ? look_up_colors(cache, found, arguments, err)
               : FELL_OK;
}

fell_status fell_image_cache_check(fell_image_cache *cache, const char *path, fell_error *err)
{
    if (!find_file(cache, path))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "there is no image '%.*s'", (int)strcspn(path, "~"),
                         path);

    for (;;) {
        g_autofree char *name = NULL;
        g_auto(GStrv) arguments = NULL;
        if (!next_function(&path, &name, &arguments))
            return FELL_OK;
        const fell_image_function *function;
        FELL_TRY(find_function(cache, name, &arguments, &function, err));
        if (function->operand == FELL_TAKES_IMAGE)
            FELL_TRY(fell_image_cache_check(cache, arguments[0], err));
    }
}

static fell_status decode(const char *file, fell_image **image, fell_error *err)
{
    fell_source source;
    FELL_TRY(fell_file_read(NULL, file, MAX_FILE_BYTES, &source, err));
    g_autoptr(GBytes) bytes = g_bytes_new_static(source.text, source.size);
    fell_image read;
    const fell_status status =
        fell_image_decode(bytes, &read.pixels, &read.width, &read.height, err);
    fell_file_release(&source);
    if (status == FELL_OK)
        *image = fell_image_wrap(read.width, read.height, read.pixels);
    return status;
}

static fell_status get_image(fell_image_cache *cache, const char *path, int64_t outer_work,
                             fell_image **image, fell_error *err);

/* Like the game, this passes over a function that it cannot apply. */
static fell_status apply_functions(fell_image_cache *cache, const char *path, int64_t outer_work,
                                   fell_image **image, fell_error *err)
{
    for (;;) {
        g_autofree char *name = NULL;
        g_auto(GStrv) arguments = NULL;
        g_autoptr(fell_image) other = NULL;
        if (!next_function(&path, &name, &arguments))
            return FELL_OK;

        const fell_image_function *function;
        if (find_function(cache, name, &arguments, &function, NULL) != FELL_OK)
            continue;
        if (function->operand == FELL_TAKES_IMAGE)
            FELL_TRY(get_image(cache, arguments[0], outer_work + (*image)->work, &other, err));
        if (other || function->operand != FELL_TAKES_IMAGE)
            FELL_TRY(fell_image_function_apply(function, arguments, other, outer_work, image, err));
    }
}

static fell_status make_image(fell_image_cache *cache, const char *path, int64_t outer_work,
                              fell_image **image, fell_error *err)
{
    const char *file = find_file(cache, path);
    if (!file)
        return FELL_OK;
    if (!strchr(path, '~'))
        return decode(file, image, err);

    g_autofree char *plain = g_strndup(path, strcspn(path, "~"));
    FELL_TRY(fell_image_cache_image(cache, plain, image, err));
    const fell_status status = apply_functions(cache, path, outer_work, image, err);
    if (status != FELL_OK)
        g_clear_pointer(image, fell_image_release);
    return status;
}

static fell_status get_image(fell_image_cache *cache, const char *path, int64_t outer_work,
                             fell_image **image, fell_error *err)
{
    g_mutex_lock(&cache->lock);
    fell_image *known = g_hash_table_lookup(cache->images, path);
    *image = known ? g_atomic_rc_box_acquire(known) : NULL;
    g_mutex_unlock(&cache->lock);
    if (known)
        return FELL_OK;

    FELL_TRY(make_image(cache, path, outer_work, image, err));
    if (!*image)
        return FELL_OK;

    g_mutex_lock(&cache->lock);
    if (cache->image_bytes > CACHE_BYTES) {
        g_hash_table_remove_all(cache->images);
        cache->image_bytes = 0;
    }
    cache->image_bytes += (size_t)(*image)->width * (size_t)(*image)->height * sizeof(uint32_t);
    g_hash_table_replace(cache->images, g_strdup(path), g_atomic_rc_box_acquire(*image));
    g_mutex_unlock(&cache->lock);
    return FELL_OK;
}

fell_status fell_image_cache_image(fell_image_cache *cache, const char *path, fell_image **image,
                                   fell_error *err)
{
    return get_image(cache, path, 0, image, err);
}
