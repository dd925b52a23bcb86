func InitializeMap(proplist map)
{
    var e = {Algo = MAPALGO_Ellipsis, X = 10, Y = 11, Wdt = 6}, i;
    for (var b in[{}, {Wdt = 2}, {Wdt = [ -3, 1 ], Top = 0}, {Left = -3, Bottom = [ 1, 4 ]},
                  {Top = [ 2, -4 ], Right = 3}, {Wdt = nil}]) {
        b.Algo = MAPALGO_Border;
        b.Op = {Algo = MAPALGO_Offset, OffX = i % 3 * 21, OffY = i / 3 * 23, Op = e};
        Draw("Earth", b.Op);
        Draw("Gold", b);
        i++;
    }
    return true;
}
