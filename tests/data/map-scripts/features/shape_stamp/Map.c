func InitializeMap(proplist map)
{
    Draw("Earth", nil, [ 0, 6, 30, 20 ]);
    Draw("Rock-t3", {Algo = MAPALGO_RndChecker, Wdt = 3, Hgt = 2, Ratio = 30});
    Draw("^Rock-t3", {Algo = MAPALGO_Ellipsis, X = 9, Y = 4, Wdt = 3});
    Draw("Gold-t3", {Algo = MAPALGO_RndChecker, Wdt = 1, Hgt = 1, Ratio = 5});
    return true;
}
