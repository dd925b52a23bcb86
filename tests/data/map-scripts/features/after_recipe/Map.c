func InitializeMap(proplist map)
{
    // The recipe's sky is Transparent here, not Sky.
    Draw("Gold", {Algo = MAPALGO_And,
                  Op = [ Duplicate("&Solid"), {Algo = MAPALGO_RndChecker, Wdt = 2, Hgt = 2} ]});
    Draw("Water", {Algo = MAPALGO_Filter, Filter = "Sky", Op = map});
    Draw("Tunnel-t2", {Algo = MAPALGO_Filter, Filter = "Transparent", Op = map},
         [ 0, 0, map.Wdt / 2, 8 ]);
    return true;
}
