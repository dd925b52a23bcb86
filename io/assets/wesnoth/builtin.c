#include "assets/wesnoth/builtin.h"

#include "assets/wesnoth/eras.h"
#include "assets/wesnoth/wml/preprocessor.h"

#include <fellmap/internal/error.h>

#include <glib.h>
#include <string.h>

#define FIRST_WITH_NEW_CODES "1.17.9"

enum {
    VILLAGE = FELL_TRAIT_VILLAGE,
    CASTLE = FELL_TRAIT_CASTLE,
    KEEP = FELL_TRAIT_KEEP | FELL_TRAIT_CASTLE,
    HIDDEN = FELL_TRAIT_HIDDEN,
    DEPRECATED = FELL_TRAIT_HIDDEN | FELL_TRAIT_DEPRECATED,
    /* Which versions a family is in. Without either, it is in both. */
    OLD = 1 << 16,
    NEW = 1 << 17,
};

/*
 * A family of codes. Each member is "id=name", and may go on with "+theme" and "@base". A '*' in an
 * id stands for each of the three directions. A color of 0 is that of the first alias.
 */
typedef struct family {
    const char *aliases;
    const char *move_aliases; /* NULL: the same. "-": the worst of them. */
    const char *themes;
    uint32_t color;
    unsigned traits;
    const char *members;
} family;

