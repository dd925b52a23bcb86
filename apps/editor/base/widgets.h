/* Short ways to build widgets. All texts are plain, never markup. */
#ifndef EDITOR_BASE_WIDGETS_H
#define EDITOR_BASE_WIDGETS_H

#include "base/library.h"

/* Adds style classes, with spaces between them, and returns the widget. */
GtkWidget *styled(GtkWidget *widget, const char *classes);
/* Sets the tooltip and the accessible name, and returns the widget. */
GtkWidget *widget_describe(GtkWidget *widget, const char *name);

GtkWidget *box_of(GtkOrientation orientation, int spacing, ...) G_GNUC_NULL_TERMINATED;
#define ROW(spacing, ...) box_of(GTK_ORIENTATION_HORIZONTAL, spacing, __VA_ARGS__, NULL)
#define COLUMN(spacing, ...) box_of(GTK_ORIENTATION_VERTICAL, spacing, __VA_ARGS__, NULL)

/* Takes all the room that is left in a row. */
GtkWidget *spacer_new(void);
/* Scrolls up and down, and takes all the height that is left. */
GtkWidget *scroller_new(GtkWidget *child);
/* GTK has gtk_list_box_remove_all only from 4.12. */
void list_clear(GtkListBox *list);

/* These start at the left. What does not fit ends in an ellipsis, or wraps. */
GtkWidget *line_new(const char *text, const char *classes);
GtkWidget *paragraph_new(const char *text, const char *classes);
/* The result need not be valid UTF-8. */
void label_printf(GtkWidget *label, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The folder that holds a file, for people to read. */
char *folder_title(const char *path);

/* The checkerboard that stands for clear pixels. */
uint32_t checkerboard_color(int x, int y);

/* Takes `pixels`, which are from g_malloc and as a renderer draws them. */
GdkTexture *texture_take(uint32_t *pixels, int width, int height);
/* Takes `texture`, which may be NULL, and gives it a checkerboard where it is clear. */
GdkTexture *texture_on_checkerboard(GdkTexture *texture);
/* A renderer's whole picture, or NULL if it fails. */
GdkTexture *texture_render(const fell_view *view, const fell_render_options *options);
/* The same for one cell. A hex is in an odd column, which starts at the top of its picture. */
GdkTexture *texture_of_cell(const fell_view *view, fell_render_options options, fell_point cell);

#endif
