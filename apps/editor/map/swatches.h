/* The terrains that a palette can offer, with their names, themes and pictures. */
#ifndef EDITOR_MAP_SWATCHES_H
#define EDITOR_MAP_SWATCHES_H

#include "map/session.h"

#define SWATCH_PIXELS 40

typedef struct swatch {
    fell_palette_entry entry;
    char *code;  /* Such as "Gg^Fp" or "Earth-earth". */
    char *title; /* Its name and its code. */
    GStrv themes;
    bool is_listed; /* Under its themes, and not only where the user put it. */
    bool is_used, is_favorite, is_encountered;
    GdkTexture *picture; /* NULL until it is drawn. */
    GtkWidget *image;    /* The palette's. */
} swatch;

typedef struct swatches swatches;

/*
 * The session keeps it. It follows the map, its style and its terrain set, and calls `changed`
 * after swatches were added, renamed, drawn or found in use.
 */
swatches *swatches_new(map_session *session, void (*changed)(void *data), void *data);
/* Of swatch pointers, which last as long as the session. It only grows. */
const GPtrArray *swatches_list(const swatches *all);
/* Adds one if there is none. */
swatch *swatches_get(swatches *all, const fell_palette_entry *entry);
swatch *swatches_get_code(swatches *all, const char *code);

/* Such as "Grassland, Pine Forest (Gg^Fp)". */
char *entry_title(const fell_terrain_set *set, const fell_palette_entry *entry);

#endif
