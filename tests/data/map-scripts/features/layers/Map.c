func InitializeMap(proplist map)
{
    Resize(60, 40);
    Draw("Water:Tunnel-t2", nil, [ 0, 20, 60, 20 ]);
    var small = CreateLayer("^Rock", 12, 9);
    small->Draw("Transparent", {Algo = MAPALGO_Ellipsis, X = 6, Y = 4, Wdt = 3});
    small->Draw("Gold:Transparent", nil, [ 0, 0, 3, 9 ]);
    small->Draw("Transparent:Tunnel", nil, [ 9, 0, 3, 9 ]);
    Blit({Algo = MAPALGO_Offset, OffX = 3, OffY = 16, Op = small});
    Blit({Algo = MAPALGO_Scale, X = 300, Y = 150, Op = {Algo = MAPALGO_Layer, Layer = small}},
         [ 0, 0, 30, 40 ]);
    var part = Duplicate("Solid", [ 2, 15, 14, 100 ]);
    var moved = {Algo = MAPALGO_Offset, OffX = part.Wdt + 20, OffY = part.Hgt - 10, Op = part};
    Blit({Algo = MAPALGO_And, Op = [ moved, {Algo = MAPALGO_Lines, X = 1, Y = 2} ]});
    var all = small->CreateLayer("Earth");
    Blit({Algo = MAPALGO_Offset, OffX = 45, OffY = 2,
          Op = {Algo = MAPALGO_Xor, Op = [ all, small ]}});
    Blit({Algo = MAPALGO_Offset, OffX = 45, OffY = 30,
          Op = {Algo = MAPALGO_Or, Op = [ small, all ]}});
    Blit({Algo = MAPALGO_Offset, OffX = 20, OffY = 29,
          Op = {Algo = MAPALGO_Border, Wdt = [ 1, -2 ], Op = all}});
    if (Duplicate(nil, [ 70, 0, 5, 5 ]) == nil)
        SetPixel(59, 0, "Gold");
    return true;
}
