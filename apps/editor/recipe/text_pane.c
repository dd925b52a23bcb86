#include "recipe/text_pane.h"

#include "base/dialogs.h"
#include "base/widgets.h"
#include "canvas/overlay.h"

#include <gtksourceview/gtksource.h>

enum {
    DRAWER_HEIGHT = 120,
    MAX_PROBLEMS = 30,
    WRAP_INDENT = 56,
};

/* Each name is that of a style class, a category of marks and a tag. */
static const struct severity {
    const char *name, *icon;
    uint32_t color;
} severities[] = {
    {"warning", "dialog-warning-symbolic", 0xFFCD9309},
    {"error", "dialog-error-symbolic", 0xFFED333B},
};

static GtkSourceLanguage *language(bool is_script)
{
    static GtkSourceLanguageManager *manager;
    if (!manager) {
        gtk_source_init();
        manager = gtk_source_language_manager_new();
        gtk_source_language_manager_append_search_path(manager,
                                                       "resource:///org/fellmap/Editor/recipe");
    }
    return gtk_source_language_manager_get_language(manager, is_script ? "fellmap-script"
                                                                       : "fellmap-recipe");
}

static void follow_colors(GtkSourceBuffer *buffer)
{
    const bool is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    gtk_source_buffer_set_style_scheme(buffer, gtk_source_style_scheme_manager_get_scheme(
                                                   gtk_source_style_scheme_manager_get_default(),
                                                   is_dark ? "Adwaita-dark" : "Adwaita"));
}

static void add_severity(const text_pane *pane, const struct severity *s, int priority)
{
    const GdkRGBA ink = rgba_of(s->color);
    const GdkRGBA ground = rgba_of((s->color & 0xFFFFFF) | 0x30000000);
    g_autoptr(GtkSourceMarkAttributes) attributes =
        g_object_new(GTK_SOURCE_TYPE_MARK_ATTRIBUTES, "background", &ground, NULL);
    gtk_source_view_set_mark_attributes(GTK_SOURCE_VIEW(pane->view), s->name, attributes, priority);
    gtk_text_buffer_create_tag(pane->buffer, s->name, "underline", PANGO_UNDERLINE_ERROR,
                               "underline-rgba", &ink, NULL);
}

static void go_to(text_pane *pane, const GtkTextIter *place)
{
    gtk_text_buffer_place_cursor(pane->buffer, place);
    gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(pane->view),
                                 gtk_text_buffer_get_insert(pane->buffer), 0.1, FALSE, 0, 0);
    gtk_widget_grab_focus(pane->view);
}

void text_pane_go_to(text_pane *pane, int offset)
{
    GtkTextIter place;
    gtk_text_buffer_get_iter_at_offset(pane->buffer, &place, offset);
    go_to(pane, &place);
}

static void visit_problem(text_pane *pane, GObject *row)
{
    GtkTextIter place;
    gtk_text_buffer_get_iter_at_mark(pane->buffer, &place, g_object_get_data(row, "mark"));
    go_to(pane, &place);
}

void text_pane_build(text_pane *pane)
{
    g_autoptr(GtkSourceBuffer) buffer = gtk_source_buffer_new_with_language(language(false));
    pane->buffer = GTK_TEXT_BUFFER(buffer);
    pane->view = g_object_new(
        GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "monospace", TRUE, "show-line-numbers", TRUE,
        "highlight-current-line", TRUE, "indent", -WRAP_INDENT, "left-margin", 6, "auto-indent",
        TRUE, "insert-spaces-instead-of-tabs", TRUE, "indent-width", 2, "tab-width", 4, "wrap-mode",
        GTK_WRAP_WORD_CHAR, "top-margin", 6, "bottom-margin", 6, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(pane->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   "Recipe", -1);
    follow_colors(buffer);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(follow_colors), buffer, G_CONNECT_SWAPPED);
    for (int i = 0; i < (int)G_N_ELEMENTS(severities); i++)
        add_severity(pane, &severities[i], i);

    pane->problems = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(pane->problems), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   "Problems", -1);
    g_signal_connect_swapped(pane->problems, "row-activated", G_CALLBACK(visit_problem), pane);
    GtkWidget *list = scroller_new(pane->problems);
    g_object_set(list, "vexpand", FALSE, "propagate-natural-height", TRUE, "max-content-height",
                 DRAWER_HEIGHT, NULL);
    pane->drawer = COLUMN(0, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), list);
    gtk_widget_set_visible(pane->drawer, FALSE);
    GtkWidget *text = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", pane->view, "vexpand", TRUE,
                                   "hexpand", TRUE, "width-request", 240, NULL);
    pane->widget = COLUMN(0, text, pane->drawer);
}

