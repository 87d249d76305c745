/* A maths library that is one bit off, for LD_PRELOAD. It reaches compiled modules and Python's own `**`. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

/* A result with few bits, such as that of pow(2, -10) or cos(0), is exact in every library, and is left alone. */
static double nudged(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits += (bits & 0xFFFFF) != 0;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

#define WRAP(name, parameters, arguments)        \
    double name parameters {                     \
        static double (*real) parameters;        \
        if (!real) real = dlsym(RTLD_NEXT, #name); \
        return nudged(real arguments);           \
    }
#define UNARY(name) WRAP(name, (double x), (x))
#define BINARY(name) WRAP(name, (double x, double y), (x, y))

UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh)
UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log1p) UNARY(log2) UNARY(log10) UNARY(cbrt)
BINARY(atan2) BINARY(pow) BINARY(hypot)

/* A compiler puts this in place of the sine and the cosine of one angle. */
void sincos(double x, double *sine, double *cosine) {
    *sine = sin(x);
    *cosine = cos(x);
}
