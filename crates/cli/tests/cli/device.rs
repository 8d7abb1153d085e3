//! `--device gpu`. It needs an adapter, such as Mesa's software Vulkan.

use crate::Desk;

#[test]
fn a_gpu_writes_the_cpus_files_and_an_untested_one_is_recorded() {
    let desk = Desk::new();
    desk.run("generate coast.toml --out cpu");
    desk.run("generate coast.toml --out gpu --device gpu");
    for name in desk.list("cpu") {
        assert!(desk.read(&format!("cpu/{name}")) == desk.read(&format!("gpu/{name}")), "{name}");
    }
    desk.run("generate coast.toml --device GPU --inexact");
    let [exact, inexact] = ["gpu", "out"].map(|folder| desk.json(&format!("{folder}/world.json")));
    assert!(exact["inexact"] == false && exact["device"].is_null());
    assert!(inexact["inexact"] == true && inexact["device"].is_string());
    desk.assert_refuses("generate coast.toml --inexact", &["add --device gpu"]);
    desk.assert_refuses("generate coast.toml --device tpu", &["use cpu or gpu"]);
}

#[cfg(target_os = "linux")]
#[test]
fn without_an_adapter_it_says_so() {
    let desk = Desk::new();
    let no_drivers =
        ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|key| (key, desk.path("none.json")));
    let output =
        desk.command("generate coast.toml --device gpu").envs(no_drivers).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(message.contains("no GPU adapter") && message.contains("--device cpu"), "{message}");
    assert_eq!(desk.list("."), ["coast.toml"]);
}