// clang-format off
static const family families[] = {
    {"Wdt", NULL, "water", 0, 0, "Wo=Deep water;Wog=Deep water, gray;Wot=Deep water, tropical"},
    {"Wst", NULL, "water", 0, 0, "Ww=Shallow water;Wwg=Shallow water, gray;Wwt=Shallow water, tropical"},
    {"Gt,Wst", NULL, "water", 0xFF7DB4C8, 0, "Wwf=Ford"},
    {"Wrt", NULL, "water", 0, 0, "Wwr=Reef;Wwrg=Reef, gray;Wwrt=Reef, tropical"},
    {"St", NULL, "water", 0, 0, "Ss=Swamp;Sm=Swamp, muddy"},
    {"Gt", NULL, "flat", 0, 0, "Gg=Grass"},
    {"Gt", NULL, "flat", 0xFF93B057, 0, "Gs=Grass, half dry"},
    {"Gt", NULL, "flat", 0xFFAFAA5E, 0, "Gd=Grass, dry;Gll=Fallen leaves+fall"},
    {"Gt", NULL, "flat", 0xFFB59464, 0, "Re=Dirt;Rb=Dirt, dark;Rd=Dirt, dry+desert"},
    {"Gt", NULL, "flat", 0xFFB4AA96, 0,
     "Rr=Road;Rrc=Road, clean;Rp=Road, overgrown;Rra=Road, icy+frozen"},
    {"Gt", NULL, "flat", 0xFFB4AA96, OLD, "Irs=Floor, stone;Ias=Floor, ancient stone"},
    {"Gt", NULL, "flat", 0xFFB4AA96, NEW, "Rrd=Road, sandy+desert;Isr=Floor, stone;Isa=Floor, ancient stone"},
    {"Gt", NULL, "", 0xFFB4AA96, NEW | DEPRECATED, "Irs=Floor, stone, old code;Ias=Floor, ancient stone, old code"},
    {"Gt", NULL, "flat", 0xFFA9744C, 0, "Iwr=Floor, wood;Urc=Rug, cave+cave"},
    {"Gt", NULL, "flat", 0xFFA9744C, OLD, "Ior=Floor, old wood;Icr=Rug, royal;Icn=Rug"},
    {"Gt", NULL, "flat", 0xFFA9744C, NEW, "Iwo=Floor, old wood;Isc=Rug, royal;Iwc=Rug"},
    {"Gt", NULL, "", 0xFFA9744C, NEW | DEPRECATED, "Ior=Floor, old wood, old code;Icr=Rug, royal, old code;Icn=Rug, old code"},
    {"Gt", NULL, "flat,cave", 0xFF8C8178, 0, "Ur=Path, cave;Urb=Floor, dark stone"},
    {"At", NULL, "frozen", 0, 0, "Aa=Snow"},
    {"At", NULL, "frozen", 0xFFBFE3F0, 0, "Ai=Ice"},
    {"Dt", NULL, "desert", 0, 0, "Dd=Desert;Ds=Beach"},
    {"Dt", NULL, "desert", 0, OLD, "Dd^Dc=Crater@Dd"},
    {"Dt", "-,_bas,Dt", "desert", 0, NEW, "^Dc=Crater@Dd"},
    {"_bas", NULL, "desert", 0x6030A060, 0, "^Do=Oasis@Dd"},
    {"_bas,Ht", "-", "desert,rough", 0, 0, "^Dr=Rubble"},
    {"_bas", NULL, "embellishments", 0, 0,
     "^Efm=Flowers;^Gvs=Fields;^Es=Stones;^Esa=Snow patches+frozen;^Em=Mushrooms, small;^Emf=Mushrooms, farmed+cave;"
     "^Edp=Desert plants and bones+desert;^Edpp=Desert plants+desert;^Wm=Windmill;^Ecf=Campfire;^Efs=Wall torch+cave;"
     "^Eb=Brazier;^Ebn=Brazier, lit;^Eff=Fence;^Esd=Stones in sand+desert;^Ewl=Lilies+water@Ww;"
     "^Ewf=Lilies, in flower+water@Ww;^Edt=Trash;^Edb=Bones"},
    {"Qt", NULL, "embellishments,obstacle", 0, 0, "^Eqf=Fence, iron"},
    {"Qt", NULL, "obstacle", 0, NEW, "^Eqp=Palisade+embellishments;^Qhux=Ravine+elevation"},
    {"_bas", NULL, "embellishments", 0, NEW, "^Ewsh=Shells+water@Ds;^Exw=Window+cave;^Qhh=Bluff+elevation;^Qhu=Gulch+elevation"},
    {"_bas,Ft", "-", "forest,elevation", 0x902F7A38, NEW, "^Qhhf=Bluff, wooded;^Qhuf=Gulch, wooded"},
    {"_bas,St", "-", "water", 0x70407A58, NEW, "^Wkf=Kelp@Ww"},
    {"_bas,Ft", "-", "forest", 0x902F7A38, 0,
     "^Fet=Great tree@Gg;^Feta=Great tree, snowy+frozen@Aa;^Fetd=Great tree, dead@Gd;^Feth=Great oak, dead@Gll;"
     "^Ft=Forest, tropical@Gs;^Ftr=Forest, rain@Gll;^Ftd=Palms+desert@Dd;^Ftp=Palms, dense@Gs;"
     "^Fts=Savanna trees+desert@Gd;^Fp=Forest, pine@Gll;^Fds=Forest, leafy@Gs;^Fdf=Forest, leafy, fall+fall@Gll;"
     "^Fdw=Forest, leafy, winter+fall@Gll;^Fms=Forest, mixed@Gs;^Fmf=Forest, mixed, fall+fall@Gll;"
     "^Fmw=Forest, mixed, winter+fall@Gll"},
    {"_bas,At,Ft", "-", "frozen,forest", 0x402F7A58, 0,
     "^Fpa=Forest, pine, snowy@Aa;^Fda=Forest, leafy, snowy@Aa;^Fma=Forest, mixed, snowy@Aa"},
    {"Ht", NULL, "rough", 0, 0, "Hh=Hills;Hhd=Hills, dry+fall"},
    {"Dt,Ht", "-", "desert,rough", 0, 0, "Hd=Dunes"},
    {"At,Ht", "-", "frozen,rough", 0, 0, "Ha=Hills, snowy"},
    {"Mt", NULL, "rough", 0, 0, "Mm=Mountains;Md=Mountains, dry+desert;Mdd=Mountains, desert+desert"},
    {"At,Mt", "-", "frozen,rough", 0xFFC9CCD2, 0, "Ms=Mountains, snowy"},
    {"-,Mt,Xt", NULL, "rough,obstacle", 0xFF6B655F, 0,
     "Mm^Xm=Peaks;Md^Xm=Peaks, dry+desert;Ms^Xm=Peaks, snowy+frozen;Mdd^Xm=Peaks, desert+desert"},
    {"_bas", NULL, "cave", 0x50FFF0B0, 0, "^Ii=Light"},
    {"Ut", NULL, "cave", 0, 0, "Uu=Cave;Uue=Cave, earthy"},
    {"Ut,Ht", "-", "cave,rough", 0, 0, "Uh=Cave, rocky;Uhe=Cave, rocky, earthy"},
    {"Tt", NULL, "cave", 0x80806090, DEPRECATED, "^Uf=Mushrooms, old+forest@Uu;^Ufi=Mushrooms, lit, old@Uu"},
    {"_bas,Tt", "-", "cave", 0x80806090, 0, "^Tf=Mushrooms+forest@Tb;^Tfi=Mushrooms, lit@Tb"},
    {"Tt", NULL, "cave", 0, 0, "Tb=Mushroom floor"},
    {"_bas,Rt", "Gt,Rt", "cave", 0, 0, "^Br*=Rails"},
    {"Qt", NULL, "cave,obstacle", 0, 0, "Qxu=Chasm;Qxe=Chasm, earthy;Qxua=Abyss"},
    {"Qt", NULL, "obstacle", 0xFFD9501C, 0, "Ql=Lava in a chasm+cave;Qlf=Lava+cave;Mv=Volcano+rough"},
    {"Xt", NULL, "cave,obstacle", 0, 0,
     "Xu=Cave wall;Xuc=Cave wall, hewn;Xue=Cave wall, earthy;Xos=Wall;Xom=Wall, mine;Xoi=Wall, white;Xoc=Wall, clean;"
     "Xoa=Wall, ancient;Xot=Wall, tomb;Xof=Wall, overgrown"},
    {"Xt", NULL, "cave,obstacle", 0, DEPRECATED, "Xuce=Cave wall, earthy, hewn;Xol=Wall, lit"},
    {"Xt", NULL, "obstacle", 0, NEW, "Xur=Cave wall, damaged+cave;Xuf=Hedge+forest;Xor=Wall, damaged+cave"},
    {"-,Gt,Ut", NULL, "cave,flat", 0xFF8C8178, NEW, "Exos=Wall, ruined"},
    {"_bas,Xt", "Xt", "embellishments,obstacle", 0, 0, "^Pr*=Gate@Rr;^Pw*=Door@Rr"},
    {"_bas", NULL, "embellishments,obstacle", 0, 0, "^Pr*o=Gate, open@Rr;^Pw*o=Door, open@Rr"},
    {"_bas,Xt", "Xt", "obstacle,special", 0, 0, "^Xo=Unseen wall"},
    {"_bas,Qt", "Qt", "obstacle,special", 0, 0, "^Qov=Unseen chasm"},
    {"Xt", NULL, "obstacle,special", 0xFF101014, 0, "Xv=Void"},
    {"_bas,Vt", NULL, "village", 0, VILLAGE,
     "^Vda=Village, adobe+desert@Dd;^Vdr=Village, adobe, ruined+desert@Dd;^Vdt=Village, desert tents+desert@Dd;"
     "^Vct=Village, tents@Re;^Vo=Village, orcish@Gd;^Voa=Village, orcish, snowy+frozen@Aa;^Ve=Village, elven@Gg;"
     "^Vea=Village, elven, snowy+frozen@Aa;^Vh=Village@Gs;^Vha=Village, snowy+frozen@Aa;^Vhr=Village, ruined@Gd;"
     "^Vhc=City@Rr;^Vhca=City, snowy+frozen@Rrc;^Vhcr=City, ruined@Rp;^Vwm=Village, windmill@Gg;"
     "^Vhh=Village, stone+rough@Hh;^Vhha=Village, stone, snowy+frozen,rough@Ha;^Vhhr=Village, stone, ruined+rough@Hhd;"
     "^Vht=Village, tropical@Gs;^Vd=Village, drake@Rr;^Vu=Village, cave+cave@Uu;^Vud=Village, dwarven+cave@Uu;"
     "^Vc=Village, huts@Gs;^Vca=Village, huts, snowy+frozen@Aa;^Vl=Village, logs@Gs;^Vla=Village, logs, snowy+frozen@Aa;"
     "^Vaa=Village, igloos+frozen@Aa;^Vhs=Village, swamp+water@Ss"},
    {"_bas,Vt", NULL, "village,frozen", 0, NEW | VILLAGE, "^Vka=Village, drake, snowy@Aa"},
    {"_bas", NULL, "village", 0, VILLAGE, "^Vm=Village, merfolk+water@Ww;^Vov=Unseen village+special"},
    {"Ct", NULL, "castle", 0, CASTLE,
     "Ce=Camp;Cer=Camp, ruined;Cte=Camp, troll;Co=Castle, orcish;Ch=Castle;Chr=Castle, ruined;Cv=Castle, elven;"
     "Cvr=Castle, elven, ruined;Cva=Castle, elven, winter+frozen;Cud=Castle, dwarven, cave+cave;Cf=Castle, dwarven;"
     "Cfr=Castle, dwarven, ruined;Cfa=Castle, dwarven, winter+frozen;Cd=Castle, desert+desert;"
     "Cdr=Castle, desert, ruined+desert"},
    {"Ct,At", NULL, "castle,frozen", 0, CASTLE, "Cea=Camp, snowy;Coa=Castle, orcish, snowy;Cha=Castle, snowy"},
    {"Ct,Wst", NULL, "castle,water", 0xFF9DB4C4, CASTLE, "Chw=Castle, sunken"},
    {"Ct,St", NULL, "castle,water", 0xFF9FAE9A, CASTLE, "Chs=Castle, swamp"},
    {"Ct,Wrt", NULL, "castle,water", 0xFF9DB4C4, CASTLE, "Cme=Camp, water;Cm=Castle, water"},
    {"Ct", NULL, "castle", 0, KEEP,
     "Ke=Camp keep;Ker=Camp keep, ruined;Ket=Camp keep, tall;Kte=Camp keep, troll;Ko=Keep, orcish;Kh=Keep;"
     "Khr=Keep, ruined;Kv=Keep, elven;Kvr=Keep, elven, ruined;Kva=Keep, elven, winter+frozen;"
     "Kud=Keep, dwarven, cave+cave;Kf=Keep, dwarven;Kfr=Keep, dwarven, ruined;Kfa=Keep, dwarven, winter+frozen;"
     "Kd=Keep, desert+desert;Kdr=Keep, desert, ruined+desert"},
    {"Ct,At", NULL, "castle,frozen", 0, KEEP, "Kea=Camp keep, snowy;Koa=Keep, orcish, snowy;Kha=Keep, snowy"},
    {"Ct,Wst", NULL, "castle,water", 0xFF9DB4C4, KEEP, "Khw=Keep, sunken"},
    {"Ct,St", NULL, "castle,water", 0xFF9FAE9A, KEEP, "Khs=Keep, swamp"},
    {"Ct,Wrt", NULL, "castle,water", 0xFF9DB4C4, KEEP, "Kme=Camp keep, water;Km=Keep, water"},
    {"_bas", NULL, "castle,special", 0, CASTLE, "^Cov=Unseen castle"},
    {"_bas", NULL, "castle,special", 0, KEEP, "^Kov=Unseen keep"},
    {"_bas,Gt", NULL, "bridge,water", 0, 0, "^Bw*=Bridge, wood;^Bw*r=Bridge, rotten;^Bsb*=Bridge, stone"},
    {"_bas,Gt", NULL, "bridge,frozen,water", 0, NEW, "^Bsa*=Bridge, stone, snowy"},
    {"Ut,_bas", NULL, "bridge,cave", 0, 0, "^Bs*=Bridge, cave@Qxu"},
    {"_bas,Gt", NULL, "bridge,cave", 0, 0, "^Bh*=Bridge, hanging@Qxu;^Bcx*=Bridge, stone, chasm@Qxu;^Bp*=Bridge, planks@Qxu"},
    {"", NULL, "special,obstacle", 0xFF202024, 0, "_off^_usr=Off the map;^_fme=False map edge"},
    {"_bas", NULL, "special,elevation", 0, NEW, "^_mh=Mark, high;^_mhh=Mark, higher;^_ml=Mark, low;^_mll=Mark, lower"},
    {"_bas", NULL, "special", 0, NEW, "^Xxxx=Missing art"},
    {"", NULL, "special", 0xFF101014, HIDDEN, "_s=Shroud"},
    {"", NULL, "special", 0xC0101014, 0, "^_s=False shroud"},
    {"", NULL, "special", 0xFF85888E, 0, "_f=Fog"},
};

