/*
 * GLib locks with futexes and counts references in code that ThreadSanitizer cannot see. Linked
 * into a program, these stand in front of GLib's functions, for Pango's threads too, and tell the
 * sanitizer the order that they give.
 */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>
#include <stdatomic.h>
#include <string.h>

/* Relaxed, so that the lookup itself orders no threads. */
static void find_next(_Atomic(void *) *known, const char *name, void *function)
{
    void *found = atomic_load_explicit(known, memory_order_relaxed);
    if (!found)
        atomic_store_explicit(known, found = dlsym(RTLD_NEXT, name), memory_order_relaxed);
    memcpy(function, &found, sizeof found);
}

/* Declares `real`, which is GLib's function of that name. */
#define FIND_REAL(name)           \
    static _Atomic(void *) known; \
    __typeof__(name) *real;       \
    find_next(&known, #name, &real)

void g_mutex_lock(GMutex *mutex)
{
    FIND_REAL(g_mutex_lock);
    __tsan_mutex_pre_lock(mutex, 0);
    real(mutex);
    __tsan_mutex_post_lock(mutex, 0, 0);
}

gboolean g_mutex_trylock(GMutex *mutex)
{
    FIND_REAL(g_mutex_trylock);
    __tsan_mutex_pre_lock(mutex, __tsan_mutex_try_lock);
    const gboolean is_taken = real(mutex);
    __tsan_mutex_post_lock(
        mutex, __tsan_mutex_try_lock | (is_taken ? 0 : __tsan_mutex_try_lock_failed), 0);
    return is_taken;
}

void g_mutex_unlock(GMutex *mutex)
{
    FIND_REAL(g_mutex_unlock);
    __tsan_mutex_pre_unlock(mutex, 0);
    real(mutex);
    __tsan_mutex_post_unlock(mutex, 0);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    FIND_REAL(g_cond_wait);
    __tsan_mutex_pre_unlock(mutex, 0);
    __tsan_mutex_post_unlock(mutex, 0);
    real(cond, mutex);
    __tsan_mutex_pre_lock(mutex, 0);
    __tsan_mutex_post_lock(mutex, 0, 0);
}

static _Thread_local GDestroyNotify clear_box;

static void clear_after_all_releases(void *box)
{
    __tsan_acquire(box);
    if (clear_box)
        clear_box(box);
}

void g_atomic_rc_box_release_full(void *mem_block, GDestroyNotify clear_func)
{
    FIND_REAL(g_atomic_rc_box_release_full);
    __tsan_release(mem_block);
    clear_box = clear_func;
    real(mem_block, clear_after_all_releases);
}
