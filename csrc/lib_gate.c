#include "lib_gate.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "shim_alloc.h"

extern void h5fGoExclusive(uintptr_t ticket);

/* A key, not _Thread_local: a Go shared library's thread-local variables come
 * out of a small reserve, which every loaded copy of a plugin draws on. */
static pthread_key_t innermost;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_mutex_t serial = PTHREAD_MUTEX_INITIALIZER;

/* Set while the library is open and we would hear of its closing: see h5f_watch_close. */
static atomic_bool watching;

static void make_key(void) { pthread_key_create(&innermost, NULL); }

h5f_frame *h5f_current(void) {
    pthread_once(&once, make_key);
    return pthread_getspecific(innermost);
}

static herr_t add_reason(unsigned depth, const h5f_error_entry *entry, void *data) {
    (void)depth;
    h5f_frame *frame = data;
    size_t used = strlen(frame->reasons);
    if (entry->desc)
        snprintf(frame->reasons + used, sizeof frame->reasons - used, "%s%c", entry->desc, H5F_REASON_END);
    return 0;
}

/* Takes the place of the error printer, so it sees the stack of every failed
 * call, from any binding, before the next call clears it. */
static herr_t keep_reasons(hid_t stack, void *data) {
    (void)data;
    h5f_frame *frame = h5f_current();
    if (!frame) return 0;
    frame->reasons[0] = 0;
    return h5f_H5Ewalk2(stack, H5E_WALK_UPWARD, add_reason, frame);
}

/* A printer must be asked for, and put back, in the style in which it was set. */
static void save_printer(h5f_frame *frame) {
    unsigned new_style = true;
    h5f_H5Eauto_is_v2(H5E_DEFAULT, &new_style);
    frame->old_style = !new_style && h5f_lib.H5Eget_auto1;
    if (frame->old_style)
        h5f_lib.H5Eget_auto1(&frame->old_style_printer, &frame->printer_data);
    else
        h5f_H5Eget_auto2(H5E_DEFAULT, &frame->printer, &frame->printer_data);
}

static void restore_printer(const h5f_frame *frame) {
    if (frame->old_style)
        h5f_lib.H5Eset_auto1(frame->old_style_printer, frame->printer_data);
    else
        h5f_H5Eset_auto2(H5E_DEFAULT, frame->printer, frame->printer_data);
}

h5f_frame *h5f_enter(bool lock) {
    h5f_frame *frame = h5f_allocate(sizeof *frame, H5F_ZEROED);
    if (!frame) return NULL;
    frame->parent = h5f_current();
    if (pthread_setspecific(innermost, frame)) {
        h5f_release(frame, 0);
        return NULL;
    }
    if (lock && !frame->parent) frame->locked = pthread_mutex_lock(&serial) == 0;
    if (!watching) h5f_H5open();
    save_printer(frame);
    h5f_H5Eset_auto2(H5E_DEFAULT, keep_reasons, NULL);
    return frame;
}

void h5f_leave(h5f_frame *frame) {
    /* Entries left on a thread's stack would outlive an H5close on another. */
    if (!frame->parent) h5f_H5Eclear2(H5E_DEFAULT);
    restore_printer(frame);
    if (frame->locked) pthread_mutex_unlock(&serial);
    pthread_setspecific(innermost, frame->parent);
    h5f_release(frame, 0);
}

struct job {
    void (*work)(void *);
    void *data;
};

static herr_t run_job(hid_t list, const char *property, void *data) {
    (void)list, (void)property;
    struct job *job = data;
    job->work(job->data);
    return 1; /* stop after the first property */
}

/* libhdf5 offers no way to take its lock, but holds it around any callback. */
int h5f_exclusive(void (*work)(void *), void *data) {
    struct job job = {work, data};
    return h5f_H5Piterate(*h5f_lib.H5P_CLS_FILE_MOUNT_ID_g, NULL, run_job, &job) == 1 ? 0 : -1;
}

static void call_go(void *ticket) { h5fGoExclusive(*(uintptr_t *)ticket); }

int h5f_exclusive_go(uintptr_t ticket) { return h5f_exclusive(call_go, &ticket); }

void h5f_push_error(const char *text) {
    h5f_lib.H5Epush2(H5E_DEFAULT, "h5filter", "Go filter", 0, *h5f_lib.H5E_ERR_CLS_g, *h5f_lib.H5E_PLINE_g,
                     *h5f_lib.H5E_CANTFILTER_g, "%s", text);
}

static _Atomic uint32_t closes;

static herr_t on_close(hid_t list, void *data) {
    (void)list, (void)data;
    watching = false;
    closes++;
    return 0;
}

const void *h5f_closes(void) { return &closes; }

/* H5atclose is missing before 1.14, but H5close closes every property list. So
 * one list of a class of our own stays open, and reports its end. */
herr_t h5f_watch_close(void) {
    if (watching) return 0;
    hid_t class = h5f_H5Pcreate_class(*h5f_lib.H5P_CLS_ROOT_ID_g, "h5filter", NULL, NULL, NULL, NULL, on_close, NULL);
    if (class < 0) return -1;
    watching = h5f_H5Pcreate(class) >= 0;
    return watching ? 0 : -1;
}
