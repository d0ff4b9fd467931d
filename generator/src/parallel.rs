//! Spreads jobs over a few threads.

use std::sync::Mutex;
use std::thread;

/// The result of each job, in the order of the jobs.
pub fn map<J: Sync, T: Send>(jobs: &[J], threads: usize, work: impl Fn(&J) -> T + Sync) -> Vec<T> {
    let mut results: Vec<Option<T>> = jobs.iter().map(|_| None).collect();
    let queue = Mutex::new(jobs.iter().zip(&mut results));
    let next = || queue.lock().expect("taking a job cannot panic").next();
    thread::scope(|scope| {
        for _ in 0..threads.min(jobs.len()) {
            scope.spawn(|| {
                while let Some((job, result)) = next() {
                    *result = Some(work(job));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}
