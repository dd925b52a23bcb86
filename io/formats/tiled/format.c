#include "formats/json/json.h"
#include "formats/tiled/hooks.h"

static fell_confidence sniff_xml(const fell_sniffing *sniffing)
{
    return fell_tmx_is_likely(sniffing->source) ? FELL_CONFIDENCE_CERTAIN : FELL_CONFIDENCE_NONE;
}

static fell_confidence sniff_json(const fell_sniffing *sniffing)
{
    const fell_source *source = sniffing->source;
    return fell_json_is_likely(source) && fell_tmj_is_likely(source) ? FELL_CONFIDENCE_CERTAIN
                                                                     : FELL_CONFIDENCE_NONE;
}

/* Tilesets, and the files of other programs, are named .json too. */
static bool is_json_map(const fell_sniffing *sniffing)
{
    return sniffing->by_suffix &&
           (!sniffing->by_suffix->has_shared_suffix || fell_tmj_is_map(sniffing->source));
}

const fell_format fell_format_tmx = {
    .name = "tmx",
    .title = "Tiled TMX",
    .suffixes = {".tmx"},
    .capabilities = FELL_HOLDS_TERRAIN | FELL_WRITES_ICONS | FELL_HOLDS_LAYERS,
    .max_bytes = FELL_MAX_VERBOSE_TEXT,
    .max_cells = FELL_TILED_MAX_CELLS,
    .sniff = sniff_xml,
    .read = fell_tmx_read,
    .release = fell_tiled_file_release,
    .write = fell_tmx_write,
    .warn_of_extras = fell_tiled_warn_of_extras,
    .merge = fell_tiled_merge,
    .placements = fell_tiled_list_placements,
    .inspect = fell_tiled_inspect,
};

const fell_format fell_format_tmj = {
    .name = "tmj",
    .title = "Tiled JSON",
    .suffixes = {".tmj"},
    .capabilities = FELL_HOLDS_TERRAIN | FELL_WRITES_ICONS | FELL_HOLDS_LAYERS,
    .max_bytes = FELL_MAX_VERBOSE_TEXT,
    .max_cells = FELL_TILED_MAX_CELLS,
    .sniff = sniff_json,
    .is_relevant = is_json_map,
    .read = fell_tmj_read,
    .release = fell_tiled_file_release,
    .write = fell_tmj_write,
    .warn_of_extras = fell_tiled_warn_of_extras,
    .merge = fell_tiled_merge,
    .placements = fell_tiled_list_placements,
    .inspect = fell_tiled_inspect,
};
