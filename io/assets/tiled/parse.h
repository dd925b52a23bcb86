/* Reading Tiled's files into nodes, and their attributes into values. */
#ifndef FELL_IO_ASSETS_TILED_PARSE_H
#define FELL_IO_ASSETS_TILED_PARSE_H

#include "assets/tiled/node.h"

/* The first failure stays in `status`. After it the calls below still give harmless values. */
typedef struct fell_node_reader {
    const fell_context *ctx;
    const fell_source *source;
    fell_error *err;
    fell_status status;
} fell_node_reader;

#define FELL_NODE_REFUSE(r, why, at, ...)    \
    ((r)->status = (r)->status ? (r)->status \
                               : FELL_FAIL_AT((r)->err, (why), (r)->source, (at), __VA_ARGS__))

/* These give the document, or NULL on failure. Its root must be the element `root`, unless that is
 * NULL. */
fell_node *fell_parse_tiled_xml(fell_node_reader *r, const char *root);
fell_node *fell_parse_tiled_json(fell_node_reader *r, const char *root);
/* Whichever the text starts like. */
fell_node *fell_parse_tiled(fell_node_reader *r, const char *root);

/* Reads a file that a map names. Release `source` after the document, whatever the outcome. */
fell_status fell_read_tiled_file(const fell_context *ctx, const char *path, const char *root,
                                 fell_source *source, fell_node **document, fell_error *err);

bool fell_tmx_is_likely(const fell_source *source);
bool fell_tmj_is_likely(const fell_source *source);
/* Stricter: it has members that only a Tiled map has together. */
bool fell_tmj_is_map(const fell_source *source);

/* An empty attribute counts as none. */
const char *fell_read_text(const fell_node *node, const char *name);
double fell_read_number(fell_node_reader *r, const fell_node *node, const char *name,
                        double otherwise);
/* `text` is NULL if the node lacks it, which is a fault. */
int64_t fell_read_whole_text(fell_node_reader *r, const fell_node *node, const char *name,
                             const char *text, int64_t min, int64_t max);
int32_t fell_read_whole(fell_node_reader *r, const fell_node *node, const char *name, int32_t min,
                        int32_t max);
/* A size or a count, which is 0 if it is left out. */
int32_t fell_read_count(fell_node_reader *r, const fell_node *node, const char *name);
/* The index of the value among choices that are joined by ", ". */
int fell_read_choice(fell_node_reader *r, const fell_node *node, const char *name,
                     const char *choices, int otherwise);
bool fell_read_flag(fell_node_reader *r, const fell_node *node, const char *name, bool otherwise);

/* From "#aarrggbb" or "#rrggbb", where the '#' may be missing. 0 for anything else. */
uint32_t fell_tiled_parse_color(const char *text);
/* Where a path leads that stands in a file of `folder`. NULL for none. Free it with g_free. */
char *fell_tiled_resolve(const char *folder, const char *path);

#endif