void text_pane_set_script(text_pane *pane, bool is_script)
{
    if (is_script == pane->is_script)
        return;
    pane->is_script = is_script;
    gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(pane->buffer), language(is_script));
    g_object_set(pane->view, "insert-spaces-instead-of-tabs", !is_script, "indent-width",
                 is_script ? -1 : 2, NULL);
}

static gboolean ends_value(gunichar c, void *data G_GNUC_UNUSED)
{
    return g_unichar_isspace(c) || (c < 128 && strchr("=;{}\",()", (int)c));
}

static void skip_value(GtkTextIter *place)
{
    if (!ends_value(gtk_text_iter_get_char(place), NULL))
        gtk_text_iter_forward_find_char(place, ends_value, NULL, NULL);
}

static GtkSourceMark *mark(const text_pane *pane, const fell_error *problem, const char *severity)
{
    GtkTextIter start;
    gtk_text_buffer_get_iter_at_line_offset(pane->buffer, &start, problem->line - 1,
                                            MAX(problem->column, 1) - 1);
    GtkSourceMark *made = gtk_source_buffer_create_source_mark(GTK_SOURCE_BUFFER(pane->buffer),
                                                               NULL, severity, &start);
    GtkTextIter end = start;
    skip_value(&end);
    if (gtk_text_iter_equal(&start, &end) && gtk_text_iter_ends_line(&end))
        gtk_text_iter_backward_char(&start);
    else if (gtk_text_iter_equal(&start, &end))
        gtk_text_iter_forward_char(&end);
    gtk_text_buffer_apply_tag_by_name(pane->buffer, severity, &start, &end);
    return made;
}

static void add_problem(text_pane *pane, const char *file, fell_error problem)
{
    const struct severity *s = &severities[problem.status != FELL_OK];
    const bool is_here = problem.line && g_str_equal(problem.file, file);
    if (is_here)
        *problem.file = '\0';

    g_autofree char *words = error_text(&problem);
    GtkWidget *label = paragraph_new(words, "");
    if (is_here)
        label_printf(label, "Line %d: %s", problem.line, words);

    /* The drawer takes its height from this width. */
    g_object_set(label, "hexpand", TRUE, "max-width-chars", 60, NULL);
    GtkWidget *icon =
        widget_describe(styled(gtk_image_new_from_icon_name(s->icon), s->name), s->name);
    GObject *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", styled(ROW(8, icon, label), "bar"),
                                "activatable", is_here, NULL);
    if (is_here)
        g_object_set_data(row, "mark", mark(pane, &problem, s->name));
    gtk_list_box_append(GTK_LIST_BOX(pane->problems), GTK_WIDGET(row));
}

