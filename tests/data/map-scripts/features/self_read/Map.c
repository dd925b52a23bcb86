func InitializeMap(proplist map)
{
    // An algorithm that reads the layer being drawn sees the pixels already changed.
    Draw("Earth", {Algo = MAPALGO_Ellipsis, X = 12, Y = 12, Wdt = 4});
    Draw("Gold", {Algo = MAPALGO_Border, Op = map}, [ 0, 0, 30, 22 ]);
    Draw("Rock", nil, [ 34, 2, 2, 3 ]);
    Blit({Algo = MAPALGO_Offset, OffX = 3, OffY = 4, Op = this}, [ 32, 0, 32, 48 ]);
    Draw("Water", {Algo = MAPALGO_Turbulence, Amplitude = 16, Op = this}, [ 0, 22, 32, 26 ]);
    return true;
}
