//! Moves whole columns, on all threads.

use super::fork::Threads;

/// Rows in one piece of a job that only streams through memory.
pub const STREAM_GRAIN: usize = 8192;

/// Copies a column to another of its length.
pub fn copy<T: Copy + Send + Sync>(target: &mut [T], source: &[T]) {
    let job = |(target, source): (&mut [T], &[T])| target.copy_from_slice(source);
    Threads::for_rows(source.len()).for_each((target, source), 2 * STREAM_GRAIN, job);
}

/// Sets `target[i] = source[order[i]]`.
pub fn gather<T: Copy + Send + Sync>(target: &mut [T], source: &[T], order: &[u32]) {
    map_rows(target, order, move |row| source[row as usize]);
}

/// Sets `target[i] = value(order[i])`.
pub fn map_rows<T: Send>(target: &mut [T], order: &[u32], value: impl Fn(u32) -> T + Sync + Copy) {
    Threads::for_rows(order.len()).for_each(
        (target, order),
        STREAM_GRAIN,
        move |(target, order)| {
            // Four at a time, as the loop's own instructions outnumber a copy's.
            let ((targets, last_targets), (rows, last_rows)) =
                (target.as_chunks_mut::<4>(), order.as_chunks::<4>());
            targets.iter_mut().zip(rows).for_each(|(four, rows)| *four = rows.map(value));
            last_targets.iter_mut().zip(last_rows).for_each(|(one, &row)| *one = value(row));
        },
    );
}
