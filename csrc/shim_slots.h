/* libhdf5 tells a callback neither its filter's id nor a user pointer, so each
 * Go filter gets a slot with trampolines of its own. */
#ifndef H5F_SLOTS_H
#define H5F_SLOTS_H

#include "lib_bind.h"

enum { H5F_SLOTS = 128, H5F_NAME_SIZE = 64 };

/* Fills a slot. The token is a go-pointer one; NULL empties the slot. */
H5F_PRIVATE void h5f_slot_set(int slot, void *token, int id, const char *name, bool encodes);

/* The slot's H5Z_class2_t. It and its name stay where they are for good. */
H5F_PRIVATE const h5f_class *h5f_slot_class(int slot);

#endif
