#include "base/preferences.h"
#include "shell/window.h"

static void open_files(GtkApplication *app, GFile **files, int count)
{
    editor_window *w = window_new(app);
    gtk_window_present(gtk_application_get_windows(app)->data);
    if (count == 0)
        window_resume(w);
    for (int i = 0; i < count; i++)
        window_open_or_ask(w, g_file_peek_path(files[i]));
}

static void open_nothing(GtkApplication *app)
{
    open_files(app, NULL, 0);
}

static int answer_version(GApplication *app G_GNUC_UNUSED, GVariantDict *options)
{
    if (!g_variant_dict_contains(options, "version"))
        return -1;
    g_print("fellmap-editor " FELL_VERSION "\n");
    return 0;
}

int main(int argc, char **argv)
{
    const GOptionEntry options[] = {
        {"terrain", 0, 0, G_OPTION_ARG_FILENAME, &preferred_assets.terrain,
         "The terrain set: default, wesnoth or a path", "SET"},
        {"game-data", 0, 0, G_OPTION_ARG_FILENAME, &preferred_assets.game_data,
         "Wesnoth's data folder, or none", "FOLDER"},
        {"game-version", 0, 0, G_OPTION_ARG_STRING, &preferred_assets.game_version,
         "Wesnoth's version, such as 1.16", "VERSION"},
        {"version", 0, 0, G_OPTION_ARG_NONE, NULL, "Print the version", NULL},
        {0},
    };
    g_autoptr(GApplication) app = G_APPLICATION(adw_application_new(
        "org.fellmap.Editor", G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE));
    g_application_add_main_option_entries(app, options);
    g_application_set_option_context_parameter_string(app, "[FILE]...");
    g_application_set_option_context_summary(
        app, "Edits maps, worlds, recipes and terrain databases.\n\n"
             "Example:\n  fellmap-editor duel.map");
    g_signal_connect(app, "handle-local-options", G_CALLBACK(answer_version), NULL);
    g_signal_connect(app, "activate", G_CALLBACK(open_nothing), NULL);
    g_signal_connect(app, "open", G_CALLBACK(open_files), NULL);
    gtk_window_set_default_icon_name("org.fellmap.Editor");
    return g_application_run(app, argc, argv);
}
