static const SYSTEM_CONSTANT = 33;
global func Everywhere()
{
    return 10 * inherited() + 3;
}
global func WhoAmI()
{
    return this;
}
