/* Materials, textures, and the table that gives their pairs an index. */
#ifndef FELL_IO_ASSETS_CLONK_MATERIALS_H
#define FELL_IO_ASSETS_CLONK_MATERIALS_H

#include "assets/clonk/ini.h"

#include <fellmap/internal/scenario.h>

#define FELL_INDICES 256
#define FELL_DENSE 25

typedef struct fell_material {
    char *name, *texture; /* The default one, which may be NULL until it is needed. */
    int density;
    fell_chunk_shape shape;
    int32_t min_overlap; /* As in fell_clonk_stamp. */
    fell_clonk_ini file;
} fell_material;

typedef struct fell_pair {
    const fell_material *material; /* NULL while the index is free. */
    char *texture;
    uint8_t turn;    /* In which it is zoomed. */
    bool is_lasting; /* The game has it before it reads any map. */
} fell_pair;

struct fell_materials {
    fell_engine engine;
    GPtrArray *list;
    GHashTable *by_name, *textures; /* From names in lower case; the second to paths. */
    /* Whether there are no others than these. If there may be, any name is accepted. */
    bool knows_materials, knows_textures;
    char *table; /* The path of the TexMap.txt, or NULL. */
    fell_pair pairs[FELL_INDICES];
    int turns;
    fell_groups *groups;
    GHashTable *stamps;   /* From a shape's path to its fell_clonk_stamp, once it is read. */
    int32_t texture_zoom; /* A texture's pixels for each of the landscape's. */
};

/* All of it may be left out. */
typedef struct fell_materials_desc {
    const char *folder; /* A scenario, whose own come first, and then those of its parents. */
    const char *global; /* The last to be read. Or else: */
    bool finds_global;
    const char *game_data; /* As for fell_clonk_find_data. */
    bool is_open;          /* The one that is found may not be all: any other name is accepted. */
    const fell_engine *engine;
    fell_groups *groups;
    bool is_checked; /* Warns of every entry that the game drops. */
} fell_materials_desc;

fell_status fell_materials_load(const fell_context *ctx, const fell_materials_desc *desc,
                                fell_materials **materials, fell_error *err);
void fell_materials_destroy(fell_materials *materials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_materials, fell_materials_destroy)

/* These fail, with a suggestion, only if the set is complete. */
fell_status fell_materials_find(fell_materials *materials, const char *name,
                                fell_material **material, fell_error *err);
fell_status fell_materials_need_texture(const fell_materials *materials, const char *name,
                                        fell_error *err);

/* The pair's index, which it gets now if it has none. `texture` may be "". 0 if none is left. */
uint8_t fell_materials_pair(fell_materials *materials, fell_material *material,
                            const char *texture);
/* The same by names, also for "Material-Texture". Sky is 0. An index that the entry brings stays if
 * it fits. */
fell_status fell_materials_index(fell_materials *materials, const char *name, const char *texture,
                                 uint8_t brought, uint8_t *index, fell_error *err);
/* The same, but only for a material. */
fell_status fell_materials_index_of_pair(fell_materials *materials, const char *name,
                                         const char *texture, uint8_t brought, uint8_t *index,
                                         fell_error *err);
/* The foreground and the background of an entry. */
fell_status fell_materials_indices(fell_materials *materials, const fell_palette_entry *entry,
                                   uint8_t indices[2], fell_error *err);
/* Frees the indices that were given out after so many turns. */
void fell_materials_rewind(fell_materials *materials, int turns);
/* The highest that the engine allows. */
int fell_materials_last_index(const fell_materials *materials);
/* The entry for a foreground index with a background index. Its texts live in `storage`. */
fell_palette_entry fell_materials_entry(fell_materials *materials, uint8_t foreground,
                                        uint8_t background, GStringChunk *storage);
/* The index of the usual background, or 0 if it is not known. */
uint8_t fell_materials_tunnel(fell_materials *materials);

/* texture_table.c */
void fell_materials_read_table(const fell_context *ctx, fell_materials *materials,
                               const fell_source *source, bool is_checked);
/* Whether a line starts with this word. */
bool fell_texture_table_says(const fell_source *source, const char *word);

/* textures.c */
/* The picture of a texture, or of the first frame of "a-b", with `suffix` after its name. Or NULL.
 */
const char *fell_materials_texture_path(const fell_materials *materials, const char *texture,
                                        const char *suffix);
/* As fell_image_decode. Threads may call it at once. */
fell_status fell_materials_decode(const fell_context *ctx, const fell_materials *materials,
                                  const char *path, uint32_t **pixels, fell_point *size,
                                  fell_error *err);
/* The stamp lives as long as the materials. The pair has a material. */
fell_status fell_materials_stamp(const fell_context *ctx, fell_materials *materials,
                                 const fell_pair *pair, fell_clonk_stamp *stamp, fell_error *err);

/* The materials as terrain. */
fell_status fell_materials_terrain(const fell_context *ctx, const char *folder,
                                   fell_terrain_set **set, fell_error *err);

/* Hints that the game's own materials are missing. */
void fell_materials_advise(fell_error *problem);

#endif
