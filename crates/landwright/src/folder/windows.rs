//! What Windows does differently with files.

use std::path::Path;

/// Whether a part of a path is a device's name. Those stay so with any extension, and in any case.
pub fn is_reserved(path: &str) -> bool {
    path.split(['/', '\\']).any(|name| {
        let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
        let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
        ["con", "prn", "aux", "nul"].contains(&stem.as_str())
            || port.is_some_and(|number| matches!(number.as_bytes(), [b'1'..=b'9']))
    })
}

/// Whether another program has it open in a way that bars replacing it, as GDAL and so QGIS do.
#[cfg(windows)]
pub fn is_held(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE: u32 = 0x1_0000;
    const SHARING_VIOLATION: i32 = 32;
    let opened = std::fs::File::options().access_mode(DELETE).open(path);
    opened.is_err_and(|fault| fault.raw_os_error() == Some(SHARING_VIOLATION))
}

#[cfg(not(windows))]
pub fn is_held(_: &Path) -> bool {
    false
}

/// A folder cannot be locked there. This file is hidden, since a leading dot hides nothing.
#[cfg(windows)]
pub fn lock_file(path: &Path) -> std::io::Result<std::fs::File> {
    use std::os::windows::fs::OpenOptionsExt;
    const HIDDEN: u32 = 2;
    std::fs::File::options().write(true).create(true).truncate(false).attributes(HIDDEN).open(path)
}

#[test]
fn only_the_names_of_devices_are_reserved() {
    assert!(
        ["aux.tif", "CON", r"C:\maps\Nul\a", "out/com3.tar.gz", "lpt1 .png"]
            .into_iter()
            .all(is_reserved)
    );
    assert!(
        !["auxiliary.tif", "weight_aux.png", "com10", "coma", "../out", "a.con"]
            .into_iter()
            .any(is_reserved)
    );
}
