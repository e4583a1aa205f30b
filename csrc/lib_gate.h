/* The state of a thread while it is inside the gate. */
#ifndef H5F_GATE_H
#define H5F_GATE_H

#include "lib_bind.h"

/* Frames nest. Each hears of the failures that happen while it is innermost. */
typedef struct h5f_frame {
    struct h5f_frame *parent;
    uintptr_t failure;  /* a cgo.Handle for the first filter error, or 0 */
    int expected_id;    /* this filter must decode to expected_size bytes */
    size_t expected_size;
    H5E_auto2_t printer; /* the error printer to put back, or the one below */
    H5E_auto1_t old_style_printer;
    void *printer_data;
    bool old_style, locked;
    /* libhdf5's latest error stack, innermost first. It keeps the frame below
     * 1 KiB, above which glibc tidies its whole heap at each allocation. */
    char reasons[900];
} h5f_frame;

#define H5F_REASON_END '\x1e'

/* Opens the library and silences it. With lock set, the outermost frame keeps
 * other threads out. Returns NULL if there is no memory. */
H5F_PRIVATE h5f_frame *h5f_enter(bool lock);
H5F_PRIVATE void h5f_leave(h5f_frame *frame);

/* The calling thread's innermost frame, or NULL. */
H5F_PRIVATE h5f_frame *h5f_current(void);

/* Calls work(data) while holding libhdf5's own lock. */
H5F_PRIVATE int h5f_exclusive(void (*work)(void *), void *data);
H5F_PRIVATE int h5f_exclusive_go(uintptr_t ticket);

/* Puts text on libhdf5's error stack. */
H5F_PRIVATE void h5f_push_error(const char *text);

/* Returns the address of an atomic uint32_t that counts calls of H5close, provided
 * that h5f_watch_close ran before each. */
H5F_PRIVATE const void *h5f_closes(void);
H5F_PRIVATE herr_t h5f_watch_close(void);

#endif
