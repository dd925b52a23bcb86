func InitializeMap(proplist map)
{
    Resize(40, 30);
    Draw("Earth", nil, [ 0, 15, 40, 15 ]);
    return true;
}
