/* Map.bmp, whose top bit means the usual background, and the pair of MapFg.bmp and MapBg.bmp. */
#include "assets/assets.h"
#include "formats/clonk/bitmap.h"

#include <string.h>

enum {
    UNDERGROUND = 128,
    MAX_CELLS = 1 << 30,
};

extern const fell_format fell_format_static_map;

static void release_bitmap(fell_bitmap *bitmap)
{
    g_free(bitmap->pixels);
}

/* The other file of a pair, which need not exist. NULL if the path is not the first of one. */
static char *background_path(fell_groups *shared, const char *path, bool *exists)
{
    if (!fell_path_ends_in(path, "MapFg.bmp") && !fell_path_ends_in(path, "LandscapeFg.bmp"))
        return NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    char *standard = g_strdup(path);
    char *letter = standard + strlen(standard) - strlen("fg.bmp");
    *letter = *letter == 'f' ? 'b' : 'B';
    g_autofree char *name = g_path_get_basename(standard);

    g_autoptr(fell_groups) groups = fell_groups_take(shared);
    g_autoptr(GPtrArray) listing = NULL;
    fell_groups_list(NULL, groups, folder, &listing, NULL);
    const char *found = fell_listing_find(listing, name);
    if (exists)
        *exists = found != NULL;
    g_free(found ? standard : NULL);
    return found ? g_strdup(found) : standard;
}

static uint8_t default_background(fell_materials *materials, uint8_t foreground)
{
    const fell_material *material = materials->pairs[foreground].material;
    const bool is_dense =
        material ? material->density >= FELL_DENSE || materials->engine == FELL_ENGINE_LEGACYCLONK
                 : foreground != 0;
    return is_dense ? fell_materials_tunnel(materials) : foreground;
}

typedef struct static_map_reader {
    fell_materials *materials;
    fell_bitmap front, back;
    bool is_pair, is_for_game;
    GStringChunk *names;
    uint32_t *known; /* For each two bytes, one more than their palette index. */
    int nameless;    /* One such index, or 0. */
} static_map_reader;

static fell_status intern(static_map_reader *r, fell_edit *edit, uint8_t front, uint8_t back,
                          fell_terrain_set *colors, uint16_t *index, fell_error *err)
{
    const uint8_t foreground = r->is_pair ? front : front % UNDERGROUND;
    const bool is_usual = !r->back.pixels && foreground && (r->is_pair || front >= UNDERGROUND);
    fell_palette_entry entry = fell_materials_entry(
        r->materials, foreground, is_usual ? default_background(r->materials, foreground) : back,
        r->names);
    entry.underground |= is_usual;
    entry.index = foreground ? foreground : front;
    r->nameless = *entry.terrain == '#' ? foreground : r->nameless;
    if (colors)
        FELL_TRY(fell_terrain_set_put(
            colors,
            &(fell_terrain){entry.terrain, .color = foreground ? r->front.colors[front]
                                                               : fell_palette_entry_color(&entry)},
            err));
    return fell_edit_intern(edit, &entry, index, err);
}

static fell_status fill(static_map_reader *r, fell_map *map, fell_terrain_set *colors,
                        fell_error *err)
{
    const size_t width = (size_t)r->front.width;
    g_autofree uint16_t *row = g_new(uint16_t, width);
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, NULL, &edit, err));
    for (int32_t y = 0; y < r->front.height; y++) {
        for (size_t x = 0, i = (size_t)y * width; x < width; x++, i++) {
            const bool has_back = y < r->back.height && x < (size_t)r->back.width;
            const uint8_t back =
                has_back ? r->back.pixels[(size_t)y * (size_t)r->back.width + x] : 0;
            uint32_t *known = &r->known[back << 8 | r->front.pixels[i]];
            if (!*known) {
                FELL_TRY(intern(r, edit, r->front.pixels[i], back, colors, &row[x], err));
                *known = row[x] + 1U;
            }
            row[x] = (uint16_t)(*known - 1);
        }
        FELL_TRY(fell_edit_write(edit, FELL_PLANE_TERRAIN, (fell_rect){0, y, r->front.width, 1},
                                 row, width, err));
    }
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(map, err);
}

