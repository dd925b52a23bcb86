#include "land/ledger.h"

#include "base/widgets.h"
#include "land/numbers.h"

/* The file beside the working copy has the two lists, as GVariant prints them. */
#define PRICES_TYPE G_VARIANT_TYPE("(axax)")

struct cost_ledger {
    map_session *session;
    GtkWidget *label;
    GArray *done, *undone; /* The price of each step, with the next to undo or redo last. */
    bool has_prices;       /* Until then there is nothing to keep. */
};

static GVariant *variant_of(const GArray *prices)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_INT64, prices->data, prices->len,
                                     sizeof(int64_t));
}

/* If this fails, so do the map's own steps, and the user hears of those. */
static void save(const cost_ledger *l)
{
    if (!l->has_prices || !l->session->draft.copy)
        return;

    g_autoptr(GVariant) lists =
        g_variant_ref_sink(g_variant_new("(@ax@ax)", variant_of(l->done), variant_of(l->undone)));
    g_autofree char *text = g_variant_print(lists, FALSE);
    g_autofree char *path = recovery_prices_path(l->session->draft.copy);
    g_file_set_contents(path, text, -1, NULL);
}

static void load(cost_ledger *l, const char *copy)
{
    g_autofree char *path = recovery_prices_path(copy);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;

    g_autoptr(GVariant) lists = g_variant_parse(PRICES_TYPE, text, NULL, NULL, NULL);
    l->has_prices = lists != NULL;
    for (gsize i = 0; lists && i < 2; i++) {
        g_autoptr(GVariant) list = g_variant_get_child_value(lists, i);
        gsize count;
        const void *prices = g_variant_get_fixed_array(list, &count, sizeof(int64_t));
        g_array_append_vals(i == 0 ? l->done : l->undone, prices, (guint)count);
    }
}

static void show_total(const cost_ledger *l)
{
    int64_t sum = 0;
    for (guint i = 0; i < l->done->len; i++)
        sum += CLAMP(g_array_index(l->done, int64_t, i), 0, INT64_MAX - sum);

    g_autofree char *text = price_text(sum);
    label_printf(l->label, "Total cost %s", text);
}

/* A step from before the map was opened counts as free. */
static void move_step(GArray *from, GArray *to)
{
    const int64_t price = from->len ? g_array_index(from, int64_t, from->len - 1) : 0;
    g_array_set_size(from, from->len - (from->len > 0));
    g_array_append_val(to, price);
}

static void follow_history(void *data, session_event event)
{
    cost_ledger *l = data;
    if (event == SESSION_STEP)
        g_array_set_size(l->undone, 0);

    if (event == SESSION_UNDO)
        move_step(l->done, l->undone);
    else if (event == SESSION_STEP || event == SESSION_REDO)
        move_step(l->undone, l->done);
    else
        return;

    save(l);
    show_total(l);
}

void ledger_charge(cost_ledger *l, int64_t price)
{
    g_assert(l->done->len > 0);

    g_array_index(l->done, int64_t, l->done->len - 1) = price;
    l->has_prices = true;
    save(l);
    show_total(l);
}

static void destroy(void *data)
{
    cost_ledger *l = data;
    g_array_unref(l->done);
    g_array_unref(l->undone);
    g_free(l);
}

cost_ledger *ledger_new(map_session *session)
{
    cost_ledger *l = session_own(session, g_new0(cost_ledger, 1), destroy);
    l->session = session;
    l->done = g_array_new(FALSE, FALSE, sizeof(int64_t));
    l->undone = g_array_new(FALSE, FALSE, sizeof(int64_t));
    if (session->draft.copy)
        load(l, session->draft.copy);

    l->label = line_new("", "heading numeric");
    gtk_widget_set_tooltip_text(l->label, "Of All Landscaping Since the Map Was Opened");
    show_total(l);
    session_listen(session, follow_history, l);
    return l;
}

GtkWidget *ledger_label(const cost_ledger *l)
{
    return l->label;
}
