/* The kernels by which a program leaves its own code. Each notes a failure on this rank, and
 * rt_end_call then tells every rank. */
#ifndef RT_HOST_H
#define RT_HOST_H

#include "runtime/program/operand.h"

/* The tile is the message. The constant says whether all ranks are here, so that they can stop. */
RT_API rt_kernel rt_fail_assertion;

/* Calls the function that rt_set_callback gave. The tiles are the names of the arrays' elements,
 * each terminated; one that is not read; the arguments; the results; whether those were given; and
 * eight words of scratch for each array. The constants are the callback's index, the numbers of
 * arguments and of results, and the size of each array's element. */
RT_API rt_kernel rt_call_back;

#endif
