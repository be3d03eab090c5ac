//! Work budgets, and long jobs that run a slice at a time.
//!
//! A job is an `async` function, used as a plain coroutine: it reports its work to a [`Meter`],
//! which suspends it when the slice is used up. No thread, clock or executor is involved.

use std::{
    future::poll_fn,
    pin::{Pin, pin},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    task::{Context, Poll, Waker},
};

/// The work that a job has done, and how much it may. One unit takes about as long as A* takes to
/// expand a cell.
#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<[AtomicU64; 2]>);

impl Meter {
    #[inline]
    pub fn spend(&self, work: usize) -> impl Future<Output = ()> {
        self.0[0].store(self.spent().saturating_add(work as u64), Relaxed);
        poll_fn(|_| {
            if self.spent() < self.0[1].load(Relaxed) { Poll::Ready(()) } else { Poll::Pending }
        })
    }

    #[inline]
    fn spent(&self) -> u64 {
        self.0[0].load(Relaxed)
    }

    fn run<F: Future + ?Sized>(&self, job: Pin<&mut F>, until: u64) -> Option<F::Output> {
        self.0[1].store(until, Relaxed);
        let poll = job.poll(&mut Context::from_waker(Waker::noop()));
        if let Poll::Ready(output) = poll { Some(output) } else { None }
    }
}

/// A coroutine cannot be copied, so copies of a job share one. Each counts the work that it has
/// been granted, and ends when that passes what the whole job took, just as if it had run alone.
#[derive(Clone)]
pub(crate) struct Job<T> {
    meter: Meter,
    granted: u64,
    run: Arc<Mutex<Run<T>>>,
}

enum Run<T> {
    Running(Pin<Box<dyn Future<Output = T> + Send>>),
    Done(Option<T>),
}

impl<T: Clone> Job<T> {
    pub fn new<F: Future<Output = T> + Send + 'static>(job: impl FnOnce(Meter) -> F) -> Self {
        let meter = Meter::default();
        let run = Arc::new(Mutex::new(Run::Running(Box::pin(job(meter.clone())))));
        Self { run, meter, granted: 0 }
    }

    /// Runs it until it ends or `work` runs out.
    pub fn advance(&mut self, work: &mut u64) -> Option<T> {
        self.granted = self.granted.saturating_add(std::mem::take(work));
        let mut run = self.run.lock().unwrap_or_else(PoisonError::into_inner);
        if let Run::Running(future) = &mut *run {
            *run = Run::Done(Some(self.meter.run(future.as_mut(), self.granted)?));
        }
        let Run::Done(output) = &mut *run else { return None };
        *work = self.granted.checked_sub(self.meter.spent()).filter(|&left| left > 0)?;
        if Arc::strong_count(&self.run) == 1 { output.take() } else { output.clone() }
    }
}

/// Runs a job to its end.
pub(crate) fn at_once<F: Future>(job: impl FnOnce(Meter) -> F) -> F::Output {
    let meter = Meter::default();
    let mut job = pin!(job(meter.clone()));
    loop {
        if let Some(output) = meter.run(job.as_mut(), u64::MAX) {
            return output;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_a_job_ends_after_the_same_work_however_far_the_first_has_run() {
        let mut job = Job::new(async |meter| {
            for _ in 0..10 {
                meter.spend(7).await;
            }
        });
        assert_eq!(job.advance(&mut 30), None);
        let (mut copy, mut work) = (job.clone(), 100);
        assert_eq!((job.advance(&mut work), work), (Some(()), 60));
        assert_eq!(copy.advance(&mut 40), None);
        assert_eq!((copy.advance(&mut work), work), (Some(()), 60));
    }
}
