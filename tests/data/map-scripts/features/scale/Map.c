func InitializeMap(proplist map)
{
    var dots = {Algo = MAPALGO_RndChecker, Wdt = 2, Hgt = 2, Seed = 5};
    Draw("Earth", {Algo = MAPALGO_Scale, X = 250, OffX = 16, OffY = 12, Op = dots},
         [ 0, 0, 32, 24 ]);
    Draw("Rock", {Algo = MAPALGO_Scale, X = -100, Y = 33, OffX = 48, OffY = 12, Op = dots},
         [ 32, 0, 32, 24 ]);
    Draw("Gold", {Algo = MAPALGO_Scale, X = 71, Y = -301, Op = dots}, [ 0, 24, 32, 24 ]);
    Draw("Water", {Algo = MAPALGO_Offset, OffX = 40, OffY = -3, Op = dots}, [ 32, 24, 32, 24 ]);
    return true;
}
