func InitializeMap(proplist map)
{
    Draw("Earth", {Algo = MAPALGO_Polygon, X = [ 3, 28, 9, 20, 26 ], Y = [ 3, 9, 21, 1, 22 ]});
    Draw("Rock",
         {Algo = MAPALGO_Polygon, X = [ 36, 60, 45 ], Y = [ 4, 9, 22 ], Empty = true, Wdt = 2});
    Draw("Gold", {Algo = MAPALGO_Polygon, X = [ 4, 25, 12, -6 ], Y = [ 28, 31, 44, 40 ],
                  Empty = true, Open = true});
    Draw("Water", {Algo = MAPALGO_Polygon, X = [ 33, 47 ], Y = [ 30, 43 ], Wdt = 3});
    Draw("Earth-t2", {Algo = MAPALGO_Polygon, X = [56], Y = [33], Wdt = 4});
    Draw("Earth-t3", {Algo = MAPALGO_Polygon, X = [], Y = []});
    return true;
}