/* The terrains that movement types know. */
static const struct {
    const char *id, *key, *name, *themes;
    uint32_t color;
} archetypes[] = {
    {"Wdt", "deep_water", "Deep water", "", 0xFF27549C},     {"Wst", "shallow_water", "Shallow water", "", 0xFF4A8CCB},
    {"Wrt", "reef", "Reef", "water", 0xFF4FB0BE},            {"St", "swamp_water", "Swamp", "water", 0xFF5A8272},
    {"Gt", "flat", "Flat", "", 0xFF7DB356},                  {"Dt", "sand", "Sand", "desert", 0xFFE3CC8C},
    {"Ft", "forest", "Forest", "", 0xFF4C9044},              {"Ht", "hills", "Hills", "rough", 0xFFA6A35E},
    {"Mt", "mountains", "Mountains", "rough", 0xFF9A8C78},   {"Vt", "village", "Village", "", 0xFFB59464},
    {"Ct", "castle", "Castle", "castle", 0xFFC4BDB2},        {"Ut", "cave", "Cave", "", 0xFF70665E},
    {"At", "frozen", "Frozen", "", 0xFFEDF2F7},              {"Tt", "fungus", "Fungus", "", 0xFF7D6A84},
    {"Qt", "unwalkable", "Unwalkable", "", 0xFF1C1826},      {"Xt", "impassable", "Impassable", "", 0xFF3A3532},
    {"Rt", "rails", "Rails", "", 0xFF8C8178},
};

