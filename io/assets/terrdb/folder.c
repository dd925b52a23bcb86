/* A database's folder: opening, saving, locking and deleting. */
#include "assets/terrdb/builtin.h"
#include "assets/terrdb/database.h"
#include "base/commit.h"
#include "base/system.h"

#include <glib/gstdio.h>
#include <string.h>

/* In any letter case, as a file from Windows may have it. NULL if there is none. */
static char *find_ini(const char *path)
{
    g_autoptr(GPtrArray) entries = NULL;
    if (fell_folder_list(path, &entries, NULL) != FELL_OK)
        g_ptr_array_add(entries = g_ptr_array_new_with_free_func(g_free), g_strdup(path));
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *name = g_path_get_basename(entries->pdata[i]);
        if (g_ascii_strcasecmp(name, FELL_DATABASE_FILE) == 0 &&
            g_file_test(entries->pdata[i], G_FILE_TEST_IS_REGULAR))
            return g_strdup(entries->pdata[i]);
    }
    return NULL;
}

static bool is_builtin(const char *path)
{
    return strcmp(path, FELL_DEFAULT_DATABASE) == 0;
}

static fell_status refuse_builtin(fell_error *err)
{
    fell_error_set(
        err, FELL_ERROR_INPUT,
        "'default' is a built-in set and cannot be changed; a folder of that name is ./default");
    fell_error_advise(err, FELL_HINT_COPY_DATABASE, "work on a copy of it");
    return FELL_ERROR_INPUT;
}

bool fell_path_is_database(const char *path)
{
    g_autofree char *found = is_builtin(path) ? NULL : find_ini(path);
    return found || is_builtin(path);
}

static fell_database *new_database(const fell_context *ctx, GPtrArray *ini)
{
    const fell_database made = {ctx, .ini = ini,
                                .new_images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                                    (GDestroyNotify)g_bytes_unref)};
    return g_memdup2(&made, sizeof made);
}

fell_database *fell_database_create(const fell_context *ctx)
{
    fell_database *database = new_database(ctx, fell_ini_create());
    database->head = fell_ini_add(database->ini, "Database", NULL);
    /* It rises with the first key that needs a later one. */
    fell_ini_set(database->head, "version", "1");
    fell_ini_section *edge = fell_ini_add(database->ini, "Edge", NULL);
    fell_ini_set(edge, "type", "edge");
    fell_ini_set(edge, "color", "#303034");
    fell_ini_section *unexplored = fell_ini_add(database->ini, "Unexplored", NULL);
    fell_ini_set(unexplored, "type", "other");
    fell_ini_set(unexplored, "color", "#18181c");
    return database;
}

fell_status fell_database_parse(fell_database *database, fell_error *err)
{
    const fell_source *source = &database->source;
    FELL_TRY(fell_file_refuse_utf16(source, err));
    FELL_TRY(fell_ini_parse(source, database->ini, err));
    for (guint i = 0; i < database->ini->len && !database->head; i++)
        if (g_ascii_strcasecmp(((fell_ini_section *)database->ini->pdata[i])->name, "Database") ==
            0)
            database->head = database->ini->pdata[i];

    const fell_ini_line *version = database->head ? fell_ini_find(database->head, "version") : NULL;
    if (!version)
        return FELL_FAIL_AT(
            err, FELL_ERROR_INPUT, source, 0,
            "this is no terrain database of fellmap's: it lacks [Database] with version=2");
    if (fell_ini_has_hash_comment(version))
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, version->offset, FELL_INI_HASH_FAULT);
    char *end;
    const double number = g_ascii_strtod(version->value, &end);
    if ((number != 1 && number != FELL_DATABASE_VERSION) || *end)
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, version->offset,
                            "the database has version %.20s; this fellmap reads up to version %d",
                            version->value, FELL_DATABASE_VERSION);
    return FELL_OK;
}

static fell_status read_database(fell_database *database, fell_error *err)
{
    const fell_builtin_file *builtin = fell_builtin_files();
    if (database->is_builtin)
        database->source = (fell_source){.name = FELL_DEFAULT_DATABASE,
                                         .text = g_strdup((const char *)builtin->bytes),
                                         .size = builtin->size};
    else
        FELL_TRY(fell_file_read(database->ctx, database->path, FELL_MAX_INI_BYTES,
                                &database->source, err));
    return fell_database_parse(database, err);
}

