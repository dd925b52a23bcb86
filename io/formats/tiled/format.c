#include "formats/json/json.h"
#include "formats/tiled/read.h"
#include "formats/tiled/write.h"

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

const fell_format fell_format_tmx = {
    .name = "tmx",
    .title = "Tiled TMX",
    .suffixes = {".tmx"},
    .capabilities = FELL_HOLDS_TERRAIN | FELL_WRITES_ICONS,
    .max_bytes = FELL_MAX_VERBOSE_TEXT,
    .max_cells = FELL_TILED_MAX_CELLS,
    .sniff = sniff_xml,
    .is_relevant = fell_text_is_ours,
    .read = fell_tmx_read,
    .write = fell_tmx_write,
};

const fell_format fell_format_tmj = {
    .name = "tmj",
    .title = "Tiled JSON",
    .suffixes = {".tmj"},
    .capabilities = FELL_HOLDS_TERRAIN | FELL_WRITES_ICONS,
    .max_bytes = FELL_MAX_VERBOSE_TEXT,
    .max_cells = FELL_TILED_MAX_CELLS,
    .sniff = sniff_json,
    .is_relevant = fell_text_is_ours,
    .read = fell_tmj_read,
    .write = fell_tmj_write,
};
