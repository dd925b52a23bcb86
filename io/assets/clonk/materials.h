/* Materials, textures, and the table that gives their pairs an index. */
#ifndef FELL_IO_ASSETS_CLONK_MATERIALS_H
#define FELL_IO_ASSETS_CLONK_MATERIALS_H

#include "assets/clonk/folder.h"

#include <fellmap/internal/scenario.h>

#define FELL_INDICES 256
#define FELL_DENSE 25

typedef struct fell_material {
    char *name, *texture; /* The default one, which may be NULL until it is needed. */
    int density;
    fell_chunk_shape shape;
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
};

/*
 * Loads those of the scenario in `folder`, of the folders that it lies in, and of `global`. Both
 * may be NULL, and so may `engine`. With `is_checked` it warns of entries that the game drops.
 */
fell_status fell_materials_load(const fell_context *ctx, const char *folder, const char *global,
                                const fell_engine *engine, bool is_checked,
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
/* The entry for a foreground index with a background index. Its texts live in `storage`. */
fell_palette_entry fell_materials_entry(fell_materials *materials, uint8_t foreground,
                                        uint8_t background, GStringChunk *storage);
/* The index of the usual background, or 0 if it is not known. */
uint8_t fell_materials_tunnel(fell_materials *materials);

/* The materials as terrain. */
fell_status fell_materials_terrain(const fell_context *ctx, const char *folder,
                                   fell_terrain_set **set, fell_error *err);

/* Hints that the game's own materials are missing. */
void fell_materials_advise(fell_error *problem);

#endif
