#include "lib_copy.h"

extern void h5fGoAttribute(uintptr_t handle, char *name);

static herr_t on_attribute(hid_t object, const char *name, const H5A_info_t *info, void *handle) {
    (void)object, (void)info;
    h5fGoAttribute(*(uintptr_t *)handle, (char *)name);
    return 0;
}

herr_t h5f_attributes_by(hid_t object, H5_index_t index, H5_iter_order_t order, uintptr_t handle) {
    return h5f_H5Aiterate2(object, index, order, NULL, on_attribute, &handle);
}
