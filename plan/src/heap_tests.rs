//! Counts heap allocations, to check that a steady frame makes none.

#![expect(unsafe_code, reason = "`GlobalAlloc` is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::fixtures::{create_inputs, load_fixture};
use crate::{DeviceCapabilities, FrameInputs, FramePlanner};

thread_local! {
    /// Tests run in parallel, so each thread has its own count.
    static ALLOCATION_COUNT: Cell<usize> = const { Cell::new(0) };
}

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: Both methods pass their arguments to the system allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATION_COUNT.set(ALLOCATION_COUNT.get() + 1);
        // SAFETY: The caller upholds the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` comes from `alloc`, and so from the system allocator.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn only_the_first_frame_allocates_memory() {
    let mut planner = FramePlanner::new(load_fixture(), DeviceCapabilities::default()).unwrap();
    let mut count_allocations = |time: f64, gain: f64| {
        let initial_count = ALLOCATION_COUNT.get();
        planner.plan_frame(&FrameInputs { time, parameters: &[gain], ..create_inputs() }).unwrap();
        ALLOCATION_COUNT.get() - initial_count
    };
    assert!(count_allocations(0.0, 1.0) > 0);
    assert_eq!(count_allocations(1.0, 1.0), 0);
    assert_eq!(count_allocations(2.0, -1.0), 0, "a parameter has changed");
    assert_eq!(count_allocations(20.0, -1.0), 0, "the fallback runs");
}
