#include "sprite.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SITES = 16,
    SELF = 6, /* After the sides. */
    FARTHER,
};

sprite sprite_from_text(const char *const *rows, const char *letters, const color *inks)
{
    sprite s = {0};
    int height = 0;
    while (rows[height])
        height++;
    for (int y = 0; y < height; y++) {
        const int left = HALF - (int)strlen(rows[0]) / 2;
        for (int x = 0; rows[y][x]; x++) {
            const char *letter = strchr(letters, rows[y][x]);
            s.pixels[HALF - height / 2 + y][left + x] = letter              ? inks[letter - letters]
                                                        : rows[y][x] == '_' ? SHADOW
                                                                            : 0;
        }
    }
    return s;
}

void stamp(tile *t, const sprite *s, point at)
{
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const point to = {at.x + x - HALF, at.y + y - HALF};
            if (s->pixels[y][x] && covers(t, to.x, to.y))
                t->pixels[to.y][to.x] = over(t->pixels[to.y][to.x], s->pixels[y][x]);
        }
    }
}

static int owner(const tile *t, int x, int y)
{
    if (covers(t, x, y))
        return SELF;
    for (int side = 0; side < sides(t); side++)
        if (covers(t, x - step_to(t, side).x, y - step_to(t, side).y))
            return side;
    return FARTHER;
}

/* A bit for each cell that the sprite reaches into. */
static int reach(const tile *t, const sprite *s, point at)
{
    int cells = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (s->pixels[y][x])
                cells |= 1 << owner(t, at.x + x - HALF, at.y + y - HALF);
    return cells;
}

typedef struct placement {
    sprite image;
    point at;
} placement;

/* All the cells under a shared sprite must see each other, or they could not agree on it. */
static bool is_agreed(const tile *t, const placement *p)
{
    const int cells = reach(t, &p->image, p->at);
    const int others = cells & ~(1 << SELF);
    const int first = others & -others;
    const bool is_close = others == first || (t->hex && (others == 3 * first || others == 041));
    return cells != others && is_close && (others & ~(int)t->sides) == 0;
}

/* Nudges it if there is room, and leaves it out where the patch's corner is cut off. */
static bool settle(const tile *t, placement *p, int seed)
{
    for (int range = t->hex ? 1 : 3; range > 0; range--) {
        const point nudged = {p->at.x + (int)(chance(seed, 1, 3) * (2 * range + 1)) - range,
                              p->at.y + (int)(chance(seed, 2, 3) * (2 * range + 1)) - range};
        if (reach(t, &p->image, nudged) == 1 << SELF) {
            p->at = nudged;
            break;
        }
    }
    return patch_depth(t, p->at.x, p->at.y) > (t->hex ? 1 : -2);
}

/* A square shares a sprite on its corner with three others, if all four are joined. */
static size_t place_on_corners(const tile *t, const sprite *image, point site, placement *placed)
{
    static const point shifts[4] = {{0, -SIDE}, {0, 0}, {-SIDE, 0}, {-SIDE, -SIDE}};
    size_t used = 0;
    for (int corner = 0; corner < 4; corner++)
        if (t->corners >> corner & 1)
            placed[used++] =
                (placement){*image, {site.x + shifts[corner].x, site.y + shifts[corner].y}};
    return used;
}

static int back_to_front(const void *a, const void *b)
{
    const point first = ((const placement *)a)->at;
    const point second = ((const placement *)b)->at;
    return first.y != second.y ? first.y - second.y : first.x - second.x;
}

void scatter(tile *t, const point *sites, int count, int own, sprite_factory *make)
{
    static placement placed[MAX_SITES * 3];
    size_t used = 0;
    for (int i = 0; i < count; i++) {
        const int seed = i < own ? i + MAX_SITES * (t->icon + 1) : i;
        placed[used] = (placement){make(i, seed, i >= own), sites[i]};
        const sprite image = placed[used].image;
        if (!t->hex && i >= own && reach(t, &image, sites[i]) >> FARTHER) {
            used += place_on_corners(t, &image, sites[i], &placed[used]);
            continue;
        }

        used += i < own ? settle(t, &placed[used], seed) : is_agreed(t, &placed[used]);
        for (int side = 0; i >= own && side < sides(t); side++) {
            placed[used] = (placement){
                image, {sites[i].x + step_to(t, side).x, sites[i].y + step_to(t, side).y}};
            used += joins(t, side) && is_agreed(t, &placed[used]);
        }
    }
    qsort(placed, used, sizeof *placed, back_to_front);
    for (size_t i = 0; i < used; i++)
        stamp(t, &placed[i].image, placed[i].at);
}
