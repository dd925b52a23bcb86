#include "scenario/excerpt.h"

#include "base/widgets.h"

enum {
    LINES_AROUND = 5,
    MAX_LINE_BYTES = 200,
};

struct excerpt {
    map_session *session;
    char *path;
    GtkWidget *widget, *heading, *text;
};

static size_t shared_indent(char **lines, int first, int end)
{
    size_t indent = SIZE_MAX;
    for (int i = first; i < end; i++)
        if (*g_strchomp(lines[i]))
            indent = MIN(indent, strspn(lines[i], " \t"));
    return indent;
}

static char *markup_around(const char *path, int line)
{
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", line + LINES_AROUND + 1);
    const int first = MAX(line - 1 - LINES_AROUND, 0);
    const int end = MIN(line + LINES_AROUND, (int)g_strv_length(lines));
    const size_t indent = shared_indent(lines, first, end);

    GString *markup = g_string_new(NULL);
    for (int i = first; i < end; i++) {
        const char *start = *lines[i] ? lines[i] + indent : "";
        g_autofree char *valid =
            g_utf8_make_valid(start, (gssize)MIN(strlen(start), MAX_LINE_BYTES));
        g_autofree char *escaped = g_markup_escape_text(valid, -1);
        g_string_append_printf(markup, "%s<span %s>%s</span>", i > first ? "\n" : "",
                               i == line - 1 ? "weight='bold' bgcolor='#3584E4' bgalpha='35%'" : "",
                               escaped);
    }
    return g_string_free(markup, FALSE);
}

void excerpt_show(excerpt *e, const char *path, int line)
{
    g_free(e->path);
    e->path = g_strdup(path);
    gtk_widget_set_visible(e->widget, path != NULL);
    if (!path)
        return;

    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *markup = markup_around(path, line);
    label_printf(e->heading, "Line %d of %s", line, name);
    gtk_label_set_markup(GTK_LABEL(e->text), markup);
}

static void open_file(const excerpt *e)
{
    g_autoptr(GAppInfo) program = g_app_info_get_default_for_type("text/plain", FALSE);
    g_autoptr(GFile) file = g_file_new_for_path(e->path);
    g_autoptr(GError) error = NULL;
    if (!program)
        page_toast(e->session->page, "No program is set to open text files");
    else if (!g_app_info_launch(program, &(GList){.data = file}, NULL, &error))
        page_toast(e->session->page, "%s", error->message);
}

static void destroy(void *data)
{
    g_free(((excerpt *)data)->path);
    g_free(data);
}

excerpt *excerpt_new(map_session *session)
{
    excerpt *e = session_own(session, g_new0(excerpt, 1), destroy);
    e->session = session;
    e->heading = line_new("", "heading");
    g_object_set(e->heading, "hexpand", TRUE, "max-width-chars", 1, NULL);
    e->text = styled(g_object_new(GTK_TYPE_LABEL, "xalign", 0.0F, NULL), "monospace caption");

    GtkWidget *button = widget_describe(gtk_button_new_from_icon_name("document-edit-symbolic"),
                                        "Open in a Text Editor");
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(open_file), e);
    e->widget = COLUMN(4, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL),
                       ROW(6, e->heading, styled(button, "flat")),
                       g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", e->text, "vscrollbar-policy",
                                    GTK_POLICY_NEVER, NULL));
    gtk_widget_set_visible(e->widget, FALSE);
    return e;
}

GtkWidget *excerpt_widget(const excerpt *e)
{
    return e->widget;
}
