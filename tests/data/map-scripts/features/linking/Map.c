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

#include Lib_A
#include Lib_B

local counter = 10;
static const Tools = {factor = 3, Times = func(int n){return n * this.factor;
}
}
;

func Who()
{
    return 10 * inherited() + 4;
}
func Hook()
{
    return 2;
}
func Count()
{
    return ++counter;
}
func Shadow(int p)
{
    var p = 9;
    return p;
}
func Rest(first, ...)
{
    return Sum(100, ...) + Par(2);
}
func Sum(int a, int b, int c)
{
    return a + b + c;
}
func Typed(int i, bool b, array a)
{
    return [ i, b, a ];
}
func Abs(int n)
{
    return _inherited(n) + 1000;
}

func InitializeMap(proplist map)
{
    Resize(48, 40);
    Put(Who());
    Put(CallsHook());
    Put(Lib_A->CallsHook());
    var layer = CreateLayer();
    Put(Count());
    Put(Count());
    Put(layer->Count());
    Put(MapLayer.counter);
    Put(Shadow(1));
    Put(Rest(1, 2, 3));
    Put(Sum(1, 2, 3, 4));
    PutAll(Typed(true, 5, 0));
    Put(Abs(-1));
    Put(Everywhere());
    Put(WhoAmI() == map);
    Put(layer->WhoAmI() == layer);
    Put(this->~Missing(Random(10)));
    Put(Call("Sum", 4, 5));
    Put(Call(this.Sum, 6));
    Put(Call("~Missing"));
    Put(Tools->Times(5));
    Put(new Tools { factor = 4 } -> Times(5));
    Put(Scenario->FromScenario());
    Put(shared);
    Put(SCENPAR_Size);
    Put(SCENPAR.Depth);
    Put(SYSTEM_CONSTANT);
    return true;
}