static fell_status open_database(const fell_context *ctx, const char *path, bool to_change,
                                 fell_database **database, fell_error *err)
{
    char *ini = is_builtin(path) ? NULL : find_ini(path);
    *database = NULL;
    if (!ini && !is_builtin(path))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "'%s' is no terrain database: that is a folder with a " FELL_DATABASE_FILE,
                         path);

    *database = new_database(ctx, fell_ini_create());
    (*database)->path = ini;
    (*database)->folder = ini ? g_path_get_dirname(ini) : NULL;
    (*database)->is_builtin = !ini;

    fell_status status =
        to_change && ini ? fell_file_lock_take(ctx, ini, "database", &(*database)->writer_lock, err)
                         : FELL_OK;
    if (status == FELL_OK)
        status = read_database(*database, err);
    if (status != FELL_OK)
        g_clear_pointer(database, fell_database_close);
    return status;
}

fell_status fell_database_open(const fell_context *ctx, const char *path, fell_database **database,
                               fell_error *err)
{
    return open_database(ctx, path, false, database, err);
}

fell_status fell_database_open_to_change(const fell_context *ctx, const char *path,
                                         fell_database **database, fell_error *err)
{
    return open_database(ctx, path, true, database, err);
}

static void share_image(void *name, void *bytes, void *images)
{
    g_hash_table_insert(images, g_strdup(name), g_bytes_ref(bytes));
}

fell_database *fell_database_copy(const fell_database *original)
{
    fell_database *copy = new_database(original->ctx, fell_ini_copy(original->ini));
    copy->folder = g_strdup(original->folder);
    copy->path = g_strdup(original->path);
    const fell_source *source = &original->source;
    copy->source = (fell_source){original->path ? copy->path : source->name,
                                 g_memdup2(source->text, source->size + 1), source->size};
    guint head = 0;
    g_ptr_array_find(original->ini, original->head, &head);
    copy->head = copy->ini->pdata[head];
    g_hash_table_foreach(original->new_images, share_image, copy->new_images);
    copy->unlocked = original->unlocked;
    copy->is_builtin = original->is_builtin;
    return copy;
}

void fell_database_close(fell_database *database)
{
    if (!database)
        return;
    fell_file_release(&database->source);
    g_ptr_array_unref(database->ini);
    g_hash_table_unref(database->new_images);
    fell_file_lock_destroy(database->writer_lock);
    g_free(database->folder);
    g_free(database->path);
    g_free(database);
}

const char *fell_database_folder(const fell_database *database)
{
    return database->folder;
}

const char *fell_database_file(const fell_database *database)
{
    return database->path;
}

bool fell_database_has_lock(const fell_database *database)
{
    return *fell_ini_get(database->head, "lock");
}

/* The lock guards against mistakes, not against people: anyone can edit the file. */
static char *hash_code(const char *salt, const char *code)
{
    g_autofree char *hash =
        g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)salt, strlen(salt), code, -1);
    return g_strconcat(salt, ":", hash, NULL);
}

fell_status fell_database_unlock(fell_database *database, const char *code, fell_error *err)
{
    if (database->is_builtin)
        return refuse_builtin(err);
    const char *lock = fell_ini_get(database->head, "lock");
    g_autofree char *salt = g_strndup(lock, strcspn(lock, ":"));
    g_autofree char *given = code ? hash_code(salt, code) : NULL;
    database->unlocked |= !*lock || g_strcmp0(given, lock) == 0;
    if (database->unlocked)
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_INPUT,
                   code ? "that is not the database's lock code" : "the database is locked");
    fell_error_set_file(err, database->path);
    fell_error_advise(err, FELL_HINT_UNLOCK_DATABASE, "give its code, or work on a copy");
    return FELL_ERROR_INPUT;
}

void fell_database_lock(fell_database *database, const char *code)
{
    g_autofree char *salt = g_strdup_printf("%08x%08x", g_random_int(), g_random_int());
    g_autofree char *lock = code ? hash_code(salt, code) : NULL;
    fell_ini_set(database->head, "lock", lock ? lock : "");
}

