func InitializeMap(proplist map)
{
    Draw("Earth", {Algo = MAPALGO_Rect, X = -5, Y = 30, Wdt = 50, Hgt = 100});
    Draw("Rock", {Algo = MAPALGO_Rect, X = 10, Y = 10, Wdt = -4, Hgt = 4});
    Draw("^Gold", {Algo = MAPALGO_Rect, X = 20, Y = 5, Wdt = 30, Hgt = 30}, [ 40, -3, 100, 12 ]);
    Draw("Water:Tunnel-t2", nil, [ 2, 2, 7, 9 ]);
    Draw("Sky", nil, [ 5, 35, 4, 4 ]);
    Draw("Tunnel-t2", nil, [ 12, 35, 4, 4 ]);
    Draw("Transparent", nil, [ 19, 35, 4, 4 ]);
    Draw("Rock-t3:Sky", nil, [ 26, 35, 4, 4 ]);
    Draw("Rock", nil, [ 1, 2, 3 ]);
    return true;
}
