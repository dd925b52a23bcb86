/* Reading material folders. The nearest comes first, and asks for what it lacks from the next. */
#include "assets/clonk/materials.h"

#include <fellmap/internal/recipes.h>

#include <string.h>

typedef struct material_loader {
    const fell_context *ctx;
    fell_materials *materials;
    bool is_checked;
} material_loader;

static void free_material(void *data)
{
    fell_material *material = data;
    g_free(material->name);
    g_free(material->texture);
    g_free(material);
}

static fell_chunk_shape shape_of(const char *word, fell_engine engine)
{
    static const char *const names[] = {"Flat",  "TopFlat", "Smooth",
                                        "Rough", "Octagon", "Smoother"};
    for (size_t i = 0;
         word && i < (engine == FELL_ENGINE_LEGACYCLONK ? FELL_CHUNK_OCTAGON : G_N_ELEMENTS(names));
         i++)
        if (g_ascii_strcasecmp(word, names[i]) == 0 || (word[0] == (char)('0' + i) && !word[1]))
            return (fell_chunk_shape)i;
    return FELL_CHUNK_FLAT;
}

static fell_status read_material(const material_loader *l, const char *path, fell_error *err)
{
    fell_materials *materials = l->materials;
    fell_source source;
    FELL_TRY(fell_file_read(l->ctx, path, FELL_MAX_CLONK_TEXT, &source, err));

    g_autofree char *name = fell_setting_find(l->ctx, &source, "Material", "Name").value;
    g_autofree char *texture =
        fell_setting_find(l->ctx, &source, "Material", "TextureOverlay").value;
    g_autofree char *density = fell_setting_find(l->ctx, &source, "Material", "Density").value;
    g_autofree char *shape = fell_setting_find(l->ctx, &source, "Material", "Shape").value;
    fell_file_release(&source);
    if (!name || !*name || strlen(name) > FELL_MAX_NAME / 2 ||
        (texture && strlen(texture) > FELL_MAX_NAME / 2)) {
        fell_error_set(err, FELL_ERROR_INPUT, "a material needs a short Name under [Material]");
        fell_error_set_file(err, path);
        return FELL_ERROR_INPUT;
    }

    g_autofree char *key = g_ascii_strdown(name, -1);
    if (g_hash_table_contains(materials->by_name, key))
        return FELL_OK;

    const fell_material material = {
        g_steal_pointer(&name), texture && *texture ? g_steal_pointer(&texture) : NULL,
        density ? (int)CLAMP(g_ascii_strtoll(density, NULL, 10), 0, INT32_MAX) : 0,
        shape_of(shape, materials->engine)};
    g_ptr_array_add(materials->list, g_memdup2(&material, sizeof material));
    g_hash_table_insert(materials->by_name, g_steal_pointer(&key),
                        materials->list->pdata[materials->list->len - 1]);
    return FELL_OK;
}

static bool is_texture(const char *path)
{
    return fell_path_ends_in(path, ".png") || fell_path_ends_in(path, ".jpg") ||
           fell_path_ends_in(path, ".jpeg") || fell_path_ends_in(path, ".bmp");
}

static bool has_line(const fell_source *table, const char *word)
{
    bool found = false;
    for (fell_line line = {0}; fell_line_next(table, &line);)
        found |= g_str_has_prefix(line.text, word);
    return found;
}

static fell_status read_folder(const material_loader *l, const char *folder, bool is_last,
                               fell_error *err)
{
    fell_materials *materials = l->materials;
    g_autoptr(GPtrArray) paths = NULL;
    bool has_materials = false;
    bool has_textures = false;
    FELL_TRY(fell_group_need_folder(folder, err));
    FELL_TRY(fell_folder_list(folder, &paths, err));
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

    g_autofree char *table = fell_folder_find(folder, "TexMap.txt");
    fell_source source = {0};
    if (table)
        FELL_TRY(fell_file_read(l->ctx, table, FELL_MAX_CLONK_TEXT, &source, err));
    materials->knows_materials |=
        has_materials && (is_last || (table && !has_line(&source, "OverloadMaterials")));
    materials->knows_textures |=
        has_textures && (is_last || (table && !has_line(&source, "OverloadTextures")));
    fell_file_release(&source);
    if (!materials->table)
        materials->table = g_steal_pointer(&table);
    return FELL_OK;
}

