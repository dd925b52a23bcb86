func InitializeMap(proplist map)
{
    var a = {Algo = MAPALGO_Ellipsis, X = 24, Y = 24, Wdt = 20},
        b = {Algo = MAPALGO_RndChecker, Wdt = 3, Hgt = 3};
    Draw("Earth", {Algo = MAPALGO_And, Op = [ a, b, b ]},
         [ 0, 0, 64, 12 ]); // b draws a seed for each use
    Draw("Rock", {Algo = MAPALGO_Or, Op = [ a, b ]}, [ 0, 12, 64, 12 ]);
    Draw("Gold", {Algo = MAPALGO_Xor, Op = [ b, a ]}, [ 0, 24, 64, 12 ]);
    Draw("Water", {Algo = MAPALGO_Not, Op = [a]}, [ 0, 36, 64, 12 ]);
    Draw("Earth-t2", {Algo = MAPALGO_And, Op = []});
    Draw("Earth-t2", {Algo = MAPALGO_Or, Op = []});
    return true;
}