static fell_status read_background(const fell_context *ctx, const char *path, static_map_reader *r,
                                   fell_error *err)
{
    fell_source source;
    FELL_TRY(fell_groups_read(ctx, r->materials->groups, path, MAX_CELLS, &source, err));
    const fell_status status = fell_bitmap_read(&source, &r->back, err);
    fell_file_release(&source);
    FELL_TRY(status);
    if (r->is_for_game)
        FELL_TRY(fell_bitmap_suits_game(&r->back, path, err));
    if (r->back.width == r->front.width && r->back.height == r->front.height)
        return FELL_OK;

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "the background is %dx%d and the foreground %dx%d; the game cuts it, or fills "
                   "it up with sky",
                   r->back.width, r->back.height, r->front.width, r->front.height);
    fell_error_set_file(&warning, path);
    fell_context_warn(ctx, &warning);
    return FELL_OK;
}

static fell_status load(const fell_context *ctx, const fell_source *source, static_map_reader *r,
                        fell_map **map, fell_terrain_set **colors, fell_error *err)
{
    bool has_background = false;
    g_autofree char *other = background_path(r->materials->groups, source->name, &has_background);
    r->is_pair = other != NULL;
    FELL_TRY(fell_bitmap_read(source, &r->front, err));
    if (r->is_for_game)
        FELL_TRY(fell_bitmap_suits_game(&r->front, source->name, err));
    if (has_background)
        FELL_TRY(read_background(ctx, other, r, err));
    if (!r->materials->table)
        FELL_TRY(fell_terrain_set_create(ctx, NULL, colors, err));
    FELL_TRY(fell_map_create(ctx,
                             &(fell_map_desc){.width = r->front.width,
                                              .height = r->front.height,
                                              .fill = {.terrain = "Sky"}},
                             map, err));
    FELL_TRY(fill(r, *map, *colors, err));
    if (!r->nameless)
        return FELL_OK;

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   r->materials->table ? "TexMap.txt has no index %d, so that is called #%d"
                                       : "no TexMap.txt names the indices, so %d is called #%d",
                   r->nameless, r->nameless);
    fell_error_set_file(&warning, source->name);
    if (!r->materials->table)
        fell_materials_advise(&warning);
    fell_context_warn(ctx, &warning);
    return FELL_OK;
}

fell_status fell_static_map_load(const fell_context *ctx, const fell_source *source,
                                 fell_materials *materials, bool is_for_game, fell_map **map,
                                 fell_terrain_set **colors, fell_error *err)
{
    static_map_reader r = {.materials = materials,
                           .is_for_game = is_for_game,
                           .names = g_string_chunk_new(1024),
                           .known = g_new0(uint32_t, (size_t)FELL_INDICES * FELL_INDICES)};
    *map = NULL;
    *colors = NULL;
    const fell_status status = load(ctx, source, &r, map, colors, err);
    release_bitmap(&r.front);
    release_bitmap(&r.back);
    g_string_chunk_free(r.names);
    g_free(r.known);
    return status;
}

/* A file in a scenario has the installed game's materials too. */
static fell_status load_materials(const fell_context *ctx, const fell_assets *assets,
                                  const char *path, const char *global, fell_materials **materials,
                                  fell_error *err)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const fell_materials_desc desc = {.folder = folder,
                                      .global = global,
                                      .finds_global = fell_path_is_scenario(folder),
                                      .game_data =
                                          assets ? fell_assets_describe(assets).game_data : NULL,
                                      .groups = assets ? fell_assets_groups(assets) : NULL};
    return fell_materials_load(ctx, &desc, materials, err);
}

static fell_status read_static_map(fell_reading *reading, fell_error *err)
{
    g_autoptr(fell_materials) materials = NULL;
    FELL_TRY(load_materials(reading->ctx, reading->assets, reading->path,
                            reading->options->material_folder, &materials, err));

    g_autofree char *other = background_path(materials->groups, reading->path, NULL);
    if (other)
        fell_origin_add_part(reading->origin, other);
    return fell_static_map_load(reading->ctx, reading->source, materials, reading->is_checked,
                                &reading->map, &reading->origin->terrain, err);
}

fell_status fell_materials_for_saving(const fell_writing *writing, fell_materials **own,
                                      fell_materials **materials, fell_error *err)
{
    /* A picture of a scenario's bitmap needs that scenario's textures, wherever it is written. */
    const fell_origin *origin = writing->origin;
    const bool is_picture_of_bitmap = origin && origin->path &&
                                      origin->format == &fell_format_static_map &&
                                      writing->format != origin->format;
    if (!writing->materials)
        FELL_TRY(load_materials(writing->ctx, writing->assets,
                                is_picture_of_bitmap ? origin->path : writing->path,
                                writing->options->material_folder, own, err));
    *materials = *own ? *own : writing->materials;
    return FELL_OK;
}

