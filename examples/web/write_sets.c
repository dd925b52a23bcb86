/* Runs at build time, and writes the built-in terrain sets as C: the table `web_sets`. */
#include <fellmap/internal/assets.h>
#include <fellmap/internal/error.h>
#include <fellmap/pack.h>

#include <stdio.h>

typedef struct set_variant {
    const char *name, *terrain;
    bool has_icons;
    fell_grid grid;
} set_variant;

/* Icons take far longer to unpack than the rest, so they are apart. */
static const set_variant variants[] = {
    {"default", "default", false, FELL_GRID_SQUARE},
    {"square_icons", "default", true, FELL_GRID_SQUARE},
    {"hex_icons", "default", true, FELL_GRID_HEX},
    {"wesnoth", "wesnoth", false, FELL_GRID_HEX},
};
#define VARIANT_COUNT (sizeof variants / sizeof *variants)

static fell_status pack_variant(const set_variant *variant, fell_packed *packed, fell_error *err)
{
    /* The page must not depend on which games are installed here. */
    const fell_assets_desc desc = {.game_data = "none", .terrain = variant->terrain};
    fell_assets *assets;
    FELL_TRY(fell_assets_create(NULL, &desc, &assets, err));

    const fell_terrain_set *set;
    fell_status status = fell_assets_terrain(NULL, assets, &set, err);
    if (status == FELL_OK && variant->has_icons)
        status = fell_assets_add_sheets(NULL, assets, variant->grid, false, &set, err);
    if (status == FELL_OK)
        status = fell_terrain_set_pack(NULL, set, packed, err);
    fell_assets_destroy(assets);
    return status;
}

static fell_status write_sets(FILE *out, fell_error *err)
{
    fputs("#include \"builtins.h\"\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n",
          out);
    for (const set_variant *at = variants; at < variants + VARIANT_COUNT; at++) {
        fell_packed packed = {0};
        const fell_status status = pack_variant(at, &packed, err);
        /* A string compiles many times as fast as a list of numbers. */
        fprintf(out, "static const unsigned char set_%s[] = \"", at->name);
        for (size_t i = 0; i < packed.size; i++)
            fprintf(out, "\\%o%s", packed.bytes[i], i % 1024 == 1023 ? "\"\n\"" : "");
        fputs("\";\n", out);
        fell_packed_release(&packed);
        FELL_TRY(status);
    }

    fputs("const fell_builtin_file web_sets[] = {\n", out);
    for (const set_variant *at = variants; at < variants + VARIANT_COUNT; at++)
        fprintf(out, "    {\"%s\", set_%s, sizeof set_%s - 1},\n", at->name, at->name, at->name);
    fputs("    {NULL, NULL, 0}};\n", out);
    return FELL_OK;
}

int main(int argc, char **argv)
{
    FILE *out = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!out) {
        fputs("usage: web-write-sets OUTPUT.c\n", stderr);
        return 2;
    }

    fell_error err = {.message = "cannot write the file"};
    const bool is_written = write_sets(out, &err) == FELL_OK && !ferror(out);
    if (fclose(out) == 0 && is_written)
        return 0;
    fprintf(stderr, "%s: %s\n", argv[1], err.message);
    remove(argv[1]);
    return 1;
}
