static shared;
func FromScenario()
{
    shared = 21;
    return 20;
}
global func Everywhere()
{
    return 10 * inherited() + 2;
}