typedef struct static_map_writer {
    const fell_writing *writing;
    fell_materials *materials;
    bool is_pair;
    bool is_told[FELL_INDICES];
    fell_bitmap front, back;
} static_map_writer;

static fell_status find_index(static_map_writer *w, const char *name, const char *texture,
                              uint8_t brought, uint8_t *index, fell_error *err)
{
    const fell_materials *materials = w->materials;
    if (!materials->table && !brought && *name != '#' && g_ascii_strcasecmp(name, "Sky") != 0) {
        fell_error_set(err, FELL_ERROR_INPUT, "no TexMap.txt gives '%s' an index", name);
        fell_materials_advise(err);
        return FELL_ERROR_INPUT;
    }

    FELL_TRY(fell_materials_index(w->materials, name, texture, brought, index, err));
    const fell_pair *pair = &materials->pairs[*index];
    if (materials->table && pair->material && !pair->is_lasting && !w->is_told[*index]) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK,
                       "the game can read this map only with the line %d=%s-%s in its TexMap.txt",
                       *index, pair->material->name, pair->texture);
        fell_error_set_file(&warning, w->writing->path);
        fell_context_warn(w->writing->ctx, &warning);
        w->is_told[*index] = true;
    }
    return FELL_OK;
}

static fell_status spell(static_map_writer *w, const fell_palette_entry *entry, uint8_t bytes[2],
                         fell_error *err)
{
    FELL_TRY(find_index(w, entry->terrain, entry->texture, entry->index, &bytes[0], err));
    bytes[1] = 0;
    if (*entry->background || (entry->underground && w->is_pair))
        FELL_TRY(find_index(w, *entry->background ? entry->background : "Tunnel", "",
                            entry->background_index, &bytes[1], err));

    const bool fits = bytes[0] < UNDERGROUND &&
                      (bytes[1] == 0 || bytes[1] == default_background(w->materials, bytes[0])) &&
                      (bytes[0] || !entry->underground);
    if (!w->is_pair && !fits && !(w->writing->options->lossy && bytes[0] < UNDERGROUND)) {
        fell_error_set(err, FELL_ERROR_INPUT, "one BMP cannot hold '%s' with %s", entry->terrain,
                       bytes[0] < UNDERGROUND ? "its background" : "an index above 127");
        fell_error_hint(err, "write MapFg.bmp, which gets a MapBg.bmp beside it");
        return FELL_ERROR_INPUT;
    }

    if (!w->is_pair && (bytes[0] ? entry->underground : entry->index == UNDERGROUND))
        bytes[0] |= UNDERGROUND;
    w->front.colors[bytes[0]] =
        fell_terrain_set_describe(w->writing->options->picture.terrain, entry).color;
    return FELL_OK;
}

/* So that a paint program offers every pair in a likely color. */
static void choose_colors(static_map_writer *w)
{
    g_autoptr(GStringChunk) names = g_string_chunk_new(1024);
    for (int i = 0; i < FELL_INDICES; i++) {
        fell_palette_entry entry = fell_materials_entry(
            w->materials, (uint8_t)(w->is_pair ? i : i % UNDERGROUND), 0, names);
        entry.underground = !w->is_pair && i > UNDERGROUND;
        w->front.colors[i] = w->back.colors[i] =
            *entry.terrain == '#' ? 0 : fell_palette_entry_color(&entry);
    }
}

static fell_status draw(static_map_writer *w, fell_error *err)
{
    const fell_view *view = w->writing->view;
    const size_t width = (size_t)w->front.width;
    g_autofree uint16_t *row = g_new(uint16_t, width);
    g_autofree uint8_t(*spelled)[3] = g_malloc0_n(fell_view_palette_size(view), sizeof *spelled);
    choose_colors(w);
    for (int32_t y = 0; y < w->front.height; y++) {
        FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){0, y, w->front.width, 1}, row,
                                width, err));
        for (size_t x = 0, i = (size_t)y * width; x < width; x++, i++) {
            uint8_t *bytes = spelled[row[x]];
            if (!bytes[2]) {
                const fell_palette_entry entry = fell_view_palette_entry(view, row[x]);
                FELL_TRY(spell(w, &entry, bytes, err));
                bytes[2] = true;
            }
            w->front.pixels[i] = bytes[0];
            if (w->is_pair)
                w->back.pixels[i] = bytes[1];
        }
    }
    return FELL_OK;
}

