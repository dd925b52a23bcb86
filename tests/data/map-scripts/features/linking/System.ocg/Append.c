#appendto Lib_A
func Who()
{
    return 10 * inherited() + 2;
}
