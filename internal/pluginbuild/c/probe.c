/* probe CORE FILE loads a core, and writes a line to FILE for each filter: its
 * id, whether it encodes, and its name. The core's init functions may print, so
 * standard output will not do. */
#include <dlfcn.h>
#include <stdio.h>

#include "plugin.h"

static void describe(const h5f_class *class, void *file) {
    fprintf(file, "%d %u %s\n", class->id, class->encoder_present, class->name);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    void *core = dlopen(argv[1], RTLD_NOW);
    h5f_core_list_func *list = core ? dlsym(core, "h5f_core_list") : NULL;
    if (!list) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    FILE *file = fopen(argv[2], "w");
    if (file) list(describe, file);
    if (file && fclose(file) == 0) return 0;
    perror(argv[2]);
    return 1;
}
