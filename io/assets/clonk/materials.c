/* Reading material folders. The nearest comes first, and asks for what it lacks from the next. */
#include "assets/clonk/materials.h"

#include <fellmap/internal/recipes.h>

#include <string.h>

enum {
    DEFAULT_MIN_OVERLAP = 25,
    OPENCLONK_TEXTURE_ZOOM = 4,
};

typedef struct material_loader {
    const fell_context *ctx;
    fell_materials *materials;
} material_loader;

static void free_material(void *data)
{
    fell_material *material = data;
    g_free(material->name);
    g_free(material->texture);
    fell_clonk_ini_release(&material->file);
    g_free(material);
}

static void free_stamp(void *data)
{
    g_free((void *)((fell_clonk_stamp *)data)->pieces);
    g_free(data);
}

static fell_chunk_shape shape_of(const char *word, fell_engine engine)
{
    static const char *const names[] = {"Flat",  "TopFlat", "Smooth",
                                        "Rough", "Octagon", "Smoother"};
    for (size_t i = 0;
         i < (engine == FELL_ENGINE_LEGACYCLONK ? FELL_CHUNK_OCTAGON : G_N_ELEMENTS(names)); i++)
        if (g_ascii_strcasecmp(word, names[i]) == 0 || (word[0] == (char)('0' + i) && !word[1]))
            return (fell_chunk_shape)i;
    return FELL_CHUNK_FLAT;
}

static fell_status read_material(const material_loader *l, const char *path, fell_error *err)
{
    fell_materials *materials = l->materials;
    g_auto(fell_clonk_ini) file = {0};
    FELL_TRY(fell_clonk_ini_read(l->ctx, materials->groups, path, &file, err));
    const fell_clonk_line *section = fell_clonk_ini_section(l->ctx, &file, "Material");
    const char *name = fell_clonk_ini_text(l->ctx, &file, section, "Name");
    const char *texture = fell_clonk_ini_text(l->ctx, &file, section, "TextureOverlay");
    if (!*name || strlen(name) > FELL_MAX_NAME / 2 || strlen(texture) > FELL_MAX_NAME / 2) {
        fell_error_set(err, FELL_ERROR_INPUT, "a material needs a short Name under [Material]");
        fell_error_set_file(err, path);
        return FELL_ERROR_INPUT;
    }

    g_autofree char *key = g_ascii_strdown(name, -1);
    if (g_hash_table_contains(materials->by_name, key))
        return FELL_OK;

    const int32_t density = fell_clonk_ini_number(l->ctx, &file, section, "Density", 0);
    fell_material *material = g_new(fell_material, 1);
    *material = (fell_material){
        .name = g_strdup(name),
        .texture = *texture ? g_strdup(texture) : NULL,
        .density = MAX(density, 0),
        .shape = shape_of(fell_clonk_ini_text(l->ctx, &file, section, "Shape"), materials->engine),
        .min_overlap =
            fell_clonk_ini_number(l->ctx, &file, section, "MinShapeOverlap", DEFAULT_MIN_OVERLAP),
        .file = file};
    memset(&file, 0, sizeof file);
    g_ptr_array_add(materials->list, material);
    g_hash_table_insert(materials->by_name, g_steal_pointer(&key), material);
    return FELL_OK;
}

static bool is_texture(const char *path)
{
    return fell_path_ends_in(path, ".png") || fell_path_ends_in(path, ".jpg") ||
           fell_path_ends_in(path, ".jpeg") || fell_path_ends_in(path, ".bmp");
}

