#include "ir/variation.h"
