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

static const C_MOD = 17 % 5, C_LATE = C_EARLY + 1, C_EARLY = 40;
static const C_LIST = {k = 1, k = 2, b = [ 4, 5 ]};

func InitializeMap(proplist map)
{
    Resize(48, 70);
    PutAll([
        nil + nil, true + true, 7 / -2, -7 % 3, 7 % 0, 2147483647 + 1, 0xffffffff, 4294967297,
        -2 * *2, 2 * *3 * *2, 2 * *-1, 3 * *21
    ]);
    PutAll([
        1 << 33, -8 >> 1, 1 << -1, 1 | 2 ^ 3, 1 & 3 == 3, 0 == nil, 1 == true, "a" == "a", [] == [],
        !"", ![], nil < 1
    ]);
        PutAll([0 || "ab", 5 && nil, false ?? 3, nil ?? 3, C_MOD, C_LATE, C_LIST.b[1], +"abc"]);
        var n, m = true, a = [ 1, 2, 3 ], i = 0;
        Put(n++);
        Put(m--);
        Put(++n);
        a[i++] += 10;
        a[i] = i++;
        PutAll(a);
        Put({k = 1, k = 2}.k);
        Put(C_LIST.k);
        Put({
            "two words" : 4,
        }["two words"]);
        Put([
            1,
            ,
            2,
        ]);
        Put(1 + 2 * 3 - 4);
        n = 1;
        Put(n + (n = 5) + n);
        Put("a\tb\x41\101\q");
        return true;
}
