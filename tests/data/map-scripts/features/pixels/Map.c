// Put shows one value in the next row: 32 bits of rock, lowest first, then its type as a bar of
// gold.
static row;
global func Put(v)
{
    var t = GetType(v);
    if (t == C4V_Array || t == C4V_String)
        v = GetLength(v);
    if (t == C4V_PropList || t == C4V_Function)
        v = 0;
    for (var i = 0; i < 32; i++)
        if ((v >> i) & 1)
            this->SetPixel(i, row, "Rock");
    this->Draw("Gold", nil, [ 33, row++, t + 1, 1 ]);
}
global func PutAll(array a)
{
    Put(a);
    for (var v in a)
        Put(v);
}

func InitializeMap(proplist map)
{
    Resize(48, 40);
    Put(GetMaterialTextureIndex("Earth"));
    Put(GetMaterialTextureIndex("earth-T2"));
    Put(GetMaterialTextureIndex("Sky"));
    Put(GetMaterialTextureIndex("Transparent"));
    Put(GetMaterialTextureIndex("Earth-nothing"));
    Put(GetMaterialTextureIndex("^Earth"));
    Put(GetMaterialTextureIndex());
    Put(GetMaterialTextureIndex("Rock-t3"));
    Put(GetMaterialTextureIndex("Gold-t3"));
    for (var v in[ "Earth", "Water", "Tunnel-t2", "Sky", "Nothing", 0, 7, 100, 255, 256 ])
        Put(GetDefaultBackgroundIndex(v));
    Put(SetPixel(45, 0, "Water"));
    Put(GetBackPixel(45, 0));
    Put(SetPixel(45, 1, nil, "Tunnel"));
    Put(GetPixel(45, 1));
    Put(SetPixel(45, 2, 8, 255));
    Put(GetBackPixel(45, 2));
    Put(SetPixel(48, 0, "Water"));
    Put(GetPixel(-1, 0));
    Put(GetPixelCount());
    Put(GetPixelCount("Gold", [1]));
    Put(Resize(0, 5));
    Put(Draw("Nothing"));
    Put(Blit());
    Put(map.Wdt * this.Hgt);
    return true;
}
