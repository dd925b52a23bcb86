/* Choosing one of the Clonk scenarios in a folder of them, which a file chooser cannot enter if it
 * is packed. */
#ifndef EDITOR_SHELL_SCENARIOS_H
#define EDITOR_SHELL_SCENARIOS_H

#include "base/library.h"

/* `chosen` is not called if the user cancels. */
void scenarios_choose(GtkWidget *parent, const char *folder,
                      void (*chosen)(void *data, const char *path), void *data);

#endif