static fell_status read_folder(const material_loader *l, const char *folder, bool is_last,
                               fell_error *err)
{
    fell_materials *materials = l->materials;
    g_autoptr(GPtrArray) paths = NULL;
    bool has_materials = false;
    bool has_textures = false;
    FELL_TRY(fell_groups_list(l->ctx, materials->groups, folder, &paths, err));
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *name = g_path_get_basename(path);
        if (!materials->knows_materials &&
            (fell_path_ends_in(path, ".ocm") || fell_path_ends_in(path, ".c4m"))) {
            FELL_TRY(read_material(l, path, err));
            has_materials = true;
        } else if (!materials->knows_textures && is_texture(path)) {
            g_autofree char *key = g_ascii_strdown(name, strrchr(name, '.') - name);
            if (!g_hash_table_contains(materials->textures, key))
                g_hash_table_insert(materials->textures, g_steal_pointer(&key), g_strdup(path));
            has_textures = true;
        }
    }

    const char *table = fell_listing_find(paths, "TexMap.txt");
    fell_source source = {0};
    if (table)
        FELL_TRY(
            fell_groups_read(l->ctx, materials->groups, table, FELL_MAX_CLONK_TEXT, &source, err));
    materials->knows_materials |=
        has_materials &&
        (is_last || (table && !fell_texture_table_says(&source, "OverloadMaterials")));
    materials->knows_textures |=
        has_textures &&
        (is_last || (table && !fell_texture_table_says(&source, "OverloadTextures")));
    fell_file_release(&source);
    if (!materials->table)
        materials->table = g_strdup(table);
    return FELL_OK;
}

static fell_status read_table(const material_loader *l, bool is_checked, fell_error *err)
{
    fell_materials *materials = l->materials;
    fell_source source;
    FELL_TRY(fell_groups_read(l->ctx, materials->groups, materials->table, FELL_MAX_CLONK_TEXT,
                              &source, err));
    fell_materials_read_table(l->ctx, materials, &source, is_checked);
    fell_file_release(&source);
    return FELL_OK;
}

/* The game gives an index to each material, and then to each pair that one can turn into. */
static void add_lasting_pairs(fell_materials *materials)
{
    static const char *const keys[] = {"BlastShiftTo", "BelowTempConvertTo", "AboveTempConvertTo"};
    const guint count = materials->list->len;
    for (guint i = 0; i < count; i++)
        materials->pairs[fell_materials_pair(materials, materials->list->pdata[i], "")].is_lasting =
            true;

    for (guint i = 0; i < count && materials->knows_materials; i++) {
        const fell_clonk_ini *file = &((const fell_material *)materials->list->pdata[i])->file;
        const fell_clonk_line *section = fell_clonk_ini_section(NULL, file, "Material");
        for (size_t n = 0; n < G_N_ELEMENTS(keys); n++) {
            const char *name = fell_clonk_ini_text(NULL, file, section, keys[n]);
            uint8_t index;
            if (*name &&
                fell_materials_index_of_pair(materials, name, "", 0, &index, NULL) == FELL_OK)
                materials->pairs[index].is_lasting = true;
        }
    }
}

/* Those of a scenario and of its parents. A folder that cannot be listed has none. */
static GPtrArray *list_own_folders(const material_loader *l, const char *scenario)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) holders = fell_scenario_list_parents(scenario);
    if (scenario)
        g_ptr_array_insert(holders, 0, g_strdup(scenario));

    for (guint i = 0; i < holders->len; i++) {
        g_autoptr(GPtrArray) listing = NULL;
        fell_groups_list(l->ctx, l->materials->groups, holders->pdata[i], &listing, NULL);
        const char *found = fell_listing_find(listing, "Material.ocg");
        found = found ? found : fell_listing_find(listing, "Material.c4g");
        if (found)
            g_ptr_array_add(folders, g_strdup(found));
    }
    return folders;
}

static fell_engine guess_engine(const char *folder, const GPtrArray *folders)
{
    g_autofree char *inside = folder ? g_build_filename(folder, "Landscape.txt", NULL) : NULL;
    g_autofree char *own = folder ? g_canonicalize_filename(folder, NULL) : NULL;
    if (inside && (fell_recipe_default_engine(inside) == FELL_ENGINE_LEGACYCLONK ||
                   fell_path_ends_in(own, ".ocs")))
        return fell_recipe_default_engine(inside);
    return folders->len > 0 && fell_path_ends_in(folders->pdata[0], ".c4g")
               ? FELL_ENGINE_LEGACYCLONK
               : FELL_ENGINE_OPENCLONK;
}

