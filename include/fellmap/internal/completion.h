/** The words that may come next in a recipe, for an editor to offer. */
#ifndef FELL_INTERNAL_COMPLETION_H
#define FELL_INTERNAL_COMPLETION_H

#include <fellmap/recipe.h>

typedef enum fell_word_kind {
    FELL_WORD_OBJECT,
    FELL_WORD_ATTRIBUTE,
    FELL_WORD_ALGORITHM,
    FELL_WORD_MATERIAL,
    FELL_WORD_TEXTURE,
} fell_word_kind;

/**
 * Offers each word that may follow the first `size` bytes of a recipe, which need not be valid.
 * Materials and textures are not part of the language, so they are offered once, with a NULL word.
 */
FELL_API void fell_recipe_complete(fell_engine engine, const char *text, size_t size,
                                   void (*offer)(void *user, fell_word_kind kind, const char *word),
                                   void *user);

#endif
