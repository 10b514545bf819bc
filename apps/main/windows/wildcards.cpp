// Windows' shells leave `merge *.db` to the program. This has the C runtime expand it before main().
extern "C" {
int _dowildcard = -1;
}
