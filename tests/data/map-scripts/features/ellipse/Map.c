func InitializeMap(proplist map)
{
    Draw("Earth", {Algo = MAPALGO_Ellipsis, X = 12, Y = 12});
    Draw("Rock", {Algo = MAPALGO_Ellipsis, X = 40, Y = 12, Wdt = -17, Hgt = 5});
    Draw("Gold", {Algo = MAPALGO_Ellipsis, X = 10, Y = 35, Wdt = 5});
    Draw("Water", {Algo = MAPALGO_Ellipsis, X = 30, Y = 30, Hgt = 1});
    Draw("Earth-t2", {Algo = MAPALGO_Ellipsis, X = 40, Y = 640, Wdt = 300, Hgt = 600});
    return true;
}
