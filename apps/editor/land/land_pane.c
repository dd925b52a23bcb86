#include "land/land_pane.h"

#include "base/widgets.h"
#include "land/land_editor.h"
#include "land/relief.h"

static void destroy(void *data)
{
    land_editor *l = data;
    g_clear_handle_id(&l->timer, g_source_remove);
    g_clear_pointer(&l->shown, plan_unref);
    g_array_unref(l->trail);
    g_free(l);
}

static GtkWidget *menus_new(const commands *set)
{
    GtkWidget *menus[] = {
        widget_describe(
            commands_menu_button(set, "_World",
                                 "carve creep | rivers fill-pits | scale-heights | export-heights"),
            "Erosion, Rivers and Export"),
        widget_describe(
            commands_menu_button(set, "_Show", "contours locks triangles heights | terrain-colors"),
            "What the Relief Shows"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(menus); i++)
        g_object_set(menus[i], "direction", GTK_ARROW_UP, "hexpand", TRUE, NULL);
    return ROW(4, menus[0], menus[1], commands_button(set, "tilt"));
}

GtkWidget *land_pane_new(map_session *session, GtkPaned *split)
{
    land_editor *l =
        session_own(session, g_memdup2(&(land_editor){.session = session}, sizeof *l), destroy);
    l->trail = g_array_new(FALSE, FALSE, sizeof(fell_point));
    l->settings = settings_new(session, land_editor_refresh, l);
    l->report = report_new(session);
    l->ledger = ledger_new(session);
    GtkWidget *tools = land_tools_add(l);

    land_marks_add(l);
    land_nature_add(l);
    land_export_add(session);
    gtk_paned_set_end_child(split, view_3d_new(session));
    land_editor_listen(l);
    GtkWidget *card = report_card(l->report);
    g_object_set(card, "margin-start", 2, "margin-end", 2, "margin-bottom", 3, NULL);
    l->pane = COLUMN(6, scroller_new(COLUMN(8, tools, settings_widget(l->settings), card)),
                     ROW(8, ledger_label(l->ledger), spacer_new(), relief_legend_new(session)),
                     menus_new(session->commands));
    commands_run(session->commands, "tool::raise");
    return l->pane;
}
