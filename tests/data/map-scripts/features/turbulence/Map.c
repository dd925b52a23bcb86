func InitializeMap(proplist map)
{
    var stripes = {Algo = MAPALGO_Lines, X = 2, Y = 3};
    Draw("Earth", {Algo = MAPALGO_Turbulence, Op = stripes}, [ 0, 0, 32, 24 ]);
    Draw("Rock",
         {Algo = MAPALGO_Turbulence, Amplitude = [ 0, 13 ], Scale = [ 7, 0 ], Iterations = 5,
          Op = {Algo = MAPALGO_RndChecker, Wdt = 4}},
         [ 32, 0, 32, 24 ]);
    var wild = {Algo = MAPALGO_Turbulence, Amplitude = [ -9, 3 ], Scale = [ 3, 5 ], Iterations = 4,
                Op = stripes};
    Draw("Gold", {Algo = MAPALGO_Offset, OffX = 20, OffY = 40, Op = wild}, [ 0, 24, 32, 24 ]);
    // An inherited Amplitude does not count, an inherited Seed does.
    var base = {Algo = MAPALGO_Turbulence, Amplitude = 50, Seed = 77, Op = stripes};
    Draw("Water", new base{Scale = 4}, [ 32, 24, 32, 24 ]);
    return true;
}