/* Once the folder has an image, that file counts: it may have been painted over since. */
static GBytes *unsaved_image(const fell_database *database, const char *name)
{
    GBytes *bytes = g_hash_table_lookup(database->new_images, name);
    g_autofree char *path =
        bytes && database->folder ? g_build_filename(database->folder, name, NULL) : NULL;
    return path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? NULL : bytes;
}

fell_status fell_database_read_image(const fell_database *database, const char *name,
                                     GBytes **bytes, fell_error *err)
{
    *bytes = unsaved_image(database, name);
    if (*bytes) {
        g_bytes_ref(*bytes);
        return FELL_OK;
    }

    for (const fell_builtin_file *file = fell_builtin_files(); database->is_builtin && file->name;
         file++) {
        if (strcmp(file->name, name) == 0) {
            *bytes = g_bytes_new_static(file->bytes, file->size);
            return FELL_OK;
        }
    }

    g_autofree char *relative = g_strdelimit(g_strconcat("/", name, NULL), "\\", '/');
    g_autofree char *path = database->folder ? g_strconcat(database->folder, relative, NULL) : NULL;
    if (relative[1] == '/' || strstr(relative, "/../"))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the image '%s' is not inside the database's folder", name);
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the image '%s' is missing", name);

    fell_source source;
    FELL_TRY(fell_file_read(database->ctx, path, FELL_MAX_IMAGE_BYTES, &source, err));
    *bytes = g_bytes_new_take((char *)source.text, source.size);
    return FELL_OK;
}

bool fell_database_uses_file(const fell_database *database, const char *path)
{
    bool is_used = database->path && fell_path_is_same_file(path, database->path);
    for (guint i = 0; database->folder && i < 2 * database->ini->len && !is_used; i++) {
        const fell_ini_section *section = fell_database_section(database, i / 2);
        const char *name = section ? fell_ini_get(section, fell_image_keys[i % 2]) : "";
        g_autofree char *image =
            g_strdelimit(g_build_filename(database->folder, name, NULL), "\\", '/');
        is_used = *name && fell_path_is_same_file(path, image);
    }
    return is_used;
}

char *fell_database_adopt_image(fell_database *database, const char *name, GBytes *bytes)
{
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *base = g_path_get_basename(slashed);
    for (int number = 1;; number++) {
        g_autofree char *tried =
            number == 1 ? g_strdup(base) : g_strdup_printf("%d-%s", number, base);
        g_autofree char *path =
            database->folder ? g_build_filename(database->folder, tried, NULL) : NULL;
        g_autoptr(GBytes) there = NULL;
        if (fell_database_read_image(database, tried, &there, NULL) == FELL_OK &&
            g_bytes_equal(there, bytes))
            return g_steal_pointer(&tried);
        if (!there && !(path && g_file_test(path, G_FILE_TEST_EXISTS)) &&
            g_ascii_strcasecmp(tried, FELL_DATABASE_FILE) != 0) {
            g_hash_table_insert(database->new_images, g_strdup(tried), g_bytes_ref(bytes));
            return g_steal_pointer(&tried);
        }
    }
}

/* With `all`, also the images that the database's own folder has. One that is missing there stays
 * missing. */
static fell_status write_images(const fell_database *database, const char *folder, bool all,
                                fell_error *err)
{
    for (guint i = 0; i < 2 * database->ini->len; i++) {
        const fell_ini_section *section = fell_database_section(database, i / 2);
        const char *name = section ? fell_ini_get(section, fell_image_keys[i % 2]) : "";
        g_autoptr(GBytes) bytes = NULL;
        if (!*name || !(all || unsaved_image(database, name)) ||
            fell_database_read_image(database, name, &bytes, NULL) != FELL_OK)
            continue;
        g_autofree char *relative = g_strdelimit(g_strdup(name), "\\", '/');
        g_autofree char *path = g_build_filename(folder, relative, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        g_mkdir_with_parents(parent, 0777);
        FELL_TRY(
            fell_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), err));
    }
    return FELL_OK;
}