fell_status fell_materials_load(const fell_context *ctx, const fell_materials_desc *desc,
                                fell_materials **materials, fell_error *err)
{
    g_autoptr(fell_materials) made = g_new0(fell_materials, 1);
    made->groups = fell_groups_take(desc->groups);
    made->list = g_ptr_array_new_with_free_func(free_material);
    made->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    made->textures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    made->stamps = g_hash_table_new_full(NULL, NULL, NULL, free_stamp);
    *materials = NULL;

    const material_loader l = {ctx, made};
    g_autoptr(GPtrArray) folders = list_own_folders(&l, desc->folder);
    const guint own_count = folders->len;
    if (desc->global)
        g_ptr_array_add(folders, g_canonicalize_filename(desc->global, NULL));
    made->engine = desc->engine ? *desc->engine : guess_engine(desc->folder, folders);
    const bool is_legacy = made->engine == FELL_ENGINE_LEGACYCLONK;
    made->texture_zoom = is_legacy ? 1 : OPENCLONK_TEXTURE_ZOOM;
    char *found = desc->finds_global && !desc->global
                      ? fell_clonk_find_data(desc->game_data, desc->folder,
                                             is_legacy ? "Material.c4g" : "Material.ocg")
                      : NULL;
    if (found)
        g_ptr_array_add(folders, found);

    for (guint i = 0; i < folders->len && !(made->knows_materials && made->knows_textures); i++)
        FELL_TRY(read_folder(&l, folders->pdata[i], i == own_count, err));
    if (found && desc->is_open)
        made->knows_materials = made->knows_textures = false;
    if (made->table)
        FELL_TRY(read_table(&l, desc->is_checked, err));
    add_lasting_pairs(made);
    *materials = g_steal_pointer(&made);
    return FELL_OK;
}

void fell_materials_destroy(fell_materials *materials)
{
    if (!materials)
        return;
    for (size_t i = 0; i < FELL_INDICES; i++)
        g_free(materials->pairs[i].texture);
    g_ptr_array_unref(materials->list);
    g_hash_table_unref(materials->by_name);
    g_hash_table_unref(materials->textures);
    g_hash_table_unref(materials->stamps);
    fell_groups_drop(materials->groups);
    g_free(materials->table);
    g_free(materials);
}

char **fell_materials_names(const fell_materials *materials, bool of_textures)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; !of_textures && i < materials->list->len; i++)
        g_hash_table_add(names, ((fell_material *)materials->list->pdata[i])->name);
    /* Without the files, the table still tells of some. */
    for (size_t i = 0; of_textures && !materials->knows_textures && i < FELL_INDICES; i++)
        if (materials->pairs[i].texture && *materials->pairs[i].texture)
            g_hash_table_add(names, materials->pairs[i].texture);
    g_autoptr(GList) files = of_textures ? g_hash_table_get_keys(materials->textures) : NULL;
    for (const GList *at = files; at; at = at->next)
        g_hash_table_add(names, at->data);
    g_autofree char **all = (char **)g_hash_table_get_keys_as_array(names, NULL);
    return g_strdupv(all);
}

fell_status fell_materials_terrain(const fell_context *ctx, const char *folder,
                                   fell_terrain_set **set, fell_error *err)
{
    g_autoptr(fell_materials) materials = NULL;
    FELL_TRY(fell_materials_load(ctx, &(fell_materials_desc){.global = folder}, &materials, err));
    FELL_TRY(fell_terrain_set_create(ctx, NULL, set, err));
    for (guint i = 0; i <= materials->list->len; i++) {
        const fell_material *material =
            i > 0 ? materials->list->pdata[i - 1] : &(fell_material){.name = "Sky"};
        g_autofree char *description =
            g_strdup_printf("Density %d, texture %s", material->density,
                            material->texture ? material->texture : "none");
        FELL_TRY(fell_terrain_set_put(
            *set,
            &(fell_terrain){material->name, .name = material->name, .description = description,
                            .color = fell_palette_entry_color(
                                &(fell_palette_entry){.terrain = material->name})},
            err));
    }
    return FELL_OK;
}

void fell_materials_advise(fell_error *problem)
{
    fell_error_advise(problem, FELL_HINT_NAME_MATERIALS,
                      "name the game's Material folder as the terrain");
}
