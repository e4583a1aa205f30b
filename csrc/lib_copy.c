#include "lib_copy.h"