/* In the order of the archetypes. 0 is a terrain that the type says nothing about. */
static const struct {
    const char *name;
    int8_t costs[G_N_ELEMENTS(archetypes)], exposures[G_N_ELEMENTS(archetypes)];
    unsigned versions; /* OLD, NEW or 0, as in a family's traits */
} movements[] = {
    {"smallfoot",    {0, 3, 2, 3, 1, 2, 2, 2, 3, 1, 1, 2, 3, 2},    { 0, 80, 70, 80, 60, 70,  50, 50, 40, 40, 40, 60, 80,  50}, 0},
    {"mounted",      {0, 4, 3, 4, 1, 2, 3, 2, 0, 1, 1, 4, 2, 4},    { 0, 80, 70, 80, 60, 70, -70, 60,  0, 60, 60, 80, 70, -80}, 0},
    {"woodland",     {0, 3, 2, 2, 1, 2, 1, 2, 3, 1, 1, 3, 2, 2},    { 0, 80, 70, 70, 60, 70,  30, 50, 40, 40, 40, 70, 70,  50}, 0},
    {"dwarvishfoot", {0, 3, 2, 3, 1, 1, 1, 1, 1, 1, 1, 1, 2, 1},    { 0, 80, 70, 80, 70, 70,  70, 40, 30, 50, 40, 50, 70,  60}, 0},
    {"swimmer",      {1, 1, 2, 1, 2, 2, 5, 5, 0, 1, 1, 3, 2, 3},    {50, 40, 30, 40, 70, 70,  70, 70,  0, 60, 60, 80, 70,  80}, OLD},
    {"swimmer",      {1, 1, 2, 1, 2, 2, 4, 4, 0, 1, 1, 3, 2, 3},    {50, 40, 30, 40, 70, 70,  70, 70,  0, 60, 60, 80, 70,  80}, NEW},
    {"fly",          {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3, 1, 3, 1}, {50, 50, 50, 50, 50, 50,  50, 50, 50, 50, 50, 80, 50, -70, 50}, 0},
};
// clang-format on

