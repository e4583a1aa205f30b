//go:build !external_libzstd

package hidezstd

/*
// A name is hidden in the whole program once any object file declares it hidden.
// It is weak here, so that another version of the module may lack it.
#define NAME(name) extern char name[] __attribute__((weak, visibility("hidden")));
#include "names.h"
#undef NAME

// A declaration reaches the object file only if something refers to it.
#define NAME(name) name,
const void *const h5f_hidden_zstd_names[] = {
#include "names.h"
};
*/
import "C"
