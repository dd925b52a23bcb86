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
    Resize(48, 80);
    PutAll([
        Min(3), Max(-3), Min([ 4, 2, 9 ]), Max([]), Abs(-5), BoundBy(5, 9, 1), Inside(3, 3, 3),
        Sqrt(99), Sqrt(-4), Distance(1, 2, 8, 9)
    ]);
    PutAll([
        Sin(30, 100), Sin(30, 1), Sin(-45, 1000), Cos(1234, 1000, 10), Sin(100000, 5000, 777),
        Cos(400, -77), Sin(90)
    ]);
    PutAll([
        Angle(0, 0, 5, -9), Angle(0, 0, -5, 9, 100), Angle(1, 1, 1, 1), ArcSin(1, 3), ArcCos(-1, 3),
        ArcSin(4, 3)
    ]);
    PutAll([ Random(0), Random(1), Random(1000), Random(-5), Random(), Random(2147483647) ]);
    PutAll([
        Format("%d-%s", 12, "abc"), Format("%03d", 7) == "007",
        Format("%s-t%d", "Earth", 2) == "Earth-t2", GetChar("abc", 1), CreateArray(3),
        DeepEqual([ 1, [2] ], [ 1, [2] ])
    ]);
    PutAll([
        GetStartupPlayerCount(), GetStartupTeamCount(), GetPlayerCount(), GetType(map),
        GetType(Put), GetType(Scenario)
    ]);
    return true;
}
