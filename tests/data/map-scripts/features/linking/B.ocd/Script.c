func Who()
{
    return 10 * _inherited() + 3;
}
