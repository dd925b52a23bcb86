#include "assets/wesnoth/wml/core.h"

#include <string.h>

/* The symbols that decide which macros the game defines. */
static const char *const deciding[] = {"EASY",      "NORMAL",      "HARD",
                                       "NIGHTMARE", "MULTIPLAYER", "EDITOR"};

struct fell_core {
    char *data, *version;
    fell_wml_files *files;
    GMutex lock;                                            /* For all below. */
    fell_preprocessor *graphics;                            /* The parent of the others. */
    fell_preprocessor *macros[1 << G_N_ELEMENTS(deciding)]; /* For each set of those symbols. */
};

fell_core *fell_core_create(const char *data, const char *version)
{
    fell_core *core = g_new0(fell_core, 1);
    core->data = data ? g_canonicalize_filename(data, NULL) : NULL;
    core->version = g_strdup(version);
    core->files = fell_wml_files_create(&(fell_wml_places){.data = data});
    g_mutex_init(&core->lock);
    return core;
}

void fell_core_destroy(fell_core *core)
{
    if (!core)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(core->macros); i++)
        fell_preprocessor_destroy(core->macros[i]);
    fell_preprocessor_destroy(core->graphics);
    fell_wml_files_destroy(core->files);
    g_mutex_clear(&core->lock);
    g_free(core->version);
    g_free(core->data);
    g_free(core);
}

const char *fell_core_data(const fell_core *core)
{
    return core->data;
}

/* What cannot be read leaves its macros unknown. That takes too little time to be canceled. */
static fell_preprocessor *learn(const fell_core *core, const fell_preprocessor *parent,
                                unsigned symbols, const char *const *names)
{
    g_autoptr(GArray) problems = g_array_new(FALSE, FALSE, sizeof(fell_error));
    const fell_preprocessor_desc desc = {.files = core->files,
                                         .parent = parent,
                                         .version = core->version,
                                         .problems = problems,
                                         .is_core = true,
                                         .only_defines = true};
    fell_preprocessor *learned = fell_preprocessor_create(NULL, &desc);
    for (size_t i = 0; i < G_N_ELEMENTS(deciding); i++)
        if (symbols >> i & 1)
            fell_preprocessor_define(learned, deciding[i]);

    for (; core->data && *names; names++) {
        g_autofree char *path = g_build_filename(core->data, *names, NULL);
        fell_expansion nothing;
        fell_preprocess(learned, path, &nothing, NULL);
        fell_expansion_release(&nothing);
    }
    return learned;
}

fell_preprocessor *fell_core_start(const fell_context *ctx, fell_core *core, fell_core_use use,
                                   fell_preprocessor_desc desc)
{
    static const char *const graphics[] = {"core/terrain-graphics", NULL};
    static const char *const macros[] = {"themes", "core/macros", "multiplayer/eras.cfg", NULL};
    unsigned set = 0;
    for (size_t i = 0; use.symbols && i < G_N_ELEMENTS(deciding); i++)
        set |= (unsigned)g_strv_contains(use.symbols, deciding[i]) << i;

    g_mutex_lock(&core->lock);
    if (!core->graphics)
        core->graphics = learn(core, NULL, 0, graphics);
    if (!desc.parent && !core->macros[set])
        core->macros[set] = learn(core, core->graphics, set, macros);
    desc.parent = desc.parent ? desc.parent : core->macros[set];
    g_mutex_unlock(&core->lock);

    desc.files = desc.files ? desc.files : core->files;
    desc.muted = use.has_graphics ? NULL : core->graphics;
    desc.version = core->version;
    desc.lacks_core = !core->data;
    fell_preprocessor *preprocessor = fell_preprocessor_create(ctx, &desc);
    for (const char *const *symbol = use.symbols; symbol && *symbol; symbol++)
        fell_preprocessor_define(preprocessor, *symbol);
    return preprocessor;
}

fell_status fell_core_read(const fell_context *ctx, fell_core *core, fell_core_use use,
                           const char *name, fell_wml_filter filter, fell_tree *tree,
                           fell_error *err)
{
    g_autofree char *path = g_build_filename(core->data, name, NULL);
    g_autoptr(GArray) problems = g_array_new(FALSE, FALSE, sizeof(fell_error));
    g_autoptr(fell_preprocessor) preprocessor = fell_core_start(
        ctx, core, use, (fell_preprocessor_desc){.filter = filter, .problems = problems});
    FELL_TRY(fell_tree_read(preprocessor, path, tree, err));
    return fell_problems_fail(problems, err);
}
