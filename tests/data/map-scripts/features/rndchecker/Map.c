func InitializeMap(proplist map)
{
    Draw("Earth", {Algo = MAPALGO_RndChecker}, [ 0, 0, 32, 24 ]);
    Draw("Rock", {Algo = MAPALGO_RndChecker, Wdt = 1, Hgt = 1, Ratio = 100}, [ 32, 0, 32, 24 ]);
    Draw("Nothing", {Algo = MAPALGO_RndChecker});              // unknown material: draws no seed
    Draw("Gold", {Algo = MAPALGO_RndChecker}, [ 0, 0, 0, 0 ]); // empty area: draws a seed
    Draw("Gold", {Algo = MAPALGO_RndChecker, Wdt = -3, Hgt = 7, Ratio = 30, Seed = -123456789},
         [ 0, 24, 22, 24 ]);
    Draw("Water", {Algo = MAPALGO_RndChecker, Wdt = 3, Hgt = 2, Ratio = 70, FixedOffset = true},
         [ 22, 24, 21, 24 ]);
    Draw("Earth-t2",
         {Algo = MAPALGO_Offset, OffX = 55, OffY = 36,
          Op = {Algo = MAPALGO_RndChecker, Wdt = 2, Hgt = 3, Ratio = -1}},
         [ 43, 24, 21, 24 ]);
    return true;
}
