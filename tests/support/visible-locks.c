// SPDX-License-Identifier: GPL-3.0-or-later
// ThreadSanitizer cannot see GLib's mutexes, which are bare futexes, or its atomic reference
// counts. These wrappers, which GEGL's calls reach too, tell it of the order that they impose.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define IN_GLIB(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

void g_mutex_lock(GMutex *mutex) {
  IN_GLIB(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

gboolean g_mutex_trylock(GMutex *mutex) {
  const gboolean locked = IN_GLIB(g_mutex_trylock)(mutex);
  if (locked)
    __tsan_acquire(mutex);
  return locked;
}

void g_mutex_unlock(GMutex *mutex) {
  __tsan_release(mutex);
  IN_GLIB(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex) {
  __tsan_release(mutex);
  IN_GLIB(g_cond_wait)(cond, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time) {
  __tsan_release(mutex);
  const gboolean signalled = IN_GLIB(g_cond_wait_until)(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return signalled;
}

static _Thread_local GDestroyNotify pending_clear;

// GLib calls this only for the last reference, whose release comes after all the others.
static void acquire_and_clear(void *mem_block) {
  __tsan_acquire(mem_block);
  if (pending_clear)
    pending_clear(mem_block);
}

void g_atomic_rc_box_release_full(void *mem_block, GDestroyNotify clear_func) {
  pending_clear = clear_func;
  __tsan_release(mem_block);
  IN_GLIB(g_atomic_rc_box_release_full)(mem_block, acquire_and_clear);
}

void g_atomic_rc_box_release(void *mem_block) {
  g_atomic_rc_box_release_full(mem_block, NULL);
}
