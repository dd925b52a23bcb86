#include "land/land_pane.h"

GtkWidget *land_pane_new(desk *d G_GNUC_UNUSED)
{
    return gtk_label_new("");
}
