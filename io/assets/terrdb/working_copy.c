/* A database's unsaved state in one file, which is a serialized GVariant. */
#include "assets/terrdb/database.h"

/* Whether its lock code was given, the text of its TerrDB.ini, and its new images by name. */
#define COPY_TYPE G_VARIANT_TYPE("(baya(ayay))")
#define MAX_COPY_BYTES ((size_t)1 << 30)

static void add_image(void *name, void *bytes, void *images)
{
    g_variant_builder_add(images, "(^ay@ay)", name,
                          g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE));
}

fell_status fell_database_save_working_copy(const fell_database *database, const char *path,
                                            fell_error *err)
{
    GVariantBuilder images;
    g_variant_builder_init(&images, G_VARIANT_TYPE("a(ayay)"));
    g_hash_table_foreach(database->new_images, add_image, &images);

    g_autoptr(GString) text = fell_ini_format(database->ini, &database->source);
    GVariant *ini = g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, text->str, text->len, 1);
    g_autoptr(GVariant) copy = g_variant_ref_sink(
        g_variant_new("(b@aya(ayay))", (gboolean)database->unlocked, ini, &images));
    return fell_file_write(path, g_variant_get_data(copy), g_variant_get_size(copy), err);
}

static void take_images(fell_database *database, GVariant *images)
{
    for (gsize i = 0; i < g_variant_n_children(images); i++) {
        char *name;
        g_autoptr(GVariant) image = NULL;
        g_variant_get_child(images, i, "(^ay@ay)", &name, &image);
        g_hash_table_insert(database->new_images, name, g_variant_get_data_as_bytes(image));
    }
}

fell_status fell_database_load_working_copy(fell_database *database, const char *path,
                                            fell_error *err)
{
    fell_source file;
    FELL_TRY(fell_file_read(database->ctx, path, MAX_COPY_BYTES, &file, err));
    g_autoptr(GBytes) bytes = g_bytes_new_take((char *)file.text, file.size);

    /* Any bytes read as some value. Those of a damaged file give a text that is refused. */
    g_autoptr(GVariant) copy =
        g_variant_ref_sink(g_variant_new_from_bytes(COPY_TYPE, bytes, FALSE));
    gboolean is_unlocked;
    g_autoptr(GVariant) ini = NULL;
    g_autoptr(GVariant) images = NULL;
    g_variant_get(copy, "(b@ay@a(ayay))", &is_unlocked, &ini, &images);
    database->unlocked = is_unlocked;
    take_images(database, images);

    const fell_source text = {.name = database->path ? database->path : FELL_DATABASE_FILE,
                              .text = g_variant_get_size(ini) ? g_variant_get_data(ini) : "",
                              .size = g_variant_get_size(ini)};
    fell_file_release(&database->source);
    FELL_TRY(fell_file_copy(&text, FELL_MAX_INI_BYTES, &database->source, err));
    g_ptr_array_unref(database->ini);
    database->ini = fell_ini_create();
    database->head = NULL;
    return fell_database_parse(database, err);
}
