func InitializeMap(proplist map)
{
    map->Draw("Gold", nil, [ 0, 0, 50, 50 ]);
    return true;
}
