#include "land/numbers.h"

#include <math.h>

static GString *grouped(uint64_t number)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GUINT64_FORMAT, number);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return text;
}

char *price_text(int64_t price)
{
    GString *text = grouped((uint64_t)(price / FELL_MONEY));
    if (price % FELL_MONEY) {
        g_string_append_printf(text, ".%04d", (int)(price % FELL_MONEY));
        while (text->str[text->len - 1] == '0')
            g_string_truncate(text, text->len - 1);
    }
    return g_string_free(text, FALSE);
}

char *count_text(uint64_t count, const char *one, const char *many)
{
    GString *text = grouped(count);
    g_string_append_printf(text, " %s", count == 1 ? one : many);
    return g_string_free(text, FALSE);
}

bool size_from_text(const char *text, int32_t *width, int32_t *height)
{
    g_auto(GStrv) sides = g_regex_split_simple("[xX×]", text, 0, 0);
    const guint count = g_strv_length(sides);
    gint64 numbers[2] = {0};
    bool is_good = count <= 2;
    for (guint i = 0; i < count && is_good; i++)
        is_good =
            g_ascii_string_to_signed(g_strstrip(sides[i]), 10, 1, INT32_MAX, &numbers[i], NULL);
    *width = (int32_t)numbers[0];
    *height = (int32_t)numbers[count == 2];
    return is_good;
}

double typed_number(GtkSpinButton *spin)
{
    double min;
    double max;
    gtk_spin_button_get_range(spin, &min, &max);
    return fmin(fmax(g_strtod(gtk_editable_get_text(GTK_EDITABLE(spin)), NULL), min), max);
}
