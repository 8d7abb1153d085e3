//! The token in the editor's address, which keeps out the machine's other users.
//!
//! It derives from a key that only the user can read, so it outlasts a restart. Each port has its own, so that
//! a program that comes to listen on one learns nothing of the others.

use crate::files::{Readers, place};
use landwright_core::files::read_file;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

type Key = [u8; blake3::KEY_LEN];

/// Hexadecimal digits, which make 128 bits.
const DIGITS: usize = 32;

/// The folder for what belongs to the user, and to no recipe.
pub fn state_folder() -> io::Result<PathBuf> {
    let named = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = named("XDG_STATE_HOME")
        .or_else(|| named("LOCALAPPDATA").filter(|_| cfg!(windows)))
        .or_else(|| Some(env::home_dir()?.join(".local/state")));
    let folder =
        base.ok_or_else(|| io::Error::other("there is no home folder"))?.join("landwright");
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).map(|()| folder)
}

fn random_key() -> io::Result<Key> {
    let mut key = Key::default();
    getrandom::fill(&mut key).map_err(|fault| io::Error::other(fault.to_string()))?;
    Ok(key)
}

fn stored_key(path: &Path) -> io::Result<Key> {
    place(path, &random_key()?, Readers::Owner)?;
    let refused = |why| io::Error::other(format!("{} {why}; delete it", path.display()));
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&fs::metadata(path)?) & 0o077 != 0 {
        return Err(refused("is open to other users"));
    }
    read_file(path, 1 << 10)?.try_into().map_err(|_| refused("is damaged"))
}

#[derive(Clone)]
pub struct Token(String);

impl Token {
    fn new(key: &Key, port: u16) -> Self {
        Self(blake3::keyed_hash(key, &port.to_le_bytes()).to_hex()[..DIGITS].into())
    }

    /// The same in every run on this port.
    pub fn lasting(state_folder: &Path, port: u16) -> io::Result<Self> {
        Ok(Self::new(&stored_key(&state_folder.join("editor.key"))?, port))
    }

    pub fn for_one_run(port: u16) -> io::Result<Self> {
        Ok(Self::new(&random_key()?, port))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Hashes compare in constant time, so the delay tells nothing of a guess.
    pub fn is(&self, guess: &str) -> bool {
        blake3::hash(guess.as_bytes()) == blake3::hash(self.0.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_lasts_and_is_its_own_for_each_user_and_port() {
        let [mine, yours] = [(); 2].map(|()| tempfile::TempDir::new().unwrap());
        let token = |folder: &tempfile::TempDir, port| Token::lasting(folder.path(), port).unwrap();
        let first = token(&mine, 7420);
        assert!(first.is(token(&mine, 7420).as_str()));
        for other in [token(&mine, 7421), token(&yours, 7420), Token::for_one_run(7420).unwrap()] {
            assert!(!first.is(other.as_str()));
        }
        assert!(!first.is("") && !first.is(&first.as_str()[1..]));
    }

    #[cfg(unix)]
    #[test]
    fn a_key_that_others_can_read_is_not_used() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::TempDir::new().unwrap();
        Token::lasting(folder.path(), 7420).unwrap();
        let key = folder.path().join("editor.key");
        assert_eq!(fs::metadata(&key).unwrap().permissions().mode() & 0o777, 0o600);
        fs::set_permissions(&key, fs::Permissions::from_mode(0o644)).unwrap();
        assert!(Token::lasting(folder.path(), 7420).is_err());
    }
}
