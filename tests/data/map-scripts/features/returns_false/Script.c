func InitializeMap(proplist map)
{
    map->Draw("Gold", {Algo = MAPALGO_RndChecker, Ratio = 10, Wdt = 2, Hgt = 2});
    return true;
}
