/* The graphics rules and images of the game, with those of add-ons and a scenario. */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_ART_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_ART_H

#include "assets/wesnoth/graphics/rule_table.h"
#include "assets/wesnoth/graphics/sprite_cache.h"
#include "assets/wesnoth/scenario/scenario.h"
#include "assets/wesnoth/scenario/units.h"

#include <fellmap/internal/terrain_graphics.h>

/* What a map needs to be drawn as it is played. */
typedef struct fell_play {
    fell_opened_scenario opened; /* Its tag is NULL for a bare map. */
    fell_unit_types *units;
    const fell_terrain_set *terrain;
    fell_tree schedules;  /* The game's, if the time is not the scenario's. */
    const fell_tag *time; /* May be NULL. */
} fell_play;

struct fell_art {
    fell_rule_table table;
    fell_image_cache *image_cache;
    fell_sprite_cache *sprite_cache;
    GPtrArray *addons; /* These two keep the texts that messages point into. */
    fell_addon *home;
    bool is_played;
    fell_play play;
};

/* The core, the units and the terrain must outlive the art. */
typedef struct fell_art_desc {
    fell_core *core;
    const fell_art_query *query;
    const fell_unit_types *units; /* The core's. These two are only for playing. */
    const fell_terrain_set *terrain;
    GPtrArray *addons; /* Of fell_addon: those that give rules. The art takes a reference. */
    fell_addon *home;  /* The scenario's, or NULL. The art takes it, also on failure. */
    bool is_quiet;     /* Its problems have been told already. */
} fell_art_desc;

/* What the game would pass over goes to the context. */
fell_status fell_art_load(const fell_context *ctx, const fell_art_desc *desc, fell_art **art,
                          fell_error *err);
void fell_art_destroy(fell_art *art);

#endif
