func InitializeMap(proplist map)
{
    Draw("Earth", {Algo = MAPALGO_Lines, X = 3}, [ 0, 0, 32, 24 ]);
    Draw("Rock", {Algo = MAPALGO_Lines, X = 2, Y = -3, Distance = 9}, [ 32, 0, 32, 24 ]);
    Draw("Gold", {Algo = MAPALGO_Lines, X = 1, Y = 1, OffX = 40, OffY = 7, Distance = 5},
         [ 0, 24, 32, 24 ]);
    Draw("Water", {Algo = MAPALGO_Lines, Y = -2, Distance = -7}, [ 32, 24, 32, 24 ]);
    return true;
}