static fell_status write_ini(const fell_database *database, const char *path, fell_error *err)
{
    g_autoptr(GString) text = fell_ini_format(database->ini, &database->source);
    /* What is saved must open again. */
    FELL_TRY(fell_ini_check_size(&(fell_source){.name = path, .text = text->str, .size = text->len},
                                 err));
    return fell_file_write(path, text->str, text->len, err);
}

fell_status fell_database_save(fell_database *database, fell_error *err)
{
    FELL_TRY(fell_database_unlock(database, NULL, err));
    if (!database->folder)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a new database has no folder yet");
    FELL_TRY(write_images(database, database->folder, false, err));
    return write_ini(database, database->path, err);
}

static fell_status fill_folder(const fell_database *database, const char *folder, fell_error *err)
{
    g_autofree char *old = find_ini(folder);
    g_autofree char *ini = old ? g_strdup(old) : g_build_filename(folder, FELL_DATABASE_FILE, NULL);
    FELL_TRY(write_images(database, folder, true, err));
    return write_ini(database, ini, err);
}

static char *without_end_slash(const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return g_strndup(path, length);
}

static bool has_entries(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    return listing && g_dir_read_name(listing);
}

/* Fills a temporary folder, and then renames it. That replaces an empty folder, and no other. */
static fell_status make_folder(const fell_database *database, const char *name, const char *target,
                               fell_error *err)
{
    fell_staged staged;
    fell_commit_recover(database->ctx, target);
    if (!fell_stage(target, &staged))
        return fell_file_fail(name, "make", err);

    g_autofree char *temporary = fell_staged_folder(staged.path);
    fell_status status = g_mkdir(temporary, 0777) == 0 ? fill_folder(database, temporary, err)
                                                       : fell_file_fail(name, "make", err);
    if (status == FELL_OK && g_rename(temporary, target) != 0)
        status = fell_file_fail(name, "make", err);
    fell_staged_discard(&staged);
    fell_sync_folder_of(target);
    return status;
}

fell_status fell_database_save_as(fell_database *database, const char *folder, bool force,
                                  fell_error *err)
{
    if (is_builtin(folder))
        return refuse_builtin(err);

    g_autofree char *real = fell_system_real_path(folder);
    g_autofree char *named = without_end_slash(folder);
    g_autofree char *target = real ? g_strdup(real) : fell_path_follow(named);
    if (!target)
        return fell_file_fail(folder, "make", err);
    if (has_entries(target) && !force) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "the folder is not empty, and its files would be replaced");
        fell_error_set_file(err, folder);
        fell_error_set_code(err, FELL_CODE_WOULD_LOSE);
        fell_error_advise(err, FELL_HINT_FORCE, "choose a new folder");
        return FELL_ERROR_INPUT;
    }
    fell_database_lock(database, NULL);

    /* A shell in a folder that is replaced would stay behind in the old one. */
    g_autofree char *here = fell_system_real_path(".");
    return has_entries(target) || g_strcmp0(target, here) == 0
               ? fill_folder(database, target, err)
               : make_folder(database, folder, target, err);
}

fell_status fell_database_delete(fell_database *database, fell_error *err)
{
    FELL_TRY(fell_database_unlock(database, NULL, err));
    /* After a link, ".." does not lead where its spelling suggests. */
    g_autofree char *folder = fell_system_real_path(database->folder);
    g_autofree char *here = fell_system_real_path(".");
    if (!folder || !here)
        return fell_file_fail(database->folder, "delete", err);

    g_autofree char *home = fell_system_real_path(g_get_home_dir());
    g_autofree char *named = without_end_slash(database->folder);
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    if (g_file_test(named, G_FILE_TEST_IS_SYMLINK))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "'%s' is a link; name the database's own folder",
                         database->folder);

    /* A stray TerrDB.ini must not cost someone their home or their project. */
    if (strcmp(folder, here) == 0 || g_str_has_prefix(here, inside) ||
        g_strcmp0(folder, home) == 0 || !folder[1])
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the current folder, those above it and the home folder are not deleted");

    /* Looks first, so that a read-only part does not leave the rest in ruins. */
    return fell_system_can_remove_tree(folder) && fell_system_remove_tree(folder)
               ? FELL_OK
               : fell_file_fail(folder, "delete", err);
}
