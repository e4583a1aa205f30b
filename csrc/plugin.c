//go:build h5filter_plugin

#include "plugin.h"

#include <stdatomic.h>
#include <stdio.h>

#include "shim_slots.h"

extern bool h5fGoAttach(void *library, char *why);
extern void h5fGoAwaitInit(void);
extern void h5fGoCopyEnvironment(void);
extern char **environ;

/* Has Go copy the host's environment if that has changed. setenv gives each new
 * value an address of its own, so the addresses show a change. */
static void follow_environment(void) {
    static _Atomic uint64_t copied;
    uint64_t fingerprint = 1;
    for (char **entry = environ; entry && *entry; entry++)
        fingerprint = (fingerprint ^ (uintptr_t)*entry) * 0x100000001b3; /* as FNV-1a mixes */
    if (fingerprint == copied) return;
    h5fGoCopyEnvironment();
    copied = fingerprint;
}

const h5f_class *h5f_core_find(void *library, int id, char *why) {
    static atomic_bool attached;
    if (!attached) {
        if (!h5fGoAttach(library, why)) return NULL;
        attached = true;
    }
    follow_environment();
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
