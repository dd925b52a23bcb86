func InitializeMap(proplist map)
{
    var mats = [
        "Transparent", "Sky", "Earth", "^Earth", "Earth-t2", "Earth:Transparent", "Water", "^Water",
        "Tunnel", "^Tunnel", "Rock-t3", "Sky:Tunnel", "Transparent:Tunnel"
    ];
    var src = CreateLayer(), x, y;
    for (var m in mats)
        src->Draw(m, nil, [ 2 * x++, 0, 2, 48 ]);
    src->SetPixel(26, 0, 9, 1);   // the second entry for Earth-t2
    src->SetPixel(27, 0, 100, 1); // an unused index
    for (var spec in[
             nil,
             "*",
             "Sky",
             "Transparent",
             "Background",
             "Liquid",
             "Solid",
             "Earth",
             "earth-T2",
             "^Earth",
             "&Earth",
             "^&Earth",
             "~Earth",
             "~^Earth",
             "~~Water",
             "~*",
             "Nothing",
             "~Nothing",
             "sky",
             "Gold-t3",
             [ "Water", "Rock" ],
             [ "~Solid", "~Liquid" ],
             []
         ]) {
        Draw("Gold",
             {Algo = MAPALGO_Offset, OffY = y,
              Op = {Algo = MAPALGO_Filter, Filter = spec, Op = src}},
             [ 0, y, 30, 1 ]);
        Draw("Rock", nil, [ 32, y, src->GetPixelCount(spec, [ 0, 0, 30, 1 ]), 1 ]);
        var table = CreateMatTexMask(spec);
        for (x = 0; x < 12; x++)
            if (table[x])
                SetPixel(x, y + 24, "Water");
        if (table[255])
            SetPixel(13, y + 24, "Water");
        y++;
    }
    return true;
}
