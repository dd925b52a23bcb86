#include "base/dialogs.h"

#include "base/page.h"
#include "base/wording.h"

enum {
    MAX_MESSAGES_SHOWN = 5
};

char *error_text(const fell_error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (*err->file) {
        g_autofree char *name = g_path_get_basename(err->file);
        g_string_append(text, name);
        if (err->line)
            g_string_append_printf(text, ":%d:%d", err->line, MAX(err->column, 1));
        g_string_append(text, ": ");
    }

    g_autofree char *sentence = error_sentence(err);
    g_string_append(text, sentence);
    if (!*err->file)
        text->str[0] = g_ascii_toupper(text->str[0]);
    return g_utf8_make_valid(text->str, -1);
}

char *messages_text(const GArray *messages)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(messages->len, MAX_MESSAGES_SHOWN); i++) {
        g_autofree char *message = error_text(&g_array_index(messages, fell_error, i));
        g_string_append_printf(text, "%s%s", i ? "\n\n" : "", message);
    }
    if (messages->len > MAX_MESSAGES_SHOWN)
        g_string_append(text, "\n\nThere are more.");
    return g_string_free(text, FALSE);
}

/* libadwaita 1.7 shows a long heading in a small, wrapping label, but also measures its large label
 * for that width, and GTK warns. This gives both labels the same minimum width. */
static void allow_long_heading(AdwMessageDialog *dialog)
{
    GtkWidget *widget = GTK_WIDGET(dialog);
    const GType type = ADW_TYPE_MESSAGE_DIALOG;
    GObject *large = gtk_widget_get_template_child(widget, type, "heading_label");
    GObject *small = gtk_widget_get_template_child(widget, type, "heading_label_small");
    if (adw_get_minor_version() >= 8 || !GTK_IS_LABEL(large) || !GTK_IS_LABEL(small))
        return;

    const int min_width = 120; /* Pixels: more than an ellipsis, less than any dialog. */
    gtk_label_set_ellipsize(GTK_LABEL(large), PANGO_ELLIPSIZE_END);
    gtk_widget_set_size_request(GTK_WIDGET(large), min_width, -1);
    gtk_widget_set_size_request(GTK_WIDGET(small), min_width, -1);
}

AdwMessageDialog *message_new(GtkWidget *parent, const char *heading, const char *body)
{
    g_autofree char *valid_heading = g_utf8_make_valid(heading, -1);
    g_autofree char *valid_body = g_utf8_make_valid(body ? body : "", -1);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(parent)), valid_heading, valid_body));
    allow_long_heading(dialog);
    return dialog;
}

static gboolean present_once_laid_out(GtkWidget *parent, GdkFrameClock *clock G_GNUC_UNUSED,
                                      void *dialog)
{
    if (gtk_widget_get_width(parent) == 0)
        return G_SOURCE_CONTINUE;

    /* The dialog notes its parent's size when it gets one. */
    gtk_window_set_transient_for(dialog, NULL);
    gtk_window_set_transient_for(dialog, GTK_WINDOW(parent));
    gtk_window_present(dialog);
    return G_SOURCE_REMOVE;
}

void message_present(AdwMessageDialog *dialog)
{
    GtkWidget *parent = GTK_WIDGET(gtk_window_get_transient_for(GTK_WINDOW(dialog)));
    if (parent && gtk_widget_get_width(parent) == 0)
        gtk_widget_add_tick_callback(parent, present_once_laid_out, g_object_ref(dialog),
                                     g_object_unref);
    else
        gtk_window_present(GTK_WINDOW(dialog));
}

void dialog_tell(GtkWidget *parent, const char *heading, const char *body)
{
    AdwMessageDialog *dialog = message_new(parent, heading, body);
    adw_message_dialog_add_response(dialog, "close", "_Close");
    adw_message_dialog_set_default_response(dialog, "close");
    message_present(dialog);
}

static void run_remedy(AdwMessageDialog *dialog, const char *response G_GNUC_UNUSED,
                       EditorPage *page)
{
    commands_run(page_commands(page), g_object_get_data(G_OBJECT(dialog), "remedy"));
}

void dialog_error(GtkWidget *parent, const char *heading, const fell_error *err)
{
    if (err->status == FELL_ERROR_CANCELED)
        return;

    g_autofree char *text = error_text(err);
    const char *remedy = EDITOR_IS_PAGE(parent) ? error_remedy(err) : NULL;
    const char *title = remedy ? commands_title(page_commands(EDITOR_PAGE(parent)), remedy) : NULL;
    if (!title) {
        dialog_tell(parent, heading, text);
        return;
    }

    AdwMessageDialog *dialog = message_new(parent, heading, text);
    adw_message_dialog_add_responses(dialog, "close", "_Close", "remedy", title, NULL);
    adw_message_dialog_set_response_appearance(dialog, "remedy", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "close");
    g_object_set_data(G_OBJECT(dialog), "remedy", (char *)remedy);
    g_signal_connect_object(dialog, "response::remedy", G_CALLBACK(run_remedy), parent, 0);
    message_present(dialog);
}

typedef struct question_callback {
    void (*answered)(void *data, answer a);
    void *data;
} question_callback;

