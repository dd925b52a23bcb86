func InitializeMap(proplist map)
{
    Draw("Earth", {Algo = MAPALGO_RndChecker});
    Draw("Sky", nil, [ 0, 0, 9, 9 ]);
    return false; // the drawing stays, and Script.c is asked next
}