static fell_status write_both(static_map_writer *w, const char *other, fell_error *err)
{
    FELL_TRY(draw(w, err));
    if (!w->writing->output)
        return FELL_OK;

    FELL_TRY(fell_bitmap_write(&w->front, w->writing->output, err));
    if (!other)
        return FELL_OK;

    fell_output output;
    FELL_TRY(fell_output_open_companion(&output, w->writing->output, other, err));
    return fell_output_close(&output, fell_bitmap_write(&w->back, &output, err), err);
}

/* A background belongs to the foreground that lies beside it, and to no new one. */
static fell_status guard_background(const fell_writing *writing, bool *is_settled, fell_error *err)
{
    g_autofree char *other = background_path(NULL, writing->path, NULL);
    if (*is_settled && other && fell_path_has_contents(other))
        return fell_refuse_to_replace(other, err,
                                      "the new map's background would take its place, and lose it");
    return FELL_OK;
}

static void warn_if_passed_over(const static_map_writer *w)
{
    g_autofree char *folder = g_path_get_dirname(w->writing->path);
    g_autofree char *whole = fell_folder_find(folder, "Map.bmp");
    const bool is_legacy = w->materials->engine == FELL_ENGINE_LEGACYCLONK;
    if (!w->is_pair || !fell_path_is_scenario(folder) || !(whole || is_legacy))
        return;
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the game does not read this, since %s",
                   is_legacy ? "LegacyClonk knows no such pair" : "the scenario has a Map.bmp");
    fell_error_set_file(&warning, w->writing->path);
    fell_context_warn(w->writing->ctx, &warning);
}

static void warn_if_drawn_over(const fell_writing *writing)
{
    g_autofree char *folder = g_path_get_dirname(writing->path);
    g_autofree char *script = writing->materials ? fell_folder_find(folder, "Map.c") : NULL;
    if (!script)
        return;

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "the game still runs this on the static map; to freeze the map, remove it");
    fell_error_set_file(&warning, script);
    fell_context_warn(writing->ctx, &warning);
}

static void warn_if_zoomed_twice(const fell_writing *writing)
{
    g_autofree char *name = g_path_get_basename(writing->path);
    if (!writing->is_zoomed ||
        (g_ascii_strcasecmp(name, "Map.bmp") != 0 && g_ascii_strcasecmp(name, "MapFg.bmp") != 0))
        return;

    fell_error warning;
    fell_error_set(&warning, FELL_OK, "this is the zoomed landscape, and the game zooms a %s again",
                   name);
    fell_error_set_file(&warning, writing->path);
    fell_error_advise(&warning, FELL_HINT_UNZOOM, "to freeze the map, write it without zooming");
    fell_context_warn(writing->ctx, &warning);
}

static fell_status write_static_map(const fell_writing *writing, fell_error *err)
{
    const fell_rect all = fell_view_bounds(writing->view, FELL_PLANE_TERRAIN);
    const size_t count = (size_t)all.width * (size_t)all.height;
    if (fell_view_grid(writing->view) != FELL_GRID_SQUARE || count > MAX_CELLS)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "a Clonk map has up to %d square cells", MAX_CELLS);

    g_autofree char *other = background_path(NULL, writing->path, NULL);
    g_autoptr(fell_materials) own = NULL;
    static_map_writer w = {writing,
                           .is_pair = other != NULL,
                           .front = {all.width, all.height, .pixels = NULL},
                           {all.width, all.height, .pixels = NULL}};
    FELL_TRY(fell_materials_for_saving(writing, &own, &w.materials, err));

    g_autofree uint8_t *pixels = g_try_malloc_n(count, 1U + w.is_pair);
    if (!pixels)
        return FELL_FAIL_MEMORY(err);
    warn_if_passed_over(&w);
    warn_if_drawn_over(writing);
    w.front.pixels = pixels;
    w.back.pixels = pixels + count;

    const fell_status status = write_both(&w, other, err);
    if (status == FELL_OK)
        warn_if_zoomed_twice(writing);
    if (status != FELL_OK && err && !*err->file)
        fell_error_set_file(err, writing->path);
    return status;
}

const fell_format fell_format_static_map = {
    .name = "bmp",
    .title = "Clonk Map.bmp",
    .needs_materials = true,
    .suffixes = {".bmp"},
    .capabilities = FELL_HOLDS_TERRAIN | FELL_HOLDS_BACKGROUNDS,
    .max_bytes = FELL_MAX_VERBOSE_TEXT,
    .max_cells = MAX_CELLS,
    .has_shared_suffix = true,
    .has_common_suffix = true,
    .read = read_static_map,
    .write = write_static_map,
    .losses = write_static_map,
    .guard = guard_background,
};
