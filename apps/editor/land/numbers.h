/* Numbers as the land's panes write and read them. */
#ifndef EDITOR_LAND_NUMBERS_H
#define EDITOR_LAND_NUMBERS_H

#include "base/library.h"

/* Exactly, as in "12,345.5". */
char *price_text(int64_t price);
/* Such as "1 vertex" or "1,200 vertices". */
char *count_text(uint64_t count, const char *one, const char *many);

/* Reads "512x256", or "512" for a square. An empty text gives 0 by 0. */
bool size_from_text(const char *text, int32_t *width, int32_t *height);
/* What a spin button shows, since its own value lags behind what is being typed. */
double typed_number(GtkSpinButton *spin);

#endif
