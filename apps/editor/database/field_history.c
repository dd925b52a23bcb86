#include "database/field_history.h"

struct field_history {
    fields *fields;
    GPtrArray *steps; /* Of GStrv, in the order of the keys. */
    int now;
    const char *typed_key; /* The entry that made the last step, or NULL. */
};

static GStrv values_of(const fields *f)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (size_t i = 0; fields_key(i); i++)
        g_strv_builder_add(values, fields_get(f, fields_key(i)));
    return g_strv_builder_end(values);
}

field_history *field_history_create(fields *f)
{
    field_history *h = g_new(field_history, 1);
    *h = (field_history){f, .steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    g_ptr_array_add(h->steps, values_of(f));
    return h;
}

void field_history_destroy(field_history *h)
{
    g_ptr_array_unref(h->steps);
    g_free(h);
}

/* `key` gets the last of them. */
static int count_changes(const field_history *h, const char **key)
{
    char **before = h->steps->pdata[h->now];
    int count = 0;
    for (size_t i = 0; fields_key(i); i++) {
        if (!g_str_equal(before[i], fields_get(h->fields, fields_key(i)))) {
            *key = fields_key(i);
            count++;
        }
    }
    return count;
}

static bool is_being_typed_in(GtkWidget *widget)
{
    return GTK_IS_EDITABLE(widget) &&
           gtk_widget_is_focus(GTK_WIDGET(gtk_editable_get_delegate(GTK_EDITABLE(widget))));
}

void field_history_record(field_history *h)
{
    const char *key = NULL;
    const int changes = count_changes(h, &key);
    if (changes == 0)
        return;

    const bool is_typed = changes == 1 && is_being_typed_in(fields_find(h->fields, key));
    if (!is_typed || key != h->typed_key)
        h->now++;
    h->typed_key = is_typed ? key : NULL;

    g_ptr_array_set_size(h->steps, h->now);
    g_ptr_array_add(h->steps, values_of(h->fields));
}

bool field_history_can_go(const field_history *h, int direction)
{
    return h->now + direction >= 0 && h->now + direction < (int)h->steps->len;
}

void field_history_go(field_history *h, int direction)
{
    field_history_record(h);
    if (!field_history_can_go(h, direction))
        return;

    h->now += direction;
    h->typed_key = NULL;
    char **values = h->steps->pdata[h->now];
    for (size_t i = 0; fields_key(i); i++)
        fields_set(h->fields, fields_key(i), values[i]);
}
