/* Draws the sheets of the built-in terrain set, and writes them and its TerrDB.ini as C. */
#include "art.h"
#include "png.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ICONS = 128,
    MAX_INI_BYTES = 1 << 16,
};

typedef struct sheet {
    const char *name;
    shader *ground;
    decorator *decorate;
    int counts[2]; /* For squares and hexes. 0 if it has two icons for each mask. */
} sheet;

static const sheet sheets[] = {
    {"edge", edge, .counts = {30, 2}},
    {"unexplored", unexplored, .counts = {2, 2}},
    {"grass", .ground = grass},
    {"water", .ground = deep_water},
    {"shallow", .ground = shallow_water},
    {"river", .ground = river},
    {"lake", .ground = lake},
    {"canal", .ground = canal},
    {"beach", .ground = beach},
    {"snow", .ground = snow},
    {"road", .ground = road},
    {"track", .ground = track},
    {"bridge", .ground = bridge},
    {"bedrock", .ground = bedrock},
    {"cave", .ground = cave},
    {"dirt", .ground = dirt},
    {"lava", .ground = lava},
    {"road-overlay", .ground = paving},
    {"track-overlay", .ground = trail},
    {"bridge-overlay", .ground = deck},
    {"forest", forest_floor, .decorate = forest},
    {"hills", upland, .decorate = hills},
    {"mountains", scree, .decorate = mountains},
    {"peaks", snow, .decorate = peaks},
    {"swamp", swamp, .decorate = reeds},
    {"desert", desert, .decorate = cacti},
    {"village", track, .decorate = houses},
    {"castle", castle, .decorate = towers},
    {"keep", castle, .decorate = keep},
    {"farmland", farmland, .counts = {6, 6}},
    {"trees-overlay", NULL, trees, {4, 4}},
    {"village-overlay", NULL, houses, {4, 4}},
};

static void draw_icon(const sheet *s, tile *t)
{
    for (int y = 0; s->ground && y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            t->pixels[y][x] = covers(t, x, y) ? s->ground(t, x, y) : 0;
    if (s->decorate)
        s->decorate(t);
}

static void write_file(FILE *out, const char *name, const char *ending, const uint8_t *bytes,
                       size_t size)
{
    fprintf(out, "{\"%s%s\", (const unsigned char[]){", name, ending);
    for (size_t i = 0; i < size; i++)
        fprintf(out, i % 32 ? "%d," : "\n%d,", bytes[i]);
    fprintf(out, "0}, %zu},\n", size);
}

static bool write_ini(FILE *out, const char *path)
{
    static uint8_t text[MAX_INI_BYTES];
    FILE *in = fopen(path, "rb");
    if (!in)
        return false;
    write_file(out, "TerrDB", ".ini", text, fread(text, 1, sizeof text, in));
    const bool is_whole = feof(in);
    fclose(in);
    return is_whole;
}

static bool write_sheet(FILE *out, const sheet *s, bool hex)
{
    static uint32_t pixels[MAX_ICONS * SIDE * SIDE];
    const int count = s->counts[hex] ? s->counts[hex] : hex ? 128 : 32;
    for (int icon = 0; icon < count; icon++) {
        tile t = {hex, .icon = icon};
        draw_icon(s, &t);
        for (int y = 0; y < SIDE; y++)
            memcpy(&pixels[(y * count + icon) * SIDE], t.pixels[y], sizeof t.pixels[y]);
    }
    size_t size;
    uint8_t *png = png_pack(pixels, (size_t)count * SIDE, SIDE, &size);
    if (!png)
        return false;
    write_file(out, s->name, hex ? "-hex.png" : ".png", png, size);
    free(png);
    return true;
}

static int fail(const char *verb, const char *name)
{
    fprintf(stderr, "fellmap-art: cannot %s %s\n", verb, name);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return fail("run without", "a TerrDB.ini and the C file to write");
    FILE *out = fopen(argv[2], "w");
    if (!out)
        return fail("write", argv[2]);
    fputs("#include \"assets/terrdb/builtin.h\"\nstatic const fell_builtin_file files[] = {\n",
          out);
    if (!write_ini(out, argv[1]))
        return fail("read", argv[1]);
    for (size_t i = 0; i < 2 * sizeof sheets / sizeof *sheets; i++)
        if (!write_sheet(out, &sheets[i / 2], i % 2))
            return fail("pack 256 colors or fewer for", sheets[i / 2].name);
    fputs("{0}};\nconst fell_builtin_file *fell_builtin_files(void) { return files; }\n", out);
    return ferror(out) || fclose(out) ? fail("write", argv[2]) : EXIT_SUCCESS;
}
