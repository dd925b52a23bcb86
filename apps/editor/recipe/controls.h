/* The fields for a draft's seed, size, grid and engine. */
#ifndef EDITOR_RECIPE_CONTROLS_H
#define EDITOR_RECIPE_CONTROLS_H

#include "base/commands.h"
#include "recipe/generator.h"

typedef struct controls {
    /* For the caller to set. */
    recipe_draft *draft;
    void (*reseeded)(void *data);
    void (*changed)(void *data); /* Anything but the seed. */
    void *data;
    GtkWidget *seed, *size, *grid, *engine, *grid_row;
} controls;

/* Adds the command "shuffle", and gives a row of fields. The controls must not move afterward. */
GtkWidget *controls_build(controls *c, commands *set);
void controls_set_seed(controls *c, int32_t seed);
/* After the draft was changed from elsewhere. */
void controls_follow_draft(controls *c);
/* The Clonk engines have no choice of grid. */
void controls_follow_engine(controls *c, fell_engine engine);

#endif
