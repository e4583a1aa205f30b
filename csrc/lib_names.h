/* The walks over a group's links and an object's attributes. */
#ifndef H5F_NAMES_H
#define H5F_NAMES_H

#include "lib_bind.h"

/* Calls h5fGoGroupLink for each link of a group, by name. */
H5F_PRIVATE herr_t h5f_group_links(hid_t group, uintptr_t handle);

/* Calls h5fGoAttribute for each attribute of an object. */
H5F_PRIVATE herr_t h5f_attributes(hid_t object, H5_index_t index, H5_iter_order_t order, uintptr_t handle);

#endif
