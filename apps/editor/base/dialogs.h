/*
 * Modal questions, forms and file choosers. They return at once and call back later; until then
 * the window that holds `parent` cannot be used or closed. All texts are plain, never markup.
 */
#ifndef EDITOR_BASE_DIALOGS_H
#define EDITOR_BASE_DIALOGS_H

#include "base/library.h"

/* Such as "a.map:3:7: unknown terrain 'Qq'; did you mean 'Qt'?" */
char *error_text(const fell_error *err);
/* The same for the first few of an array of fell_errors, a paragraph each. */
char *messages_text(const GArray *messages);

/* A dialog without buttons, not yet shown. `body` may be NULL. */
AdwMessageDialog *message_new(GtkWidget *parent, const char *heading, const char *body);
/* A dialog takes its width from its parent, so this waits until that has one. */
void message_present(AdwMessageDialog *dialog);

/* Shows nothing for a job that the user canceled. On a page, it has a button for the way out. */
void dialog_error(GtkWidget *parent, const char *heading, const fell_error *err);
void dialog_tell(GtkWidget *parent, const char *heading, const char *body);

typedef struct question {
    const char *heading, *body;
    const char *accept;  /* The default button. */
    const char *destroy; /* A button that loses something. Either may be NULL. */
} question;

typedef enum answer {
    ANSWER_CANCEL,
    ANSWER_ACCEPT,
    ANSWER_DESTROY,
} answer;

void dialog_ask(GtkWidget *parent, question q, void (*answered)(void *data, answer a), void *data);

typedef struct file_dialog_options {
    const char *title;
    GtkFileChooserAction action;
    const char *suggestion; /* A path or a name to save as. May be NULL. */
    /* Each as "Pictures|*.png *.bmp", up to a NULL. May be NULL. */
    const char *const *filters;
    /* What a name to save as gets if it has no extension. Default: that of the suggestion. */
    const char *extension;
} file_dialog_options;

/* `path` is NULL if the user cancels. */
void dialog_choose_file(GtkWidget *parent, file_dialog_options options,
                        void (*chosen)(void *data, const char *path), void *data);

/* The chosen format, unless the name that was typed ends as only another's files do. */
const fell_format *format_to_export(const fell_format *chosen, const char *path);

/* A dialog of labeled fields. A field is known by its label, and is returned for finer settings. */
typedef struct form form;

/* `body` may be NULL. */
form *form_new(GtkWidget *parent, const char *heading, const char *body, const char *accept);
GtkWidget *form_add_text(form *f, const char *label, const char *text);
GtkWidget *form_add_number(form *f, const char *label, double value, double min, double max,
                           double step);
GtkWidget *form_add_choice(form *f, const char *label, const char *const *names, guint chosen);
GtkWidget *form_add_switch(form *f, const char *label, bool is_on);

const char *form_text(const form *f, const char *label);
double form_number(const form *f, const char *label);
guint form_choice(const form *f, const char *label);
bool form_is_on(const form *f, const char *label);
/* A remark below the fields, until the next check. */
void form_note(form *f, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef struct form_handler {
    void (*accept)(form *f, void *data);
    /* At first and after each change: whether the form can be accepted. May be NULL. */
    bool (*check)(form *f, void *data);
    void *data;
    GDestroyNotify release; /* For `data`, however the form ends. May be NULL. */
} form_handler;

/* The form frees itself when it closes. */
void form_show(form *f, form_handler handler);

#endif
