// Embind formats one thing: the address of a type that it cannot bind, and every type here is built
// in. The real function would add 2.5 KB to the download. `siprintf` is `sprintf` without floats.
extern "C" int siprintf(char* /*text*/, const char* /*format*/, ...) { __builtin_trap(); }
