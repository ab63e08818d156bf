/* fault.c's device code again, for nvcc -G, which takes another way to an element. */
#include "fault.c" /* NOLINT(bugprone-suspicious-include) */
