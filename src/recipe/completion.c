/* Finds what may follow an unfinished recipe. The parser would stop at its first error. */
#include "base/memory.h"
#include "recipe/language.h"

#include <fellmap/internal/completion.h>

#include <string.h>

enum {
    MAX_TEMPLATES = 256
};

typedef struct text_span {
    const char *start;
    size_t size;
} text_span;

typedef struct named_object {
    text_span name;
    fell_object_kind kind;
} named_object;

/* What is open at the end of the text. */
typedef struct completion_state {
    fell_object_kind blocks[FELL_MAX_RECIPE_DEPTH];
    size_t depth;
    named_object templates[MAX_TEMPLATES];
    size_t template_count;
    text_span words[2]; /* The first of the statement. */
    size_t word_count;
    bool is_value; /* The statement has its "=". */
    bool is_comment;
} completion_state;

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static bool spells(text_span span, const char *word, size_t size)
{
    return span.size == size && memcmp(span.start, word, size) == 0;
}

/* An unknown word is taken for an included template, most of which are overlays. */
static fell_object_kind kind_of(const completion_state *s, text_span word)
{
    for (int kind = 0; kind < FELL_OBJECT_KINDS; kind++)
        if (spells(word, fell_object_names[kind], strlen(fell_object_names[kind])))
            return (fell_object_kind)kind;

    for (size_t i = s->template_count; i-- > 0;)
        if (spells(word, s->templates[i].name.start, s->templates[i].name.size))
            return s->templates[i].kind;
    return FELL_OBJECT_OVERLAY;
}

static void open_block(completion_state *s)
{
    const fell_object_kind kind = s->word_count ? kind_of(s, s->words[0]) : FELL_OBJECT_OVERLAY;
    if (s->word_count > 1 && s->template_count < MAX_TEMPLATES)
        s->templates[s->template_count++] = (named_object){s->words[1], kind};

    if (s->depth < FELL_COUNT(s->blocks))
        s->blocks[s->depth] = kind;
    s->depth++;
}

static void take_punctuation(completion_state *s, char c)
{
    if (c == '{')
        open_block(s);
    else if (c == '}' && s->depth > 0)
        s->depth--;

    if (c == '=') {
        s->is_value = true;
    } else if (c == ';' || c == '{' || c == '}' || (!s->is_value && c && strchr("&|^", c))) {
        s->is_value = false;
        s->word_count = 0;
    }
}

static bool starts_with(const char *at, const char *end, const char *mark)
{
    return (size_t)(end - at) >= strlen(mark) && memcmp(at, mark, strlen(mark)) == 0;
}

/* Just past the next `mark`, or NULL. */
static const char *skip_past(const char *at, const char *end, const char *mark)
{
    while (at < end && !starts_with(at, end, mark))
        at++;
    return at < end ? at + strlen(mark) : NULL;
}

static const char *take_word(completion_state *s, const char *start, const char *end)
{
    const char *at = start;
    while (at < end && is_letter(*at))
        at++;

    if (s->word_count < FELL_COUNT(s->words))
        s->words[s->word_count++] = (text_span){start, (size_t)(at - start)};
    return at;
}

static void scan(completion_state *s, const char *at, const char *end)
{
    while (at && at < end) {
        if (starts_with(at, end, "//") || starts_with(at, end, "/*")) {
            at = skip_past(at + 2, end, at[1] == '/' ? "\n" : "*/");
            s->is_comment = !at;
        } else if (*at == '"') {
            at = skip_past(at + 1, end, "\"");
        } else if (is_letter(*at)) {
            at = take_word(s, at, end);
        } else {
            take_punctuation(s, *at++);
        }
    }
}

typedef struct word_listener {
    fell_engine engine;
    void (*offer)(void *user, fell_word_kind kind, const char *word);
    void *user;
} word_listener;

static void offer_values(const word_listener *l, text_span name)
{
    int attribute = 0;
    while (attribute < FELL_ATTR_COUNT &&
           !spells(name, fell_attributes[attribute].name, strlen(fell_attributes[attribute].name)))
        attribute++;

    if (attribute == FELL_ATTR_ALGORITHM) {
        const int count = l->engine == FELL_ENGINE_FELLMAP ? FELL_ALGO_COUNT : FELL_ALGO_NOISE;
        for (int i = 0; i < count; i++)
            l->offer(l->user, FELL_WORD_ALGORITHM, fell_algorithm_names[i]);
    } else if (attribute == FELL_ATTR_TEXTURE) {
        l->offer(l->user, FELL_WORD_TEXTURE, NULL);
    } else if (attribute < FELL_ATTR_COUNT && fell_attributes[attribute].example &&
               attribute != FELL_ATTR_EVAL_FUNCTION && attribute != FELL_ATTR_DRAW_FUNCTION) {
        l->offer(l->user, FELL_WORD_MATERIAL, NULL);
    }
}

static void offer_statements(const word_listener *l, const completion_state *s)
{
    const fell_object_kind owner = s->depth ? s->blocks[s->depth - 1] : FELL_OBJECT_MAP;
    for (int i = 0; s->depth > 0 && i < FELL_ATTR_COUNT; i++)
        if (fell_engine_has_attribute(l->engine, owner, (fell_attr)i))
            l->offer(l->user, FELL_WORD_ATTRIBUTE, fell_attributes[i].name);

    /* Only layers hold other objects, and only a map holds steps. */
    if (owner == FELL_OBJECT_POINT || owner > FELL_OBJECT_HEIGHT)
        return;
    int count = owner == FELL_OBJECT_MAP ? FELL_OBJECT_KINDS : FELL_OBJECT_HEIGHT + 1;
    if (l->engine != FELL_ENGINE_FELLMAP)
        count = FELL_OBJECT_HEIGHT;
    for (int kind = s->depth ? FELL_OBJECT_OVERLAY : FELL_OBJECT_MAP; kind < count; kind++)
        l->offer(l->user, FELL_WORD_OBJECT, fell_object_names[kind]);
}

void fell_recipe_complete(fell_engine engine, const char *text, size_t size,
                          void (*offer)(void *user, fell_word_kind kind, const char *word),
                          void *user)
{
    completion_state s = {0};
    scan(&s, text, text + size);
    if (s.is_comment || s.depth > FELL_COUNT(s.blocks))
        return;

    const word_listener l = {engine, offer, user};
    if (s.is_value && s.word_count == 1)
        offer_values(&l, s.words[0]);
    else if (!s.is_value && s.word_count == 0)
        offer_statements(&l, &s);
}
