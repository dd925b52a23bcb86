#include "map/map_page.h"
static const page_kind kind = {"fell-map-symbolic", .destroy = g_free};
EditorPage *map_page_open(const char *path G_GNUC_UNUSED)
{
    return page_new(&kind, NULL);
}
EditorPage *map_page_recover(const char *copy G_GNUC_UNUSED)
{
    return page_new(&kind, NULL);
}
EditorPage *map_page_new(fell_map *map G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                         const char *terrain G_GNUC_UNUSED)
{
    return page_new(&kind, NULL);
}
void map_page_ask_new(GtkWidget *parent G_GNUC_UNUSED,
                      void (*made)(void *data, EditorPage *page) G_GNUC_UNUSED,
                      void *data G_GNUC_UNUSED)
{
}
