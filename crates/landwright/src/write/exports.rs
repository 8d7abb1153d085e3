//! Runs exports into a build's folder.

use super::Exported;
use crate::World;
use crate::folder::{Folder, failed};
use landwright_core::Result;
use landwright_export::{Export, Exportable, Store};
use landwright_values::Out;
use std::{fs, io};

impl Store for Folder {
    fn write(
        &self,
        name: &str,
        write: &mut dyn FnMut(&mut dyn Out) -> io::Result<()>,
    ) -> Result<()> {
        Folder::write(self, name, |out| write(out))
    }

    fn take(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.staged(name);
        fs::read(&path)
            .and_then(|bytes| fs::remove_file(&path).map(|()| bytes))
            .map_err(failed(&path))
    }
}

impl World {
    pub(super) fn export(&self, export: &Export, folder: &Folder) -> Result<Exported> {
        let sites = |id: &str, overrides: &[&str], file: &str| {
            let world = self.with_recipe(
                &overrides.iter().try_fold(self.site(id)?, |recipe, set| recipe.set(set))?,
            )?;
            world.file(file, &crate::Request::new())
        };
        let land = Exportable { sites: Some(&sites), ..self.land() };
        let written = export.write(&land, folder)?;
        let files = written.files.iter().map(|name| format!("{}/{name}", export.name)).collect();
        Ok(Exported { target: export.name.into(), files, instructions: written.instructions })
    }
}