void text_pane_show_problems(text_pane *pane, const char *file, const GArray *problems)
{
    for (GtkWidget *row; (row = gtk_widget_get_first_child(pane->problems));)
        gtk_list_box_remove(GTK_LIST_BOX(pane->problems), row);
    GtkTextIter start;
    GtkTextIter end;
    gtk_text_buffer_get_bounds(pane->buffer, &start, &end);
    for (size_t i = 0; i < G_N_ELEMENTS(severities); i++)
        gtk_text_buffer_remove_tag_by_name(pane->buffer, severities[i].name, &start, &end);
    gtk_source_buffer_remove_source_marks(GTK_SOURCE_BUFFER(pane->buffer), &start, &end, NULL);
    for (guint i = 0; i < MIN(problems->len, MAX_PROBLEMS); i++)
        add_problem(pane, file, g_array_index(problems, fell_error, i));
    gtk_widget_set_visible(pane->drawer, problems->len > 0);
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

static gboolean ends_attribute(gunichar c, void *data G_GNUC_UNUSED)
{
    return c == ';' || c == '\n' || c == '\r';
}

static void replace_value(GtkTextBuffer *buffer, GtkTextIter *end, const char *value)
{
    GtkTextIter start = *end;
    if (gtk_text_iter_backward_find_char(&start, ends_value, NULL, NULL))
        gtk_text_iter_forward_char(&start);
    skip_value(end);
    gtk_text_buffer_delete(buffer, &start, end);
    gtk_text_buffer_insert(buffer, end, value, -1);
}

static void add_attribute(GtkTextBuffer *buffer, GtkTextIter *place, const char *before,
                          const char *attribute, const char *value)
{
    /* Not into the middle of another one. */
    if (matches("=[^;{}]*$", before)) {
        if (!ends_attribute(gtk_text_iter_get_char(place), NULL))
            gtk_text_iter_forward_find_char(place, ends_attribute, NULL, NULL);
        if (gtk_text_iter_get_char(place) == ';')
            gtk_text_iter_forward_char(place);
    }
    const bool has_gap = matches("^[^=]*\\s$|^$|[;{}]\\s+$", before);
    g_autofree char *text = g_strdup_printf("%s%s=%s;", has_gap ? "" : " ", attribute, value);
    gtk_text_buffer_insert(buffer, place, text, -1);
}

static gboolean ends_name(gunichar c, void *data G_GNUC_UNUSED)
{
    return !g_unichar_isalnum(c) && c != '_';
}

/* A script names "Material-Texture" in strings. */
static void put_in_script(GtkTextBuffer *buffer, GtkTextIter *place, const char *before,
                          const char *name, bool is_texture)
{
    if (matches("^[^\"]*(\"[^\"]*\"[^\"]*)*$", before)) {
        g_autofree char *quoted = g_strdup_printf("\"%s\"", name);
        gtk_text_buffer_insert(buffer, place, quoted, -1);
        return;
    }

    GtkTextIter start = *place;
    if (gtk_text_iter_backward_find_char(&start, ends_name, NULL, NULL))
        gtk_text_iter_forward_char(&start);
    if (!ends_name(gtk_text_iter_get_char(place), NULL))
        gtk_text_iter_forward_find_char(place, ends_name, NULL, NULL);

    if (is_texture && !matches("-\\w*$", before))
        gtk_text_buffer_insert(buffer, place, "-", -1);
    else
        gtk_text_buffer_delete(buffer, &start, place);
    gtk_text_buffer_insert(buffer, place, name, -1);
}

char *text_pane_quote(const char *name)
{
    return g_strdup_printf(matches("^[A-Za-z_][A-Za-z0-9_]*$", name) ? "%s" : "\"%s\"", name);
}

void text_pane_insert(text_pane *pane, const char *name, bool is_texture)
{
    GtkTextIter place;
    gtk_text_buffer_get_iter_at_mark(pane->buffer, &place,
                                     gtk_text_buffer_get_insert(pane->buffer));

    GtkTextIter line = place;
    gtk_text_iter_set_line_offset(&line, 0);
    g_autofree char *before = gtk_text_iter_get_text(&line, &place);
    g_autofree char *in_value = g_strdup_printf("\\b(%s)\\s*=\\s*(\"[^\"]*|\\w*)$",
                                                is_texture ? "tex" : "mat|of|keep|castle|bridge");
    g_autofree char *value = text_pane_quote(name);
    gtk_text_buffer_begin_user_action(pane->buffer);
    if (pane->is_script)
        put_in_script(pane->buffer, &place, before, name, is_texture);
    else if (matches(in_value, before))
        replace_value(pane->buffer, &place, matches("=\\s*\"[^\"]*$", before) ? name : value);
    else
        add_attribute(pane->buffer, &place, before, is_texture ? "tex" : "mat", value);
    gtk_text_buffer_end_user_action(pane->buffer);
    go_to(pane, &place);
}
