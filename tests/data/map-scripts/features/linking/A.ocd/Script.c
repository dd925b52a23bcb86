func Who()
{
    return 1;
}
func Hook()
{
    return 1;
}
func CallsHook()
{
    return Hook();
}
global func Everywhere()
{
    return 1;
}
