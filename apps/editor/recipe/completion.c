#include "recipe/completion.h"

#include "recipe/materials.h"

#include <fellmap/internal/completion.h>

#include <gtksourceview/gtksource.h>

#define EDITOR_TYPE_PROPOSAL (editor_proposal_get_type())
G_DECLARE_FINAL_TYPE(EditorProposal, editor_proposal, EDITOR, PROPOSAL, GObject)
#define EDITOR_TYPE_PROVIDER (editor_provider_get_type())
G_DECLARE_FINAL_TYPE(EditorProvider, editor_provider, EDITOR, PROVIDER, GObject)

struct _EditorProposal { /* NOLINT: GObject asks for this name. */
    GObject parent;
    fell_word_kind kind;
    const char *word, *title; /* Static or interned. */
};

struct _EditorProvider { /* NOLINT */
    GObject parent;
    const recipe_draft *draft;
    GtkWidget *materials;
};

static void implement_provider(GtkSourceCompletionProviderInterface *methods);

/* NOLINTBEGIN */
G_DEFINE_FINAL_TYPE_WITH_CODE(EditorProposal, editor_proposal, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))
G_DEFINE_FINAL_TYPE_WITH_CODE(EditorProvider, editor_provider, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROVIDER,
                                                    implement_provider))
/* NOLINTEND */

static void editor_proposal_class_init(EditorProposalClass *class G_GNUC_UNUSED)
{
}
static void editor_proposal_init(EditorProposal *proposal G_GNUC_UNUSED)
{
}
static void editor_provider_class_init(EditorProviderClass *class G_GNUC_UNUSED)
{
}
static void editor_provider_init(EditorProvider *provider G_GNUC_UNUSED)
{
}

typedef struct proposal_search {
    const EditorProvider *provider;
    const char *typed;
    fell_word_kind kind;
    GListStore *found;
} proposal_search;

/* A material is also found by its title, as "Gg" is by "grass". */
static void propose(void *data, const char *word, const char *title)
{
    const proposal_search *s = data;
    const bool matches =
        g_ascii_strncasecmp(word, s->typed, strlen(s->typed)) == 0 ||
        (s->kind == FELL_WORD_MATERIAL && g_str_match_string(s->typed, title, FALSE));
    if (!matches)
        return;

    g_autoptr(EditorProposal) proposal = g_object_new(EDITOR_TYPE_PROPOSAL, NULL);
    proposal->kind = s->kind;
    proposal->word = word;
    proposal->title = title;
    g_list_store_append(s->found, proposal);
}

static void offer(void *data, fell_word_kind kind, const char *word)
{
    proposal_search *s = data;
    s->kind = kind;
    if (word)
        propose(s, word, kind == FELL_WORD_OBJECT ? "{ }" : "");
    else
        materials_each(s->provider->materials, kind == FELL_WORD_TEXTURE, propose, s);
}

static gboolean ends_word(gunichar c, void *data G_GNUC_UNUSED)
{
    return !g_unichar_isalnum(c) && c != '_';
}

/* The part of a word that lies before the cursor. */
static void find_typed(GtkTextBuffer *buffer, GtkTextIter *start, GtkTextIter *end)
{
    gtk_text_buffer_get_iter_at_mark(buffer, end, gtk_text_buffer_get_insert(buffer));
    *start = *end;
    if (gtk_text_iter_backward_find_char(start, ends_word, NULL, NULL))
        gtk_text_iter_forward_char(start);
}

static bool is_in_string(const GtkTextIter *place)
{
    GtkTextIter line = *place;
    gtk_text_iter_set_line_offset(&line, 0);
    g_autofree char *before = gtk_text_iter_get_text(&line, place);

    bool is_open = false;
    for (const char *at = before; *at; at++)
        is_open ^= *at == '"';
    return is_open;
}

