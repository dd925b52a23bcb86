#include "shell/tabs.h"

/* Whether the editor has quit, and each tab's address, settings and whether it is in front. */
#define TABS_TYPE G_VARIANT_TYPE("(ba(ayayb))")

static char *file_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "fellmap", "tabs", NULL);
}

void tabs_save(const GPtrArray *pages, const EditorPage *front, bool has_quit)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a(ayayb)"));
    for (guint i = 0; i < pages->len; i++) {
        EditorPage *page = pages->pdata[i];
        if (page_address(page))
            g_variant_builder_add(&list, "(^ay^ayb)", page_address(page),
                                  page_settings(page) ? page_settings(page) : "",
                                  (gboolean)(page == front));
    }

    g_autoptr(GVariant) tabs =
        g_variant_ref_sink(g_variant_new("(ba(ayayb))", (gboolean)has_quit, &list));
    g_autofree char *text = g_variant_print(tabs, FALSE);
    g_autofree char *path = file_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *old = NULL;
    if (g_file_get_contents(path, &old, NULL, NULL) && g_str_equal(old, text))
        return;

    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents(path, text, -1, NULL);
}

static void clear_tab(void *data)
{
    saved_tab *tab = data;
    g_free(tab->address);
    g_free(tab->settings);
}

/* What is not a path is the name of something built in. */
static bool exists(const char *address)
{
    return !g_path_is_absolute(address) || g_file_test(address, G_FILE_TEST_EXISTS) ||
           fell_path_is_packed(address);
}

GArray *tabs_load(bool *has_quit)
{
    GArray *tabs = g_array_new(FALSE, FALSE, sizeof(saved_tab));
    g_array_set_clear_func(tabs, clear_tab);
    *has_quit = false;

    g_autofree char *path = file_path();
    g_autofree char *text = NULL;
    g_autoptr(GVariant) saved = g_file_get_contents(path, &text, NULL, NULL)
                                    ? g_variant_parse(TABS_TYPE, text, NULL, NULL, NULL)
                                    : NULL;
    if (!saved)
        return tabs;

    gboolean flag;
    g_autoptr(GVariantIter) list = NULL;
    g_variant_get(saved, "(ba(ayayb))", &flag, &list);
    *has_quit = flag;
    for (saved_tab tab;
         g_variant_iter_next(list, "(^ay^ayb)", &tab.address, &tab.settings, &flag);) {
        tab.is_front = flag;
        if (exists(tab.address))
            g_array_append_val(tabs, tab);
        else
            clear_tab(&tab);
    }
    return tabs;
}
