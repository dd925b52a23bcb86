/* The list of land tools, and their buttons. */
#include "land/land_editor.h"

#include "base/widgets.h"

enum {
    TOOLS_IN_A_ROW = 5
};

#define WAY_HINT "Drag, or click both ends · Shift adds a bend · Esc cancels"
#define ROUTE_HELP                                                                             \
    "Drag from one end to the other. The land is cut and filled to keep the grade. In hills, " \
    "set Line to “Find a way”, which costs far less."
#define ROUTE_SETTINGS (WITH(LINE) | WITH(START) | WITH(OVERRIDE))

static const land_tool tools[] = {
    {"raise", "Raise", FELL_TOOL_RAISE, FELL_TOOL_LOWER, GESTURE_BRUSH, false,
     WITH(RADIUS) | WITH(MOVE) | WITH(OVERRIDE), "Right button lowers · Shift drags a rectangle",
     "Point at the map to see what would move and what it costs. Click or drag to do it."},
    {"lower", "Lower", FELL_TOOL_LOWER, FELL_TOOL_RAISE, GESTURE_BRUSH, false,
     WITH(RADIUS) | WITH(MOVE) | WITH(OVERRIDE), "Right button raises · Shift drags a rectangle",
     "Land below 32 m floods if the sea can reach it."},
    {"level", "Level", FELL_TOOL_LEVEL, FELL_TOOL_LEVEL, GESTURE_BRUSH, false,
     WITH(RADIUS) | WITH(LEVEL) | WITH(OVERRIDE),
     "Right click picks a height · Shift drags a rectangle",
     "Brings all under the brush to one height."},
    {"smooth", "Smooth", FELL_TOOL_SMOOTH, FELL_TOOL_SMOOTH, GESTURE_BRUSH, false,
     WITH(RADIUS) | WITH(OVERRIDE), "Shift drags a rectangle",
     "Brings each vertex to the mean of itself and its neighbors."},
    {"quake", "Quake", FELL_TOOL_QUAKE, FELL_TOOL_QUAKE, GESTURE_POINT, false,
     WITH(QUAKE_RADIUS) | WITH(SHIFT) | WITH(SEED), "Click the center",
     "Lifts one side of a fault and drops the other, and destroys all that stands there."},
    {"road", "Road", FELL_TOOL_ROUTE, FELL_TOOL_ROUTE, GESTURE_WAY, true,
     WITH(ROAD_GRADE) | ROUTE_SETTINGS, WAY_HINT, ROUTE_HELP},
    {"track", "Track", FELL_TOOL_ROUTE, FELL_TOOL_ROUTE, GESTURE_WAY, true,
     WITH(TRACK_GRADE) | ROUTE_SETTINGS, WAY_HINT, ROUTE_HELP},
    {"canal", "Canal", FELL_TOOL_ROUTE, FELL_TOOL_ROUTE, GESTURE_WAY, true,
     WITH(CANAL_GRADE) | ROUTE_SETTINGS, WAY_HINT,
     "Drag from one end to the other. Ships can travel a canal of at most 0.1%."},
    {"build", "Place", FELL_TOOL_PLACE, FELL_TOOL_REMOVE, GESTURE_BRUSH, true,
     WITH(SPREAD) | WITH(OBJECT) | WITH(PART) | WITH(OVERRIDE),
     "Right button removes · Shift drags a rectangle",
     "A tree stands on any land, and a building where the terrain allows it."},
    {"demolish", "Remove", FELL_TOOL_REMOVE, FELL_TOOL_REMOVE, GESTURE_BRUSH, true,
     WITH(SPREAD) | WITH(PART) | WITH(REMOVAL), "Shift drags a rectangle",
     "Clears trees, buildings and routes."},
    {"spring", "Spring", FELL_TOOL_SPRING, FELL_TOOL_PLUG, GESTURE_POINT, true, WITH(OVERRIDE),
     "Right click removes a spring", "Starts a river, which fills each pit on its way to the sea."},
    {"drain", "Drain", FELL_TOOL_DRAIN, FELL_TOOL_DRAIN, GESTURE_POINT, false, 0, "Click the water",
     "Pumps dry a part of the sea that is closed in, as by a dike."},
    {"lock", "Lock", FELL_TOOL_LOCK, FELL_TOOL_UNLOCK, GESTURE_BRUSH, false,
     WITH(RADIUS) | WITH(REASON), "Right button unlocks · Shift drags a rectangle",
     "Locked land is hatched, and work that would move it is refused."},
    {"unlock", "Unlock", FELL_TOOL_UNLOCK, FELL_TOOL_LOCK, GESTURE_BRUSH, false,
     WITH(RADIUS) | WITH(REASON), "Right button locks · Shift drags a rectangle",
     "Lets locked land move again."},
    {"profile", "Profile", FELL_TOOL_ROUTE, FELL_TOOL_ROUTE, GESTURE_WAY, true, 0,
     "Click a route, or drag a line · Shift adds a bend",
     "Click a route or drag a line to see the heights along it."},
};

