# Sends these functions to the UCRT, which Python calls. mingw-w64 would link versions of its own, which round otherwise.
.text
.irp name, acos, asin, atan, atan2, ceil, cos, exp, floor, fmod, ldexp, log, pow, sin, sqrt, tan
.globl \name
\name: jmp *__imp_\name(%rip)
.endr
