#include "database/database_page.h"
static const page_kind kind = {"fell-map-symbolic", .destroy = g_free};
EditorPage *database_page_new(const char *path G_GNUC_UNUSED)
{
    return page_new(&kind, NULL);
}