/* Cuts `text` at `separator`, and returns what came after it. */
static const char *cut(char *text, char separator)
{
    char *found = strchr(text, separator);
    if (found)
        *found = '\0';
    return found ? found + 1 : "";
}

static fell_status add_member(fell_terrain_set *set, const family *kin, char *member,
                              fell_error *err)
{
    const char *base = cut(member, '@');
    const char *theme = cut(member, '+');
    const char *name = cut(member, '=');
    g_autofree char *themes = g_strconcat(kin->themes, *theme ? "," : "", theme, NULL);
    g_autofree char *worst = g_strconcat("-,", kin->aliases, NULL);
    char *star = strchr(member, '*');
    for (const char *direction = star ? "|/\\" : "-"; *direction; direction++) {
        if (star)
            *star = *direction;
        const fell_terrain terrain = {
            .id = member,
            .name = name,
            .themes = themes,
            .move_aliases = !kin->move_aliases                    ? kin->aliases
                            : strcmp(kin->move_aliases, "-") == 0 ? worst
                                                                  : kin->move_aliases,
            .defense_aliases = kin->aliases,
            .default_base = base,
            .color = kin->color,
            .traits = kin->traits & ~(unsigned)(OLD | NEW),
            .letter = fell_code_letter(NULL, member),
        };
        FELL_TRY(fell_terrain_set_put(set, &terrain, err));
    }
    return FELL_OK;
}

