#include "shim_slots.h"

#include <stdio.h>

#include "shim_call.h"

extern int h5fGoSetLocal(void *token, hid_t list, hid_t type, hid_t space);

static struct {
    void *token;
    h5f_class class;
    char name[H5F_NAME_SIZE];
} slots[H5F_SLOTS];

/* Slot numbers are written in octal: 0000 to 0177. */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SIXTY_FOUR(X, n)                                                       \
    EIGHT(X, n##0) EIGHT(X, n##1) EIGHT(X, n##2) EIGHT(X, n##3)                \
    EIGHT(X, n##4) EIGHT(X, n##5) EIGHT(X, n##6) EIGHT(X, n##7)
#define EVERY_SLOT(X) SIXTY_FOUR(X, 00) SIXTY_FOUR(X, 01)

#define X(n)                                                                   \
    static size_t filter_##n(unsigned flags, size_t count, const unsigned *params, size_t size, size_t *capacity, \
                             void **buffer) {                                  \
        return h5f_filter(slots[n].token, slots[n].class.id, flags, count, params, size, capacity, buffer); \
    }                                                                          \
    static herr_t set_local_##n(hid_t list, hid_t type, hid_t space) {         \
        return h5fGoSetLocal(slots[n].token, list, type, space);               \
    }
EVERY_SLOT(X)
#undef X

#define X(n) {.version = H5Z_CLASS_T_VERS, .decoder_present = 1, .set_local = set_local_##n, .filter = filter_##n},
static const h5f_class trampolines[] = {EVERY_SLOT(X)};
#undef X
_Static_assert(sizeof trampolines / sizeof *trampolines == H5F_SLOTS, "a pair of trampolines for each slot");

void h5f_slot_set(int slot, void *token, int id, const char *name, bool encodes) {
    snprintf(slots[slot].name, H5F_NAME_SIZE, "%s", name);
    slots[slot].token = token;
    slots[slot].class = trampolines[slot];
    slots[slot].class.id = id;
    slots[slot].class.encoder_present = encodes;
    slots[slot].class.name = slots[slot].name;
}

const h5f_class *h5f_slot_class(int slot) { return &slots[slot].class; }
