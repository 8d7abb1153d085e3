//! The worker. It does one job at a time on all threads, and drops what nobody waits for.

use crate::model::Model;
use crate::outline::describe;
use crate::socket::Caller;
use landwright_core::{Error, ErrorKind, Result};
use landwright_field::Engine;
use landwright_values::Shown;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Between reports of progress. Shorter work makes none.
const PACE: Duration = Duration::from_millis(120);

pub type Work = Box<dyn Fn(&Engine) -> Result<Shown> + Send>;

pub struct Job {
    pub caller: Arc<Caller>,
    /// Where its faults lie.
    pub model: Option<Arc<Model>>,
    /// Whether it gives way to any other, and starts again afterwards.
    pub can_wait: bool,
    pub work: Work,
}

#[derive(Default)]
pub struct Jobs {
    /// Those that cannot wait, and those that can.
    queues: Mutex<[VecDeque<Job>; 2]>,
    added: Condvar,
}

/// Tells a caller of progress, but not too often. Returns whether it still waits.
pub fn reporter(caller: Arc<Caller>) -> impl Fn(&str, f32) -> bool + Send + Sync {
    let last = Mutex::new(Instant::now());
    move |task, done| {
        if let Ok(mut last) = last.try_lock()
            && last.elapsed() > PACE
        {
            *last = Instant::now();
            caller.tell(task, done);
        }
        caller.is_waiting()
    }
}

impl Jobs {
    fn queues(&self) -> MutexGuard<'_, [VecDeque<Job>; 2]> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, job: Job) {
        self.queues()[usize::from(job.can_wait)].push_back(job);
        self.added.notify_one();
    }

    fn next(&self) -> Job {
        let mut queues = self.queues();
        loop {
            match queues.iter_mut().find_map(VecDeque::pop_front) {
                Some(job) if job.caller.is_waiting() => return job,
                Some(_) => {}
                None => queues = self.added.wait(queues).unwrap_or_else(PoisonError::into_inner),
            }
        }
    }

    /// Every job shares the cache of `engine`.
    pub fn work(self: Arc<Self>, engine: &Engine) {
        loop {
            let job = self.next();
            let (jobs, report, can_wait) =
                (self.clone(), reporter(job.caller.clone()), job.can_wait);
            let gave_way = Arc::new(std::sync::OnceLock::new());
            let flag = gave_way.clone();
            let watcher = move |task: &str, done| {
                if can_wait && !jobs.queues()[0].is_empty() {
                    flag.get_or_init(|| ());
                }
                report(task, done) && flag.get().is_none()
            };
            let engine = Engine { watcher: Some(Arc::new(watcher)), ..engine.clone() };
            let answer = catch_unwind(AssertUnwindSafe(|| (job.work)(&engine)));
            match answer.unwrap_or_else(|_| {
                Err(Error::failure("Landwright failed here; the terminal says how"))
            }) {
                Err(error) if error.kind() == ErrorKind::Cancelled && gave_way.get().is_some() => {
                    self.queues()[1].push_front(job)
                }
                answer => job.caller.answer(answer, |error| {
                    describe(error, job.model.as_ref().map(|model| &model.source))
                }),
            }
        }
    }
}
