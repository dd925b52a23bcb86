func InitializeMap(proplist map)
{
    var bar = {Algo = MAPALGO_Rect, X = 36, Y = 22, Wdt = 18, Hgt = 3},
        mats = [ "Earth", "Rock", "Gold", "Water" ], i;
    for (var r in[ 0, 30, 77, 90, 150, -135, -30, 630 ])
        Draw(mats[i++ % 4], {Algo = MAPALGO_Rotate, R = r, OffX = 32, OffY = 24, Op = bar});
    return true;
}
