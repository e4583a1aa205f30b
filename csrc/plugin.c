//go:build h5filter_plugin

#include "plugin.h"

#include <stdatomic.h>
#include <stdio.h>

#include "shim_slots.h"

extern bool h5fGoAttach(void *library, char *why);
extern void h5fGoAwaitInit(void);

const h5f_class *h5f_core_find(void *library, int id, char *why) {
    static atomic_bool attached;
    if (!attached) {
        if (!h5fGoAttach(library, why)) return NULL;
        attached = true;
    }
    for (int slot = 0; slot < H5F_SLOTS; slot++)
        if (h5f_slot_class(slot)->id == id) return h5f_slot_class(slot);
    snprintf(why, H5F_WHY_SIZE, "the Go code registered this filter when the plugin was built, but not in this process");
    return NULL;
}

void h5f_core_list(void (*visit)(const h5f_class *class, void *data), void *data) {
    h5fGoAwaitInit();
    for (int slot = 0; slot < H5F_SLOTS; slot++)
        if (h5f_slot_class(slot)->id) visit(h5f_slot_class(slot), data);
}
