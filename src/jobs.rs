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

/// The work left in a slice. One unit takes about as long as A* takes to expand a cell.
#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<AtomicU64>);

impl Meter {
    #[inline]
    pub fn spend(&self, work: usize) -> impl Future<Output = ()> {
        self.0.store(self.0.load(Relaxed).saturating_sub(work as u64), Relaxed);
        poll_fn(|_| if self.0.load(Relaxed) > 0 { Poll::Ready(()) } else { Poll::Pending })
    }

    fn run<F: Future + ?Sized>(&self, job: Pin<&mut F>, work: &mut u64) -> Option<F::Output> {
        self.0.store(*work, Relaxed);
        let poll = job.poll(&mut Context::from_waker(Waker::noop()));
        *work = self.0.load(Relaxed);
        if let Poll::Ready(output) = poll { Some(output) } else { None }
    }
}

pub(crate) struct Job<T> {
    meter: Meter,
    /// Never locked: the mutex only lets a grid be shared between threads.
    future: Mutex<Pin<Box<dyn Future<Output = T> + Send>>>,
}

impl<T> Job<T> {
    pub fn new<F: Future<Output = T> + Send + 'static>(job: impl FnOnce(Meter) -> F) -> Self {
        let meter = Meter::default();
        Self { future: Mutex::new(Box::pin(job(meter.clone()))), meter }
    }

    /// Runs it until it ends or `work` runs out.
    pub fn advance(&mut self, work: &mut u64) -> Option<T> {
        let future = self.future.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.meter.run(future.as_mut(), work)
    }
}

/// Runs a job to its end.
pub(crate) fn at_once<F: Future>(job: impl FnOnce(Meter) -> F) -> F::Output {
    let meter = Meter::default();
    let mut job = pin!(job(meter.clone()));
    loop {
        if let Some(output) = meter.run(job.as_mut(), &mut { u64::MAX }) {
            return output;
        }
    }
}