static void pass_answer(AdwMessageDialog *dialog, const char *response, question_callback *a)
{
    g_signal_handlers_disconnect_by_data(dialog, a);
    a->answered(a->data, g_str_equal(response, "accept")    ? ANSWER_ACCEPT
                         : g_str_equal(response, "destroy") ? ANSWER_DESTROY
                                                            : ANSWER_CANCEL);
    g_free(a);
}

void dialog_ask(GtkWidget *parent, question q, void (*answered)(void *data, answer a), void *data)
{
    AdwMessageDialog *dialog = message_new(parent, q.heading, q.body);
    adw_message_dialog_add_response(dialog, "close", "_Cancel");
    if (q.destroy) {
        adw_message_dialog_add_response(dialog, "destroy", q.destroy);
        adw_message_dialog_set_response_appearance(dialog, "destroy", ADW_RESPONSE_DESTRUCTIVE);
    }

    if (q.accept) {
        adw_message_dialog_add_response(dialog, "accept", q.accept);
        adw_message_dialog_set_response_appearance(dialog, "accept", ADW_RESPONSE_SUGGESTED);
    }

    adw_message_dialog_set_default_response(dialog, q.accept ? "accept" : "close");
    const question_callback a = {answered, data};
    g_signal_connect(dialog, "response", G_CALLBACK(pass_answer), g_memdup2(&a, sizeof a));
    message_present(dialog);
}

typedef struct chooser_callback {
    GtkWidget *parent;
    void (*chosen)(void *data, const char *path);
    void *data;
    char *extension, *path;
} chooser_callback;

/* The path's extension with its dot, or "". The end of "Valley 1.2" is none. */
static const char *extension_of(const char *path)
{
    const char *slash = strrchr(path, G_DIR_SEPARATOR);
    const char *dot = strrchr(slash ? slash : path, '.');
    return dot && g_ascii_isalpha(dot[1]) ? dot : "";
}

static void pass_path(void *data, answer a)
{
    chooser_callback *c = data;
    c->chosen(c->data, a == ANSWER_CANCEL ? NULL : c->path);
    g_free(c->extension);
    g_free(c->path);
    g_free(c);
}

static void pass_file(GtkFileChooser *chooser, int response, chooser_callback *c)
{
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    g_object_unref(chooser);

    const char *typed = file ? g_file_peek_path(file) : NULL;
    const bool is_completed = typed && *c->extension && !*extension_of(typed);
    c->path = is_completed ? g_strconcat(typed, c->extension, NULL) : g_strdup(typed);
    if (!is_completed || !g_file_test(c->path, G_FILE_TEST_EXISTS)) {
        pass_path(c, ANSWER_ACCEPT);
        return;
    }

    /* The chooser has only looked for the name as it was typed. */
    g_autofree char *name = g_filename_display_basename(c->path);
    g_autofree char *body = g_strdup_printf("A file named “%s” already exists.", name);
    dialog_ask(c->parent, (question){"Replace the File?", body, .destroy = "_Replace"}, pass_path,
               c);
}

static void add_filter(GtkFileChooser *chooser, const char *description)
{
    g_auto(GStrv) parts = g_strsplit(description, "|", 2);
    g_auto(GStrv) patterns = g_strsplit(parts[1], " ", -1);
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, parts[0]);
    for (char **pattern = patterns; *pattern; pattern++) {
        if (g_str_has_prefix(*pattern, "*."))
            gtk_file_filter_add_suffix(filter, *pattern + 2); /* In any letter case. */
        else
            gtk_file_filter_add_pattern(filter, *pattern);
    }
    gtk_file_chooser_add_filter(chooser, filter);
}

void dialog_choose_file(GtkWidget *parent, file_dialog_options options,
                        void (*chosen)(void *data, const char *path), void *data)
{
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(gtk_file_chooser_native_new(
        options.title, GTK_WINDOW(gtk_widget_get_root(parent)), options.action, NULL, NULL));
    for (const char *const *filter = options.filters; filter && *filter; filter++)
        add_filter(chooser, *filter);

    g_autofree char *beside = g_path_get_dirname(options.suggestion ? options.suggestion : "");
    g_autoptr(GFile) folder = g_file_new_for_path(beside);
    gtk_file_chooser_set_current_folder(chooser, folder, NULL);
    const char *extension = "";
    if (options.suggestion && options.action == GTK_FILE_CHOOSER_ACTION_SAVE) {
        extension = options.extension ? options.extension : extension_of(options.suggestion);
        g_autofree char *name = g_filename_display_basename(options.suggestion);
        gtk_file_chooser_set_current_name(chooser, name);
    }

    const chooser_callback c = {parent, chosen, data, .extension = g_strdup(extension)};
    g_signal_connect(chooser, "response", G_CALLBACK(pass_file), g_memdup2(&c, sizeof c));
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

const fell_format *format_to_export(const fell_format *chosen, const char *path)
{
    const fell_format *named = fell_format_of_path(path);
    const char *suffix;
    for (size_t i = 0; (suffix = fell_format_suffix(chosen, i)) != NULL; i++)
        if (fell_path_ends_in(path, suffix))
            return chosen;
    return named && fell_format_has(named, FELL_CAN_WRITE) ? named : chosen;
}
