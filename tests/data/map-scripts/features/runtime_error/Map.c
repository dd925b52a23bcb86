func InitializeMap(proplist map)
{
    Draw("Earth", {Algo = MAPALGO_RndChecker});
    Draw("^Rock", nil, [ 0, 0, 9, 9 ]);
    var nothing;
    nothing.X = 1; // the game logs this and keeps what was drawn
    Draw("Gold");
    return true;
}
