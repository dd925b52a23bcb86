/* The fields that say how a land tool works. */
#ifndef EDITOR_LAND_SETTINGS_H
#define EDITOR_LAND_SETTINGS_H

#include "land/plan.h"
#include "map/session.h"

typedef enum setting {
    SETTING_RADIUS,
    SETTING_SPREAD, /* A radius that starts at 0. */
    SETTING_QUAKE_RADIUS,
    SETTING_MOVE,
    SETTING_LEVEL,
    SETTING_SHIFT,
    SETTING_SEED,
    SETTING_ROAD_GRADE,
    SETTING_TRACK_GRADE,
    SETTING_CANAL_GRADE,
    SETTING_LINE,
    SETTING_START,
    SETTING_OBJECT,
    SETTING_PART,
    SETTING_REMOVAL,
    SETTING_REASON,
    SETTING_OVERRIDE,
    SETTING_COUNT,
} setting;

#define WITH(name) (1U << SETTING_##name)

typedef struct settings settings;

/* The session keeps it. */
settings *settings_new(map_session *session, void (*changed)(void *data), void *data);
GtkWidget *settings_widget(const settings *s);
/* One bit for each setting. Only those count in the calls below. */
void settings_show(settings *s, unsigned shown);

/* `triangle` is the one under the pointer. */
void settings_apply(const settings *s, fell_triangle triangle, plan *p);
int32_t settings_radius(const settings *s);
void settings_widen(settings *s, int32_t by);
/* Makes it the height to level to, in steps. */
void settings_pick_level(settings *s, int32_t height);
void settings_next_seed(settings *s);

#endif
