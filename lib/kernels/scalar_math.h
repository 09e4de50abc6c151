/* All the elementary functions that are not left to libm. */
#ifndef RT_SCALAR_MATH_H
#define RT_SCALAR_MATH_H

#include "kernels/math/angles.h"
#include "kernels/math/complex_exp.h"
#include "kernels/math/error_function.h"
#include "kernels/math/powers.h"



#endif
