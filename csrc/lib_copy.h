/* The C that copying a whole file needs. */
#ifndef H5F_COPY_H
#define H5F_COPY_H

#include "lib_bind.h"

/* Calls h5fGoAttribute for each attribute of an object, in the given order. */
H5F_PRIVATE herr_t h5f_attributes_by(hid_t object, H5_index_t index, H5_iter_order_t order, uintptr_t handle);

#endif
