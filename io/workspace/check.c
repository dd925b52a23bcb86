/* Decides what each file is, and checks it as that. */
#include "workspace/check.h"

#include "assets/recipes/load.h"
#include "assets/wesnoth/wml/layout.h"
#include "base/groups.h"
#include "workspace/document.h"

#include <fellmap/generator.h>
#include <fellmap/internal/inspect.h>
#include <fellmap/internal/scenario.h>

#include <string.h>

typedef struct file_check {
    const fell_context *ctx;
    const fell_check_options *options;
    const char *path;
    const char *folder; /* The one that the user named, or NULL. */
    bool is_named;      /* By the user or another file. Else it may be none of our business. */
    const fell_format *as_map; /* That of a file which names this one as its map, or NULL. */
    GHashTable *surveys;
    size_t *count;
} file_check;

typedef struct map_report {
    const fell_context *ctx;
    const char *file; /* May be NULL. */
} map_report;

static void report(void *user, fell_error *problem)
{
    const map_report *to = user;
    fell_error_set_file(problem, to->file);
    fell_context_warn(to->ctx, problem);
}

/* Without reading all of the add-on, this is as much as can be told. */
static bool is_in_campaign(const fell_document *document)
{
    const char *path = fell_document_path(document);
    const fell_format *format = document->origin.format;
    g_autofree char *root = path && format && format->game ? fell_addon_find_root(path) : NULL;
    bool has_multiplayer;
    return root && *root && fell_addon_has_campaign(root, &has_multiplayer) && !has_multiplayer;
}

static fell_status inspect(const fell_context *ctx, const fell_document *document, const char *file,
                           size_t max_alike, fell_error *err)
{
    const fell_view *view = fell_map_view(document->map);
    const fell_origin *origin = &document->origin;
    const char *game = origin->format ? origin->format->game : NULL;
    if (origin->state && origin->format && origin->format->inspect)
        FELL_TRY(origin->format->inspect(ctx, origin, err));

    const fell_inspection inspection = {
        .terrain = document->terrain,
        .for_play = fell_view_is_for_play(view, document->terrain, game, origin->is_mask),
        .is_scripted = origin->is_scripted || is_in_campaign(document),
        .advises = true,
        .max_alike = max_alike,
        .report = report,
        .user = &(map_report){ctx, file}};
    return document->terrain ? fell_view_inspect(ctx, view, &inspection, err) : FELL_OK;
}

fell_status fell_document_check(const fell_context *ctx, const fell_document *document,
                                size_t max_alike, fell_error *err)
{
    return inspect(ctx, document, NULL, max_alike, err);
}

/* Also for a scenario. `text` is NULL unless the file has been read already. */
static fell_status check_recipe(const file_check *c, const fell_source *text, fell_error *err)
{
    const fell_check_options *options = c->options;
    const fell_generator_desc desc = {.path = c->path,
                                      .text = text ? (fell_file){text->name, text->text, text->size}
                                                   : (fell_file){0},
                                      .engine = options->engine,
                                      .values = options->values,
                                      .script = options->script,
                                      .width = options->width,
                                      .height = options->height,
                                      .has_grid = options->has_grid,
                                      .grid = options->grid,
                                      .players = options->players,
                                      .is_checked = true,
                                      .assets = options->open.assets};
    fell_generator *generator;
    FELL_TRY(fell_generator_open(c->ctx, &desc, &generator, err));

    const fell_status status = fell_generator_check(c->ctx, generator, options->seed, err);
    fell_generator_destroy(generator);
    return status;
}

static fell_status check_recipe_file(const file_check *c, fell_error *err)
{
    fell_source text;
    FELL_TRY(fell_groups_read(c->ctx, NULL, c->path, FELL_MAX_RECIPE_BYTES, &text, err));
    ++*c->count;
    const fell_status status = check_recipe(c, &text, err);
    fell_file_release(&text);
    return status;
}

static fell_status check_database(const file_check *c, fell_error *err)
{
    fell_terrain_set *set;
    const fell_status status =
        fell_database_load_terrain(c->ctx, c->path, FELL_USE_TO_CHECK, &set, err);
    fell_terrain_set_destroy(set);
    return status;
}

static void check_file(const file_check *c);

static void follow(const fell_checking *checking, const char *path)
{
    const file_check *from = checking->user;
    /* A folder's maps are met anyway, unless they have some other suffix. */
    if (!from->is_named && fell_file_may_be_ours(path))
        return;

    file_check next = *from;
    next.path = path;
    next.is_named = true;
    next.as_map = checking->format;
    check_file(&next);
}

static fell_status check_map(const file_check *c, fell_document *document,
                             const fell_open_options *open, fell_error *err)
{
    const fell_origin *origin = &document->origin;
    if (origin->format->check) {
        const fell_checking checking = {
            .ctx = c->ctx,
            .format = origin->format,
            .path = c->path,
            .source = &origin->source,
            .options = &c->options->open.load,
            .assets = document->assets,
            .folder = c->folder,
            .is_map = c->as_map != NULL,
            .survey = g_hash_table_lookup(c->surveys, fell_format_root(origin->format)),
            .follow = follow,
            .user = (void *)c};
        return origin->format->check(&checking, err);
    }

    FELL_TRY(fell_document_parse(c->ctx, document, open, true, err));
    FELL_TRY(fell_document_resolve(c->ctx, document, c->folder, err));
    return inspect(c->ctx, document, origin->source.name, 1, err);
}

