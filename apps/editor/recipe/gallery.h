/* A strip of small pictures of one draft, each with another seed. */
#ifndef EDITOR_RECIPE_GALLERY_H
#define EDITOR_RECIPE_GALLERY_H

#include "recipe/generator.h"

typedef struct gallery gallery;

/* `d` must outlive it. */
gallery *gallery_create(const recipe_draft *d, void (*picked)(void *data, int32_t seed),
                        void *data);
void gallery_destroy(gallery *g);
GtkWidget *gallery_widget(const gallery *g);

/* The draft has changed in more than its seed. The pictures stay until gallery_paint. */
void gallery_invalidate(gallery *g);
/* The draft is known to work. Paints whatever is stale, unless the gallery is hidden. */
void gallery_paint(gallery *g);
/* Marks the draft's seed, and turns to it. */
void gallery_follow_seed(gallery *g);

#endif
