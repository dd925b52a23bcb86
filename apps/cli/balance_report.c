#include "balance_report.h"

#include "message.h"

#include <stdio.h>
#include <string.h>

static const char *name_of(const weighing *w)
{
    return w->movement ? w->movement : "any";
}

static double percent(uint64_t part, uint64_t whole)
{
    /* Rounded down, so that 100 means all. */
    const uint64_t tenths = whole ? 1000 * part / whole : 0;
    return (double)tenths / 10;
}

/* The means over the trips that can be made, to villages and to other sides. */
typedef struct means {
    double village_turns, defense;
    size_t villages;
} means;

static means means_of(const fell_balance *survey, const fell_side *side)
{
    means found = {0};
    double steps = 0;
    for (size_t i = 0; i < survey->village_count + survey->side_count; i++) {
        const fell_trip trip = i < survey->village_count
                                   ? side->to_villages[i]
                                   : side->to_sides[i - survey->village_count];
        found.villages += i < survey->village_count && trip.turns >= 0;
        found.village_turns += i < survey->village_count ? MAX(trip.turns, 0) : 0;
        found.defense += trip.defense * trip.steps;
        steps += trip.steps;
    }

    found.village_turns /= (double)MAX(found.villages, 1);
    found.defense /= MAX(steps, 1);
    return found;
}

static void append_turns(GString *text, fell_trip trip)
{
    if (trip.turns < 0)
        g_string_append(text, " -");
    else
        g_string_append_printf(text, " %d", trip.turns);
}

static void print_sides(const weighing *w)
{
    const fell_balance *survey = &w->survey;
    g_autofree char *title = g_strdup_printf("%s, %d moves", name_of(w), w->moves);
    for (const fell_side *side = survey->sides; side < survey->sides + survey->side_count; side++) {
        const means mean = means_of(survey, side);
        g_autoptr(GString) enemies = g_string_new(NULL);
        for (size_t i = 0; i < survey->side_count; i++)
            append_turns(enemies, side->to_sides[i]);
        print("%-25s %4d %6d %7d %8zu %11.1f %10d %7.0f%% %s\n", side == survey->sides ? title : "",
              side->number, side->villages_first, side->villages_shared, mean.villages,
              mean.village_turns, side->territory, mean.defense, enemies->str);
    }
}

static void print_villages(const weighing *all, size_t count)
{
    const fell_balance *first = &all->survey;
    const int width = (int)MAX(3 * first->side_count + 1, 14);
    print("\nTurns to each village, side by side:\n%-10s", "village");
    for (const weighing *w = all; w < all + count; w++)
        print(" %-*s", w + 1 < all + count ? MAX(width, (int)strlen(name_of(w))) : 0, name_of(w));
    for (size_t v = 0; v < first->village_count; v++) {
        g_autofree char *place =
            g_strdup_printf("%d,%d", first->villages[v].x, first->villages[v].y);
        print("\n%-10s", place);
        for (const weighing *w = all; w < all + count; w++) {
            g_autoptr(GString) turns = g_string_new(NULL);
            for (size_t s = 0; s < first->side_count; s++)
                append_turns(turns, w->survey.sides[s].to_villages[v]);
            print("%-*s", w + 1 < all + count ? MAX(width, (int)strlen(name_of(w))) + 1 : 0,
                  turns->str);
        }
    }
    putchar('\n');
}

void balance_print(const weighing *all, size_t count, const fell_symmetry_match *likeness)
{
    const fell_balance *first = &all->survey;
    print("%zu side%s, %zu village%s\n", first->side_count, plural(first->side_count),
          first->village_count, plural(first->village_count));
    print("Nearest symmetry: %s. %.1f%% of the cells play the same, %.1f%% look the same, and the "
          "starts %s.\n\n",
          likeness->kind, percent(likeness->alike, likeness->paired),
          percent(likeness->identical, likeness->paired),
          likeness->starts ? "match" : "do not match");
    for (const fell_side *side = first->sides; side < first->sides + first->side_count; side++)
        print("Side %d starts at %d,%d with a castle of %d.\n", side->number, side->start.x,
              side->start.y, side->castle);
    print("\n%32s%s\n%-25s side  first  shared  reached  mean turns  territory  defense  turns to "
          "each side\n",
          "", "------------ villages ------------", "movement");
    for (const weighing *w = all; w < all + count; w++)
        print_sides(w);
    if (first->village_count > 0)
        print_villages(all, count);
}

static json_t *trip_to_json(const char *key, json_t *goal, fell_trip trip)
{
    if (trip.turns < 0)
        return json_pack("{s:o, s:n}", key, goal, "turns");
    return json_pack("{s:o, s:i, s:i, s:f}", key, goal, "turns", trip.turns, "steps", trip.steps,
                     "defense", trip.defense);
}

static json_t *side_to_json(const fell_balance *survey, const fell_side *side)
{
    json_t *villages = json_array();
    json_t *enemies = json_array();
    for (size_t i = 0; i < survey->village_count; i++)
        json_array_append_new(villages, trip_to_json("cell", point_to_json(&survey->villages[i]),
                                                     side->to_villages[i]));
    for (size_t i = 0; i < survey->side_count; i++)
        if (&survey->sides[i] != side)
            json_array_append_new(
                enemies,
                trip_to_json("side", json_integer(survey->sides[i].number), side->to_sides[i]));

    return json_pack("{s:i, s:i, s:i, s:i, s:f, s:o, s:o}", "side", side->number, "villages_first",
                     side->villages_first, "villages_shared", side->villages_shared, "territory",
                     side->territory, "defense", means_of(survey, side).defense, "villages",
                     villages, "enemies", enemies);
}

void balance_report(session *run, const weighing *all, size_t count,
                    const fell_symmetry_match *likeness)
{
    const fell_balance *first = &all->survey;
    json_t *sides = json_array();
    json_t *movements = json_array();
    for (const fell_side *side = first->sides; side < first->sides + first->side_count; side++)
        json_array_append_new(sides,
                              json_pack("{s:i, s:o, s:i}", "side", side->number, "start",
                                        point_to_json(&side->start), "castle", side->castle));

    for (const weighing *w = all; w < all + count; w++) {
        json_t *own = json_array();
        for (size_t i = 0; i < first->side_count; i++)
            json_array_append_new(own, side_to_json(&w->survey, &w->survey.sides[i]));
        json_array_append_new(movements,
                              json_pack("{s:o, s:i, s:o}", "name", text_to_json(name_of(w)),
                                        "moves", w->moves, "sides", own));
    }

    session_report(run, "village_count", json_integer((json_int_t)first->village_count));
    session_report(run, "symmetry",
                   json_pack("{s:s, s:f, s:f, s:b}", "kind", likeness->kind, "plays_same",
                             percent(likeness->alike, likeness->paired), "looks_same",
                             percent(likeness->identical, likeness->paired), "starts",
                             likeness->starts));
    session_report(run, "sides", sides);
    session_report(run, "movetypes", movements);
}
