//! A heap of its own for tree-sitter.
//!
//! In the common heap, a tree's nodes fill the gaps among facts that live long, and nearly each one misses the cache.

use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, Ordering};

use libmimalloc_sys::{mi_free, mi_heap_calloc, mi_heap_malloc, mi_heap_new, mi_heap_realloc, mi_heap_t};

/// Set once, before its first use, and never freed. Any thread may allocate from it.
static HEAP: AtomicPtr<mi_heap_t> = AtomicPtr::new(std::ptr::null_mut());

/// # Safety
/// No other thread may be running, and tree-sitter must not have allocated anything.
pub(crate) unsafe fn install() {
    // SAFETY: it has no precondition.
    let heap = unsafe { mi_heap_new() };
    if heap.is_null() {
        return;
    }
    HEAP.store(heap, Ordering::Relaxed);
    // SAFETY: the caller's promise.
    unsafe { tree_sitter::set_allocator(Some(tree_sitter::Allocator { malloc, calloc, realloc, free: mi_free })) };
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    // SAFETY: the heap is set.
    unsafe { mi_heap_malloc(HEAP.load(Ordering::Relaxed), size) }
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: the heap is set.
    unsafe { mi_heap_calloc(HEAP.load(Ordering::Relaxed), count, size) }
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the heap is set, and tree-sitter passes only null or a block that it got here.
    unsafe { mi_heap_realloc(HEAP.load(Ordering::Relaxed), block, size) }
}