static void take_tool(void *data)
{
    land_editor *l = data;
    const land_tool *t = tools;
    while (!g_str_equal(t->name, commands_choice(l->session->commands, "tool")))
        t++;
    land_editor_set_tool(l, t);
}

static const editor_command table[] = {
    {"tool::raise", "Raise Land", "u", take_tool, .icon = "fell-raise-symbolic"},
    {"tool::lower", "Lower Land", "d", take_tool, .icon = "fell-lower-symbolic"},
    {"tool::level", "Level Land", "v", take_tool, .icon = "fell-level-symbolic"},
    {"tool::smooth", "Smooth Land", "h", take_tool, .icon = "fell-smooth-symbolic"},
    {"tool::quake", "Earthquake", "q", take_tool, .icon = "fell-quake-symbolic"},
    {"tool::road", "Lay a Road", "a", take_tool, .icon = "fell-road-symbolic"},
    {"tool::track", "Lay a Track", "t", take_tool, .icon = "fell-track-symbolic"},
    {"tool::canal", "Dig a Canal", "c", take_tool, .icon = "fell-canal-symbolic"},
    {"tool::build", "Place Objects", "j", take_tool, .icon = "fell-house-symbolic"},
    {"tool::demolish", "Remove Objects", "<Shift>j", take_tool, .icon = "fell-demolish-symbolic"},
    {"tool::spring", "Place a Spring", "n", take_tool, .icon = "fell-spring-symbolic"},
    {"tool::drain", "Drain Water", "<Shift>n", take_tool, .icon = "fell-drain-symbolic"},
    {"tool::lock", "Lock Land", "k", take_tool, .icon = "fell-lock-symbolic"},
    {"tool::unlock", "Unlock Land", "<Shift>k", take_tool, .icon = "fell-unlock-symbolic"},
    {"tool::profile", "Show a Height Profile", "g", take_tool, .icon = "fell-profile-symbolic"},
    {0},
};

G_STATIC_ASSERT(G_N_ELEMENTS(table) == G_N_ELEMENTS(tools) + 1);

GtkWidget *land_tools_add(land_editor *l)
{
    commands_add(l->session->commands, "Land", table, l);
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, "row-spacing", 2,
                                 "column-spacing", 2, NULL);
    for (int i = 0; i < (int)G_N_ELEMENTS(tools); i++) {
        GtkWidget *button = commands_button(l->session->commands, table[i].name);
        gtk_button_set_child(GTK_BUTTON(button),
                             COLUMN(2, gtk_image_new_from_icon_name(table[i].icon),
                                    styled(gtk_label_new(tools[i].title), "caption")));
        gtk_grid_attach(grid, styled(button, "flat tile"), i % TOOLS_IN_A_ROW, i / TOOLS_IN_A_ROW,
                        1, 1);
    }
    return GTK_WIDGET(grid);
}
