/* The paths in a Tiled file start from its folder. */
#include "base/system.h"
#include "formats/tiled/draft.h"

const char *fell_node_path_attribute(const fell_node *node)
{
    if (fell_node_is(node, "tileset") || fell_node_is(node, "image"))
        return "source";
    if (fell_node_is(node, "object"))
        return "template";
    if (fell_node_is(node, "export"))
        return "target";
    const bool is_value = fell_node_is(node, "property") || fell_node_is(node, "item");
    return is_value && g_strcmp0(fell_node_get(node, "type"), "file") == 0 ? "value" : NULL;
}

/* Without links, after which ".." would lead elsewhere. */
static char *real_folder(const char *folder)
{
    char *real = fell_system_real_path(folder);
    return real ? real : g_canonicalize_filename(folder, NULL);
}

static char *relative_to(const char *folder, const char *path)
{
    g_auto(GStrv) from = g_strsplit(strcmp(folder, "/") == 0 ? "" : folder + 1, "/", -1);
    g_auto(GStrv) to = g_strsplit(path + 1, "/", -1);
    guint shared = 0;
    while (from[shared] && to[shared] && to[shared + 1] && strcmp(from[shared], to[shared]) == 0)
        shared++;

    GString *way = g_string_new(NULL);
    for (guint i = shared; from[i]; i++)
        g_string_append(way, "../");
    g_autofree char *rest = g_strjoinv("/", to + shared);
    return g_string_free(g_string_append(way, rest), FALSE);
}

char *fell_path_from_folder(const char *folder, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *start = real_folder(folder);
    g_autofree char *real_parent = real_folder(parent);
    g_autofree char *whole = g_build_filename(real_parent, name, NULL);
    return relative_to(start, whole);
}

typedef struct rebasing {
    char *from, *to;
} rebasing;

static void rebase_node(void *user, fell_node *node)
{
    const rebasing *r = user;
    const char *attribute = fell_node_path_attribute(node);
    const char *path = attribute ? fell_read_text(node, attribute) : NULL;
    if (!path || g_path_is_absolute(path) || strchr(path, ':'))
        return;
    g_autofree char *whole = g_canonicalize_filename(path, r->from);
    g_autofree char *moved = relative_to(r->to, whole);
    fell_node_set(node, attribute, moved);
}

void fell_tiled_rebase(fell_node *root, const char *from, const char *to)
{
    g_autofree char *old = real_folder(from);
    g_autofree char *now = real_folder(to);
    if (strcmp(old, now) != 0)
        fell_node_walk(root, rebase_node, &(rebasing){old, now});
}
