/* The C that copying a whole file needs. */
#ifndef H5F_COPY_H
#define H5F_COPY_H

#include "lib_bind.h"

static inline hid_t h5f_decode_type(const void *encoded, size_t size) {
    return h5f_lib.H5Tdecode2 ? h5f_lib.H5Tdecode2(encoded, size) : h5f_lib.H5Tdecode(encoded);
}

/* Proxies for the references of 1.12, which not every library has. */
static inline int h5f_reference_type(h5f_reference *r) { return h5f_lib.H5Rget_type(r); }
static inline herr_t h5f_destroy_reference(h5f_reference *r) { return h5f_lib.H5Rdestroy(r); }
static inline ssize_t h5f_reference_file(h5f_reference *r, char *name, size_t size) {
    return h5f_lib.H5Rget_file_name(r, name, size);
}
static inline ssize_t h5f_reference_attribute(h5f_reference *r, char *name, size_t size) {
    return h5f_lib.H5Rget_attr_name(r, name, size);
}
static inline hid_t h5f_reference_object(h5f_reference *r) { return h5f_lib.H5Ropen_object(r, H5P_DEFAULT, H5P_DEFAULT); }
static inline hid_t h5f_reference_region(h5f_reference *r) { return h5f_lib.H5Ropen_region(r, H5P_DEFAULT, H5P_DEFAULT); }

/* Makes a reference to an attribute if that is not NULL, else to a region if that is an id, else to the object. */
static inline herr_t h5f_create_reference(h5f_reference *r, hid_t object, const char *attribute, hid_t region) {
    if (attribute) return h5f_lib.H5Rcreate_attr(object, ".", attribute, H5P_DEFAULT, r);
    if (region > 0) return h5f_lib.H5Rcreate_region(object, ".", region, H5P_DEFAULT, r);
    return h5f_lib.H5Rcreate_object(object, ".", H5P_DEFAULT, r);
}

#endif