static fell_status add_all(fell_terrain_set *set, unsigned left_out, fell_error *err)
{
    for (const family *kin = families; kin < families + G_N_ELEMENTS(families); kin++) {
        if (kin->traits & left_out)
            continue;
        g_auto(GStrv) members = g_strsplit(kin->members, ";", 0);
        for (char **member = members; *member; member++)
            FELL_TRY(add_member(set, kin, *member, err));
    }

    for (size_t i = 0; i < G_N_ELEMENTS(archetypes); i++) {
        const char *key = archetypes[i].key;
        const fell_terrain terrain = {archetypes[i].id,
                                      key,
                                      archetypes[i].name,
                                      archetypes[i].themes,
                                      .color = archetypes[i].color,
                                      .traits = HIDDEN | (strcmp(key, "castle") == 0 ? CASTLE : 0)};
        FELL_TRY(fell_terrain_set_put(set, &terrain, err));
    }

    for (size_t m = 0; m < G_N_ELEMENTS(movements); m++) {
        for (size_t i = 0; i < G_N_ELEMENTS(archetypes); i++) {
            if (!movements[m].costs[i] || movements[m].versions & left_out)
                continue;
            FELL_TRY(fell_terrain_set_put_rate(set, movements[m].name, archetypes[i].key,
                                               FELL_RATE_COST, movements[m].costs[i], err));
            FELL_TRY(fell_terrain_set_put_rate(set, movements[m].name, archetypes[i].key,
                                               FELL_RATE_EXPOSURE, movements[m].exposures[i], err));
        }
    }
    return FELL_OK;
}

fell_status fell_builtin_terrain(const fell_context *ctx, const char *version,
                                 fell_terrain_set **set, fell_error *err)
{
    FELL_TRY(fell_terrain_set_create(ctx, NULL, set, err));
    const fell_status status =
        add_all(*set, fell_version_compare(version, FIRST_WITH_NEW_CODES) < 0 ? NEW : OLD, err);
    if (status != FELL_OK)
        g_clear_pointer(set, fell_terrain_set_destroy);
    return status;
}

const char *fell_builtin_version_with(const char *id)
{
    g_autofree char *wanted = g_strdelimit(g_strconcat(";", id, "=", NULL), "|/\\", '*');
    for (const family *kin = families; kin < families + G_N_ELEMENTS(families); kin++)
        if (kin->traits & NEW &&
            (g_str_has_prefix(kin->members, wanted + 1) || strstr(kin->members, wanted)))
            return FELL_NEWEST_WESNOTH;
    return NULL;
}
