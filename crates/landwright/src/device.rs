//! Opens a GPU, and tests that it gives the CPU's bits.

use landwright_core::{Error, Result};
use landwright_device::Device;

#[cfg(not(feature = "gpu"))]
pub(crate) fn open(_: bool) -> Result<Device> {
    Err(Error::failure(
        "this build has no GPU support\n  help: build it with `--features gpu`, or use --device cpu",
    ))
}

/// A process opens it and tests it once.
#[cfg(feature = "gpu")]
pub(crate) fn open(may_differ: bool) -> Result<Device> {
    use std::sync::OnceLock;
    static DEVICE: OnceLock<Result<Device>> = OnceLock::new();
    static VERDICT: OnceLock<Result<()>> = OnceLock::new();
    let device = DEVICE.get_or_init(landwright_gpu::open).clone()?;
    if !may_differ && VERDICT.get().is_none() {
        // Outside the lock: a thread that waits on parallel work may be handed this same job.
        let _ = VERDICT.set(self_test(&device));
    }
    VERDICT.get().filter(|_| !may_differ).cloned().unwrap_or(Ok(())).map(|()| device)
}

#[cfg(feature = "gpu")]
fn self_test(device: &Device) -> Result<()> {
    use crate::{Recipe, Request, World};
    use landwright_field::Engine;
    use rayon::prelude::*;
    let recipe = Recipe::parse(include_str!("self_test.toml"))?;
    let [cpu, gpu] = [None, Some(device.clone())]
        .map(|device| World::with_engine(&recipe, Engine { device, ..Engine::default() }, None));
    let (worlds, request) = ([cpu?, gpu?], Request::new());
    // Side by side, since most of the time goes to compiling shaders.
    Vec::from_iter(worlds[0].outputs()).into_par_iter().try_for_each(|name| {
        let [cpu, gpu] = worlds.each_ref().map(|world| || world.layer(name, &request));
        let (gpu, cpu) = rayon::join(gpu, cpu);
        let differing = cpu?
            .values
            .iter()
            .zip(gpu?.values)
            .filter(|(cpu, gpu)| cpu.to_bits() != gpu.to_bits())
            .count();
        if differing > 0 {
            return Err(Error::failure(format!(
                "the GPU `{}` differs from the CPU in {differing} samples of the self-test's {name}, so it would make other land\n  \
                 help: use --device cpu, or accept that with --inexact",
                device.name()
            )));
        }
        Ok(())
    })
}

#[cfg(all(test, feature = "gpu"))]
mod tests {
    use super::*;
    use landwright_gpu::Altered;

    #[test]
    fn a_device_that_misses_by_a_last_bit_is_refused() {
        let edit = ("rounded(real(a) * real(b));", "rounded(real(a) * real(b)) & ~1u;");
        let message = self_test(&Altered::of(open(true).unwrap(), Some(edit), usize::MAX))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("differs from the CPU") && message.contains("--inexact"),
            "{message}"
        );
    }
}
