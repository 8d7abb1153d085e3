//! The memory that this process may still take.

use landwright_core::{Error, Result};
use std::fmt;

/// Less than this is taken on trust, since asking the system costs more than a small window does.
const TRIFLE_BYTES: f64 = (64 << 20) as f64;

/// A value that is suggested aims at this share of the room.
const COMFORT: f64 = 0.8;

/// A need that is greater than the room.
pub(super) struct Shortage {
    needed_bytes: f64,
    room_bytes: f64,
}

impl Shortage {
    /// What to multiply a value by, if the need grows with this power of it.
    pub fn factor_for(&self, power: f64) -> f64 {
        libm::pow(COMFORT * self.room_bytes / self.needed_bytes, 1.0 / power)
    }
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [needed, room] = [self.needed_bytes, self.room_bytes].map(|bytes| bytes / 1e9);
        write!(f, "about {needed:.2} GB of memory, and this process has room for {room:.2} GB")
    }
}

pub(super) fn shortage(needed_bytes: f64) -> Option<Shortage> {
    let room_bytes = (needed_bytes > TRIFLE_BYTES).then(system::room_bytes)?? as f64;
    (needed_bytes > room_bytes).then_some(Shortage { needed_bytes, room_bytes })
}

/// Refuses `what` if it cannot have so many bytes.
pub fn check_room(what: &str, bytes: f64, help: &str) -> Result<()> {
    shortage(bytes).map_or(Ok(()), |lack| Err(Error::input(format!("{what} needs {lack}"), help)))
}

#[cfg(target_family = "wasm")]
mod system {
    pub fn room_bytes() -> Option<u64> {
        None
    }
}

#[cfg(not(target_family = "wasm"))]
mod system {
    use std::path::Path;
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    /// The addresses that glibc's allocator and the stack reserve for each thread.
    const THREAD_BYTES: u64 = 66 << 20;

    /// The least that any limit leaves. What other processes hold does not count, so that a
    /// build is not refused on one day and accepted on the next.
    pub fn room_bytes() -> Option<u64> {
        let (mut system, pid) = (System::new(), sysinfo::get_current_pid().ok()?);
        system.refresh_memory();
        let memory = ProcessRefreshKind::nothing().with_memory().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        let (resident, mapped) =
            system.process(pid).map_or((0, 0), |own| (own.memory(), own.virtual_memory()));

        let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
        let container = machine.and_then(|_| system.cgroup_limits()).map(|own| own.total_memory);
        let physical = [machine, container, nested_cgroup_bytes()].into_iter().flatten().min();
        let physical = physical.map(|bytes| (bytes + system.total_swap()).saturating_sub(resident));
        // Threads may not have started yet. With many of them, most of what they reserve is still free to use.
        let mapped =
            mapped.max(resident + THREAD_BYTES * (rayon::current_num_threads() as u64 + 1));
        let addresses = address_limit_bytes()
            .map(|limit| limit.saturating_sub(mapped.min(resident + limit / 4)));
        physical.into_iter().chain(addresses).min()
    }

    /// That of a service or a cluster's job. `sysinfo` reads only the outermost group, which is a container's.
    fn nested_cgroup_bytes() -> Option<u64> {
        let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
        let limit = |line: &str| {
            let (controller, group) = line.split_once(':')?.1.split_once(":/")?;
            let (root, file) = match controller {
                "" => ("/sys/fs/cgroup", "memory.max"),
                "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
                _ => return None,
            };
            let read = |group| std::fs::read_to_string(Path::new(root).join(group).join(file)).ok();
            Path::new(group)
                .ancestors()
                .filter_map(|group| read(group)?.trim().parse::<u64>().ok())
                .min()
        };
        groups.lines().filter_map(limit).min()
    }

    #[cfg(target_os = "linux")]
    fn address_limit_bytes() -> Option<u64> {
        rlimit::Resource::AS.get_soft().ok().filter(|&bytes| bytes != rlimit::INFINITY)
    }

    /// Other systems do not enforce one.
    #[cfg(not(target_os = "linux"))]
    fn address_limit_bytes() -> Option<u64> {
        None
    }
}