static fell_status read_entry(const material_loader *l, char *text, fell_error *err)
{
    fell_materials *materials = l->materials;
    const int max = materials->engine == FELL_ENGINE_LEGACYCLONK ? 126 : 254;
    char *name = strchr(text, '=');
    char *texture = strchr(name, '-');
    const int64_t index = g_ascii_strtoll(text, NULL, 10);
    if (index < 1 || index > max || materials->pairs[index].material)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "an index is 1 to %d, and is given once", max);
    if (!texture || strlen(name) > FELL_MAX_NAME)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "an entry is written 12=Material-Texture");

    *texture++ = '\0';
    fell_material *material;
    FELL_TRY(fell_materials_find(materials, g_strstrip(name + 1), &material, err));
    FELL_TRY(fell_materials_need_texture(materials, g_strstrip(texture), err));
    materials->pairs[index] =
        (fell_pair){material, g_strdup(texture), (uint8_t)++materials->turns, true};
    return FELL_OK;
}

static fell_status read_table(const material_loader *l, fell_error *err)
{
    fell_source source;
    FELL_TRY(fell_file_read(l->ctx, l->materials->table, FELL_MAX_CLONK_TEXT, &source, err));
    for (fell_line line = {0}; fell_line_next(&source, &line);) {
        fell_error problem;
        if (*line.text == '#' || !strchr(line.text, '=') ||
            read_entry(l, line.text, &problem) == FELL_OK || !l->is_checked)
            continue;
        problem.status = FELL_OK;
        g_strlcat(problem.message, "; the game drops this entry", sizeof problem.message);
        fell_error_locate(&problem, &source, line.offset);
        fell_context_warn(l->ctx, &problem);
    }
    fell_file_release(&source);
    return FELL_OK;
}

static char *find_materials(const char *folder)
{
    char *found = fell_folder_find(folder, "Material.ocg");
    return found ? found : fell_folder_find(folder, "Material.c4g");
}

static GPtrArray *list_folders(const char *folder, const char *global)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *at = g_strdup(folder);
    while (at) {
        char *found = find_materials(at);
        if (found)
            g_ptr_array_add(folders, found);
        g_autofree char *absolute = g_canonicalize_filename(at, NULL);
        g_free(at);
        at = g_path_get_dirname(absolute);
        if (!fell_path_ends_in(at, ".ocf") && !fell_path_ends_in(at, ".c4f") &&
            !fell_path_ends_in(at, ".ocs") && !fell_path_ends_in(at, ".c4s"))
            g_clear_pointer(&at, g_free);
    }

    if (global)
        g_ptr_array_add(folders, g_canonicalize_filename(global, NULL));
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

fell_status fell_materials_load(const fell_context *ctx, const char *folder, const char *global,
                                const fell_engine *engine, bool is_checked,
                                fell_materials **materials, fell_error *err)
{
    g_autoptr(GPtrArray) folders = list_folders(folder, global);
    g_autoptr(fell_materials) made = g_new0(fell_materials, 1);
    made->engine = engine ? *engine : guess_engine(folder, folders);
    made->list = g_ptr_array_new_with_free_func(free_material);
    made->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    made->textures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    const material_loader l = {ctx, made, is_checked};
    *materials = NULL;
    for (guint i = 0; i < folders->len && !(made->knows_materials && made->knows_textures); i++)
        FELL_TRY(read_folder(&l, folders->pdata[i], global && i + 1 == folders->len, err));
    if (made->table)
        FELL_TRY(read_table(&l, err));
    for (guint i = 0; i < made->list->len; i++)
        made->pairs[fell_materials_pair(made, made->list->pdata[i], "")].is_lasting = true;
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
    FELL_TRY(fell_materials_load(ctx, NULL, folder, NULL, false, &materials, err));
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
                      "name the game's unpacked Material folder as the terrain");
}
