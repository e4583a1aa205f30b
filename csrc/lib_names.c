#include "lib_names.h"

#include <string.h>

extern void h5fGoGroupLink(uintptr_t handle, char *name, int type, size_t value_size);
extern void h5fGoAttribute(uintptr_t handle, char *name);

static herr_t on_link(hid_t group, const char *name, const int *info, void *handle) {
    (void)group;
    int type = *info;
    size_t value_size = 0;
    if (type != H5L_TYPE_HARD) memcpy(&value_size, (const char *)info + H5F_LINK_VALUE_SIZE_AT, sizeof value_size);
    h5fGoGroupLink(*(uintptr_t *)handle, (char *)name, type, value_size);
    return 0;
}

herr_t h5f_group_links(hid_t group, uintptr_t handle) {
    __typeof__(h5f_lib.H5Literate) iterate = h5f_lib.H5Literate2 ? h5f_lib.H5Literate2 : h5f_lib.H5Literate;
    return iterate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, on_link, &handle);
}

static herr_t on_attribute(hid_t object, const char *name, const H5A_info_t *info, void *handle) {
    (void)object, (void)info;
    h5fGoAttribute(*(uintptr_t *)handle, (char *)name);
    return 0;
}

herr_t h5f_attributes(hid_t object, H5_index_t index, H5_iter_order_t order, uintptr_t handle) {
    return h5f_H5Aiterate2(object, index, order, NULL, on_attribute, &handle);
}
