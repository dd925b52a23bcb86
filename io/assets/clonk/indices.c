/* Between names and indices. An index without a name is called "#12". */
#include "assets/clonk/materials.h"

#include <string.h>

enum {
    DEFAULT_DENSITY = 50,
};

fell_status fell_materials_find(fell_materials *materials, const char *name,
                                fell_material **material, fell_error *err)
{
    g_autofree char *key = g_ascii_strdown(name, -1);
    *material = g_hash_table_lookup(materials->by_name, key);
    if (!*material && !materials->knows_materials) {
        *material = g_memdup2(&(fell_material){g_strdup(name), .density = DEFAULT_DENSITY},
                              sizeof **material);
        g_ptr_array_add(materials->list, *material);
        g_hash_table_insert(materials->by_name, g_steal_pointer(&key), *material);
    }
    if (*material)
        return FELL_OK;

    fell_suggestion suggestion = {.word = name};
    for (guint i = 0; i < materials->list->len; i++)
        fell_suggestion_offer(&suggestion, ((fell_material *)materials->list->pdata[i])->name);
    fell_error_set(err, FELL_ERROR_INPUT, "unknown material '%s'", name);
    if (suggestion.best)
        fell_error_hint(err, "did you mean '%s'?", suggestion.best);
    return FELL_ERROR_INPUT;
}

/* An animated one names its frames as "a-b". */
static bool has_texture(const fell_materials *materials, const char *name)
{
    if (!materials->knows_textures)
        return true;
    const char *dash = strchr(name, '-');
    return fell_materials_texture_path(materials, name, "") &&
           (!dash || has_texture(materials, dash + 1));
}

fell_status fell_materials_need_texture(const fell_materials *materials, const char *name,
                                        fell_error *err)
{
    if (has_texture(materials, name))
        return FELL_OK;
    fell_suggestion suggestion = {.word = name};
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(materials->textures), (GCompareFunc)g_strcmp0);
    for (const GList *at = names; at; at = at->next)
        fell_suggestion_offer(&suggestion, at->data);
    fell_error_set(err, FELL_ERROR_INPUT, "unknown texture '%s'", name);
    if (suggestion.best)
        fell_error_hint(err, "did you mean '%s'?", suggestion.best);
    return FELL_ERROR_INPUT;
}

static const char *default_texture(const fell_materials *materials, const fell_material *material)
{
    if (material->texture && has_texture(materials, material->texture))
        return material->texture;
    for (size_t i = 1; materials->engine == FELL_ENGINE_OPENCLONK && i < FELL_INDICES; i++)
        if (materials->pairs[i].material == material && materials->pairs[i].is_lasting)
            return materials->pairs[i].texture;
    return materials->engine == FELL_ENGINE_OPENCLONK ? "none" : "Smooth";
}

static bool is_pair(const fell_pair *pair, const fell_material *material, const char *texture)
{
    return pair->material == material && g_ascii_strcasecmp(pair->texture, texture) == 0;
}

int fell_materials_last_index(const fell_materials *materials)
{
    return materials->engine == FELL_ENGINE_LEGACYCLONK ? 126 : 254;
}

void fell_materials_rewind(fell_materials *materials, int turns)
{
    for (fell_pair *pair = materials->pairs; pair < materials->pairs + FELL_INDICES; pair++) {
        if (pair->turn > turns) {
            g_free(pair->texture);
            *pair = (fell_pair){0};
        }
    }
    materials->turns = turns;
}

uint8_t fell_materials_pair(fell_materials *materials, fell_material *material, const char *texture)
{
    const int max = fell_materials_last_index(materials);
    const char *wanted = *texture ? texture : default_texture(materials, material);
    int lowest_free = 0;
    for (int i = max; i >= 1; i--)
        lowest_free = materials->pairs[i].material ? lowest_free : i;
    for (int i = 1; i <= max; i++)
        if (is_pair(&materials->pairs[i], material, wanted))
            return (uint8_t)i;
    if (!lowest_free)
        return *texture ? fell_materials_pair(materials, material, "") : 0;
    materials->pairs[lowest_free] =
        (fell_pair){material, g_strdup(wanted), .turn = (uint8_t)++materials->turns};
    return (uint8_t)lowest_free;
}

fell_status fell_materials_index(fell_materials *materials, const char *name, const char *texture,
                                 uint8_t brought, uint8_t *index, fell_error *err)
{
    guint64 number;
    *index = 0;
    if (g_ascii_strcasecmp(name, "Sky") == 0)
        return FELL_OK;
    if (*name == '#' && g_ascii_string_to_unsigned(name + 1, 10, 0, UINT8_MAX, &number, NULL)) {
        *index = (uint8_t)number;
        return FELL_OK;
    }
    return fell_materials_index_of_pair(materials, name, texture, brought, index, err);
}

fell_status fell_materials_index_of_pair(fell_materials *materials, const char *name,
                                         const char *texture, uint8_t brought, uint8_t *index,
                                         fell_error *err)
{
    if (!*name || strlen(name) + strlen(texture) > FELL_MAX_NAME)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "a material's name is missing, or too long");

    const char *dash = *texture ? NULL : strchr(name, '-');
    g_autofree char *alone = g_strndup(name, dash ? (size_t)(dash - name) : strlen(name));
    texture = dash ? dash + 1 : texture;

    fell_material *material;
    FELL_TRY(fell_materials_find(materials, alone, &material, err));
    if (*texture || dash)
        FELL_TRY(fell_materials_need_texture(materials, texture, err));
    *index =
        brought && (!materials->table || is_pair(&materials->pairs[brought], material, texture))
            ? brought
            : fell_materials_pair(materials, material, texture);
    return *index ? FELL_OK : FELL_FAIL(err, FELL_ERROR_LIMIT, "no index is left for '%s'", name);
}

uint8_t fell_materials_tunnel(fell_materials *materials)
{
    fell_material *tunnel = g_hash_table_lookup(materials->by_name, "tunnel");
    return tunnel && materials->table ? fell_materials_pair(materials, tunnel, "") : 0;
}

fell_status fell_materials_indices(fell_materials *materials, const fell_palette_entry *entry,
                                   uint8_t indices[2], fell_error *err)
{
    FELL_TRY(fell_materials_index(materials, entry->terrain, entry->texture, entry->index,
                                  &indices[0], err));
    indices[1] = entry->underground ? fell_materials_tunnel(materials) : 0;
    return *entry->background ? fell_materials_index(materials, entry->background, "",
                                                     entry->background_index, &indices[1], err)
                              : FELL_OK;
}

static const char *keep(GStringChunk *storage, char *text)
{
    const char *kept = g_string_chunk_insert_const(storage, text);
    g_free(text);
    return kept;
}

fell_palette_entry fell_materials_entry(fell_materials *materials, uint8_t foreground,
                                        uint8_t background, GStringChunk *storage)
{
    const fell_pair *front = &materials->pairs[foreground];
    const fell_pair *back = &materials->pairs[background];
    fell_palette_entry entry = {front->material ? front->material->name
                                : foreground    ? keep(storage, g_strdup_printf("#%d", foreground))
                                                : "Sky",
                                "",
                                front->material ? front->texture : "",
                                background != 0,
                                foreground,
                                .background = ""};
    if (background && background != fell_materials_tunnel(materials)) {
        entry.background = keep(
            storage, back->material ? g_strdup_printf("%s-%s", back->material->name, back->texture)
                                    : g_strdup_printf("#%d", background));
        entry.background_index = background;
    }
    return entry;
}