static void list_proposals(const EditorProvider *provider, GtkSourceCompletionContext *context,
                           GListStore *found)
{
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(gtk_source_completion_context_get_buffer(context));
    GtkTextIter top;
    GtkTextIter start;
    GtkTextIter end;
    gtk_text_buffer_get_start_iter(buffer, &top);
    find_typed(buffer, &start, &end);
    g_autofree char *before = gtk_text_iter_get_text(&top, &start);
    g_autofree char *typed = gtk_text_iter_get_text(&start, &end);

    /* The list stays away between words, unless it is asked for. */
    if (!*typed && gtk_source_completion_context_get_activation(context) !=
                       GTK_SOURCE_COMPLETION_ACTIVATION_USER_REQUESTED)
        return;

    /* A script names "Material-Texture" in strings. */
    proposal_search s = {.provider = provider, .typed = typed, .found = found};
    if (!recipe_draft_is_script(provider->draft))
        fell_recipe_complete(recipe_draft_engine(provider->draft), before, strlen(before), offer,
                             &s);
    else if (is_in_string(&start))
        offer(&s, g_str_has_suffix(before, "-") ? FELL_WORD_TEXTURE : FELL_WORD_MATERIAL, NULL);
}

static GListModel *populate(GtkSourceCompletionProvider *provider,
                            GtkSourceCompletionContext *context, GError **error G_GNUC_UNUSED)
{
    GListStore *found = g_list_store_new(GTK_SOURCE_TYPE_COMPLETION_PROPOSAL);
    list_proposals(EDITOR_PROVIDER(provider), context, found);
    return G_LIST_MODEL(found);
}

static void refilter(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                     GListModel *model G_GNUC_UNUSED)
{
    g_autoptr(GListModel) found = populate(provider, context, NULL);
    gtk_source_completion_context_set_proposals_for_provider(context, provider, found);
}

static void display(GtkSourceCompletionProvider *provider G_GNUC_UNUSED,
                    GtkSourceCompletionContext *context G_GNUC_UNUSED,
                    GtkSourceCompletionProposal *proposal, GtkSourceCompletionCell *cell)
{
    const GtkSourceCompletionColumn column = gtk_source_completion_cell_get_column(cell);
    if (column == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT)
        gtk_source_completion_cell_set_text(cell, EDITOR_PROPOSAL(proposal)->word);
    else if (column == GTK_SOURCE_COMPLETION_COLUMN_AFTER)
        gtk_source_completion_cell_set_text(cell, EDITOR_PROPOSAL(proposal)->title);
    else
        gtk_source_completion_cell_set_text(cell, NULL);
}

static char *text_to_insert(const EditorProposal *proposal, const GtkTextIter *place)
{
    if (proposal->kind == FELL_WORD_ATTRIBUTE && gtk_text_iter_get_char(place) != '=')
        return g_strconcat(proposal->word, "=", NULL);
    return is_in_string(place) ? g_strdup(proposal->word) : text_pane_quote(proposal->word);
}

static void activate(GtkSourceCompletionProvider *provider G_GNUC_UNUSED,
                     GtkSourceCompletionContext *context, GtkSourceCompletionProposal *proposal)
{
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(gtk_source_completion_context_get_buffer(context));
    GtkTextIter start;
    GtkTextIter end;
    find_typed(buffer, &start, &end);
    if (!ends_word(gtk_text_iter_get_char(&end), NULL))
        gtk_text_iter_forward_find_char(&end, ends_word, NULL, NULL);

    g_autofree char *text = text_to_insert(EDITOR_PROPOSAL(proposal), &end);
    gtk_text_buffer_begin_user_action(buffer);
    gtk_text_buffer_delete(buffer, &start, &end);
    gtk_text_buffer_insert(buffer, &start, text, -1);
    gtk_text_buffer_end_user_action(buffer);
}

static void implement_provider(GtkSourceCompletionProviderInterface *methods)
{
    methods->populate = populate;
    methods->refilter = refilter;
    methods->display = display;
    methods->activate = activate;
}

void completion_add(GtkWidget *view, const recipe_draft *d, GtkWidget *materials)
{
    g_autoptr(EditorProvider) provider = g_object_new(EDITOR_TYPE_PROVIDER, NULL);
    provider->draft = d;
    provider->materials = materials;

    GtkSourceCompletion *completion = gtk_source_view_get_completion(GTK_SOURCE_VIEW(view));
    g_object_set(completion, "show-icons", FALSE, "page-size", 8, NULL);
    gtk_source_completion_add_provider(completion, GTK_SOURCE_COMPLETION_PROVIDER(provider));
}
