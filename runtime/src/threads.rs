//! Work on all cores, or without the feature `threads`, on this one.

/// What `work` makes of each of `items`, in their order.
pub(crate) fn map<I: Send, T: Send>(items: Vec<I>, work: impl Fn(I) -> T + Sync + Send) -> Vec<T> {
    // One item is not worth starting threads for.
    #[cfg(feature = "threads")]
    if items.len() > 1 {
        use rayon::prelude::*;
        return items.into_par_iter().map(work).collect();
    }
    items.into_iter().map(work).collect()
}

/// Runs `main` on this thread, and `help` on up to `helpers` of the other cores.
#[cfg(feature = "threads")]
pub(crate) fn helped<T>(helpers: usize, help: impl Fn() + Sync, main: impl FnOnce() -> T) -> T {
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads()).take(helpers).for_each(|_| scope.spawn(|_| help()));
        main()
    })
}

#[cfg(not(feature = "threads"))]
pub(crate) fn helped<T>(_helpers: usize, _help: impl Fn() + Sync, main: impl FnOnce() -> T) -> T {
    main()
}
