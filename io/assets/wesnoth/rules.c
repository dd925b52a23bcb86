/* Mask rules from text. */
#include "assets/wesnoth/wml/tree.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/wesnoth.h>

#include <string.h>

struct fell_rules {
    GArray *list;
    GPtrArray *patterns, *blocks;
};

static fell_status keep_pattern(const fell_context *ctx, fell_rules *rules, const char *text,
                                const fell_pattern **kept, fell_error *err)
{
    fell_pattern *pattern = NULL;
    if (*text)
        FELL_TRY(fell_pattern_parse(ctx, text, false, &pattern, err));
    g_ptr_array_add(rules->patterns, pattern);
    *kept = pattern;
    return FELL_OK;
}

/* Sets one key of the last rule. */
static fell_status set_key(const fell_context *ctx, fell_rules *rules, const char *key,
                           const char *value, fell_error *err)
{
    static const char *const layers[] = {"both", "base", "overlay"};
    fell_mask_rule *rule = &g_array_index(rules->list, fell_mask_rule, rules->list->len - 1);
    if (strcmp(key, "old") == 0 || strcmp(key, "new") == 0)
        return keep_pattern(ctx, rules, value, *key == 'o' ? &rule->on_map : &rule->on_mask, err);
    if (strcmp(key, "use_old") == 0 || strcmp(key, "replace_if_failed") == 0) {
        *(*key == 'u' ? &rule->use_old : &rule->replace_if_failed) = fell_wml_is_true(value);
        return FELL_OK;
    }

    if (strcmp(key, "terrain") == 0) {
        fell_entry_text *storage = g_new(fell_entry_text, 1);
        fell_palette_entry *entry = g_new(fell_palette_entry, 1);
        g_ptr_array_add(rules->blocks, storage);
        g_ptr_array_add(rules->blocks, entry);
        *entry = fell_entry_split(value, storage);
        rule->terrain = *value ? entry : NULL;
        return FELL_OK;
    }

    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        if (strcmp(key, "layer") == 0 && strcmp(value, layers[i]) == 0) {
            rule->layers = (fell_layers)i;
            return FELL_OK;
        }
    }

    fell_error_set(err, FELL_ERROR_INPUT, "a rule cannot have %s=%s", key, value);
    fell_error_hint(
        err,
        "its keys are old, new, terrain, layer=base|overlay|both, use_old and replace_if_failed");
    return FELL_ERROR_INPUT;
}

static fell_status parse_keys(const fell_context *ctx, fell_rules *rules, const char *text,
                              fell_error *err)
{
    g_array_set_size(rules->list, rules->list->len + 1);
    g_auto(GStrv) settings = g_strsplit(text, ";", 0);
    for (char **setting = settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(g_strstrip(*setting), "=", 2);
        if (parts[0])
            FELL_TRY(set_key(ctx, rules, g_strstrip(parts[0]),
                             parts[1] ? g_strstrip(parts[1]) : "yes", err));
    }
    return FELL_OK;
}

static fell_status take_tags(const fell_context *ctx, fell_rules *rules, const fell_tree *tree,
                             fell_error *err)
{
    for (guint i = 0; i < tree->tags->len; i++) {
        const fell_tag *tag = tree->tags->pdata[i];
        if (strcmp(tag->name, "rule") != 0)
            continue;
        g_array_set_size(rules->list, rules->list->len + 1);
        for (const fell_attribute *at = tag->attributes; at; at = at->next) {
            const fell_status status =
                set_key(ctx, rules, at->key, fell_tag_text(tag, at->key), err);
            if (status != FELL_OK) {
                fell_expansion_locate(&tree->expansion, at->offset, err);
                return status;
            }
        }
    }
    return FELL_OK;
}

static fell_status parse_file(const fell_context *ctx, fell_rules *rules, const char *path,
                              fell_error *err)
{
    const guint before = rules->list->len;
    g_autoptr(fell_wml_files) files = fell_wml_files_create(&(fell_wml_places){0});
    g_autoptr(fell_preprocessor) preprocessor = fell_preprocessor_create(
        ctx, &(fell_preprocessor_desc){.files = files, .version = "", .lacks_core = true});
    g_auto(fell_tree) tree = {0};
    FELL_TRY(fell_tree_read(preprocessor, path, &tree, err));
    FELL_TRY(take_tags(ctx, rules, &tree, err));
    return rules->list->len > before ? FELL_OK
                                     : FELL_FAIL(err, FELL_ERROR_INPUT, "'%s' has no [rule]", path);
}

fell_status fell_rules_parse(const fell_context *ctx, const char *const *texts, fell_rules **rules,
                             fell_error *err)
{
    *rules = g_new(fell_rules, 1);
    **rules = (fell_rules){g_array_new(FALSE, TRUE, sizeof(fell_mask_rule)),
                           g_ptr_array_new_with_free_func((GDestroyNotify)fell_pattern_destroy),
                           g_ptr_array_new_with_free_func(g_free)};
    fell_status status = FELL_OK;
    for (; texts && *texts && status == FELL_OK; texts++)
        status =
            (fell_path_ends_in(*texts, ".cfg") ? parse_file : parse_keys)(ctx, *rules, *texts, err);
    if (status != FELL_OK)
        g_clear_pointer(rules, fell_rules_destroy);
    return status;
}

const fell_mask_rule *fell_rules_list(const fell_rules *rules, size_t *count)
{
    *count = rules->list->len;
    return (const fell_mask_rule *)(void *)rules->list->data;
}

void fell_rules_destroy(fell_rules *rules)
{
    if (!rules)
        return;
    g_array_unref(rules->list);
    g_ptr_array_unref(rules->patterns);
    g_ptr_array_unref(rules->blocks);
    g_free(rules);
}
