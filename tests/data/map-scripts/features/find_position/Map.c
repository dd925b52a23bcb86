func InitializeMap(proplist map)
{
    Draw("Earth", {Algo = MAPALGO_RndChecker, Wdt = 4, Hgt = 4, Ratio = 12});
    var at = {};
    for (var i = 0; i < 12; i++)
        if (FindPosition(at, "Earth"))
            SetPixel(at.X, at.Y, "Gold");
    for (var i = 0; i < 12; i++)
        if (FindPosition(at, "Gold", [ 8, 4, 50, 100 ], i - 6))
            SetPixel(at.X, at.Y, "Rock");
    FindPosition(at, "Water", nil, 3);         // fails after 8 draws
    FindPosition(at, "Earth", [ 0, 0, 0, 5 ]); // no draws
    Draw("Water", nil, [ 0, Random(48), 5, 1 ]);
    return true;
}
