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
    Resize(48, 100);
    var a = [ 1, 2, 3, 4, 5 ], b = a;
    b[7] = 8;
    Put(a);
    Put(a[-1]);
    Put(a[-9]);
    Put(a[99]);
    SetLength(a, 5);
    PutAll(a [1:-1]);
    PutAll(a [-2:]);
    Put(a [4:2]);
    Put(a[:] == a);
    a = a[:];
    a [1:2] = [ 7, 7, 7 ];
    PutAll(a);
    a[:3] = [];
    PutAll(a);
    a [1:3] = 9;
    PutAll(a);
    a = [1];
    a [3:] = [2];
    PutAll(a);
    a = [ 1, 2, 3 ];
    a [1:] = a;
    PutAll(a);
    var seen = 0;
    for (var v in a)
        if (seen++ < 2)
            a[GetLength(a)] = v;
    Put(seen);
    Put(GetIndexOf([ 0, nil, false ], false));
    Put(GetIndexOf(nil, 1));
    var p = [ {k = 2, n = 0}, {k = 1, n = 1}, {k = 2, n = 2}, {n = 3} ];
    SortArrayByProperty(p, "k", true);
    for (var e in p)
        Put(e.n);
    a = [ 3, -1, 2 ];
    SortArray(a);
    PutAll(a);
    var base = {b = 1, Z = 2}, child = new base{a = 3};
    base.b = 6;
    Put(child.b);
    child.b = 7;
    Put(base.b);
    Put(child.Prototype == base);
    Put(child.nothing);
    for (var key in GetProperties(child))
        Put(child[key]);
    a = [ 1, 2, 3, 4, 5, 6 ];
    SetLength(a, 4);
    a [0:0] = [9];
    PutAll(a); // the engine's in-place defect
    return true;
}
