#include "shell/reopening.h"

#include "base/recovery.h"
#include "database/database_page.h"
#include "map_page/map_page.h"
#include "recipe/recipe_page.h"

static EditorPage *page_for_copy(const char *copy)
{
    if (g_str_has_suffix(copy, RECOVERY_RECIPE))
        return recipe_page_recover(copy);
    if (g_str_has_suffix(copy, RECOVERY_DATABASE))
        return database_page_recover(copy);
    return map_page_recover(copy);
}

EditorPage *reopen_copy(editor_window *w, const char *copy)
{
    EditorPage *page = page_for_copy(copy);
    window_add(w, page);
    return page;
}

/* A built-in recipe has no path, and its copy has its name with an extension. */
static bool is_copy_of(const char *copy, const char *address)
{
    recovery_origin o;
    g_autofree char *name = g_strconcat(address, ".recipe", NULL);
    const bool matches = recovery_read(copy, &o) &&
                         (o.path ? g_str_equal(o.path, address)
                                 : g_str_equal(o.name, address) || g_str_equal(o.name, name));
    origin_clear(&o);
    return matches;
}

/* Takes the tab's working copy out of `copies`, if that has one. */
static EditorPage *reopen_tab(editor_window *w, const saved_tab *tab, GPtrArray *copies)
{
    for (guint i = 0; i < copies->len; i++)
        if (is_copy_of(copies->pdata[i], tab->address))
            return reopen_copy(w, g_ptr_array_steal_index(copies, i));

    EditorPage *page = window_find(w, tab->address);
    if (!page) {
        page = window_open(w, tab->address);
        page_restore(page, *tab->settings ? tab->settings : NULL);
    }
    return page;
}

void reopen_tabs(editor_window *w, const GArray *tabs, bool recovers)
{
    g_auto(GStrv) lost = recovery_list();
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    for (char **copy = lost; recovers && *copy; copy++)
        g_ptr_array_add(copies, *copy);

    EditorPage *front = NULL;
    for (guint i = 0; i < tabs->len; i++) {
        const saved_tab *tab = &g_array_index(tabs, saved_tab, i);
        EditorPage *page = reopen_tab(w, tab, copies);
        front = tab->is_front ? page : front;
    }

    for (guint i = 0; i < copies->len; i++)
        reopen_copy(w, copies->pdata[i]);
    if (front)
        window_select(w, front);
}