/* For a file that no format is certain of. Markup with closing tags has braces too. */
static bool is_rather_recipe(const fell_origin *origin, fell_confidence match)
{
    const char *text = origin->source.text;
    const fell_format *by_suffix = fell_format_of_path(origin->path);
    const bool is_plain = fell_format_has(by_suffix, FELL_WRITES_LETTERS);
    if (!text || match == FELL_CONFIDENCE_CERTAIN || (by_suffix && !is_plain) ||
        (strstr(text, "[/") && strchr(text, '=')))
        return false;

    /* A recipe starts with a word or a comment, and JSON with a brace. */
    const char *start = text + fell_file_start(&origin->source);
    start += strspn(start, " \t\r\n");
    if (*start == '{' && match == FELL_CONFIDENCE_LIKELY)
        return false;
    if (memchr(text, '{', origin->source.size) && (is_plain || strchr(text, ';')))
        return true;

    return is_plain && match < FELL_CONFIDENCE_LIKELY &&
           (!*start || strstr(text, "//") || strstr(text, "/*"));
}

/* In a folder, other programs' files are passed over. */
static bool is_relevant(const fell_document *document)
{
    const fell_origin *origin = &document->origin;
    const fell_sniffing sniffing = {.path = origin->path,
                                    .source = &origin->source,
                                    .by_suffix = fell_format_of_path(origin->path),
                                    .has_database = fell_assets_have_database(document->assets)};
    return origin->format->is_relevant ? origin->format->is_relevant(&sniffing)
                                       : sniffing.by_suffix != NULL;
}

static fell_status check_by_format(const file_check *c, fell_error *err)
{
    fell_open_options open = c->options->open;
    open.access = FELL_ACCESS_READ;
    if (c->as_map)
        open.load.format = c->as_map->name;
    else if (!c->is_named)
        open.load.format = NULL;

    g_autoptr(fell_document) document = NULL;
    fell_confidence match;
    FELL_TRY(fell_document_start(c->ctx, open.assets, NULL, &document, err));
    const fell_status status =
        fell_document_load_file(c->ctx, document, c->path, NULL, &open, &match, err);
    /* A huge file without a suffix is someone else's. */
    if (status == FELL_ERROR_LIMIT && !c->is_named && !fell_format_of_path(c->path))
        return FELL_OK;
    FELL_TRY(status);

    const fell_source *source = &document->origin.source;
    if (source->text && (c->is_named || fell_format_of_path(c->path)) &&
        !document->origin.format->streams && fell_file_refuse_utf16(source, err) != FELL_OK) {
        ++*c->count;
        return FELL_ERROR_INPUT;
    }

    const bool is_recipe = is_rather_recipe(&document->origin, match);
    if (!c->is_named && (is_recipe || !is_relevant(document)))
        return FELL_OK;
    ++*c->count;
    return is_recipe ? check_recipe(c, &document->origin.source, err)
                     : check_map(c, document, &open, err);
}

static bool is_database_file(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_ascii_strcasecmp(name, "TerrDB.ini") == 0;
}

static fell_status check_by_kind(const file_check *c, fell_error *err)
{
    if (c->as_map)
        return check_by_format(c, err);
    if (fell_path_is_scenario(c->path)) {
        ++*c->count;
        return check_recipe(c, NULL, err);
    }
    if (is_database_file(c->path) || (c->is_named && strcmp(c->path, FELL_DEFAULT_DATABASE) == 0)) {
        ++*c->count;
        return check_database(c, err);
    }
    if (fell_path_is_recipe(c->path) && !(c->is_named && c->options->open.load.format))
        return check_recipe_file(c, err);
    return check_by_format(c, err);
}

static void check_file(const file_check *c)
{
    fell_error err;
    if (check_by_kind(c, &err) != FELL_OK)
        fell_context_warn(c->ctx, &err);
}

bool fell_file_may_be_ours(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    const fell_format *format = fell_format_of_path(path);
    /* The oldest maps have no suffix. */
    return (format && format->read && !format->has_common_suffix) || fell_path_is_recipe(path) ||
           is_database_file(path) || !strchr(name, '.');
}

fell_error_code fell_file_default_code(const char *path, bool is_error)
{
    if (is_database_file(path) || fell_path_is_database(path))
        return is_error ? FELL_CODE_DATABASE_ERROR : FELL_CODE_DATABASE_WARNING;
    if (fell_path_is_recipe(path) || fell_path_is_scenario(path))
        return is_error ? FELL_CODE_RECIPE_ERROR : FELL_CODE_RECIPE_WARNING;
    return FELL_CODE_BAD_FILE;
}

size_t fell_file_check(const fell_context *ctx, const char *path, const char *folder,
                       const fell_check_options *options, GHashTable *surveys)
{
    size_t count = 0;
    check_file(&(file_check){.ctx = ctx,
                             .options = options,
                             .path = path,
                             .folder = folder,
                             .is_named = folder == NULL,
                             .surveys = surveys,
                             .count = &count});
    return count;
}
