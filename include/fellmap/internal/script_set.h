/** All that the game links for one scenario, and what its scripts may ask of the world outside. */
#ifndef FELL_INTERNAL_SCRIPT_SET_H
#define FELL_INTERNAL_SCRIPT_SET_H

#include <fellmap/internal/error.h>
#include <fellmap/recipe.h>

#define FELL_MAX_MATCH_GROUPS 32

/** Which proplist gets a script's functions, other than the global ones. */
typedef enum fell_script_role {
    FELL_ROLE_SYSTEM, /**< Those that it names with #appendto. */
    FELL_ROLE_DEFINITION,
    FELL_ROLE_SCENARIO,
    FELL_ROLE_MAP,
} fell_script_role;

typedef struct fell_script_unit {
    const fell_script *script; /**< NULL for a definition that has none. */
    fell_script_role role;
    const char *id; /**< Of a definition. */
    bool is_own;    /**< It lies in the scenario, so its author wants to hear of its oddities. */
} fell_script_unit;

typedef struct fell_script_parameter {
    const char *id;
    int32_t value;
} fell_script_parameter;

/** An entry of the texture table. */
typedef struct fell_clonk_pair {
    const char *material; /**< NULL while the index is free. */
    const char *texture;
    int32_t density;
} fell_clonk_pair;

typedef struct fell_clonk_setting {
    const char *text; /**< NULL if neither the file nor a known default gives it. */
    enum {
        FELL_SETTING_NUMBERS,
        FELL_SETTING_FLAG,
        FELL_SETTING_TEXT
    } type;
} fell_clonk_setting;

/** A part of a text, in bytes. */
typedef struct fell_match_group {
    size_t start, end;
} fell_match_group;

/** A *pixel* is a foreground index plus 256 times a background index. */
typedef struct fell_script_hooks {
    void *user;
    fell_clonk_pair (*pair_at)(void *user, uint8_t index);
    /** The index of "Material" or "Material-Texture", which may be new. Fails for an unknown name.
     */
    fell_status (*index_of)(void *user, const char *name, uint8_t *index, fell_error *err);
    fell_status (*pixel_of)(void *user, const fell_palette_entry *entry, uint16_t *pixel,
                            fell_error *err);
    fell_palette_entry (*entry_of)(void *user, uint16_t pixel);
    /** The name of the material with this number, or NULL past the last. */
    const char *(*material_at)(void *user, size_t number);
    /** A value from that material's file, or for NULL from Scenario.txt. */
    fell_clonk_setting (*setting)(void *user, const char *material, const char *section,
                                  const char *key);
    /**
     * Finds a regular expression's first match from byte `from` on, and gives how many groups it
     * has set, the whole match first. 0 without a match, and -1 for a pattern that cannot be run.
     */
    int (*match)(void *user, const char *text, size_t from, const char *pattern, bool ignores_case,
                 fell_match_group groups[FELL_MAX_MATCH_GROUPS]);
} fell_script_hooks;

typedef struct fell_script_set {
    const fell_script_unit *units; /**< In the order in which the game loads them. */
    size_t unit_count;
    const fell_script_parameter *parameters;
    size_t parameter_count;
    /** Values for parameters, statics and constants, each as "name=value", up to a NULL. */
    const char *const *presets;
    int32_t players, teams;
    const fell_script_hooks *hooks; /**< May be NULL, unless a map script is to run. */
} fell_script_set;

/** Whether it declares a function of this name, be it global or not. */
FELL_API bool fell_script_has_function(const fell_script *script, const char *name);

#endif
